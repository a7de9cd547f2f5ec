//! Tells the lab how much room its picture has.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlDivElement, ResizeObserver};

/// A sentence that takes another line, or a phone's address bar, is no reason to lay the picture out again.
const SLIGHT_CHANGE: i32 = 48;

/// Keeps a signal at an element's width and height for as long as it lives. The style sheets give that element the
/// height that the picture should fit, or none.
pub struct RoomObserver {
    observer: ResizeObserver,
    _report: Closure<dyn Fn()>,
}

impl RoomObserver {
    pub fn new(gauge: HtmlDivElement, room: RwSignal<(i32, i32)>) -> RoomObserver {
        let observed = gauge.clone();
        let measure = move || {
            let (width, height) = (observed.client_width(), observed.client_height());
            let has_changed = |before: (i32, i32)| before.0 != width || (before.1 - height).abs() > SLIGHT_CHANGE;
            if width > 0 && room.try_get_untracked().is_some_and(has_changed) {
                room.set((width, height));
            }
        };
        measure();
        // Drawing inside the observer's call would change sizes again, which browsers report to the page as an error.
        let report = Closure::new(move || request_animation_frame(measure.clone()));
        let observer = ResizeObserver::new(report.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&gauge);
        RoomObserver { observer, _report: report }
    }
}

impl Drop for RoomObserver {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
