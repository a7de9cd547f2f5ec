// Inside a worker. The first message has the wasm and the catalogue, and each later one a request with its files.
import { initSync, Worker } from "#wasm/worker.js";

/** @type {Worker | undefined} */
let worker;

addEventListener("message", ({ data: [first, second] }) => {
  if (worker) return worker.answer(first, second, (/** @type {Uint8Array} */ response) => postMessage(response));
  initSync({ module: first });
  worker = new Worker(second);
});
