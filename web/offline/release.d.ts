/** The bundler fills this in. */
declare const RELEASE: { id: string; files: string[] };
