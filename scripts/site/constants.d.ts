// The bundler fills these in.

/** The URL of each file in src/bin as wasm, relative to `import.meta.url`. */
declare const PLAYGROUND_WASM: string;
declare const FIGURE_WASM: string;
declare const WORKER_WASM: string;
/** For each language, English first: the URLs of the two parts of its catalogue. */
declare const CATALOGUES: Record<string, { lab: string; worker: string }>;
/** Whether this is workshop.html, which has no site around it. */
declare const STANDALONE: boolean;
/** For workshop.html: where the site is hosted, if the build was told. */
declare const SITE_URL: string;
/** For workshop.html: the HTML of each static page, and each lesson, by its path. */
declare const PAGES: Record<string, string>;
declare const LESSONS: Record<string, import("../../web/lesson/lesson.js").Entry>;
/** The folder, relative to `import.meta.url`, holds LANGUAGE/SLUG.json for each slug. */
declare const SITE_LESSONS: { folder: string; slugs: string[] };
/** For the course page: the ready-made courses of each language. */
declare const AGENDAS: Record<string, import("#types/Course.js").Course[]>;

declare module "*.css" {
  const bundled: string;
  export default bundled;
}

/** The bundled text of a worker's script. */
declare module "worker:*" {
  const script: string;
  export default script;
}
