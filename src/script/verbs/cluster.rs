//! The verbs and queries of `sim::cluster`.

use super::*;
use crate::sim::Offset;
use crate::sim::cluster::{ClusterCommand as C, ClusterQuery as Q};

fn act(command: C) -> Statement {
    Do(Command::Cluster(command))
}

fn ask(query: Q) -> Statement {
    Show(Query::Cluster(query))
}

#[rustfmt::skip]
pub const VERBS: &[Verb] = &[
    verb("topic", &[new(Kind::Topic), option("partitions", COUNT)], |a| {
        act(C::Topic { name: a.name(0), partitions: a.count(1).unwrap_or(1), settings: a.settings() })
    }).with(&[Owner::Topic]),
    verb("alter-topic", &[TOPIC], |a| act(C::AlterTopic { topic: a.name(0), settings: a.settings() })).with(&[Owner::Topic]),
    verb("delete-records", &[AT, word("before", Shape::Whole { min: -1, max: i64::MAX })], |a| {
        act(C::DeleteRecords { at: a.at(0), before: Offset(a.number(1)) })
    }),
    verb("clean", &[TOPIC], |a| act(C::Clean { topic: a.name(0) })),
];

pub const QUERIES: &[Verb] = &[
    verb("log", &[AT], |a| ask(Q::Log { at: a.at(0) })),
    verb("start", &[AT], |a| ask(Q::Start { at: a.at(0) })),
    verb("end", &[AT], |a| ask(Q::End { at: a.at(0) })),
    verb("lso", &[AT], |a| ask(Q::Lso { at: a.at(0) })),
];
