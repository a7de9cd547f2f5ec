//! A script as it is being written, for the scenario or for a design.
//!
//! Only names of topics and groups, numbers, and values from the model's own lists go into it. Clients get names made
//! here, because their real ids often hold the names of hosts.

use super::facts::Facts;
use crate::script::words::quote;
use crate::text::Catalogue;
use std::collections::HashSet;

pub struct Script<'a> {
    pub words: &'a Catalogue,
    pub facts: &'a Facts,
    pub text: String,
    /// Of clients and services, which share one set of names.
    taken: HashSet<String>,
}

impl<'a> Script<'a> {
    pub fn new(words: &'a Catalogue, facts: &'a Facts) -> Script<'a> {
        Script { words, facts, text: String::new(), taken: HashSet::new() }
    }

    pub fn line(&mut self, line: String) {
        self.text.extend([&line, "\n"]);
    }

    pub fn comment(&mut self, key: &str) {
        self.line(format!("# {}", self.words.get(key)));
    }

    /// A name that no client has yet, ready to be written.
    pub fn fresh(&mut self, stem: &str) -> String {
        let mut names = [stem.to_string()].into_iter().chain((2..).map(|number| format!("{stem}.{number}")));
        quote(&names.find(|name| self.taken.insert(name.clone())).unwrap_or_default())
    }
}
