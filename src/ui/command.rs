//! The command box, with completion, history and `help`.

use super::side::scrolling;
use super::state::State;
use super::widgets::{button, element, live, nothing, text};
use crate::script::complete::{Completion, complete};
use crate::script::words::split_comment;
use crate::sim::World;
use crate::text::help::Entry;
use crate::timeline::{Played, Question, Step};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

const MOST_CANDIDATES: usize = 8;

#[derive(Default)]
struct Prompt {
    text: String,
    history: Vec<String>,
    /// How far back in the history the text comes from, and what was being typed before that.
    recalled: (usize, String),
    reply: Option<Reply>,
}

enum Reply {
    Refusal(String),
    Answer(String),
    Help(Vec<Entry>),
}

impl Prompt {
    fn recall(&mut self, back: usize) {
        if self.recalled.0 == 0 {
            self.recalled.1 = self.text.clone();
        }
        self.recalled.0 = back.min(self.history.len());
        self.text = self.history.get(self.history.len() - self.recalled.0).unwrap_or(&self.recalled.1).clone();
    }

    fn accept(&mut self, from: usize, candidate: &str) {
        self.text = format!("{}{candidate}{}", &self.text[..from], if candidate.ends_with('=') { "" } else { " " });
    }
}

/// Answers a `show` line without adding a step, since a question should not fork the timeline.
pub fn ask(state: State, line: &str) -> Result<Question, String> {
    let words = state.words();
    let mut world = World::clone(&state.session.read_untracked().moment().world);
    match Step::all(line).and_then(|steps| steps[0].play(&mut world)) {
        Ok(Played::Asked(question)) => Ok(question),
        Ok(Played::Acted(_)) => unreachable!("the line begins with show"),
        Err(mistake) => Err(words.spell_complaint(&words.complain(&mistake, line))),
    }
}

fn submit(state: State, prompt: &mut Prompt) {
    let line = prompt.text.clone();
    let words = split_comment(&line).0.words();
    prompt.reply = match words.first() {
        None if line.trim().is_empty() => None,
        Some(verb) if verb.is("help") => {
            Some(Reply::Help(state.words().help(words.get(1).map_or("", |subject| subject.raw))))
        }
        Some(verb) if verb.is("show") => Some(
            ask(state, &line)
                .map_or_else(Reply::Refusal, |asked| Reply::Answer(format!("{} = {}", asked.query, asked.answer))),
        ),
        _ => state.act(&line).err().map(Reply::Refusal),
    };
    if !matches!(prompt.reply, Some(Reply::Refusal(_))) {
        prompt.history.extend((!line.trim().is_empty() && prompt.history.last() != Some(&line)).then_some(line));
        (prompt.text, prompt.recalled) = Default::default();
    }
}

pub fn command_box(state: State) -> AnyView {
    let prompt = RwSignal::new(Prompt::default());
    let input = NodeRef::<leptos::html::Input>::new();
    let on_key = move |event: KeyboardEvent| {
        // While an IME is composing, Enter and the arrows belong to it.
        if event.is_composing() || event.shift_key() {
            return;
        }
        let mut prompt = prompt.write();
        let back = prompt.recalled.0;
        match &*event.key() {
            "Enter" => submit(state, &mut prompt),
            "ArrowUp" => prompt.recall(back + 1),
            "ArrowDown" => prompt.recall(back.saturating_sub(1)),
            "Escape" => prompt.reply = None,
            // Tab completes only a word that has been begun, so it can always leave the box.
            "Tab" => match complete(&prompt.text, &state.session.read_untracked().moment().world) {
                Completion { from, candidates, .. } if from < prompt.text.len() && !candidates.is_empty() => {
                    prompt.accept(from, &candidates[0]);
                }
                _ => return,
            },
            _ => return,
        }
        event.prevent_default();
    };
    let suggestions = live(move || {
        let typed = prompt.read().text.clone();
        if typed.is_empty() {
            return nothing();
        }
        let Completion { from, candidates, usage } = complete(&typed, &state.session.read().moment().world);
        let offer = |candidate: String| {
            let choose = button(candidate.clone(), "chip", move || {
                prompt.write().accept(from, &candidate);
                input.get_untracked().map(|input| input.focus());
            });
            choose.view()
        };
        let chips = element("div", "chips", candidates.into_iter().take(MOST_CANDIDATES).map(offer).collect());
        element("div", "suggestions", vec![text("code", "", usage.unwrap_or_default()), chips])
    });
    view! {
        <div class="prompt">
            <div class="reply" role="status">{live(move || reply(state, prompt))}</div>
            <input
                node_ref=input
                aria-label=state.text("ui.command")
                placeholder=state.text("ui.type-here")
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                enterkeyhint="go"
                prop:value=move || prompt.read().text.clone()
                on:input=move |event| prompt.write().text = event_target_value(&event)
                on:keydown=on_key
            />
            {suggestions}
        </div>
    }
    .into_any()
}

fn reply(state: State, prompt: RwSignal<Prompt>) -> AnyView {
    let content = match &prompt.read().reply {
        None => return nothing(),
        Some(Reply::Refusal(refusal)) => text("p", "refusal", refusal.clone()),
        Some(Reply::Answer(answer)) => text("code", "answer", answer.clone()),
        Some(Reply::Help(entries)) => {
            let entry = |entry: &Entry| {
                element(
                    "p",
                    "help",
                    vec![text("code", "", entry.usage.clone()), text("span", "", entry.meaning.clone())],
                )
            };
            scrolling(state, "ui.help", entries.iter().map(entry).collect())
        }
    };
    element(
        "div",
        "",
        vec![content, button(state.text("ui.dismiss"), "quiet", move || prompt.write().reply = None).view()],
    )
}
