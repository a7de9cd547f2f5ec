//! A form that writes a script line. Its inputs come from the verb table, and every one has values to click.

mod apps;
mod cluster;
mod monitors;
mod offsets;
mod prefill;
mod queues;
mod reading;
mod sending;
mod share;

pub use apps::next_request;
pub use queues::next_message;
pub use sending::next_record;

use crate::script::complete::{offers, setting_default, setting_offers};
use crate::script::verbs::{Form as Syntax, Shape, Verb};
use crate::script::words::{Word, is_quoted, quote};
use crate::sim::settings::{Key, Owner};
use crate::sim::{Name, World};
use crate::text::Catalogue;

/// Which form to open: a verb or `VERB:VARIANT`, and the thing whose button was pressed.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub verb: &'static str,
    pub subject: Option<Name>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Form {
    pub title: String,
    pub about: String,
    pub inputs: Vec<Input>,
    /// What stands before the inputs: the verb, and any line that has to come first.
    opening: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub name: String,
    pub label: String,
    pub help: String,
    pub value: String,
    /// What holds if the input is left empty.
    pub placeholder: String,
    pub offers: Vec<String>,
    pub prominence: Prominence,
    syntax: Syntax,
    /// If several offers can be chosen at once, what goes between them.
    separator: Option<char>,
    required: bool,
    /// It does not apply once the input of this name has a value.
    unless: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prominence {
    Shown,
    Advanced,
    /// The button that opened the form has settled it.
    Hidden,
}

const EVERYDAY_SETTINGS: [Key; 13] = [
    Key::Acks,
    Key::EnableIdempotence,
    Key::LingerMs,
    Key::CleanupPolicy,
    Key::RetentionMs,
    Key::RetentionBytes,
    Key::SegmentBytes,
    Key::TransactionalId,
    Key::AutoOffsetReset,
    Key::EnableAutoCommit,
    Key::IsolationLevel,
    Key::MaxPollRecords,
    Key::MaxDepth,
];

impl Form {
    fn blank(verb: &Verb, owner: Option<Owner>, world: &World, words: &Catalogue) -> Form {
        let mut inputs = Vec::new();
        for field in verb.fields {
            let mut input = Input::option(field.name, offers(field.shape, world));
            input.label = words.get(&format!("field.{}", field.name));
            (input.syntax, input.required) = (field.form, field.required);
            input.separator = match (field.form, field.shape) {
                (Syntax::Words | Syntax::Headers, _) => Some(' '),
                (_, Shape::Topics) => Some(','),
                _ => None,
            };
            if field.required {
                input.value = input.offers.first().cloned().unwrap_or_default();
            }
            inputs.push(input);
        }
        for key in owner.into_iter().flat_map(Owner::keys) {
            let mut input = Input::setting(key, words);
            input.prominence =
                if EVERYDAY_SETTINGS.contains(&key) || owner.is_some_and(|owner| owner.keys().count() < 6) {
                    Prominence::Shown
                } else {
                    Prominence::Advanced
                };
            inputs.push(input);
        }
        Form {
            title: String::new(),
            about: words.get(&format!("verb.{}", verb.name)),
            inputs,
            opening: verb.name.into(),
        }
    }

    /// The script text that submitting the form adds.
    pub fn lines(&self) -> String {
        let mut line = self.opening.clone();
        let is_filled = |name| self.inputs.iter().any(|input| input.name == name && !input.value.trim().is_empty());
        for input in self.inputs.iter().filter(|input| !input.unless.is_some_and(is_filled)) {
            let value = input.value.trim();
            let words = Word { raw: value, start: 0 }.words();
            let words = match input.syntax {
                _ if value.is_empty() && !(input.required && input.syntax == Syntax::Word) => continue,
                Syntax::Word => vec![spell(value)],
                Syntax::Words => words.iter().map(|word| spell(word.raw)).collect(),
                Syntax::Headers => words.iter().map(|word| spell_header(*word)).collect(),
                Syntax::Option | Syntax::Offsets => vec![format!("{}={}", input.name, spell(value))],
            };
            line = line + " " + &words.join(" ");
        }
        line
    }
}

/// Quotes what was typed, unless it is already spelt for a script.
fn spell(typed: &str) -> String {
    let whole = Word { raw: typed, start: 0 };
    let is_one_word = whole.words().len() == 1 && whole.split_first('#').or(whole.split_first('=')).is_none();
    if (is_quoted(typed) && is_one_word) || matches!(typed, "null" | "none") { typed.into() } else { quote(typed) }
}

fn spell_header(typed: Word) -> String {
    let (name, value) = typed.split_first('=').map_or((typed.raw, ""), |(name, value)| (name.raw, value.raw));
    format!("header.{}={}", spell(name), spell(value))
}

impl Input {
    fn option(name: &str, offers: Vec<String>) -> Input {
        Input {
            name: name.into(),
            label: name.into(),
            help: String::new(),
            value: String::new(),
            placeholder: String::new(),
            offers,
            prominence: Prominence::Shown,
            syntax: Syntax::Option,
            separator: None,
            required: false,
            unless: None,
        }
    }

    fn setting(key: Key, words: &Catalogue) -> Input {
        let (help, placeholder) = (words.setting_help(key).meaning, setting_default(key));
        Input { help, placeholder, ..Input::option(key.spec().name, setting_offers(key)) }
    }

    fn chosen(&self) -> Vec<&str> {
        let parts = Word { raw: self.value.trim(), start: 0 }.split(self.separator.unwrap_or('\n'));
        parts.iter().map(|part| part.raw).filter(|part| !part.is_empty()).collect()
    }

    pub fn has_chosen(&self, offer: &str) -> bool {
        self.chosen().contains(&offer)
    }

    /// A click on an offer chooses it, and a second click takes it back.
    pub fn toggle(&mut self, offer: &str) {
        let mut chosen = self.chosen();
        if !chosen.contains(&offer) {
            chosen.retain(|_| self.separator.is_some());
            chosen.push(offer);
        } else if chosen.len() > 1 || !self.required {
            chosen.retain(|other| *other != offer);
        }
        self.value = chosen.join(&self.separator.unwrap_or(' ').to_string());
    }
}
