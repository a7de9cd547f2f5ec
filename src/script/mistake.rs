//! A refused line: where, why, and what was probably meant.

use super::words::{Word, quote, split_comment};
use crate::sim::{Argument, Cause, Kind, Name, Refusal, World};
use std::fmt::Display;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// Counting from 1.
    pub line: usize,
    /// In bytes from the start of the line.
    pub span: Range<usize>,
    pub fault: Box<Fault>,
    /// A replacement for the text in `span`.
    pub suggestion: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// `why` is a catalogue key, whose sentence may use the word at fault and one detail.
    Syntax {
        why: &'static str,
        word: String,
        detail: String,
    },
    Refused(Cause),
    /// The name is known, but as something other than one of these.
    WrongKind(Name, &'static [Kind]),
}

impl Mistake {
    pub fn syntax(why: &'static str, word: Word, detail: &dyn Display) -> Mistake {
        let fault = Fault::Syntax { why, word: word.raw.into(), detail: detail.to_string() };
        Mistake { line: 1, span: word.span(), fault: Box::new(fault), suggestion: None }
    }

    /// One that no word of the line is to blame for.
    pub fn at_line(why: &'static str, line: usize, detail: &dyn Display) -> Mistake {
        Mistake { line, ..Mistake::syntax(why, Word { raw: "", start: 0 }, detail) }
    }

    /// Suggests the nearest of `valid` to the word at fault.
    pub fn near(self, valid: &mut dyn Iterator<Item = &str>) -> Mistake {
        let Fault::Syntax { word, .. } = &*self.fault else { return self };
        Mistake { suggestion: nearest(word, valid).map(String::from), ..self }
    }

    /// Finds the part of line `number`, which reads `text`, that `world` refused.
    pub fn refused(refusal: Refusal, number: usize, text: &str, world: &World) -> Mistake {
        let mut word = locate(text, refusal.place);
        let mut suggestion = None;
        if let Cause::Unknown { name, wanted } = &refusal.cause {
            // The name may be one of a list, or stand before a partition number.
            let spelt = quote(name);
            let pieces = word.raw.match_indices(&spelt).map(|(index, _)| word.part(index..index + spelt.len()));
            let is_whole = |piece: &Word| {
                let (before, after) = (&text[word.start..piece.start], &text[piece.span().end..word.span().end]);
                (before.is_empty() || before.ends_with(',')) && (after.is_empty() || after.starts_with([',', '/']))
            };
            if let Some(piece) = { pieces }.find(is_whole) {
                word = piece;
                suggestion = nearest(name, &mut world.names(wanted).iter().map(|name| &**name)).map(quote);
            }
        }
        let fault = match refusal.cause {
            Cause::Unknown { name, wanted } if world.kind_of(&name, Kind::ALL).is_some() => {
                Fault::WrongKind(name, wanted)
            }
            cause => Fault::Refused(cause),
        };
        Mistake { line: number, span: word.span(), fault: Box::new(fault), suggestion }
    }

    /// Counting characters from 1.
    pub fn column(&self, line: &str) -> usize {
        line.get(..self.span.start).map_or(0, |before| before.chars().count()) + 1
    }
}

fn locate(text: &str, place: Argument) -> Word<'_> {
    let code = split_comment(text).0;
    let mut words = code.words();
    if words.first().is_some_and(|verb| verb.is("expect") || verb.is("show")) {
        words = code.split_first('=').map_or(code, |(question, _)| question).words().split_off(1);
    }
    let arguments = words.iter().skip(1).map(|word| (*word, word.split_first('=')));
    let found = match place {
        Argument::Word(index) => arguments.filter(|(_, pair)| pair.is_none()).nth(index).map(|(word, _)| word),
        Argument::Pair(index) => {
            arguments.filter_map(|(_, pair)| Some(pair?.0)).filter(|name| name.raw.contains('/')).nth(index)
        }
        Argument::Option(option) => {
            arguments.filter_map(|(_, pair)| pair).find(|(name, _)| name.is(option)).map(|(_, value)| value)
        }
    };
    found.or(words.first().copied()).unwrap_or(code)
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 200;
    if word.len() > LONGEST_NAME {
        return None;
    }
    let word = word.to_ascii_lowercase();
    let tolerance = (word.chars().count() / 3).max(1);
    let scored = candidates.filter(|candidate| candidate.len() <= LONGEST_NAME).filter_map(|candidate| {
        let lower = candidate.to_ascii_lowercase();
        let distance = strsim::osa_distance(&word, &lower);
        let abbreviates = word.len() >= 3 && (lower.starts_with(&word) || lower.ends_with(&word));
        (distance <= tolerance || abbreviates).then_some((distance, candidate))
    });
    scored.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}
