//! Statements back to lines. Parsing a printed statement gives the same statement.

use super::quantity::{spell_duration, spell_settings};
use super::words::{quote, quote_in_list};
use super::{Statement, spell_partition as at};
use crate::sim::settings::Settings;
use crate::sim::{Command, CommitWhat, Edge, Name, Produce, Query, Target};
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
        Command::Topic { name, partitions, settings } => {
            line("topic", &[name]).option("partitions", (*partitions != 1).then_some(partitions)).settings(settings)
        }
        Command::Producer { name, settings } => line("producer", &[name]).settings(settings),
        Command::Consumer { name, topics, group, settings } => {
            let topics: Vec<_> = topics.iter().map(|topic| quote_in_list(topic)).collect();
            let words = line("consumer", &[name]).option("topic", Some(topics.join(",")));
            words.option("group.id", Some(quote(group))).settings(settings)
        }
        Command::Queue { name, settings } => line("queue", &[name]).settings(settings),
        Command::Connection { name } => line("connection", &[name]),
        Command::AlterTopic { topic, settings } => line("alter-topic", &[topic]).settings(settings),
        Command::AlterQueue { queue, settings } => line("alter-queue", &[queue]).settings(settings),
        Command::Produce(Produce { topic, values, key, partition, by, headers }) => line("produce", &[topic])
            .all(values.iter().map(|value| value.as_deref().map_or("null".into(), quote)))
            .option("key", key.as_deref().map(quote))
            .option("partition", partition.map(|partition| partition.0))
            .option("by", by.as_deref().map(quote))
            .all(headers.iter().map(|(name, value)| format!("header.{}={}", quote(name), quote(value)))),
        Command::Begin { producer } => line("begin", &[producer]),
        Command::Abort { producer } => line("abort", &[producer]),
        Command::SendOffsets { producer, consumer } => line("send-offsets", &[producer, consumer]),
        Command::Poll { consumer } => line("poll", &[consumer]),
        Command::Process { client, count } => line("process", &[client]).all(count.map(|count| count.to_string())),
        Command::Commit { client, what: CommitWhat::All } => line("commit", &[client]),
        Command::Commit { client, what: CommitWhat::Processed } => line("commit", &[client]).then("processed"),
        Command::Commit { client, what: CommitWhat::Offsets(offsets) } => {
            line("commit", &[client]).all(offsets.iter().map(|(place, offset)| format!("{}={offset}", at(place))))
        }
        Command::Seek { consumer, at: place, to } => {
            line("seek", &[consumer]).then(at(place)).then(target(*to, ["beginning", "end"]))
        }
        Command::Reset { group, topic, to } => {
            line("reset", &[group, topic]).option("to", Some(target(*to, ["earliest", "latest"])))
        }
        Command::DeleteRecords { at: place, before } => line("delete-records", &[]).then(at(place)).then(before),
        Command::Clean { topic } => line("clean", &[topic]),
        Command::Put { queue, values, by } => {
            line("put", &[queue]).all(values.iter().map(|value| quote(value))).option("by", by.as_deref().map(quote))
        }
        Command::Get { connection, queue, syncpoint } => {
            line("get", &[connection, queue]).option("syncpoint", (!syncpoint).then_some(false))
        }
        Command::Browse { connection, queue, first } => {
            line("browse", &[connection, queue]).all(first.then(|| "first".into()))
        }
        Command::Rollback { connection } => line("rollback", &[connection]),
        Command::Crash { client } => line("crash", &[client]),
        Command::Close { client } => line("close", &[client]),
        Command::Restart { client, settings } => line("restart", &[client]).settings(settings),
        Command::Wait { duration } => line("wait", &[]).then(spell_duration(*duration)),
    }
}

fn query_words(query: &Query) -> Words {
    match query {
        Query::Log { at: place } => line("log", &[]).then(at(place)),
        Query::Start { at: place } => line("start", &[]).then(at(place)),
        Query::End { at: place } => line("end", &[]).then(at(place)),
        Query::Lso { at: place } => line("lso", &[]).then(at(place)),
        Query::Polled { consumer } => line("polled", &[consumer]),
        Query::Position { consumer, at: place } => line("position", &[consumer]).then(at(place)),
        Query::Assigned { consumer } => line("assigned", &[consumer]),
        Query::Committed { group, at: place } => line("committed", &[group]).then(at(place)),
        Query::Lag { group, at: place } => line("lag", &[group]).then(at(place)),
        Query::Effects { of } => line("effects", &[of]),
        Query::Duplicated { of } => line("duplicated", &[of]),
        Query::Lost { of } => line("lost", &[of]),
        Query::Got { connection } => line("got", &[connection]),
        Query::BackoutCount { connection } => line("backout-count", &[connection]),
        Query::Depth { queue } => line("depth", &[queue]),
        Query::Error => line("error", &[]),
    }
}
