//! The picture, with the toolbar above it.

mod menu;
mod picture;
mod place;
mod room;
mod shapes;
mod tables;

use super::lab::use_lab;
use super::widgets::{ActionButton, Button, Facts, Paragraph};
use crate::scene::{Action, Intent, Layer};
use leptos::html::Div;
use leptos::prelude::*;
use menu::Menu;
use picture::Picture;
use place::PlaceView;
use room::RoomObserver;
use shapes::{Shapes, click_on};
use tables::TablesView;

#[component]
pub fn Stage(has_buttons: bool) -> impl IntoView {
    let (lab, gauge, as_text) = (use_lab(), NodeRef::<Div>::new(), RwSignal::new(false));
    let picture = Picture::of(lab);
    Effect::new(move |_| gauge.get().map(|gauge| RoomObserver::new(gauge, lab.room)));

    let switch = move || {
        let (label, pressed) = (lab.words().get("ui.as-text"), as_text.get());
        view! { <Button class="as-text" label pressed on_click=move || as_text.set(!pressed) /> }
    };
    let title = Memo::new(move |_| lab.directions.read().title().map(String::from));
    let is_blank =
        Memo::new(move |_| has_buttons && lab.room.get().0 > 0 && picture.read().frame.stacked().next().is_none());
    let inspections = Memo::new(move |_| picture.read().frame.inspections.clone());
    let selection = move || {
        let dismiss = move || lab.perform(&Intent::Select(None));
        let facts = inspections.get().into_iter().map(|facts| view! { <Facts facts on_dismiss=dismiss /> });
        (!inspections.read().is_empty()).then(|| {
            view! { <div class="selection" role="group" tabindex="0" aria-label=lab.words().get("ui.selection")>{facts.collect_view()}</div> }
        })
    };
    view! {
        <div class="stage" role="group" aria-label=lab.words().get("ui.picture")>
            {move || title.get().map(|text| view! { <Paragraph class="figure-title" text /> })}
            {switch}
            {has_buttons.then(|| view! { <Toolbar picture is_blank /> })}
            <div class="viewport">
                <div node_ref=gauge class="gauge" />
                {move || match as_text.get() {
                    true => view! { <TablesView picture /> }.into_any(),
                    false => view! { <Sheet picture /> }.into_any(),
                }}
                {move || is_blank.get().then(|| view! { <Paragraph class="blank" text=lab.words().get("ui.blank") /> })}
                {selection}
            </div>
        </div>
    }
}

fn buttons(actions: &[Action]) -> impl IntoView + use<> {
    actions.iter().cloned().map(|action| view! { <ActionButton action /> }).collect_view()
}

#[component]
fn Toolbar(picture: Memo<Picture>, is_blank: Memo<bool>) -> impl IntoView {
    let (words, toolbar) = (use_lab().words(), Memo::new(move |_| picture.read().frame.toolbar.clone()));
    view! {
        <div class="toolbar" role="group" aria-label=words.get("ui.add")>
            <Menu id="add".into() label=words.get("ui.add-menu") is_suggested=is_blank.into()>
                {move || buttons(&toolbar.read().additions)}
            </Menu>
            {move || buttons(&toolbar.read().clock)}
        </div>
    }
}

/// The frame. Each place has an element of its own, for its buttons and its name, and all share the frame's coordinates.
#[component]
fn Sheet(picture: Memo<Picture>) -> impl IntoView {
    let lab = use_lab();
    let size =
        Memo::new(move |_| picture.with(|picture| (picture.frame.width, picture.frame.height, picture.frame.scale)));
    let layer = move |layer: Layer| view! { <Shapes slots=Memo::new(move |_| picture.read().layers[layer as usize].clone()) /> };
    let (width, height) = (move || size.get().0, move || size.get().1);
    view! {
        <div class="sheet-room" style:height=move || format!("{}px", height() * size.get().2 / 100)>
            <div class="sheet" class:cut=move || picture.read().is_cut style:scale=move || format!("{}%", size.get().2)>
                <svg class="drawing" width=width height=height aria-hidden="true">{layer(Layer::Back)} {layer(Layer::Middle)}</svg>
                <div>
                    <For each=move || picture.read().place_ids() key=|id| *id let:id>
                        <PlaceView id picture />
                    </For>
                </div>
                <svg class="drawing" width=width height=height on:click=move |event| click_on(lab, &event, &picture.get_untracked().frame.shapes)>
                    {layer(Layer::Front)}
                </svg>
            </div>
        </div>
    }
}
