//! What an editor needs to know of a script. Places count UTF-16 units from the start of a line, as JavaScript does.

use super::Mistake;
use super::complete::complete;
use super::verbs::ASKING;
use super::words::{Word, is_quoted, split_comment};
use crate::sim::World;
use serde::Serialize;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum TokenKind {
    Verb,
    /// The name before an `=`.
    Key,
    Quoted,
    Comment,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export))]
pub struct Token {
    pub from: usize,
    pub to: usize,
    pub kind: TokenKind,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export))]
pub struct Suggestions {
    /// Each candidate replaces the line from here to the caret.
    pub from: usize,
    pub candidates: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export))]
pub struct Marks {
    /// The line of the step that is shown, from 1. It is 0 before the first step.
    pub current: usize,
    pub mistake: Option<Underline>,
    /// The lines that made what is selected in the picture.
    pub made: Vec<usize>,
    pub set_up: Option<SetUp>,
}

/// The lines at the top that only set the scene, which are folded away.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SetUp {
    pub lines: usize,
    pub label: String,
}

/// How many lines set the scene above the script's first empty one, if they are enough to be worth folding and more follow.
pub fn set_up_lines(script: &str) -> Option<usize> {
    const FEWEST: usize = 6;
    let (above, below) = script.split_once("\n\n")?;
    // The last of them is the step at which a scene opens, and stays in view.
    Some(above.lines().count().saturating_sub(1)).filter(|count| *count >= FEWEST && !below.trim().is_empty())
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Underline {
    pub line: usize,
    pub from: usize,
    pub to: usize,
    pub message: String,
}

impl Underline {
    pub fn of(mistake: &Mistake, source: &str, message: String) -> Underline {
        let line = source.split('\n').nth(mistake.line - 1).unwrap_or_default();
        // Where no word is to blame, the line is.
        let span = if mistake.span.is_empty() { 0..line.len() } else { mistake.span.clone() };
        Underline { line: mistake.line, from: units(line, span.start), to: units(line, span.end), message }
    }
}

fn units(line: &str, bytes: usize) -> usize {
    line.get(..bytes).unwrap_or(line).encode_utf16().count()
}

/// The parts of a line that have a colour, from left to right.
pub fn tokens(line: &str) -> Vec<Token> {
    let code = split_comment(line).0;
    let words = code.words();
    // A question has two verbs: `show` and the query.
    let verbs = if words.first().is_some_and(|first| ASKING.iter().any(|verb| first.is(verb))) { 2 } else { 1 };
    let quoted = |word: Word| is_quoted(word.raw).then(|| (word.span(), TokenKind::Quoted));
    let mut spans: Vec<(Range<usize>, TokenKind)> = Vec::new();
    for (index, word) in words.into_iter().enumerate() {
        match word.split_first('=') {
            _ if index < verbs => spans.push((word.span(), TokenKind::Verb)),
            Some((key, value)) => {
                spans.extend([Some((key.span(), TokenKind::Key)), quoted(value)].into_iter().flatten())
            }
            None => spans.extend(quoted(word)),
        }
    }
    spans.push((code.raw.len()..line.len(), TokenKind::Comment));
    // Counting on from the last place keeps a line of many words linear.
    let mut counted = (0, 0);
    let mut place = |bytes: usize| {
        counted = (bytes, counted.1 + line[counted.0..bytes].encode_utf16().count());
        counted.1
    };
    let spans = spans.into_iter().filter(|(span, _)| !span.is_empty());
    spans.map(|(span, kind)| Token { from: place(span.start), to: place(span.end), kind }).collect()
}

/// What could follow `line`, which ends at the caret.
pub fn suggestions(line: &str, world: &World) -> Suggestions {
    let mut completion = complete(line, world);
    // Only the command box knows `help`.
    completion.candidates.retain(|candidate| completion.usage.is_some() || candidate != "help");
    Suggestions { from: units(line, completion.from), candidates: completion.candidates }
}

#[cfg(test)]
mod tests {
    use super::*;
    use TokenKind::*;

    fn coloured(line: &str) -> Vec<(String, TokenKind)> {
        let units: Vec<_> = line.encode_utf16().collect();
        tokens(line)
            .iter()
            .map(|token| (String::from_utf16(&units[token.from..token.to]).unwrap(), token.kind))
            .collect()
    }

    #[test]
    fn tokens_follow_the_quoting_and_count_as_javascript_does() {
        let expected =
            [("produce", Verb), ("\"😀 # a=b\"", Quoted), ("key", Key), ("\"주문\"", Quoted), ("# why", Comment)];
        assert_eq!(
            coloured("produce 주문 \"😀 # a=b\" key=\"주문\" # why"),
            expected.map(|(text, kind)| (text.into(), kind))
        );
        assert_eq!(coloured("expect lag g t/0 = 1"), [("expect".into(), Verb), ("lag".into(), Verb)]);
    }

    #[test]
    fn a_mistake_and_a_suggestion_are_placed_after_wide_letters() {
        let source = "topic t\nproduce t 😀 kye=a";
        let mistake = crate::script::parse(source).unwrap_err();
        assert_eq!(
            Underline::of(&mistake, source, String::new()),
            Underline { line: 2, from: 13, to: 16, message: String::new() }
        );
        assert_eq!(
            suggestions("produce t 😀 ke", &World::default()),
            Suggestions { from: 13, candidates: vec!["key=".into()] }
        );
        assert!(!suggestions("hel", &World::default()).candidates.contains(&"help".into()));
    }
}
