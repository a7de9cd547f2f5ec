//! The column beside the picture: the script, its events, the ledger and the tools, over the command box.

mod command;
mod editor;
mod tools;

pub use command::Prompt;

use super::lab::use_lab;
use super::widgets::{Button, Facts, NoteLine, Paragraph, Scrolling};
use crate::scene::books::books;
use crate::tools::Request;
use command::CommandBox;
use editor::Editor;
use leptos::prelude::*;
use tools::Tools;

/// How many steps the list of events goes back.
const RECENT_STEPS: usize = 30;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Script,
    Events,
    Ledger,
    Tools,
}

const TABS: [(Tab, &str); 4] =
    [(Tab::Script, "ui.script"), (Tab::Events, "ui.events"), (Tab::Ledger, "ui.ledger"), (Tab::Tools, "ui.tools")];

#[component]
pub fn Side() -> impl IntoView {
    let (lab, open, request) = (use_lab(), RwSignal::new(Tab::Script), RwSignal::new(Request::default()));
    let tab = move |(tab, label)| {
        view! { <Button class="tab" label=lab.words().get(label) pressed=open.get() == tab on_click=move || open.set(tab) /> }
    };
    let shown = Memo::new(move |_| open.get());
    view! {
        <div class="side" role="group" aria-label=lab.words().get("ui.side")>
            <div class="tabs">{move || TABS.into_iter().map(tab).collect_view()}</div>
            {move || match shown.get() {
                Tab::Script => view! { <Editor /> }.into_any(),
                Tab::Events => view! { <Events /> }.into_any(),
                Tab::Ledger => view! { <Ledger /> }.into_any(),
                Tab::Tools => view! { <Tools request /> }.into_any(),
            }}
            <CommandBox />
        </div>
    }
}

/// The latest step first.
#[component]
fn Events() -> impl IntoView {
    let lab = use_lab();
    let events = move || {
        let (session, words) = (lab.session.read(), lab.words());
        let mut recent = session.timeline().recent(session.step(), RECENT_STEPS);
        if let Some((_, moment)) = recent.last_mut() {
            *moment = session.step_so_far();
        }
        let steps = recent.into_iter().rev().map(|(step, moment)| {
            let told = words.narrate(&moment);
            let events = if told.events.is_empty() { vec![told.sentence] } else { told.events };
            let items = events.into_iter().chain(told.warnings).map(|sentence| view! { <li>{sentence}</li> });
            view! { <div class="event"><code>{step.code().to_string()}</code><ul>{items.collect_view()}</ul></div> }
        });
        view! {
            {steps.collect_view()}
            {(session.step() == 0).then(|| view! { <Paragraph class="blank" text=words.get("event.nothing") /> })}
        }
    };
    view! { <Scrolling name=lab.words().get("ui.events")>{events}</Scrolling> }
}

#[component]
fn Ledger() -> impl IntoView {
    let lab = use_lab();
    let content = move || {
        let words = lab.words();
        let (tables, timers) = books(lab.session.read().moment(), &words);
        view! {
            {tables.is_empty().then(|| view! { <Paragraph class="blank" text=words.get("ui.no-ledger") /> })}
            {tables.into_iter().map(|facts| view! { <Facts facts /> }).collect_view()}
            {(!timers.is_empty()).then(|| view! { <h3>{words.get("ui.timers")}</h3> })}
            {timers.into_iter().map(|note| view! { <NoteLine class="note" note /> }).collect_view()}
        }
    };
    view! { <Scrolling name=lab.words().get("ui.ledger")>{content}</Scrolling> }
}
