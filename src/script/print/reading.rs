use super::*;
use crate::sim::CommitWhat;
use crate::sim::reading::{ReadingCommand as C, ReadingQuery as Q};

pub(super) fn command(command: &C) -> Words {
    match command {
        C::Consumer { name, topics, group, settings } => {
            let topics: Vec<_> = topics.iter().map(|topic| quote_in_list(topic)).collect();
            let words = line("consumer", &[name]).option("topic", Some(topics.join(",")));
            words.option("group.id", Some(quote(group))).settings(settings)
        }
        C::Seek { consumer, at: place, to } => {
            line("seek", &[consumer]).then(at(place)).then(target(*to, ["beginning", "end"]))
        }
        C::CommitAsync { consumer, what } => commit(line("commit-async", &[consumer]), what),
        C::RetryCommit { consumer } => line("retry-commit", &[consumer]),
        C::DelayCommit { consumer, duration } => line("delay-commit", &[consumer]).then(spell_duration(*duration)),
        C::FailCommit { consumer, count: 1 } => line("fail-commit", &[consumer]),
        C::FailCommit { consumer, count } => line("fail-commit", &[consumer]).then(count.to_string()),
        C::Consume { consumer, count } => line("consume", &[consumer]).then(count.to_string()),
        C::StoreOffsets { consumer } => line("store-offsets", &[consumer]),
    }
}

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Position { consumer, at: place } => line("position", &[consumer]).then(at(place)),
        Q::NextOffsets { consumer, at: place } => line("next-offsets", &[consumer]).then(at(place)),
        Q::Stored { consumer, at: place } => line("stored", &[consumer]).then(at(place)),
        Q::InFlight { consumer } => line("in-flight", &[consumer]),
        Q::Callbacks { consumer } => line("callbacks", &[consumer]),
    }
}

pub(super) fn commit(words: Words, what: &CommitWhat) -> Words {
    match what {
        CommitWhat::All => words,
        CommitWhat::Processed => words.then("processed"),
        CommitWhat::NextOffsets => words.then("next-offsets"),
        CommitWhat::Offsets(offsets) => {
            words.all(offsets.iter().map(|(place, offset)| format!("{}={offset}", at(place))))
        }
    }
}
