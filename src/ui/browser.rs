//! The browser's own calls, and those of `web/glue.js`.

use gloo_events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DataTransfer, Element, Event, EventTarget, File, FileList, HtmlElement};
use web_sys::{ScrollBehavior, ScrollIntoViewOptions, ScrollLogicalPosition};

#[wasm_bindgen(raw_module = "#web/glue.js")]
extern "C" {
    #[wasm_bindgen(js_name = announcePanic)]
    fn announce_panic(message: &str);

    /// False where the browser does not allow it.
    #[wasm_bindgen(js_name = copyText)]
    pub async fn copy_text(text: &str) -> js_sys::Boolean;

    #[wasm_bindgen(js_name = readText, catch)]
    pub async fn read_text(file: &Blob) -> Result<js_sys::JsString, JsValue>;
}

/// Logs a panic with its place and stack, and tells the page, which shows the message.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        announce_panic(&panic.to_string());
    }));
}

/// Listens for as long as the current component lives, and before any element inside `target` does if `captures`.
pub fn listen<E: JsCast>(target: &EventTarget, name: &'static str, captures: bool, handle: impl Fn(&E) + 'static) {
    let phase = if captures { EventListenerOptions::run_in_capture_phase() } else { EventListenerOptions::default() };
    let options = EventListenerOptions { passive: false, ..phase };
    StoredValue::new_local(EventListener::new_with_options(target, name, options, move |event| {
        handle(event.unchecked_ref());
    }));
}

/// The nearest element around the event's target that matches `selector`.
pub fn around_target(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

pub fn find(within: &Element, selector: &str) -> Option<HtmlElement> {
    Some(within.query_selector(selector).ok()??.unchecked_into())
}

pub fn files_in(list: Option<FileList>) -> Vec<File> {
    list.map(|list| (0..list.length()).filter_map(|index| list.get(index)).collect()).unwrap_or_default()
}

/// The clipboard's text, left in JavaScript's memory since it may be megabytes long.
pub fn pasted_text(clipboard: &DataTransfer) -> js_sys::JsString {
    #[wasm_bindgen]
    extern "C" {
        type Clipboard;

        #[wasm_bindgen(method, js_name = getData)]
        fn get_data(this: &Clipboard, format: &str) -> js_sys::JsString;
    }
    clipboard.unchecked_ref::<Clipboard>().get_data("text")
}

/// Sets or removes a class of the `html` element.
pub fn mark_page(class: &str, is_on: bool) {
    document().document_element().map(|root| root.class_list().toggle_with_force(class, is_on));
}

/// Scrolls no farther than it takes.
pub fn bring_into_view(element: &Element) {
    let is_calm = window().match_media("(prefers-reduced-motion)").ok().flatten().is_some_and(|query| query.matches());
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    options.set_behavior(if is_calm { ScrollBehavior::Instant } else { ScrollBehavior::Smooth });
    element.scroll_into_view_with_scroll_into_view_options(&options);
}
