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
    }
}

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Position { consumer, at: place } => line("position", &[consumer]).then(at(place)),
    }
}

pub(super) fn commit(words: Words, what: &CommitWhat) -> Words {
    match what {
        CommitWhat::All => words,
        CommitWhat::Processed => words.then("processed"),
        CommitWhat::Offsets(offsets) => {
            words.all(offsets.iter().map(|(place, offset)| format!("{}={offset}", at(place))))
        }
    }
}
