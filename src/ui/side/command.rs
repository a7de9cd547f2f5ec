//! The command box, with completion, history and `help`.

use crate::script::complete::{Completion, complete};
use crate::script::words::split_comment;
use crate::text::help::Entry;
use crate::ui::Lab;
use crate::ui::lab::use_lab;
use crate::ui::widgets::{Button, Paragraph, Scrolling, TextInput};
use leptos::html::Input;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

const MOST_CANDIDATES: usize = 8;
/// The `keyCode` of any key that an IME has taken.
const IME_KEY: u32 = 229;

/// What is being typed. It outlasts the box, which a change of language builds anew.
#[derive(Default)]
pub struct Prompt {
    text: String,
    history: Vec<String>,
    /// How far back in the history the text comes from, and what was being typed before that.
    recalled: (usize, String),
    reply: Option<Reply>,
}

#[derive(Clone)]
enum Reply {
    Refusal(String),
    Answer(String),
    Help(Vec<Entry>),
}

impl Prompt {
    pub fn dismiss(&mut self) {
        self.reply = None;
    }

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

    fn submit(&mut self, lab: Lab) {
        let line = self.text.clone();
        let words = split_comment(&line).0.words();
        self.reply = match words.first() {
            None if line.trim().is_empty() => None,
            Some(verb) if verb.is("help") => {
                Some(Reply::Help(lab.words().help(words.get(1).map_or("", |subject| subject.raw))))
            }
            Some(verb) if verb.is("show") => Some(match lab.ask(&line) {
                Ok(asked) => Reply::Answer(format!("{} = {}", asked.query, asked.answer)),
                Err(refusal) => Reply::Refusal(refusal),
            }),
            _ => lab.act(&line).err().map(Reply::Refusal),
        };
        if !matches!(self.reply, Some(Reply::Refusal(_))) {
            self.history.extend((!line.trim().is_empty() && self.history.last() != Some(&line)).then_some(line));
            (self.text, self.recalled) = Default::default();
        }
    }

    /// Whether the key did something here.
    fn press(&mut self, key: &str, lab: Lab) -> bool {
        match key {
            "Enter" => self.submit(lab),
            "ArrowUp" => self.recall(self.recalled.0 + 1),
            "ArrowDown" => self.recall(self.recalled.0.saturating_sub(1)),
            "Escape" => self.dismiss(),
            // Tab completes only a word that has been begun, so it can always leave the box.
            "Tab" => match complete(&self.text, &lab.moment().world) {
                Completion { from, candidates, .. } if from < self.text.len() && !candidates.is_empty() => {
                    self.accept(from, &candidates[0]);
                }
                _ => return false,
            },
            _ => return false,
        }
        true
    }
}

#[component]
pub fn CommandBox() -> impl IntoView {
    let (lab, input) = (use_lab(), NodeRef::<Input>::new());
    let (prompt, words) = (lab.prompt, lab.words());
    let text = Memo::new(move |_| prompt.read().text.clone());
    let press = move |event: KeyboardEvent| {
        // While an IME is composing, Enter and the arrows belong to it. Safari ends the composition before the key comes.
        let is_ours = !event.is_composing() && event.key_code() != IME_KEY && !event.shift_key();
        if is_ours && prompt.write().press(&event.key(), lab) {
            event.prevent_default();
        }
    };
    let suggestions = move || {
        let text = Some(text.get()).filter(|text| !text.is_empty())?;
        let Completion { from, candidates, usage } = complete(&text, &lab.session.read().moment().world);
        let chip = |candidate: String| {
            let label = candidate.clone();
            let accept = move || {
                prompt.write().accept(from, &candidate);
                input.get().map(|input| input.focus());
            };
            view! { <Button class="chip" label on_click=accept /> }
        };
        Some(view! {
            <div class="suggestions" role="group" aria-label=lab.words().get("ui.completions")>
                <code>{usage}</code>
                <div class="chips">{candidates.into_iter().take(MOST_CANDIDATES).map(chip).collect_view()}</div>
            </div>
        })
    };
    view! {
        <div class="prompt">
            <div class="reply" role="status" aria-label=words.get("ui.reply")>
                {move || prompt.read().reply.clone().map(|reply| view! { <ReplyView reply /> })}
            </div>
            <TextInput
                node_ref=input
                name=words.get("ui.command")
                placeholder=words.get("ui.type-here")
                value=text.into()
                on_input=move |text| prompt.write().text = text
                attr:enterkeyhint="go"
                on:keydown=press
            />
            {suggestions}
        </div>
    }
}

#[component]
fn ReplyView(reply: Reply) -> impl IntoView {
    let lab = use_lab();
    let entry = |Entry { usage, meaning }| view! { <p class="help"><code>{usage}</code>{meaning}</p> };
    let content = match reply {
        Reply::Refusal(text) => view! { <Paragraph class="refusal" text /> }.into_any(),
        Reply::Answer(text) => view! { <Paragraph class="answer" text /> }.into_any(),
        Reply::Help(entries) => {
            view! { <Scrolling name=lab.words().get("ui.help")>{entries.into_iter().map(entry).collect_view()}</Scrolling> }.into_any()
        }
    };
    view! {
        <div>
            {content}
            <Button class="quiet" label=lab.words().get("ui.dismiss") on_click=move || lab.prompt.write().dismiss() />
        </div>
    }
}
