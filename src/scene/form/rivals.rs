//! Inputs that cannot go together. The one that was changed last wins, so a form's own defaults never get in the way.

use super::{Form, Input};

/// For a verb, the sides that exclude each other. `name=value` is on its side only with that value.
const RIVALS: [(&str, &[&[&str]]); 4] = [
    ("reset", &[&["to"], &["shift-by"], &["by-duration"], &["to-datetime"]]),
    ("service", &[&["queue"], &["topic", "group.id", "share-group"]]),
    ("service", &[&["group.id"], &["share-group"]]),
    ("producer", &[&["transactional.id"], &["acks=0", "acks=1", "enable.idempotence=false", "retries=0"]]),
];

impl Input {
    fn is_on(&self, side: &[&str]) -> bool {
        let with_value = format!("{}={}", self.name, self.value.trim());
        self.is_filled() && side.iter().any(|entry| *entry == self.name || *entry == with_value)
    }
}

impl Form {
    /// Gives an input its value, and empties those that cannot go with it.
    pub fn fill(&mut self, index: usize, value: String) {
        self.inputs[index].value = value;
        for (_, sides) in RIVALS.iter().filter(|(verb, _)| *verb == self.opening) {
            let Some(own) = sides.iter().find(|side| self.inputs[index].is_on(side)) else { continue };
            for input in &mut self.inputs {
                if sides.iter().any(|side| side != own && input.is_on(side)) {
                    input.value.clear();
                }
            }
        }
    }
}
