//! A refused line in words.

use super::{Catalogue, shorten};
use crate::script::{self, Fault, FileKind, Mistake};
use crate::sim::{Cause, Kind};

const LONGEST_QUOTE: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct Complaint {
    pub line: usize,
    pub column: usize,
    pub cause: String,
    /// What to do about it.
    pub advice: String,
}

impl Catalogue {
    /// `source` is the script, with line feeds only, in which the mistake was found.
    pub fn complain(&self, mistake: &Mistake, source: &str) -> Complaint {
        let (key, word, detail) = match &*mistake.fault {
            Fault::Syntax { why, word, detail } => (*why, word.clone(), detail.clone()),
            Fault::WrongKind(name, wanted) => ("mistake.wrong-kind", name.to_string(), self.any_of(wanted)),
            Fault::Refused(cause) => self.refusal(cause),
        };
        let word = shorten(&word, LONGEST_QUOTE);
        let advice = match &mistake.suggestion {
            Some(suggestion) => self.say("mistake.did-you-mean", &[&shorten(suggestion, LONGEST_QUOTE)]),
            None => self.say(&format!("{key}.hint"), &[&word, &detail]),
        };
        let column = mistake.column(source.split('\n').nth(mistake.line - 1).unwrap_or_default());
        Complaint { line: mistake.line, column, cause: self.say(key, &[&word, &detail]), advice }
    }

    /// The complaint about `mistake`, as one line of text.
    pub fn spell_complaint(&self, mistake: &Mistake, source: &str) -> String {
        let Complaint { line, column, cause, advice } = self.complain(mistake, source);
        self.say("mistake.place", &[&line, &column, &cause, &advice])
    }

    /// A file's text as it is used. It is refused if its decoder met bytes that are not text.
    pub fn decoded(&self, name: &str, text: &str, kind: FileKind) -> Result<String, String> {
        let text = script::normalise(text);
        match script::first_undecoded(&text, kind) {
            Some((line, column)) => Err(self.say("file.not-text", &[&name, &line, &column])),
            None => Ok(text),
        }
    }

    fn refusal(&self, cause: &Cause) -> (&'static str, String, String) {
        match cause {
            Cause::Unknown { name, wanted } => ("mistake.unknown", name.to_string(), self.any_of(wanted)),
            Cause::Taken { name, by } => ("mistake.taken", name.to_string(), self.kind(*by)),
            Cause::NoSuchPartition { at, partitions } => {
                ("mistake.no-partition", at.to_string(), (partitions - 1).to_string())
            }
            Cause::NotRunning { name } => ("mistake.not-running", name.to_string(), String::new()),
            Cause::StillRunning { name } => ("mistake.still-running", name.to_string(), String::new()),
            Cause::ForeignSetting { setting, kind, .. } => {
                ("mistake.not-its-setting", setting.to_string(), self.kind(*kind))
            }
            Cause::TooManyPartitions { limit } => ("mistake.too-many-partitions", String::new(), limit.to_string()),
            Cause::Other { why, word, detail } => (why, word.clone(), detail.clone()),
            Cause::TooFarAhead { limit_years } => ("mistake.too-far-ahead", String::new(), limit_years.to_string()),
        }
    }

    fn any_of(&self, kinds: &[Kind]) -> String {
        let mut kinds: Vec<_> = kinds.iter().map(|kind| self.kind(*kind)).collect();
        let last = kinds.pop().unwrap_or_default();
        if kinds.is_empty() { last } else { self.say("list.or", &[&kinds.join(", "), &last]) }
    }
}
