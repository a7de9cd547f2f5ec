//! Chooses among the groups and topics of a large paste.

/// Words, each of which must stand in one of the names.
pub struct Filter(Vec<String>);

impl Filter {
    pub fn new(text: &str) -> Filter {
        Filter(crate::script::normalise(text).split_whitespace().map(str::to_lowercase).collect())
    }

    pub fn matches(&self, names: &[&str]) -> bool {
        self.0.iter().all(|word| names.iter().any(|name| name.to_lowercase().contains(word)))
    }
}
