//! The command box, with completion, history and `help`.

use super::side::scrolling;
use super::state::State;
use super::tag::{tag, typed};
use super::widgets::{button, live, nothing};
use crate::script::complete::{Completion, complete};
use crate::script::words::split_comment;
use crate::sim::World;
use crate::text::help::Entry;
use crate::timeline::{Played, Question, Step};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

const MOST_CANDIDATES: usize = 8;
/// The `keyCode` of any key that an IME has taken.
const IME_KEY: u32 = 229;

#[derive(Default)]
pub struct Prompt {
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
    let mut world = World::clone(&state.moment().world);
    let line = &crate::script::normalise(line);
    match Step::all(line).and_then(|steps| steps[0].play(&mut world)) {
        Ok(Played::Asked(question)) => Ok(question),
        Ok(Played::Acted(_)) => unreachable!("the line begins with show"),
        Err(mistake) => Err(words.spell_complaint(&mistake, line)),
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

/// Whether the key did something here.
fn press(state: State, event: &KeyboardEvent) -> bool {
    // While an IME is composing, Enter and the arrows belong to it. Safari ends the composition before the key comes.
    if event.is_composing() || event.key_code() == IME_KEY || event.shift_key() {
        return false;
    }
    let prompt = &mut state.desk.write().prompt;
    match &*event.key() {
        "Enter" => submit(state, prompt),
        "ArrowUp" => prompt.recall(prompt.recalled.0 + 1),
        "ArrowDown" => prompt.recall(prompt.recalled.0.saturating_sub(1)),
        "Escape" => prompt.reply = None,
        // Tab completes only a word that has been begun, so it can always leave the box.
        "Tab" => match complete(&prompt.text, &state.moment().world) {
            Completion { from, candidates, .. } if from < prompt.text.len() && !candidates.is_empty() => {
                prompt.accept(from, &candidates[0]);
            }
            _ => return false,
        },
        _ => return false,
    }
    true
}

pub fn command_box(state: State) -> AnyView {
    live(move || {
        let prompt = &state.desk.read().prompt;
        let input = tag("INPUT", "")
            .with("aria-label", &state.text("ui.command"))
            .with("placeholder", &state.text("ui.type-here"))
            .with("enterkeyhint", "go")
            .literal()
            .with("value", &prompt.text)
            .on("input", move |event| state.desk.write().prompt.text = typed(event))
            .on("keydown", move |event| {
                if press(state, event.unchecked_ref()) {
                    event.prevent_default();
                }
            });
        let reply = tag("DIV", "reply")
            .with("role", "status")
            .child(prompt.reply.as_ref().map_or_else(nothing, |said| reply(state, said)));
        tag("DIV", "prompt").child(reply.view()).child(input.view()).child(suggestions(state, &prompt.text)).view()
    })
}

fn suggestions(state: State, typed: &str) -> AnyView {
    if typed.is_empty() {
        return nothing();
    }
    let Completion { from, candidates, usage } = complete(typed, &state.moment().world);
    let mut chips = candidates.into_iter().take(MOST_CANDIDATES).map(|candidate| {
        let chip = button("chip").child(candidate.clone().into_any()).on("click", move |_| {
            state.desk.write().prompt.accept(from, &candidate);
            state.find(".prompt input").map(|input| input.focus());
        });
        chip.view()
    });
    let chips = tag("DIV", "chips").children(&mut chips).view();
    tag("DIV", "suggestions").child(tag("CODE", "").text(&usage.unwrap_or_default())).child(chips).view()
}

fn reply(state: State, reply: &Reply) -> AnyView {
    let content = match reply {
        Reply::Refusal(refusal) => tag("P", "refusal").text(refusal),
        Reply::Answer(answer) => tag("CODE", "answer").text(answer),
        Reply::Help(entries) => {
            let entry = |entry: &Entry| tag("P", "help").child(tag("CODE", "").text(&entry.usage)).text(&entry.meaning);
            scrolling(state, "ui.help").children(&mut entries.iter().map(entry)).view()
        }
    };
    let dismiss = button("quiet").on("click", move |_| state.desk.write().prompt.reply = None);
    tag("DIV", "").child(content).child(dismiss.text(&state.text("ui.dismiss"))).view()
}
