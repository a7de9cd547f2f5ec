//! The verbs and queries of `sim::groups`.

use super::*;
use crate::sim::groups::GroupQuery as Q;

fn ask(query: Q) -> Statement {
    Show(Query::Group(query))
}

#[rustfmt::skip]
pub const VERBS: &[Verb] = &[
];

pub const QUERIES: &[Verb] = &[verb("assigned", &[CONSUMER], |a| ask(Q::Assigned { consumer: a.name(0) }))];
