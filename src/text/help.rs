//! `help`: the verb table with its descriptions.

use super::Catalogue;
use crate::script::complete::setting_default;
use crate::script::verbs::{self, QUERIES, VERBS, Verb};
use crate::sim::settings::Key;

/// Something that can be typed, and what it means.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub usage: String,
    pub meaning: String,
}

impl Catalogue {
    /// Help on a verb with its settings, on a query or on a setting. With no known `subject`, on all verbs.
    pub fn help(&self, subject: &str) -> Vec<Entry> {
        let asking = ["show QUERY", "expect QUERY = ANSWER"].map(|usage| {
            let verb = usage.split(' ').next().unwrap_or_default();
            Entry { usage: usage.into(), meaning: self.get(&format!("verb.{verb}")) }
        });
        if let Some(verb) = verbs::find(VERBS, subject) {
            let settings = verb.owners.iter().flat_map(|owner| owner.keys()).map(|key| self.setting_help(key));
            [self.verb_help("verb", verb)].into_iter().chain(settings).collect()
        } else if let Some(query) = verbs::find(QUERIES, subject) {
            vec![self.verb_help("query", query)]
        } else if let Some(key) = Key::all().find(|key| key.spec().name.eq_ignore_ascii_case(subject)) {
            vec![self.setting_help(key)]
        } else if verbs::ASKING.iter().any(|verb| verb.eq_ignore_ascii_case(subject)) {
            asking.into_iter().chain(QUERIES.iter().map(|query| self.verb_help("query", query))).collect()
        } else {
            VERBS.iter().map(|verb| self.verb_help("verb", verb)).chain(asking).collect()
        }
    }

    fn verb_help(&self, table: &str, verb: &Verb) -> Entry {
        Entry { usage: verb.usage(), meaning: self.get(&format!("{table}.{}", verb.name)) }
    }

    pub fn setting_help(&self, key: Key) -> Entry {
        let name = key.spec().name;
        Entry { usage: format!("{name}={}", setting_default(key)), meaning: self.get(&format!("setting.{name}")) }
    }
}
