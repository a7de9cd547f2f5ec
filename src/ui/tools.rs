//! The Tools tab: each run of a tool under its command line.

use super::side::scrolling;
use super::state::State;
use super::tag::tag;
use super::widgets::{button, nothing};
use crate::sim::World;
use crate::tools::{Output, Request, TOOLS};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

/// Below this width of the picture, the screen is a phone's.
const NARROW: i32 = 520;
/// What `style/lab/tools.css` then puts around the text, in pixels, and the width of a letter in tenths of one.
const MARGINS: i32 = 40;
const LETTER_TENTHS: usize = 64;

const ABOUT: [&str; TOOLS.len()] =
    ["tool.consumer-groups", "tool.dump-log", "tool.console-consumer", "tool.kafbat-ui", "tool.qstatus"];

#[wasm_bindgen]
extern "C" {
    type Written;

    /// A page served over plain HTTP has no clipboard, and the call throws.
    #[wasm_bindgen(js_namespace = ["navigator", "clipboard"], js_name = writeText, catch)]
    fn write_text(text: &str) -> Result<Written, JsValue>;

    #[wasm_bindgen(method)]
    fn then(this: &Written, written: JsValue, refused: JsValue);
}

#[inline(never)]
pub fn tools(state: State, world: &World) -> AnyView {
    let request = Request { bounded: true, ..state.chrome.read().tools };
    let chip = |label: &str, is_on: bool, next: Request| {
        button("chip").pressed(is_on).on("click", move |_| state.chrome.write().tools = next).text(label)
    };
    let mut names =
        TOOLS.iter().enumerate().map(|(tool, name)| chip(name, tool == request.tool, Request { tool, ..request }));
    let Request { members, state: by_state, verbose, .. } = request;
    let options = (request.tool == 0).then(|| {
        tag("DIV", "chips")
            .child(chip("--members", members, Request { members: !members, state: false, ..request }))
            .child(chip("--state", by_state, Request { state: !by_state, members: false, ..request }))
            .child(chip("--verbose", verbose, Request { verbose: !verbose, ..request }))
            .view()
    });
    // What is copied is always the tool's own text.
    let (exact, has_more) = request.run(world);
    let width = state.gaze.read().width;
    let line_width = (1..NARROW).contains(&width).then(|| (width - MARGINS).max(0) as usize * 10 / LETTER_TENTHS);
    let tight = line_width.map(|_| Request { line_width, ..request }.run(world).0);
    let mut runs = exact
        .iter()
        .zip(tight.as_ref().unwrap_or(&exact))
        .map(|(exact, shown)| run(state, exact, &shown.text, &request));
    let about = state.text(ABOUT[request.tool]);
    let end = match (exact.is_empty(), has_more) {
        (true, _) => tag("P", "blank").text(&state.text("ui.nothing-for-tool")),
        (_, true) => tag("P", "about").text(&state.text("ui.tool-cut")),
        _ => nothing(),
    };
    let choices = tag("DIV", "tool-choices")
        .child(tag("DIV", "chips").children(&mut names).view())
        .child(options.unwrap_or_else(nothing))
        .child(tag("P", "about").text(&about));
    scrolling(state, "ui.tools")
        .child(choices.view())
        .child(tag("DIV", "").children(&mut runs).view())
        .child(end)
        .view()
}

fn run(state: State, output: &Output, shown: &str, request: &Request) -> AnyView {
    let copy_button =
        |label: &str, text: String| button("quiet").on("click", move |_| copy(state, &text)).text(&state.text(label));
    let command = output.command_line();
    let text = tag("PRE", if request.prints_tables() { "" } else { "flowing" }).group(&command).with("tabindex", "0");
    let buttons = tag("DIV", "actions")
        .child(copy_button("ui.copy-command", command.clone()))
        .child(copy_button("ui.copy-output", output.text.clone()));
    let lines = shown.trim_start_matches('\n').lines();
    tag("DIV", "tool-run")
        .child(tag("CODE", "").text(&command))
        .child(
            text.children(
                &mut lines.map(|line| {
                    tag("SPAN", if line.starts_with('|') { "record" } else { "" }).text(&format!("{line}\n"))
                }),
            )
            .view(),
        )
        .child(if output.is_cut { tag("P", "about").text(&state.text("ui.tool-cut")) } else { nothing() })
        .child(buttons.view())
        .view()
}

fn copy(state: State, text: &str) {
    let report = move |key: &'static str| {
        // The lab may have been taken down before the browser answers.
        if state.find(".side").is_some() {
            state.notify(state.text(key));
        }
    };
    let later = |key| Closure::once_into_js(move |_: JsValue| report(key));
    match write_text(text) {
        Ok(written) => written.then(later("ui.copied"), later("ui.copy-by-hand")),
        Err(_) => report("ui.copy-by-hand"),
    }
}
