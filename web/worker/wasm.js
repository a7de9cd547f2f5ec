import { download } from "../download.js";
import { once } from "../once.js";

/** Compiled once, so that every worker gains from what the browser has optimised for the others. */
export const compileWorker = once(() =>
  download(WORKER_WASM, ({ body }) =>
    // Many hosts do not know the type, without which a browser compiles nothing as it arrives.
    WebAssembly.compileStreaming(new Response(body, { headers: { "content-type": "application/wasm" } })),
  ),
);
