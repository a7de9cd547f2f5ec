//! The browser's storage, which may be blocked or full. `web/storage.js` has the same keys for the other pages.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "#web/storage.js")]
extern "C" {
    pub fn read(key: &str) -> Option<String>;

    /// Whether it was stored.
    pub fn write(key: &str, value: &str) -> bool;

    pub fn remove(key: &str);

    pub fn keys() -> Vec<String>;

    /// Asks the browser not to evict what is stored.
    #[wasm_bindgen(js_name = askToPersist)]
    pub fn ask_to_persist();

    /// From the storage that belongs to this tab alone.
    #[wasm_bindgen(js_name = readInTab)]
    pub fn read_in_tab(key: &str) -> Option<String>;

    #[wasm_bindgen(js_name = writeInTab)]
    pub fn write_in_tab(key: &str, value: &str) -> bool;
}

pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Option<T> {
    serde_wasm_bindgen::from_value(js_sys::JSON::parse(text).ok()?).ok()
}

pub fn to_json(value: &impl serde::Serialize) -> String {
    js_sys::JSON::stringify(&serde_wasm_bindgen::to_value(value).unwrap_throw()).unwrap_throw().into()
}
