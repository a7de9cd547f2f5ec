//! The playground's wasm. `web/page/main.js` starts it.

use leptos::prelude::*;
use offset_lab::ui::{Playground, Start, report_panics};
use wasm_bindgen::prelude::*;

fn main() {
    report_panics();
}

/// See [`Start`].
#[wasm_bindgen]
pub fn start(language: String, catalogue: String, is_standalone: bool, site_url: String, step: Option<usize>) {
    let start = Start { language, catalogue, is_standalone, site_url, step };
    leptos::mount::mount_to_body(|| view! { <Playground start /> });
}
