//! The column beside the picture: the script, its events and the ledger, over the command box.

use super::state::State;
use super::widgets::{button, element, live, note, nothing, table, text};
use super::{command, editor};
use crate::scene::books::books;
use leptos::prelude::*;

const TABS: [&str; 3] = ["ui.script", "ui.events", "ui.ledger"];
/// How many steps the list of events goes back.
const RECENT_STEPS: usize = 30;

pub fn side(state: State) -> AnyView {
    let tab = RwSignal::new(0);
    let tabs = live(move || {
        let tab_button =
            |(index, key)| button(state.text(key), "tab", move || tab.set(index)).pressed(tab.get() == index).view();
        element("div", "tabs", TABS.into_iter().enumerate().map(tab_button).collect())
    });
    let page = live(move || match tab.get() {
        0 => untrack(|| editor::editor(state)),
        1 => scrolling(state, TABS[1], events(state)),
        _ => scrolling(state, TABS[2], ledger(state)),
    });
    view! { <div class="side" role="group" aria-label=state.text("ui.side")>{tabs} {page} {command::command_box(state)}</div> }.into_any()
}

pub fn scrolling(state: State, label: &str, content: Vec<AnyView>) -> AnyView {
    view! { <div class="scrolling" role="group" tabindex="0" aria-label=state.text(label)>{content}</div> }.into_any()
}

/// The latest step first.
fn events(state: State) -> Vec<AnyView> {
    let (session, words) = (state.session.read(), state.words());
    let mut entries = Vec::new();
    for (step, moment) in session.timeline().recent(session.step(), RECENT_STEPS).into_iter().rev() {
        let told = words.narrate(&moment);
        let sentences = if told.events.is_empty() { vec![told.sentence] } else { told.events };
        let items = sentences.into_iter().chain(told.warnings).map(|sentence| text("li", "", sentence));
        entries.push(element(
            "div",
            "event",
            vec![text("code", "", step.code().into()), element("ul", "", items.collect())],
        ));
    }
    if entries.is_empty() { vec![text("p", "blank", words.get("event.nothing"))] } else { entries }
}

fn ledger(state: State) -> Vec<AnyView> {
    let (tables, timers) = books(state.session.read().moment(), &state.words());
    let mut parts: Vec<_> = tables.iter().map(|each| table(each, nothing())).collect();
    if parts.is_empty() {
        parts.push(text("p", "blank", state.text("ui.no-ledger")));
    }
    if !timers.is_empty() {
        parts.push(text("h3", "", state.text("ui.timers")));
        parts.extend(timers.iter().map(|timer| note(state, "note", timer)));
    }
    parts
}
