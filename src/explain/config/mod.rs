//! Client and Spring configuration, brought to the settings that each client ends up with.

mod boot;
mod client;
mod keys;
mod log;
mod profiles;
mod properties;
mod stream;
mod tree;
mod values;
mod verdict;
mod yaml;

pub use client::{Client, Origin, Role, Setting};
pub use log::starts as starts_log;
pub use verdict::NoVerdict;

use super::account::Account;
use super::paste::{Line, extent};

/// In all files together. Each is looked at once for every binding and profile.
const MOST_KEYS: usize = 5000;

/// One log, one properties file, or all that a Spring application is given.
#[derive(Debug, Default)]
pub struct Setup {
    /// As the JSON names it.
    pub kind: &'static str,
    pub file: String,
    pub clients: Vec<Client>,
    pub remarks: Vec<Remark>,
    pub version: Option<String>,
    /// The clients as they would be under each profile that is not active.
    pub profiles: Vec<(String, Vec<Client>)>,
    pub active_profiles: Vec<String>,
}

/// Something about one key. It never holds the value of a key that is not known to be harmless.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub key: String,
    pub origin: Origin,
    pub flaw: Flaw,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    /// It would work under this name.
    Misplaced(String),
    /// It is a setting of something else, which this catalogue key names.
    Foreign(&'static str),
    /// Spring has no such key.
    NotSprings,
    /// The client has no such key, though a plug-in may read it. With the nearest that it has.
    Unknown(Option<String>),
    Overridden {
        by: String,
    },
    /// The catalogue key says what would be valid.
    Invalid {
        value: String,
        wanted: &'static str,
    },
    /// Its value needs a variable that is not in the paste.
    Unresolved(String),
}

impl Remark {
    pub fn has_no_effect(&self) -> bool {
        matches!(self.flaw, Flaw::Misplaced(_) | Flaw::Foreign(_) | Flaw::NotSprings | Flaw::Unknown(_))
    }
}

/// A key and its value, as a file spells them.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub value: String,
    pub line: usize,
}

/// What stands between two `---`.
#[derive(Debug)]
pub struct Document {
    file: String,
    /// What the file was called where it came from, if a `cat` shows that.
    name: String,
    is_yaml: bool,
    entries: Vec<Entry>,
}

#[derive(Default)]
pub struct Reader {
    setups: Vec<Setup>,
    log: log::Log,
    spring: Vec<Document>,
    keys: usize,
    /// The last word of the last command, which may name the file that follows.
    named: Option<String>,
}

impl Reader {
    pub fn command(&mut self, command: &str) {
        let is_file = |word: &&str| [".properties", ".yml", ".yaml"].iter().any(|suffix| word.ends_with(suffix));
        self.named = command.split_whitespace().last().filter(is_file).map(String::from);
    }

    pub fn read_log(&mut self, lines: &[Line], account: &mut Account) -> Option<usize> {
        self.log.read(lines, account)
    }

    pub fn read_file(&mut self, lines: &[Line], account: &mut Account) -> Option<usize> {
        let is_yaml = !properties::starts(&lines[0].text);
        let (documents, taken) = if is_yaml { yaml::read(lines, account)? } else { properties::read(lines, account) };
        let (span, name) = (extent(&lines[..taken]), self.named.take().unwrap_or_else(|| account.file.clone()));
        let mut documents: Vec<_> = documents
            .into_iter()
            .map(|entries| Document { file: account.file.clone(), name: name.clone(), is_yaml, entries })
            .collect();
        if is_yaml && tree::add_missing_root(&mut documents) {
            account.assume_of(span, "explain.assumed.under-spring", &[]);
        }
        let entries: Vec<_> = documents.iter().flat_map(|document| &document.entries).collect();
        let (count, is_springs) = (entries.len(), entries.iter().any(|entry| tree::is_springs(&entry.key)));
        let roles = properties::roles(&entries, &name);
        let has_room = self.keys + count <= MOST_KEYS;
        if !is_springs && roles.is_empty() {
            // It may hold what a placeholder asks for.
            let is_useful = has_room && entries.iter().any(|entry| tree::is_variable(&entry.key));
            if count > 0 {
                account.ignore(span, "explain.ignored.not-kafka");
            }
            if !is_useful {
                return Some(taken);
            }
            self.spring.extend(documents.into_iter().filter(|document| !document.entries.is_empty()));
        } else if !has_room {
            account.problem(span, "explain.problem.many-keys", &[&MOST_KEYS]);
        } else if is_springs {
            account.read(span, "explain.read.spring", &[&count]);
            self.spring.extend(documents.into_iter().filter(|document| !document.entries.is_empty()));
        } else {
            account.read(span, "explain.read.properties", &[&count]);
            self.setups.push(properties::setup(&entries, &roles, account));
        }
        self.keys += if has_room { count } else { 0 };
        Some(taken)
    }

    pub fn end_input(&mut self) {
        self.setups.extend(std::mem::take(&mut self.log).finish());
        self.named = None;
    }

    pub fn finish(mut self, profiles: Option<&str>, account: &mut Account) -> Vec<Setup> {
        self.setups.extend(profiles::setup(&self.spring, profiles, account));
        self.setups
    }
}
