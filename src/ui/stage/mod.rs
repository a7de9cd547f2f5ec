//! The picture, with the toolbar above it.

mod drawing;
mod panel;
mod picture;
mod tables;

use super::lab::use_lab;
use super::widgets::{Button, Paragraph};
use crate::scene::SORTS;
use leptos::html::Div;
use leptos::prelude::*;
use panel::{Actions, PanelView};
use picture::Picture;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlDivElement, ResizeObserver};

#[component]
pub fn Stage(has_buttons: bool) -> impl IntoView {
    let (lab, grid, as_text) = (use_lab(), NodeRef::<Div>::new(), RwSignal::new(false));
    let picture = Picture::of(lab);
    Effect::new(move |_| grid.get().map(|grid| WidthObserver::new(grid, lab.width)));
    Effect::new(move || {
        picture.track();
        if lab.session.read_untracked().has_advanced() {
            request_animation_frame(move || {
                if let Some((grid, picture)) = grid.try_get_untracked().flatten().zip(picture.try_read_untracked()) {
                    drawing::launch_arrivals(&grid, &picture);
                }
            });
        }
    });

    // One list for each sort of panel. Each only grows at its end, so no panel is moved and loses the focus.
    let list = move |kind| {
        view! {
            <div>
                <For each=move || picture.read().ids_of(kind) key=|id| *id let:id>
                    <PanelView id picture has_buttons as_text=as_text.into() />
                </For>
            </div>
        }
    };
    let switch = move || {
        let (label, pressed) = (lab.words().get("ui.as-text"), as_text.get());
        view! { <Button class="as-text" label pressed on_click=move || as_text.set(!pressed) /> }
    };
    let blank = move || {
        let is_blank = has_buttons && lab.width.get() > 0 && picture.read().panels.is_empty();
        is_blank.then(|| view! { <Paragraph class="blank" text=lab.words().get("ui.blank") /> })
    };
    view! {
        <div class="stage" role="group" aria-label=lab.words().get("ui.picture")>
            {switch}
            {has_buttons.then(|| view! {
                <div class="toolbar" role="group" aria-label=lab.words().get("ui.add")>
                    <Actions offers=Memo::new(move |_| picture.read().actions.clone()) />
                </div>
            })}
            <div
                node_ref=grid
                class=move || if picture.read().is_cut { "panels cut" } else { "panels" }
                style=("--columns", move || picture.read().columns.to_string())
            >
                {SORTS.into_iter().map(list).collect_view()}
            </div>
            {blank}
        </div>
    }
}

/// Keeps a signal at an element's width for as long as it lives.
struct WidthObserver {
    observer: ResizeObserver,
    _report: Closure<dyn Fn()>,
}

impl WidthObserver {
    fn new(element: HtmlDivElement, width: RwSignal<i32>) -> WidthObserver {
        let observed = element.clone();
        let measure = move || {
            let measured = observed.client_width();
            if measured > 0 && width.try_get_untracked().is_some_and(|before| before != measured) {
                width.set(measured);
            }
        };
        measure();
        // Drawing inside the observer's call would change sizes again, which browsers report to the page as an error.
        let report = Closure::new(move || request_animation_frame(measure.clone()));
        let observer = ResizeObserver::new(report.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&element);
        WidthObserver { observer, _report: report }
    }
}

impl Drop for WidthObserver {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
