//! The script, edited in place: a see-through text area lies over rows that show the same text in colour.

use super::dock::draft_refusal;
use super::state::State;
use super::widgets::{after_render, element, live, nothing, text};
use crate::script::words::split_comment;
use crate::timeline::Session;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlTextAreaElement};

pub fn editor(state: State) -> AnyView {
    let scroller = NodeRef::<leptos::html::Div>::new();
    after_render(move || {
        state.session.track();
        if let Some(scroller) = scroller.get() {
            request_animation_frame(move || reveal_current_row(&scroller));
        }
    });
    let on_input = move |event: web_sys::Event| {
        let area = event_target::<HtmlTextAreaElement>(&event);
        state.change(&|session| session.edit(&area.value(), caret_line(&area)));
    };
    let follow_caret = move |event: &web_sys::Event| {
        let line = caret_line(&event_target(event));
        let session = state.session.read_untracked();
        let is_elsewhere = session.timeline().step_at_line(line) != session.step();
        drop(session);
        if is_elsewhere {
            state.change(&|session| session.go_to_line(line));
        }
    };
    let refusal = live(move || {
        draft_refusal(state, &state.session.read()).map_or_else(nothing, |refusal| text("p", "refusal", refusal))
    });
    view! {
        <div class="editor" node_ref=scroller>
            <div class="sheet">
                <div aria-hidden="true">{live(move || rows(&state.session.read()))}</div>
                <textarea
                    aria-label=state.text("ui.editor")
                    spellcheck="false"
                    autocapitalize="off"
                    prop:value=move || state.session.read().text().to_string()
                    on:input=on_input
                    on:click=move |event| follow_caret(&event)
                    on:keyup=move |event| if matches!(&*event.key(), "ArrowUp" | "ArrowDown") { follow_caret(&event) }
                ></textarea>
            </div>
        </div>
        <div role="status">{refusal}</div>
    }
    .into_any()
}

fn rows(session: &Session) -> AnyView {
    let current = session.timeline().step(session.step()).map_or(0, |step| step.line);
    let mistake = session.draft().map(|(_, mistake)| mistake);
    let row = |(line, number): (&str, usize)| {
        let (class, marked) = match mistake {
            Some(mistake) if mistake.line == number => ("row wrong", mistake.span.clone()),
            Some(_) => ("row", split_comment(line).0.raw.len()..line.len()),
            None if number == current => ("row now", split_comment(line).0.raw.len()..line.len()),
            None => (if number < current { "row" } else { "row future" }, split_comment(line).0.raw.len()..line.len()),
        };
        let piece = |range: std::ops::Range<usize>| line.get(range).unwrap_or_default().to_string();
        let (before, after) = (piece(0..marked.start), piece(marked.end..line.len()));
        element("div", class, vec![before.into_any(), text("span", "", piece(marked)), after.into_any()])
    };
    element("div", "rows", session.text().split('\n').zip(1..).map(row).collect())
}

fn caret_line(area: &HtmlTextAreaElement) -> usize {
    let caret = area.selection_start().ok().flatten().unwrap_or(0) as usize;
    area.value().encode_utf16().take(caret).filter(|unit| *unit == u16::from(b'\n')).count() + 1
}

/// Scrolls the editor alone. `scrollIntoView` would also move the page that hosts the lab.
fn reveal_current_row(scroller: &HtmlElement) {
    const ROOM: i32 = 48;
    let Some(row) = scroller.query_selector(".now").ok().flatten().map(JsCast::unchecked_into::<HtmlElement>) else {
        return;
    };
    let lowest = row.offset_top() + row.offset_height() + ROOM - scroller.client_height();
    scroller.set_scroll_top(scroller.scroll_top().max(lowest).min(row.offset_top() - ROOM));
}
