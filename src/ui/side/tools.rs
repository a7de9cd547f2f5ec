//! The Tools tab: each run of a tool under its command line.

use crate::tools::{Output, Request, TOOLS};
use crate::ui::browser::copy_text;
use crate::ui::lab::use_lab;
use crate::ui::task::Task;
use crate::ui::widgets::{Button, Paragraph, Scrolling};
use leptos::prelude::*;

/// Below this width of the picture, the screen is a phone's.
const NARROW: i32 = 520;
/// What `style/lab/tools.css` then puts around the text, in pixels, and the width of a letter in tenths of one.
const MARGINS: i32 = 40;
const LETTER_TENTHS: usize = 64;

const ABOUT: [&str; TOOLS.len()] =
    ["tool.consumer-groups", "tool.dump-log", "tool.console-consumer", "tool.kafbat-ui", "tool.qstatus"];

#[component]
pub fn Tools(request: RwSignal<Request>) -> impl IntoView {
    let (lab, task) = (use_lab(), Task::new());
    let on_copy = Callback::new(move |text: String| {
        task.start(async move {
            let key = if copy_text(&text).await.value_of() { "ui.copied" } else { "ui.copy-by-hand" };
            lab.notify(lab.words().get(key));
        });
    });
    let runs = move || {
        let (request, words) = (Request { bounded: true, ..request.get() }, lab.words());
        let (world, width) = (&lab.session.read().moment().world.clone(), lab.room.get().0);
        // What is copied is always the tool's own text.
        let (exact, has_more) = request.run(world);
        let line_width = (1..NARROW).contains(&width).then(|| (width - MARGINS).max(0) as usize * 10 / LETTER_TENTHS);
        let shown = line_width.map_or_else(|| exact.clone(), |_| Request { line_width, ..request }.run(world).0);
        let end = match (exact.is_empty(), has_more) {
            (true, _) => Some(("blank", "ui.nothing-for-tool")),
            (_, true) => Some(("about", "ui.tool-cut")),
            _ => None,
        };
        let run = |(output, shown): (Output, Output)| {
            view! { <ToolRun output shown=shown.text wraps=!request.prints_tables() on_copy /> }
        };
        view! {
            {exact.into_iter().zip(shown).map(run).collect_view()}
            {end.map(|(class, key)| view! { <Paragraph class text=words.get(key) /> })}
        }
    };
    view! {
        <Scrolling name=lab.words().get("ui.tools")>
            {move || view! { <Choices request=request.get() on_choose=request.write_only() /> }}
            {runs}
        </Scrolling>
    }
}

#[component]
fn Choices(request: Request, on_choose: WriteSignal<Request>) -> impl IntoView {
    let chip = move |(label, pressed, next): (&str, bool, Request)| {
        view! { <Button class="chip" label=label.into() pressed on_click=move || on_choose.set(next) /> }
    };
    let chips = |chips: Vec<_>| view! { <div class="chips">{chips.into_iter().map(chip).collect_view()}</div> };
    let Request { tool: chosen, members, state, verbose, .. } = request;
    let tools = TOOLS.into_iter().enumerate().map(|(tool, name)| (name, tool == chosen, Request { tool, ..request }));
    let options = vec![
        ("--members", members, Request { members: !members, state: false, ..request }),
        ("--state", state, Request { state: !state, members: false, ..request }),
        ("--verbose", verbose, Request { verbose: !verbose, ..request }),
    ];
    view! {
        <div class="tool-choices">
            {chips(tools.collect())}
            {(chosen == 0).then(|| chips(options))}
            <Paragraph class="about" text=use_lab().words().get(ABOUT[chosen]) />
        </div>
    }
}

#[component]
fn ToolRun(output: Output, shown: String, wraps: bool, on_copy: Callback<String>) -> impl IntoView {
    let (words, command) = (use_lab().words(), output.command_line());
    let line = |line: &str| view! { <span class:record=line.starts_with('|')>{format!("{line}\n")}</span> };
    let copy = |label, text: String| {
        view! { <Button class="quiet" label=words.get(label) on_click=move || on_copy.run(text.clone()) /> }
    };
    view! {
        <div class="tool-run">
            <code>{command.clone()}</code>
            <pre class:flowing=wraps role="group" aria-label=command.clone() tabindex="0">
                {shown.trim_start_matches('\n').lines().map(line).collect_view()}
            </pre>
            {output.is_cut.then(|| view! { <Paragraph class="about" text=words.get("ui.tool-cut") /> })}
            <div class="actions">{copy("ui.copy-command", command.clone())} {copy("ui.copy-output", output.text)}</div>
        </div>
    }
}
