//! The verbs and queries of `sim::queues`.

use super::*;
use crate::sim::queues::{QueueCommand as C, QueueQuery as Q};

fn act(command: C) -> Statement {
    Do(Command::Queue(command))
}

fn ask(query: Q) -> Statement {
    Show(Query::Queue(query))
}

#[rustfmt::skip]
pub const VERBS: &[Verb] = &[
    verb("queue", &[new(Kind::Queue)], |a| act(C::Queue { name: a.name(0), settings: a.settings() })).with(&[Owner::Queue]),
    verb("connection", &[new(Kind::Connection)], |a| act(C::Connection { name: a.name(0) })),
    verb("alter-queue", &[QUEUE], |a| act(C::AlterQueue { queue: a.name(0), settings: a.settings() })).with(&[Owner::Queue]),
    verb("put", &[QUEUE, values(Shape::Text), option("by", CONNECTION.shape)], |a| {
        act(C::Put { queue: a.name(0), values: a.names(1), by: a.text(2) })
    }),
    verb("get", &[CONNECTION, QUEUE, option("syncpoint", Shape::Choice(&["true", "false"]))], |a| {
        act(C::Get { connection: a.name(0), queue: a.name(1), syncpoint: a.text(2).as_deref() != Some("false") })
    }),
    verb("browse", &[CONNECTION, QUEUE, optional(word("first", Shape::Choice(&["first"])))], |a| {
        act(C::Browse { connection: a.name(0), queue: a.name(1), first: a.text(2).is_some() })
    }),
    verb("rollback", &[CONNECTION], |a| act(C::Rollback { connection: a.name(0) })),
];

pub const QUERIES: &[Verb] = &[
    verb("got", &[CONNECTION], |a| ask(Q::Got { connection: a.name(0) })),
    verb("backout-count", &[CONNECTION], |a| ask(Q::BackoutCount { connection: a.name(0) })),
    verb("depth", &[QUEUE], |a| ask(Q::Depth { queue: a.name(0) })),
];
