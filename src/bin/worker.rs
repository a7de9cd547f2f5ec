//! The worker's wasm. `web/worker/main.js` passes it each message.

use js_sys::{Function, Uint8Array};
use offset_lab::worker::{Response, Worker};
use wasm_bindgen::prelude::*;
use web_sys::File;

#[wasm_bindgen]
extern "C" {
    /// Raises the worker's `error` event in the page.
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(message: &str);
}

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        report_error(&panic.to_string());
    }));
}

#[wasm_bindgen(js_name = Worker)]
pub struct Exported(Worker);

#[wasm_bindgen(js_class = Worker)]
impl Exported {
    #[wasm_bindgen(constructor)]
    pub fn new(catalogue: &str) -> Exported {
        Exported(Worker::new(catalogue))
    }

    /// `post` gets the bytes of each response.
    pub fn answer(&mut self, request: &[u8], files: Vec<File>, post: &Function) {
        let send = |response: Response| {
            let bytes = postcard::to_allocvec(&response).expect("a response is plain data");
            _ = post.call1(&JsValue::NULL, &Uint8Array::from(&bytes[..]));
        };
        send(self.0.answer(postcard::from_bytes(request).expect("the page wrote it"), &files, &send));
    }

    /// The file that a lesson translates, as its front matter names it.
    #[wasm_bindgen(js_name = originalOf)]
    pub fn original_of(&self, text: &str) -> Option<String> {
        self.0.original_of(text)
    }

    /// The lesson as JSON. Throws with the place and the cause of what is wrong.
    pub fn lesson(
        &self,
        name: String,
        text: String,
        original_name: Option<String>,
        original: Option<String>,
    ) -> Result<String, JsError> {
        let lesson =
            self.0.lesson((name, text), original_name.zip(original)).map_err(|problem| JsError::new(&problem))?;
        Ok(serde_json::to_string(&lesson)?)
    }
}
