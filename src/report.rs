//! The public face of a run, which is also the CLI's JSON.

use crate::script::{self, Mistake};
use crate::sim::Event;
use crate::text::Catalogue;
use crate::timeline::{self, Moment, Played, Walk};
use serde::Serialize;

/// What running a script gave.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The steps that ran. None do if any line cannot be parsed.
    pub steps: Vec<Step>,
    /// The mistake that stopped the script.
    pub refusal: Option<Refusal>,
}

/// One command or question.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Counting from 1.
    pub line: usize,
    /// The line without its comment.
    pub command: String,
    /// What happened. The wording of this and the other sentences may change.
    pub sentence: String,
    pub why: String,
    pub events: Vec<String>,
    pub warnings: Vec<String>,
    /// The error that the real system gives, such as `CommitFailedException`.
    pub error: Option<String>,
    /// For `show` and `expect`, spelt as in a script.
    pub answer: Option<String>,
    /// For `expect`.
    pub expected: Option<String>,
    /// For `expect`.
    pub passed: Option<bool>,
}

/// A mistake in a script.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// Counting from 1.
    pub line: usize,
    /// In characters, counting from 1.
    pub column: usize,
    /// How many characters are at fault. It is 0 where something is missing.
    pub length: usize,
    pub cause: String,
    pub advice: String,
    /// A replacement for the characters at fault.
    pub suggestion: Option<String>,
}

impl Report {
    /// Whether the script ran to its end with every `expect` right.
    pub fn passed(&self) -> bool {
        self.refusal.is_none() && self.steps.iter().all(|step| step.passed != Some(false))
    }
}

/// Runs a script, with sentences in English.
pub fn run(script: &str) -> Report {
    let words = &Catalogue::english();
    let source = script::normalise(script);
    let mut steps = Vec::new();
    let mut walk = Walk::default();
    let outcome = timeline::Step::all(&source).and_then(|all| {
        all.iter().try_for_each(|step| walk.step(step, |moment| steps.push(tell(words, step, moment))))
    });
    Report { steps, refusal: outcome.err().map(|mistake| Refusal::new(words, mistake, &source)) }
}

fn tell(words: &Catalogue, step: &timeline::Step, moment: Moment) -> Step {
    let told = words.narrate(&moment);
    let mut report = Step {
        line: step.line,
        command: step.code().into(),
        sentence: told.sentence,
        why: told.why,
        events: told.events,
        warnings: told.warnings,
        ..Step::default()
    };
    match moment.played {
        Played::Acted(events) => {
            report.error = events.iter().find_map(|event| match event {
                Event::Failed { failure, .. } => Some(failure.name.into()),
                _ => None,
            });
        }
        Played::Asked(question) => {
            report.answer = Some(question.answer);
            (report.expected, report.passed) = question.expected.unzip();
        }
    }
    report
}

impl Refusal {
    pub(crate) fn new(words: &Catalogue, mistake: Mistake, source: &str) -> Refusal {
        let complaint = words.complain(&mistake, source);
        let at_fault = source.split('\n').nth(mistake.line - 1).and_then(|line| line.get(mistake.span));
        Refusal {
            line: complaint.line,
            column: complaint.column,
            length: at_fault.map_or(0, |text| text.chars().count()),
            cause: complaint.cause,
            advice: complaint.advice,
            suggestion: mistake.suggestion,
        }
    }
}
