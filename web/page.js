import init from "offsetlab-wasm";

await init({ module_or_path: new URL(WASM_FILE, import.meta.url) });
