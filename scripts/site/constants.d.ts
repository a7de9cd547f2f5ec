/** The URL of the wasm, relative to `import.meta.url`. The bundler fills it in. */
declare const WASM_FILE: string;

declare module "*.lab" {
  const text: string;
  export default text;
}

declare module "*.txt" {
  const text: string;
  export default text;
}
