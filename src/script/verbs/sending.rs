//! The verbs and queries of `sim::clients::producer`.

use super::*;
use crate::sim::clients::producer::{SendingCommand as C, SendingQuery as Q, Stage};
use crate::sim::{Partition, Produce};

fn act(command: C) -> Statement {
    Do(Command::Sending(command))
}

fn ask(query: Q) -> Statement {
    Show(Query::Sending(query))
}

fn records(a: &Arguments) -> Produce {
    let (topic, values, key, by) = (a.name(0), a.texts(1), a.text(2), a.text(4));
    Produce { topic, values, key, partition: a.count(3).map(Partition), by, headers: a.headers.clone(), event: None }
}

fn sends(a: &Arguments, stage: Stage) -> Statement {
    ask(Q::Sends { stage, of: a.name(0) })
}

const VALUES: Field = values(Shape::TextOrNull);
const KEY: Field = option("key", Shape::TextOrNull);
const PARTITION: Field = option("partition", PARTITION_NUMBER);
const BY: Field = option("by", PRODUCER.shape);
const SENDER: &[Field] = &[word("producer", Shape::Name(Stage::ASKED_OF))];

#[rustfmt::skip]
pub const VERBS: &[Verb] = &[
    verb("producer", &[new(Kind::Producer)], |a| act(C::Producer { name: a.name(0), settings: a.settings() }))
        .with(&[Owner::Producer]),
    verb("produce", &[TOPIC, VALUES, KEY, PARTITION, BY, HEADERS], |a| act(C::Produce(records(a)))),
    verb("send", &[TOPIC, VALUES, KEY, PARTITION, required(BY), HEADERS], |a| act(C::Send(records(a)))),
    verb("flush", &[PRODUCER], |a| act(C::Flush { producer: a.name(0) })),
    verb("resend", &[PRODUCER], |a| act(C::Resend { producer: a.name(0) })),
    verb("lose-ack", &[PRODUCER, optional(word("acks", Shape::Whole { min: 1, max: 100 }))], |a| {
        act(C::LoseAck { producer: a.name(0), count: a.count(1) })
    }),
    verb("begin", &[PRODUCER], |a| act(C::Begin { producer: a.name(0) })),
    verb("abort", &[PRODUCER], |a| act(C::Abort { producer: a.name(0) })),
    verb("send-offsets", &[PRODUCER, CONSUMER], |a| act(C::SendOffsets { producer: a.name(0), consumer: a.name(1) })),
];

pub const QUERIES: &[Verb] = &[
    verb("buffered", SENDER, |a| sends(a, Stage::Buffered)),
    verb("unanswered", SENDER, |a| sends(a, Stage::Unanswered)),
    verb("acked", SENDER, |a| sends(a, Stage::Acked)),
    verb("failed", SENDER, |a| sends(a, Stage::Failed)),
    verb("never-stored", SENDER, |a| sends(a, Stage::Dropped)),
    verb("written-twice", &[TOPIC], |a| ask(Q::WrittenTwice { topic: a.name(0) })),
    verb("batch-bytes", &[AT], |a| ask(Q::BatchBytes { at: a.at(0) })),
    verb("sequences", &[AT], |a| ask(Q::Sequences { at: a.at(0) })),
];
