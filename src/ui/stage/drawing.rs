//! A panel's shapes as SVG. CSS does the animating; this only says where a new shape comes from.

use super::picture::{Picture, ShownPanel};
use crate::scene::{Deed, Id, Layer, Panel, Shape, Slot, Text};
use crate::ui::Lab;
use crate::ui::browser::{around_target, find};
use crate::ui::lab::use_lab;
use leptos::prelude::*;
use std::sync::Arc;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent};

/// Between the starts of shapes that arrive together.
const STAGGER_MILLIS: usize = 45;
const LONGEST_DELAY_MILLIS: usize = 270;

#[component]
pub fn DrawingView(shown: Memo<Arc<ShownPanel>>) -> impl IntoView {
    let lab = use_lab();
    let perform = move |event: &Event, deed: Option<Deed>| {
        if let Some(deed) = deed {
            event.prevent_default();
            lab.perform(&deed);
        }
    };
    let name = Memo::new(move |_| {
        let panel = &shown.read().panel;
        panel
            .drawing
            .shapes
            .iter()
            .any(|shape| shape.click.is_some())
            .then(|| lab.words().say("ui.drawing", &[&panel.name]))
    });
    // A shape's key is its slot, which it keeps from step to step. An element that was moved would stop sliding.
    let layer = move |layer: Layer| {
        let slots = Memo::new(move |_| shown.read().layers[layer as usize].0.len());
        view! {
            <g>
                <For each=move || 0..slots.get() key=|place| *place let:place>
                    <ShapeView occupant=Memo::new(move |_| shown.read().layers[layer as usize].0.get(place).cloned().unwrap_or(Slot::Free)) />
                </For>
            </g>
        }
    };
    view! {
        <svg
            class="drawing"
            width=move || shown.read().panel.drawing.width
            height=move || shown.read().panel.drawing.height
            role=move || name.read().is_some().then_some("group")
            tabindex=move || name.read().is_some().then_some("0")
            aria-label=move || name.get()
            on:click=move |event: MouseEvent| perform(&event, clicked(&shown.get().panel, &event))
            on:keydown=move |event: KeyboardEvent| perform(&event, pressed(lab, &shown.get().panel, &event.key()))
        >
            {Layer::ALL.into_iter().map(layer).collect_view()}
        </svg>
    }
}

#[component]
fn ShapeView(occupant: Memo<Slot>) -> impl IntoView {
    move || {
        let slot = occupant.read();
        let (shape, phase) = match &*slot {
            Slot::Entering(shape) | Slot::Staying(shape) => (shape, ""),
            Slot::Leaving { shape, replaced: false } => (shape, " leaving"),
            Slot::Leaving { shape, replaced: true } => (shape, " leaving replaced"),
            Slot::Free => return None,
        };
        let name = shape.click.as_ref().filter(|_| phase.is_empty()).map(|(_, name)| name.clone());
        let text = |Text { text, class, y }: &Text| view! { <text class=*class y=*y>{text.clone()}</text> };
        Some(view! {
            <g
                class=format!("shape {}{phase}", shape.class)
                style:transform=shape.transform()
                data-id=shape.id.0.to_string()
                role=name.is_some().then_some("button")
                // Read aloud, the loose labels come in no useful order. The tables have them.
                aria-hidden=name.is_none().then_some("true")
                aria-label=name
            >
                <path d=shape.outline.clone() />
                {shape.texts.iter().map(text).collect_view()}
            </g>
        })
    }
}

fn clicked(panel: &Panel, event: &Event) -> Option<Deed> {
    let id = Id(around_target(event, ".shape")?.get_attribute("data-id")?.parse().ok()?);
    Some(panel.drawing.shapes.iter().find(|shape| shape.id == id)?.click.clone()?.0)
}

fn pressed(lab: Lab, panel: &Panel, key: &str) -> Option<Deed> {
    let picked = lab.selection.read_untracked().picked.clone();
    let (along, across) = match key {
        "ArrowLeft" => (-1, 0),
        "ArrowRight" => (1, 0),
        "ArrowUp" => (0, -1),
        "ArrowDown" => (0, 1),
        "Escape" => return picked.map(|_| Deed::Select(None)),
        _ => return None,
    };
    panel.after_arrow(along, across, picked.as_ref(), &lab.moment().world)
}

/// Makes each shape that has just appeared fly in from its origin.
pub fn launch_arrivals(grid: &Element, picture: &Picture) {
    let element = |id: Id| find(grid, &format!("[data-id='{}']", id.0));
    let middle = |element: &Element| {
        let area = element.get_bounding_client_rect();
        ((area.x() + area.width() / 2.0) as i32, (area.y() + area.height() / 2.0) as i32)
    };
    // The page may be zoomed for a projector, and measurements then come out larger than lengths in CSS.
    let (layout_width, screen_width) = (grid.client_width(), (grid.get_bounding_client_rect().width() as i32).max(1));
    let mut flights = Vec::new();
    for slot in picture.panels.iter().flat_map(|shown| &shown.layers).flat_map(|slots| &slots.0) {
        if let Slot::Entering(Shape { id, origin: Some(origin), .. }) = slot
            && let (Some(arrival), Some(origin)) = (element(*id), element(*origin))
        {
            let (from, to) = (middle(&origin), middle(&arrival));
            let way = [from.0 - to.0, from.1 - to.1].map(|distance| distance * layout_width / screen_width);
            flights.push((arrival, way));
        }
    }
    for (index, (arrival, [x, y])) in flights.into_iter().enumerate() {
        let delay = (index * STAGGER_MILLIS).min(LONGEST_DELAY_MILLIS);
        _ = arrival.style().set_property("--from", &format!("{x}px {y}px"));
        _ = arrival.style().set_property("--delay", &format!("{delay}ms"));
    }
}
