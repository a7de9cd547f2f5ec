//! Explain my lag: from pasted tool output and configuration to findings, and to a script that shows them.
//!
//! Payloads and secrets are dropped by the readers. Only the names of topics and groups, numbers and the values of
//! settings that the model knows reach a script.

mod account;
mod config;
mod describe;
mod dump;
mod facts;
mod findings;
mod fix;
mod history;
#[cfg(not(target_arch = "wasm32"))]
mod json;
mod paste;
mod probes;
mod recognise;
mod scenario;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod undecoded;
mod view;

pub use account::Notes;
pub use findings::{Finding, Severity};
pub use fix::{Search, verdicts};
pub use scenario::{Design, replace_names};
#[cfg(not(target_arch = "wasm32"))]
pub use view::View;
pub use view::{ClientView, NoteView};

use crate::text::Catalogue;
use account::Account;
use facts::Facts;

/// The most bytes in all inputs together.
pub const LARGEST: usize = 32_000_000;
const MOST_LINES: usize = 1_000_000;

pub struct Input {
    pub name: String,
    pub text: String,
}

pub struct Explanation {
    facts: Facts,
    pub notes: Notes,
    /// Worst first.
    pub findings: Vec<Finding>,
}

/// The sentence that refuses `bytes` of input, if that is too much. It is asked before they are decoded.
pub fn refuse_size(bytes: u64, words: &Catalogue) -> Option<String> {
    (bytes > LARGEST as u64).then(|| words.say("explain.too-large", &[&(LARGEST / 1_000_000)]))
}

impl Explanation {
    /// `profiles` are Spring's, separated by commas, in place of those that the configuration turns on.
    pub fn of(inputs: &[Input], profiles: Option<&str>, words: &Catalogue) -> Result<Explanation, String> {
        let (mut account, mut readers) = (Account::new(words), recognise::Readers::default());
        for input in inputs {
            account.file = input.name.clone();
            let text = paste::text(&input.text, &mut account);
            let lines = paste::lines(&text, MOST_LINES)
                .ok_or_else(|| words.say("explain.too-many-lines", &[&input.name, &MOST_LINES]))?;
            readers.read(&lines, &mut account);
        }
        let facts = readers.finish(profiles, &mut account);
        let findings = findings::all(&facts, words);
        let mut explanation = Explanation { facts, notes: account.notes, findings };
        explanation.judge_fixes(&|_| Search::None, words);
        Ok(explanation)
    }

    /// Whether nothing at all was recognised.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn is_empty(&self) -> bool {
        self.facts.is_empty()
    }
}
