//! Advice to change a client's settings. Its design is searched before and after the change, and what the change breaks
//! is said with it. One that would lose records becomes a warning.

use crate::explore::{Answer, Explorer, Finding, Property};
use crate::text::Catalogue;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fix {
    /// Such as `fixTxOffsets=true`.
    pub setting: String,
    /// Empty if the paste has no configuration that can be searched.
    pub trials: Vec<Trial>,
    pub outcome: Outcome,
    #[serde(skip)]
    pub(super) advice: String,
    /// The change is known to lose records here, and the advice is against it, with or without a search.
    #[serde(skip)]
    pub(super) is_warning: bool,
    /// Its place in the finding's advice.
    #[serde(skip)]
    pub(super) index: usize,
}

/// The scripts of one design.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trial {
    pub before: String,
    pub after: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    NotSearched,
    Searching,
    BreaksNothing,
    /// A property fails that held, though nothing more is lost.
    Breaks,
    Loses,
    /// A search did not finish, or the design loses records either way.
    Undecided,
}

/// How far the search of a script has come.
#[derive(Clone)]
pub enum Search {
    /// It is not wanted, or it could not be made.
    None,
    Pending,
    Done(Vec<Finding>),
}

/// The search's verdicts on a script, unless it cannot be searched.
pub fn verdicts(script: &str, words: &Catalogue) -> Option<Vec<Finding>> {
    Some(Explorer::new(script, &[], words, &mut |_| {}).ok()?.verdicts(Vec::new()).properties)
}

/// A property's verdicts before a change and after it.
struct Comparison<'a> {
    before: &'a Finding,
    after: &'a Finding,
}

impl<'a> Comparison<'a> {
    fn all([before, after]: &'a [Vec<Finding>; 2]) -> impl Iterator<Item = Comparison<'a>> {
        after.iter().filter_map(|after| {
            Some(Comparison { before: before.iter().find(|old| old.property == after.property)?, after })
        })
    }

    fn is_about_loss(&self) -> bool {
        self.after.property == Property::NothingLost
    }

    fn is_broken(&self) -> bool {
        self.before.answer == Answer::Holds && self.after.answer == Answer::Fails
    }

    fn is_unfinished(&self) -> bool {
        self.after.answer != Answer::Holds && [self.before.answer, self.after.answer].contains(&Answer::NotFinished)
    }
}

/// The outcome, and the sentence that says it.
fn judge(reports: &[[Vec<Finding>; 2]], words: &Catalogue) -> (Outcome, String) {
    let all: Vec<_> = reports.iter().flat_map(Comparison::all).collect();
    let broken = || all.iter().filter(|property| property.is_broken());
    if let Some(loss) = broken().find(|property| property.is_about_loss()) {
        return (Outcome::Loses, words.say("explain.searched.loses", &[&loss.after.sentence]));
    }
    // Where a design loses records anyway, a further way to lose them does not show.
    let is_seen_safe = all.iter().any(|property| property.is_about_loss() && property.after.answer == Answer::Holds);
    match broken().next() {
        Some(price) => {
            (Outcome::Breaks, words.say("explain.searched.breaks", &[&price.after.title, &price.after.sentence]))
        }
        None if all.iter().any(Comparison::is_unfinished) => {
            (Outcome::Undecided, words.get("explain.searched.unfinished"))
        }
        None if is_seen_safe => (Outcome::BreaksNothing, words.get("explain.searched.breaks-nothing")),
        None => (Outcome::Undecided, words.get("explain.searched.loses-anyway")),
    }
}

impl Fix {
    pub(super) fn scripts(&self) -> impl Iterator<Item = &String> {
        self.trials.iter().flat_map(|trial| [&trial.before, &trial.after])
    }

    fn verdict(&self, search: &dyn Fn(&str) -> Search, words: &Catalogue) -> (Outcome, String) {
        let mut reports = Vec::new();
        for Trial { before, after } in &self.trials {
            match [search(before), search(after)] {
                [Search::Done(before), Search::Done(after)] => reports.push([before, after]),
                [Search::None, _] | [_, Search::None] => {
                    return (Outcome::NotSearched, words.get("explain.searched.not"));
                }
                _ => return (Outcome::Searching, words.get("explain.searched.pending")),
            }
        }
        if reports.is_empty() {
            return (Outcome::NotSearched, words.get("explain.searched.no-design"));
        }
        judge(&reports, words)
    }

    /// Sets the outcome, and gives what to say.
    pub(super) fn settle(&mut self, search: &dyn Fn(&str) -> Search, words: &Catalogue) -> String {
        let (outcome, sentence) = self.verdict(search, words);
        self.outcome = if self.is_warning { Outcome::Loses } else { outcome };
        match (self.is_warning, outcome) {
            (false, Outcome::Loses) => format!("{} {sentence}", words.say("explain.fix.withheld", &[&self.setting])),
            (false, Outcome::Searching) => sentence,
            (false, _) | (true, Outcome::Loses) => format!("{} {sentence}", self.advice),
            (true, _) => self.advice.clone(),
        }
    }
}
