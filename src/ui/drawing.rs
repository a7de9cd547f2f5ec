//! A panel's shapes as SVG. CSS does the animating; this only says where a new shape comes from.

use super::picture::Picture;
use super::state::State;
use super::widgets::nothing;
use crate::scene::{Deed, Id, Panel, Shape, Slot, Slots};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, MouseEvent};

/// Between the starts of shapes that arrive together.
const STAGGER_MILLIS: usize = 45;
const LONGEST_DELAY_MILLIS: usize = 270;

pub fn drawing(state: State, picture: Memo<Picture>, panel: &Panel, slots: &[Slots]) -> AnyView {
    let (id, drawing) = (panel.id.0, &panel.drawing);
    let layer = |slots: &Slots| view! { <g>{slots.0.iter().map(slot).collect::<Vec<_>>()}</g> }.into_any();
    let selectable = drawing.shapes.iter().any(|shape| shape.click.is_some());
    let deed = move |find: &dyn Fn(&Panel) -> Option<Deed>| {
        let deed = picture.read_untracked().panel(id).and_then(|(panel, _)| find(panel));
        deed.map(|deed| state.perform(&deed)).is_some()
    };
    let on_click = move |event: MouseEvent| {
        deed(&|panel| clicked(panel, &event));
    };
    let on_key = move |event: KeyboardEvent| {
        if deed(&|panel| pressed(state, panel, &event.key())) {
            event.prevent_default();
        }
    };
    view! {
        <svg
            class="drawing"
            width=drawing.width.to_string()
            height=drawing.height.to_string()
            role="group"
            tabindex=selectable.then(|| "0".to_string())
            aria-label=selectable.then(|| state.say("ui.drawing", &[&panel.name]))
            on:click=on_click
            on:keydown=on_key
        >
            {slots.iter().map(layer).collect::<Vec<_>>()}
        </svg>
    }
    .into_any()
}

fn slot(slot: &Slot) -> AnyView {
    let (shape, state) = match slot {
        Slot::Entering(shape) | Slot::Staying(shape) => (shape, ""),
        Slot::Leaving { shape, replaced: false } => (shape, " leaving"),
        Slot::Leaving { shape, replaced: true } => (shape, " leaving replaced"),
        Slot::Free => return nothing(),
    };
    let label = shape.click.as_ref().filter(|_| state.is_empty()).map(|(_, label)| label.clone());
    let texts = shape
        .texts
        .iter()
        .map(|text| view! { <text class=text.class y=text.y.to_string()>{text.text.clone()}</text> }.into_any());
    view! {
        <g
            class=format!("shape {}{state}", shape.class)
            style=("transform", shape.transform())
            data-id=shape.id.0.to_string()
            role=label.as_ref().map(|_| "button".to_string())
            aria-label=label
        >
            <path d=shape.outline.clone() />
            {texts.collect::<Vec<_>>()}
        </g>
    }
    .into_any()
}

fn deed_of(shape: &Shape) -> Option<Deed> {
    shape.click.as_ref().map(|(deed, _)| deed.clone())
}

fn clicked(panel: &Panel, event: &MouseEvent) -> Option<Deed> {
    let id = event.target()?.unchecked_into::<Element>().closest(".shape").ok()??.get_attribute("data-id")?;
    deed_of(panel.drawing.shapes.iter().find(|shape| shape.id.0.to_string() == id)?)
}

fn pressed(state: State, panel: &Panel, key: &str) -> Option<Deed> {
    let selected = state.gaze.read_untracked().selected.clone().filter(|_| panel.inspection.is_some());
    let (along, across) = match key {
        "ArrowLeft" => (-1, 0),
        "ArrowRight" => (1, 0),
        "ArrowUp" => (0, -1),
        "ArrowDown" => (0, 1),
        "Escape" => return selected.map(|_| Deed::Select(None)),
        _ => return None,
    };
    let Some(selected) = selected else {
        return panel.drawing.shapes.iter().filter_map(deed_of).find(|deed| matches!(deed, Deed::Select(_)));
    };
    let moved = selected.moved(along, across, &state.session.read_untracked().moment().world);
    moved.filter(|moved| *moved != selected).map(|moved| Deed::Select(Some(moved)))
}

/// Makes each shape that has just appeared fly in from its origin.
pub fn launch_arrivals(root: &Element, picture: Memo<Picture>) {
    let Some(picture) = picture.try_read_untracked() else { return };
    let find = |id: Id| root.query_selector(&format!("[data-id='{}']", id.0)).ok().flatten();
    let middle = |element: &Element| {
        let area = element.get_bounding_client_rect();
        ((area.x() + area.width() / 2.0) as i32, (area.y() + area.height() / 2.0) as i32)
    };
    // The page may be zoomed for a projector, and measurements then come out larger than lengths in CSS.
    let (layout_width, screen_width) = (root.client_width(), (root.get_bounding_client_rect().width() as i32).max(1));
    let mut flights = Vec::new();
    for slot in picture.slots.iter().flatten().flat_map(|slots| &slots.0) {
        if let Slot::Entering(Shape { id, origin: Some(origin), .. }) = slot
            && let (Some(arrival), Some(origin)) = (find(*id), find(*origin))
        {
            let (from, to) = (middle(&origin), middle(&arrival));
            flights
                .push((arrival, [from.0 - to.0, from.1 - to.1].map(|distance| distance * layout_width / screen_width)));
        }
    }
    for (index, (arrival, [x, y])) in flights.into_iter().enumerate() {
        let style = arrival.unchecked_into::<web_sys::SvgElement>().style();
        let delay = (index * STAGGER_MILLIS).min(LONGEST_DELAY_MILLIS);
        let _ = style
            .set_property("--from", &format!("{x}px {y}px"))
            .and(style.set_property("--delay", &format!("{delay}ms")));
    }
}
