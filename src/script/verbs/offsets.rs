//! The verbs and queries of `sim::offsets`.

use super::*;
use crate::sim::offsets::{OffsetsCommand as C, OffsetsQuery as Q};

fn act(command: C) -> Statement {
    Do(Command::Offsets(command))
}

fn ask(query: Q) -> Statement {
    Show(Query::Offsets(query))
}

#[rustfmt::skip]
pub const VERBS: &[Verb] = &[
    verb("reset", &[word("group", Shape::Group), TOPIC, required(option("to", Shape::Target(["earliest", "latest"])))], |a| {
        act(C::Reset { group: a.name(0), topic: a.name(1), to: a.target(2) })
    }),
];

pub const QUERIES: &[Verb] = &[
    verb("committed", &[GROUP, AT], |a| ask(Q::Committed { group: a.name(0), at: a.at(1) })),
    verb("lag", &[GROUP, AT], |a| ask(Q::Lag { group: a.name(0), at: a.at(1) })),
];
