//! The script, edited in place: a see-through text area lies over rows that show the same text in colour.

use super::dock::draft_refusal;
use super::state::State;
use super::tag::{tag, typed};
use super::widgets::{before_paint, refusal};
use crate::script::words::split_comment;
use crate::timeline::Session;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlTextAreaElement, KeyboardEvent};

pub fn editor(state: State, session: &Session) -> AnyView {
    before_paint(state, reveal_current_row);
    let follow_caret = move |event: &Event| {
        let moved = event.type_() == "click"
            || matches!(&*event.unchecked_ref::<KeyboardEvent>().key(), "ArrowUp" | "ArrowDown");
        if moved {
            state.change(&|session| session.go_to_line(caret_line(event)));
        }
    };
    let area = tag("TEXTAREA", "")
        .with("aria-label", &state.text("ui.editor"))
        .literal()
        .with("value", session.text())
        .on("input", move |event| state.change(&|session| session.edit(&typed(event), caret_line(event))))
        .on("click", follow_caret)
        .on("keyup", follow_caret);
    let sheet = tag("DIV", "sheet").child(rows(session)).child(area.view());
    let status = tag("DIV", "").with("role", "status").child(refusal(draft_refusal(state, session).as_deref()));
    tag("DIV", "pages").child(tag("DIV", "editor").child(sheet.view()).view()).child(status.view()).view()
}

fn rows(session: &Session) -> AnyView {
    let current = session.timeline().step(session.step()).map_or(0, |step| step.line);
    let mistake = session.draft().map(|(_, mistake)| mistake);
    let mut rows = session.text().split('\n').zip(1..).map(|(line, number)| {
        let comment = split_comment(line).0.raw.len()..line.len();
        let (class, marked) = match mistake {
            Some(mistake) if mistake.line == number => ("row wrong", mistake.span.clone()),
            None if number == current => ("row now", comment),
            None if number > current => ("row future", comment),
            _ => ("row", comment),
        };
        let piece = |from, to| line.get(from..to).unwrap_or_default();
        let before = piece(0, marked.start).to_string().into_any();
        tag("DIV", class)
            .child(before)
            .child(tag("SPAN", "").text(piece(marked.start, marked.end)))
            .text(piece(marked.end, line.len()))
    });
    tag("DIV", "rows").with("aria-hidden", "true").children(&mut rows).view()
}

fn caret_line(event: &Event) -> usize {
    let caret = event.target().and_then(|area| area.unchecked_into::<HtmlTextAreaElement>().selection_start().ok()?);
    typed(event).encode_utf16().take(caret.unwrap_or(0) as usize).filter(|unit| *unit == u16::from(b'\n')).count() + 1
}

/// Scrolls the editor alone. `scrollIntoView` would also move the page that hosts the lab.
fn reveal_current_row(state: State) {
    const ROOM: i32 = 110;
    // While someone is typing, the browser follows the caret.
    let Some((scroller, row)) = state.find(".editor:not(:focus-within)").zip(state.find(".now, .wrong")) else {
        return;
    };
    let lowest = row.offset_top() + row.offset_height() + ROOM - scroller.client_height();
    scroller.set_scroll_top(scroller.scroll_top().max(lowest).min(row.offset_top() - ROOM));
}
