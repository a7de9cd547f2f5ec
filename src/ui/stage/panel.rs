//! One topic, queue, client or service, with its words and buttons.

use super::drawing::DrawingView;
use super::picture::{Picture, ShownPanel};
use super::tables::TableView;
use crate::scene::{Action, Deed, Emphasis, Id};
use crate::ui::lab::use_lab;
use crate::ui::widgets::{ActionButton, Button, Facts, NoteLine, Toned};
use leptos::prelude::*;
use std::sync::Arc;

#[component]
pub fn PanelView(id: Id, picture: Memo<Picture>, has_buttons: bool, as_text: Signal<bool>) -> impl IntoView {
    let lab = use_lab();
    // A panel that has left the picture may be asked once more before its list removes it.
    let shown = Memo::new(move |last: Option<&Arc<ShownPanel>>| {
        picture.read().panel(id).or(last).expect("its id came from the picture").clone()
    });
    let first = &shown.read_untracked().panel;
    let (class, name) =
        (if first.is_wide() { "panel topic" } else { "panel card" }, format!("{} {}", first.kind_name, first.name));

    let heading = move || {
        let panel = &shown.read().panel;
        let badge = panel
            .badge
            .clone()
            .map(|badge| view! { <span class="badge"><Toned tone=badge.tone text=badge.text /></span> });
        view! {
            <h2>{panel.name.to_string()}</h2>
            <span class="kind">{panel.kind_name.clone()}</span>
            <span class="facts">{panel.facts.clone()}</span>
            {badge}
        }
    };
    let tables = move || {
        as_text.get().then(|| {
            let tables = shown.read().panel.tables(&lab.moment(), &picture.read().windows, &lab.words());
            view! { <div class="notes">{tables.into_iter().map(|table| view! { <TableView table /> }).collect_view()}</div> }
        })
    };
    let notes = move || {
        shown.read().panel.notes.iter().cloned().map(|note| view! { <NoteLine class="note" note /> }).collect_view()
    };
    let inspection = move || {
        let facts = shown.read().panel.inspection.clone();
        facts.map(|facts| view! { <Facts facts on_dismiss=move || lab.perform(&Deed::Select(None)) /> })
    };
    view! {
        <div class=class role="group" aria-label=name data-id=id.0.to_string() data-acting=move || shown.read().is_acting>
            <div class="panel-heading">{heading}</div>
            <DrawingView shown />
            {tables}
            {move || shown.read().panel.caption.clone().map(|note| view! { <NoteLine class="caption" note /> })}
            {has_buttons.then(|| view! {
                <div class="actions"><Actions offers=Memo::new(move |_| shown.read().panel.actions.clone()) /></div>
            })}
            <div class="notes">{notes}</div>
            {inspection}
        </div>
    }
}

/// A row of buttons, of which the rarer are behind **More**.
#[component]
pub fn Actions(offers: Memo<Vec<Action>>) -> impl IntoView {
    let (words, is_expanded) = (use_lab().words(), RwSignal::new(false));
    move || {
        let (offers, expanded) = (offers.read(), is_expanded.get());
        let buttons = |are_tucked: bool| {
            let wanted = offers.iter().filter(|offer| (offer.emphasis == Emphasis::Tucked) == are_tucked);
            wanted.cloned().map(|action| view! { <ActionButton action /> }).collect_view()
        };
        let label = words.get(if expanded { "ui.less" } else { "ui.more" });
        view! {
            {buttons(false)}
            {offers.iter().any(|offer| offer.emphasis == Emphasis::Tucked).then(|| view! {
                <Button class="quiet" label expanded on_click=move || is_expanded.set(!expanded) />
            })}
            {expanded.then(|| buttons(true))}
        }
    }
}
