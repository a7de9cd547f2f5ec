//! Shapes as SVG. CSS does the animating; this only says where a new shape comes from, and when.

use crate::scene::{Id, Point, Shape, Slot, Slots, Text};
use crate::ui::Lab;
use crate::ui::browser::around_target;
use leptos::prelude::*;
use std::sync::Arc;
use web_sys::Event;

/// A shape's key is its slot, which it keeps from step to step. An element that was moved would stop sliding.
#[component]
pub fn Shapes(slots: Memo<Arc<Slots>>) -> impl IntoView {
    view! {
        <g>
            <For each=move || 0..slots.read().0.len() key=|index| *index let:index>
                <ShapeView occupant=Memo::new(move |_| slots.read().0.get(index).cloned().unwrap_or(Slot::Free)) />
            </For>
        </g>
    }
}

#[component]
fn ShapeView(occupant: Memo<Slot>) -> impl IntoView {
    move || {
        let slot = occupant.read();
        let (shape, phase) = match &*slot {
            Slot::Entering(shape) => (shape, " entering"),
            Slot::Staying(shape) => (shape, ""),
            Slot::Leaving { shape, replaced: false } => (shape, " leaving"),
            Slot::Leaving { shape, replaced: true } => (shape, " leaving replaced"),
            Slot::Free => return None,
        };
        let name = shape.click.as_ref().filter(|_| !phase.contains("leaving")).map(|(_, name)| name.clone());
        let text = |Text { text, font, y }: &Text| view! { <text class=font.class() y=*y>{text.clone()}</text> };
        let offset = |index: usize| {
            shape.way.map(|way| way[index]).map(|Point { x, y }| format!("{}px {}px", x - shape.x, y - shape.y))
        };
        Some(view! {
            <g
                class=format!("shape {}{phase}", shape.class)
                style:transform=shape.transform()
                style=("--from", offset(0))
                style=("--via", offset(1))
                style=("--delay", (shape.delay > 0).then(|| format!("{}ms", shape.delay)))
                data-id=name.is_some().then(|| shape.id.0.to_string())
                role=name.is_some().then_some("button")
                // Read aloud, the loose labels come in no useful order. The tables have them.
                aria-hidden=name.is_none().then_some("true")
                aria-label=name
            >
                {(!shape.outline.is_empty()).then(|| view! { <path d=shape.outline.clone() /> })}
                {shape.texts.iter().map(text).collect_view()}
            </g>
        })
    }
}

/// Does what the clicked one of `shapes` stands for.
pub fn click_on(lab: Lab, event: &Event, shapes: &[Shape]) {
    let id = around_target(event, ".shape").and_then(|shape| shape.get_attribute("data-id")?.parse().ok());
    if let Some((intent, _)) =
        shapes.iter().find(|shape| Some(shape.id) == id.map(Id)).and_then(|shape| shape.click.as_ref())
    {
        lab.perform(intent);
    }
}
