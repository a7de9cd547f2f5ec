//! One topic, queue, client or service: its shapes, its buttons, and its words for a screen reader.

use super::buttons;
use super::menu::Menu;
use super::picture::{Picture, ShownPlace};
use super::shapes::{Shapes, click_on};
use crate::scene::{Area, Buttons, Drawn, Emphasis, Id, Intent, Layer};
use crate::ui::Lab;
use crate::ui::lab::use_lab;
use crate::ui::widgets::NoteLine;
use leptos::prelude::*;
use std::sync::Arc;
use web_sys::KeyboardEvent;

fn pixels(length: i32) -> String {
    format!("{length}px")
}

#[component]
pub fn PlaceView(id: Id, picture: Memo<Picture>) -> impl IntoView {
    let lab = use_lab();
    // A place that has left the picture may be asked once more before its list removes it.
    let shown = Memo::new(move |last: Option<&Arc<ShownPlace>>| {
        picture.read().place(id).or(last).expect("its id came from the picture").clone()
    });
    let area = Memo::new(move |_| shown.read().drawn.area);
    let offers = Memo::new(move |_| shown.read().drawn.buttons.clone());
    let has_buttons = Memo::new(move |_| offers.read().is_some());
    let words = Memo::new(move |_| {
        let place = &shown.read().drawn.place;
        let notes = place.badge.iter().chain(&place.caption).chain(&place.notes);
        let said = notes.map(|note| (note.class(""), note.text.clone()));
        [(String::new(), place.facts.join(" · "))]
            .into_iter()
            .chain(said)
            .filter(|(_, text)| !text.is_empty())
            .collect::<Vec<_>>()
    });
    let layer =
        move |layer: Layer| view! { <Shapes slots=Memo::new(move |_| shown.read().layers[layer as usize].clone()) /> };
    let press = move |event: KeyboardEvent| {
        if let Some(intent) = pressed(lab, &shown.get().drawn, &event.key()) {
            event.prevent_default();
            lab.perform(&intent);
        }
    };
    let name = shown.read_untracked().drawn.place.name.to_string();
    view! {
        <div
            class="place"
            role="group"
            aria-label=move || shown.read().drawn.name()
            data-acting=move || shown.read().drawn.is_acting
            style:left=move || pixels(area.get().x)
            style:top=move || pixels(area.get().y)
            style:width=move || pixels(area.get().width)
            style:height=move || pixels(area.get().height)
        >
            <div class="spoken">
                <h2>{name.clone()}</h2>
                {move || words.get().into_iter().map(|(class, text)| view! { <p class=class>{text}</p> }).collect_view()}
            </div>
            <svg
                class="drawing"
                viewBox=move || area.with(|Area { x, y, width, height }| format!("{x} {y} {width} {height}"))
                role="group"
                tabindex="0"
                aria-label=lab.words().say("ui.drawing", &[&name])
                on:click=move |event| click_on(lab, &event, &shown.get().drawn.shapes)
                on:keydown=press
            >
                {Layer::ALL.into_iter().map(layer).collect_view()}
            </svg>
            {move || has_buttons.get().then(|| view! { <PlaceButtons id offers area /> })}
        </div>
    }
}

#[component]
fn PlaceButtons(id: Id, offers: Memo<Option<Buttons>>, area: Memo<Area>) -> impl IntoView {
    let own = move || offers.read().as_ref().map(|offers| offers.area).unwrap_or_default();
    let has_menu =
        Memo::new(move |_| offers.read().as_ref().is_some_and(|it| !it.in_menu.is_empty() || !it.notes.is_empty()));
    let is_suggested = Signal::derive(move || {
        offers.read().iter().flat_map(|offers| &offers.in_menu).any(|action| action.emphasis == Emphasis::Suggested)
    });
    let in_menu = move || {
        offers.get().map(|Buttons { in_menu, notes, .. }| {
            view! { {buttons(&in_menu)} {notes.into_iter().map(|note| view! { <NoteLine class="note" note /> }).collect_view()} }
        })
    };
    let menu = move || {
        let name = use_lab().words().get("ui.more");
        view! { <Menu id=format!("more-{}", id.0) label="⋯".into() name is_suggested>{in_menu}</Menu> }
    };
    view! {
        <div
            class="place-buttons"
            style:left=move || pixels(own().x - area.get().x)
            style:top=move || pixels(own().y - area.get().y)
            style:width=move || pixels(own().width)
        >
            {move || offers.read().as_ref().map(|offers| buttons(&offers.shown))}
            {move || has_menu.get().then(menu)}
        </div>
    }
}

fn pressed(lab: Lab, drawn: &Drawn, key: &str) -> Option<Intent> {
    let picked = lab.selection.read_untracked().picked.clone();
    let (along, across) = match key {
        "ArrowLeft" => (-1, 0),
        "ArrowRight" => (1, 0),
        "ArrowUp" => (0, -1),
        "ArrowDown" => (0, 1),
        "Enter" => return Some(Intent::Select(Some(drawn.place.pick()))),
        "Escape" => return picked.map(|_| Intent::Select(None)),
        _ => return None,
    };
    drawn.after_arrow(along, across, picked.as_ref(), &lab.moment().world)
}
