//! The verbs and queries of `sim::sending`.

use super::*;
use crate::sim::sending::{SendingCommand as C, SendingQuery as Q};
use crate::sim::{Partition, Produce};

fn act(command: C) -> Statement {
    Do(Command::Sending(command))
}

fn ask(query: Q) -> Statement {
    Show(Query::Sending(query))
}

#[rustfmt::skip]
pub const VERBS: &[Verb] = &[
    verb("producer", &[new(Kind::Producer)], |a| act(C::Producer { name: a.name(0), settings: a.settings() }))
        .with(&[Owner::Producer]),
    verb("produce", &[
        TOPIC, values(Shape::TextOrNull), option("key", Shape::TextOrNull), option("partition", PARTITION_NUMBER),
        option("by", PRODUCER.shape), Field { form: Form::Headers, ..option("header", Shape::Text) },
    ], |a| act(C::Produce(Produce {
        topic: a.name(0), values: a.texts(1), key: a.text(2), partition: a.count(3).map(Partition), by: a.text(4),
        headers: a.headers.clone(),
    }))),
    verb("begin", &[PRODUCER], |a| act(C::Begin { producer: a.name(0) })),
    verb("abort", &[PRODUCER], |a| act(C::Abort { producer: a.name(0) })),
    verb("send-offsets", &[PRODUCER, CONSUMER], |a| act(C::SendOffsets { producer: a.name(0), consumer: a.name(1) })),
];

pub const QUERIES: &[Verb] = &[];
