//! The column beside the picture: the script, its events, the ledger and the tools, over the command box.

use super::state::State;
use super::tag::{Tag, tag};
use super::widgets::{button, live, note, nothing, table};
use super::{command, editor, tools};
use crate::scene::books::books;
use crate::timeline::Session;
use leptos::prelude::*;

const TABS: [&str; 4] = ["ui.script", "ui.events", "ui.ledger", "ui.tools"];
/// How many steps the list of events goes back.
const RECENT_STEPS: usize = 30;

pub fn side(state: State) -> AnyView {
    let pages = live(move || {
        let (session, open) = (state.session.read(), state.chrome.read().tab);
        let mut tabs = TABS.iter().enumerate().map(|(index, label)| {
            button("tab")
                .pressed(index == open)
                .on("click", move |_| state.chrome.write().tab = index)
                .text(&state.text(label))
        });
        let page = match open {
            0 => editor::editor(state, &session),
            1 => events(state, &session),
            2 => ledger(state, &session),
            _ => tools::tools(state, &session.moment().world),
        };
        tag("DIV", "pages").child(tag("DIV", "tabs").children(&mut tabs).view()).child(page).view()
    });
    tag("DIV", "side").group(&state.text("ui.side")).child(pages).child(command::command_box(state)).view()
}

pub fn scrolling(state: State, label: &str) -> Tag {
    tag("SECTION", "scrolling").group(&state.text(label)).with("tabindex", "0")
}

/// The latest step first.
fn events(state: State, session: &Session) -> AnyView {
    let words = state.words();
    let mut list = scrolling(state, TABS[1]);
    for (step, moment) in session.timeline().recent(session.step(), RECENT_STEPS).iter().rev() {
        let mut told = words.narrate(moment);
        if told.events.is_empty() {
            told.events.push(told.sentence);
        }
        told.events.append(&mut told.warnings);
        let sentences = tag("UL", "").children(&mut told.events.iter().map(|sentence| tag("LI", "").text(sentence)));
        list = list.child(tag("DIV", "event").child(tag("CODE", "").text(step.code())).child(sentences.view()).view());
    }
    if session.step() == 0 {
        list.child(tag("P", "blank").text(&words.get("event.nothing"))).view()
    } else {
        list.view()
    }
}

fn ledger(state: State, session: &Session) -> AnyView {
    let (tables, timers) = books(session.moment(), &state.words());
    let mut page = scrolling(state, TABS[2]).children(&mut tables.iter().map(|each| table(each, nothing())));
    if tables.is_empty() {
        page = page.child(tag("P", "blank").text(&state.text("ui.no-ledger")));
    }
    if !timers.is_empty() {
        page = page.child(tag("H3", "").text(&state.text("ui.timers")));
    }
    page.children(&mut timers.iter().map(|timer| note(state, "note", timer))).view()
}
