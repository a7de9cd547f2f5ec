//! Statements back to lines. Parsing a printed statement gives the same statement.

mod apps;
mod cluster;
mod groups;
mod monitors;
mod offsets;
mod queues;
mod reading;
mod sending;
mod share;

use super::quantity::{spell_duration, spell_settings};
use super::words::{quote, quote_in_list};
use super::{Statement, spell_partition as at};
use crate::sim::settings::Settings;
use crate::sim::{Command, Edge, Name, Query, Target};
use std::fmt;

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Statement::Do(command) => f.write_str(&command_words(command).0.join(" ")),
            Statement::Show(query) => write!(f, "show {}", query_words(query).0.join(" ")),
            Statement::Expect(query, answer) => {
                write!(f, "expect {} = {}", query_words(query).0.join(" "), answer.join(" "))
            }
        }
    }
}

struct Words(Vec<String>);

fn line(verb: &str, names: &[&Name]) -> Words {
    Words(vec![verb.into()]).all(names.iter().map(|name| quote(name)))
}

impl Words {
    fn all(mut self, words: impl IntoIterator<Item = String>) -> Words {
        self.0.extend(words);
        self
    }

    fn then(self, word: impl ToString) -> Words {
        self.all([word.to_string()])
    }

    fn option(self, name: &str, value: Option<impl ToString>) -> Words {
        self.all(value.map(|value| format!("{name}={}", value.to_string())))
    }

    fn headers(self, headers: &[(Name, Name)]) -> Words {
        self.all(headers.iter().map(|(name, value)| format!("header.{}={}", quote(name), quote(value))))
    }

    fn settings(self, settings: &Settings) -> Words {
        let ignored = settings.ignored.iter().map(|(name, value)| format!("{name}={}", quote(value)));
        self.all(spell_settings(settings)).all(ignored)
    }
}

fn target(target: Target, [first, last]: [&str; 2]) -> String {
    match target {
        Target::Edge(Edge::Earliest) => first.into(),
        Target::Edge(Edge::Latest) => last.into(),
        Target::Offset(offset) => offset.to_string(),
    }
}

fn command_words(command: &Command) -> Words {
    match command {
        Command::Poll { consumer } => line("poll", &[consumer]),
        Command::Process { client, count } => line("process", &[client]).all(count.map(|count| count.to_string())),
        Command::Crash { client } => line("crash", &[client]),
        Command::Close { client } => line("close", &[client]),
        Command::Restart { client, settings } => line("restart", &[client]).settings(settings),
        Command::Wait { duration } => line("wait", &[]).then(spell_duration(*duration)),
        Command::Commit { client, what } => reading::commit(line("commit", &[client]), what),
        Command::Cluster(command) => cluster::command(command),
        Command::Sending(command) => sending::command(command),
        Command::Reading(command) => reading::command(command),
        Command::Offsets(command) => offsets::command(command),
        Command::Share(command) => share::command(command),
        Command::Queue(command) => queues::command(command),
        Command::Monitor(command) => monitors::command(command),
        Command::App(command) => apps::command(command),
    }
}

fn query_words(query: &Query) -> Words {
    match query {
        Query::Polled { consumer } => line("polled", &[consumer]),
        Query::Effects { of } => line("effects", &[of]),
        Query::Duplicated { of } => line("duplicated", &[of]),
        Query::Lost { of } => line("lost", &[of]),
        Query::Error => line("error", &[]),
        Query::Cluster(query) => cluster::query(query),
        Query::Sending(query) => sending::query(query),
        Query::Reading(query) => reading::query(query),
        Query::Group(query) => groups::query(query),
        Query::Offsets(query) => offsets::query(query),
        Query::Share(query) => share::query(query),
        Query::Queue(query) => queues::query(query),
        Query::Monitor(query) => monitors::query(query),
        Query::App(query) => apps::query(query),
    }
}
