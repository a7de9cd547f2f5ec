//! The scenario language: text to commands and queries.

mod argument;
mod change;
#[cfg(any(target_arch = "wasm32", test))]
mod comments;
pub mod complete;
pub mod editing;
mod encoding;
mod foreign;
mod mistake;
mod parse;
pub mod quantity;
mod setting;
mod size;
pub mod verbs;
pub mod words;

pub use change::{Change, loses_most};
#[cfg(target_arch = "wasm32")]
pub use comments::in_language;
#[cfg(not(target_arch = "wasm32"))]
pub use encoding::decode;
pub use encoding::{FileKind, UNDECODED, first_undecoded, normalise};
pub use foreign::{is_paste, without_foreign_lines};
pub use mistake::{Fault, Mistake, nearest};
#[cfg(test)]
pub use parse::parse_line;
pub use parse::{Reader, parse};
pub use size::check_size;

use crate::sim::{Amount, Answer, Command, Name, Query, TopicPartition, Verdict};
use words::{is_keyword, is_quoted, quote, unquote};

/// The newest format of scripts that this program reads.
pub const VERSION: i64 = 1;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Do(Command),
    Show(Query),
    /// The expected answer is kept as it was written, word by word.
    Expect(Query, Vec<Name>),
}

/// A statement and where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Counting from 1.
    pub number: usize,
    pub statement: Statement,
}

/// A starter scene opens at the step before its first blank line, if it has one: what follows is the story.
pub fn opening_step(script: &str) -> usize {
    script.lines().take_while(|line| !line.is_empty()).filter(|line| !line.starts_with('#')).count()
}

/// `T/P`, as a script spells it.
pub fn spell_partition(at: &TopicPartition) -> String {
    format!("{}/{}", quote(&at.topic), at.partition.0)
}

/// An answer, as `expect` would be given it.
pub fn spell_answer(answer: &[Answer]) -> String {
    if answer.is_empty() { "none".into() } else { answer.iter().map(spell_item).collect::<Vec<_>>().join(" ") }
}

fn spell_item(item: &Answer) -> String {
    let value = |value: &Option<Name>| value.as_deref().map_or("null".into(), quote);
    match item {
        Answer::Number(number) => number.to_string(),
        Answer::Amount(amount) => amount.to_string(),
        Answer::Value(text) => value(text),
        Answer::Partition(at) => spell_partition(at),
        Answer::Record(offset, text) => format!("{offset}:{}", value(text)),
        Answer::Marker(offset, Verdict::Commit) => format!("{offset}:[commit]"),
        Answer::Marker(offset, Verdict::Abort) => format!("{offset}:[abort]"),
    }
}

/// Quotes make a difference only where they tell a value from a keyword: `"null"` from `null`.
pub fn answer_matches(answer: &[Answer], expected: &[Name]) -> bool {
    let same = |(item, word): (&Answer, &Name)| {
        let must_be_quoted = match item {
            Answer::Value(Some(text)) | Answer::Record(_, Some(text)) => is_keyword(text).then_some(true),
            Answer::Value(None) | Answer::Record(_, None) | Answer::Marker(..) => Some(false),
            // 12.50 is 12.5.
            Answer::Amount(amount) => return Amount::read(&unquote(word)) == Some(*amount),
            Answer::Number(_) | Answer::Partition(_) => None,
        };
        unquote(&spell_item(item)) == unquote(word) && must_be_quoted.is_none_or(|quoted| quoted == is_quoted(word))
    };
    match expected {
        [only] if &**only == "none" => answer.is_empty(),
        _ => answer.len() == expected.len() && answer.iter().zip(expected).all(same),
    }
}

#[cfg(test)]
mod tests;
