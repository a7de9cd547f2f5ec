//! The worker's wasm. `web/worker/main.js` passes it each message.

use js_sys::{Function, Uint8Array};
use offset_lab::worker::{LessonReader, Response, Worker};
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
}

/// The page uses this on its own thread. [`LessonReader`] says what each method does.
#[wasm_bindgen]
pub struct Reader(LessonReader);

fn thrown(sentence: String) -> JsError {
    JsError::new(&sentence)
}

#[wasm_bindgen]
impl Reader {
    #[wasm_bindgen(constructor)]
    pub fn new(catalogue: &str) -> Reader {
        Reader(LessonReader::new(catalogue))
    }

    #[wasm_bindgen(js_name = originalOf)]
    pub fn original_of(&self, text: &str) -> Option<String> {
        self.0.original_of(text)
    }

    pub fn lesson(&self, sources: &str) -> Result<String, JsError> {
        self.0.lesson(sources).map_err(thrown)
    }

    pub fn course(&mut self, sources: &str, slugs: Vec<String>) -> Result<String, JsError> {
        self.0.course(sources, slugs).map_err(thrown)
    }

    pub fn outline(&self, text: &str) -> String {
        self.0.outline(text)
    }

    pub fn pack(&self, text: String, language: String) -> Result<String, JsError> {
        self.0.pack(text, language).map_err(thrown)
    }

    pub fn unpack(&self, packed: &str) -> Result<Vec<String>, JsError> {
        self.0.unpack(packed).map_err(thrown)
    }

    pub fn qr(&self, link: &str) -> Option<Vec<String>> {
        self.0.qr(link)
    }
}
