//! The verbs and queries of `sim::reading`.

use super::*;
use crate::sim::CommitWhat;
use crate::sim::reading::{ReadingCommand as C, ReadingQuery as Q};

fn act(command: C) -> Statement {
    Do(Command::Reading(command))
}

fn ask(query: Q) -> Statement {
    Show(Query::Reading(query))
}

#[rustfmt::skip]
pub const VERBS: &[Verb] = &[
    verb("consumer", &[
        new(Kind::Consumer), required(option("topic", Shape::Topics)), required(option("group.id", Shape::Group)),
    ], |a| act(C::Consumer { name: a.name(0), topics: a.names(1), group: a.name(2), settings: a.settings() }))
        .with(&[Owner::Consumer]),
    verb("commit", &[
        CLIENT, optional(word("processed", Shape::Choice(&["processed"]))),
        Field { form: Form::Offsets, ..option("offsets", OFFSET) },
    ], |a| Do(Command::Commit {
        client: a.name(0),
        what: match a.text(1) {
            Some(_) => CommitWhat::Processed,
            None if a.offsets.is_empty() => CommitWhat::All,
            None => CommitWhat::Offsets(a.offsets.clone()),
        },
    })).checked(|a| (!a.offsets.is_empty() && a.values.len() > 1).then_some("mistake.two-commits")),
    verb("seek", &[CONSUMER, AT, word("offset", Shape::Target(["beginning", "end"]))], |a| {
        act(C::Seek { consumer: a.name(0), at: a.at(1), to: a.target(2) })
    }),
];

pub const QUERIES: &[Verb] =
    &[verb("position", &[CONSUMER, AT], |a| ask(Q::Position { consumer: a.name(0), at: a.at(1) }))];
