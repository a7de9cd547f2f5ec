//! The panels, with the toolbar above them.

use super::drawing;
use super::picture::{Picture, picture};
use super::state::{Controls, State};
use super::widgets::{action, after_render, button, element, live, note, nothing, table, text, tone_class};
use crate::scene::{Deed, Emphasis, Panel, Slots};
use crate::sim::Kind;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

pub fn stage(state: State) -> AnyView {
    let picture = picture(state);
    let grid = NodeRef::<leptos::html::Div>::new();
    let watcher = StoredValue::new_local(None);
    after_render(move || watcher.set_value(grid.get().map(|grid| WidthWatcher::new(state, &grid))));
    after_render(move || {
        picture.track();
        if let Some(grid) = grid.get().filter(|_| state.session.read_untracked().has_advanced()) {
            // By the next frame every new shape is in place, and none has been painted yet.
            request_animation_frame(move || drawing::launch_arrivals(&grid, picture));
        }
    });
    let full = state.controls.get() == Controls::Full;
    let toolbar = live(move || {
        let picture = picture.read();
        let buttons: Vec<_> = picture.scene.actions.iter().filter(|_| full).map(|offer| action(state, offer)).collect();
        let is_blank = full && picture.scene.panels.is_empty() && picture.scene.columns > 0;
        let blank = if is_blank { text("p", "blank", state.text("ui.blank")) } else { nothing() };
        view! { <div class="toolbar" role="group" aria-label=state.text("ui.add")>{buttons}</div> {blank} }.into_any()
    });
    let ids = move || picture.read().scene.panels.iter().map(|panel| panel.id.0).collect::<Vec<_>>();
    view! {
        <div class="stage">
            {full.then_some(toolbar)}
            <div class="panels" node_ref=grid style=("--columns", move || picture.read().scene.columns.to_string())>
                <For each=ids key=|id| *id children=move |id| live_panel(state, picture, id) />
            </div>
        </div>
    }
    .into_any()
}

/// Reports an element's width for as long as it lives.
struct WidthWatcher(web_sys::ResizeObserver, #[expect(dead_code, reason = "the observer calls it")] Closure<dyn Fn()>);

impl WidthWatcher {
    fn new(state: State, element: &web_sys::Element) -> WidthWatcher {
        let watched = element.clone();
        let report = Closure::<dyn Fn()>::new(move || {
            let width = watched.client_width();
            if width > 0 && width != state.gaze.read_untracked().width {
                state.gaze.write().width = width;
            }
        });
        let observer = web_sys::ResizeObserver::new(report.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(element);
        WidthWatcher(observer, report)
    }
}

impl Drop for WidthWatcher {
    fn drop(&mut self) {
        self.0.disconnect();
    }
}

fn live_panel(state: State, picture: Memo<Picture>, id: u64) -> AnyView {
    let expanded = RwSignal::new(false);
    live(move || match picture.read().panel(id) {
        Some((shown, slots)) => panel(state, picture, shown, slots, expanded),
        None => nothing(),
    })
}

fn panel(state: State, picture: Memo<Picture>, panel: &Panel, slots: &[Slots], expanded: RwSignal<bool>) -> AnyView {
    let badge = panel
        .badge
        .as_ref()
        .map(|badge| element("span", "badge", vec![text("span", tone_class(badge.tone), badge.text.clone())]));
    let heading = vec![
        text("h2", "", panel.name.to_string()),
        text("span", "facts", panel.subtitle.clone()),
        badge.unwrap_or_else(nothing),
    ];
    let inspection = panel.inspection.as_ref().map_or_else(nothing, |inspection| {
        table(inspection, button(state.text("ui.dismiss"), "quiet", move || state.perform(&Deed::Select(None))).view())
    });
    let parts = vec![
        element("div", "panel-heading", heading),
        drawing::drawing(state, picture, panel, slots),
        panel.caption.as_ref().map_or_else(nothing, |caption| note(state, "caption", caption)),
        if state.controls.get_untracked() == Controls::Full { actions(state, panel, expanded) } else { nothing() },
        element("div", "notes", panel.notes.iter().map(|each| note(state, "note", each)).collect()),
        inspection,
    ];
    let class = if panel.kind == Kind::Topic { "panel topic" } else { "panel card" };
    let label = format!("{} {}", state.words().kind(panel.kind), panel.name);
    view! { <div class=class role="group" aria-label=label data-id=panel.id.0.to_string()>{parts}</div> }.into_any()
}

fn actions(state: State, panel: &Panel, expanded: RwSignal<bool>) -> AnyView {
    let buttons = |tucked: bool| -> Vec<AnyView> {
        panel
            .actions
            .iter()
            .filter(|offer| (offer.emphasis == Emphasis::Tucked) == tucked)
            .map(|offer| action(state, offer))
            .collect()
    };
    let (mut shown, tucked, is_open) = (buttons(false), buttons(true), expanded.get());
    if !tucked.is_empty() {
        let label = state.text(if is_open { "ui.less" } else { "ui.more" });
        shown.push(button(label, "quiet", move || expanded.set(!is_open)).view());
    }
    shown.extend(tucked.into_iter().filter(|_| is_open));
    element("div", "actions", shown)
}
