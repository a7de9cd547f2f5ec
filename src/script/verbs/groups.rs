//! The verbs and queries of `sim::kafka::groups`.

use super::*;
use crate::sim::kafka::groups::GroupQuery as Q;

fn ask(query: Q) -> Statement {
    Show(Query::Group(query))
}

#[rustfmt::skip]
pub const VERBS: &[Verb] = &[
];

pub const QUERIES: &[Verb] = &[
    verb("assigned", &[word("consumer", Shape::Name(Kind::POLLERS))], |a| {
        Show(Query::Assigned { consumer: a.name(0) })
    }),
    verb("state", &[GROUP], |a| ask(Q::State { group: a.name(0) })),
    verb("generation", &[GROUP], |a| ask(Q::Generation { group: a.name(0) })),
    verb("members", &[GROUP], |a| ask(Q::Members { group: a.name(0) })),
    verb("waiting-for", &[GROUP], |a| ask(Q::WaitingFor { group: a.name(0) })),
];
