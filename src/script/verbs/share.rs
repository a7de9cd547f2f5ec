//! The verbs and queries of `sim::kafka::share`.

use super::*;
use crate::sim::kafka::share::{Ack, Aspect, ShareCommand as C, ShareQuery as Q};

fn act(command: C) -> Statement {
    Do(Command::Share(command))
}

fn ask(query: Q) -> Statement {
    Show(Query::Share(query))
}

const MEMBER: Field = word("consumer", Shape::Name(&[Kind::ShareConsumer]));
const RECORDS: &[Field] = &[MEMBER, optional(values(Shape::TextOrNull)), option("next", COUNT)];
const PLACE: &[Field] = &[word("group", Shape::Name(&[Kind::ShareGroup])), AT];

const fn acknowledgement(name: &'static str, build: fn(&Arguments) -> Statement) -> Verb {
    verb(name, RECORDS, build)
        .checked(|a| (a.first(1).is_some() && a.first(2).is_some()).then_some("mistake.values-and-next"))
}

fn acknowledge(a: &Arguments, how: Ack) -> Statement {
    act(C::ShareAcknowledge { consumer: a.name(0), how, values: a.texts(1), next: a.count(2) })
}

fn partition(a: &Arguments, asks: Aspect) -> Statement {
    ask(Q::Partition { asks, group: a.name(0), at: a.at(1) })
}

#[rustfmt::skip]
pub const VERBS: &[Verb] = &[
    verb("share-group", &[new(Kind::ShareGroup)], |a| act(C::ShareGroup { name: a.name(0), settings: a.settings() }))
        .with(&[Owner::ShareGroup]),
    verb("share-consumer", &[
        new(Kind::ShareConsumer), required(option("topic", TOPIC.shape)),
        required(option("group.id", Shape::Name(&[Kind::ShareGroup]))),
    ], |a| act(C::ShareConsumer { name: a.name(0), topic: a.name(1), group: a.name(2), settings: a.settings() }))
        .with(&[Owner::ShareConsumer]),
    acknowledgement("accept", |a| acknowledge(a, Ack::Accept)),
    acknowledgement("release", |a| acknowledge(a, Ack::Release)),
    acknowledgement("reject", |a| acknowledge(a, Ack::Reject)),
    acknowledgement("renew", |a| acknowledge(a, Ack::Renew)),
];

pub const QUERIES: &[Verb] = &[
    verb("share-start", PLACE, |a| partition(a, Aspect::Start)),
    verb("share-state", PLACE, |a| partition(a, Aspect::State)),
    verb("share-deliveries", PLACE, |a| partition(a, Aspect::Deliveries)),
    verb("share-locks", PLACE, |a| partition(a, Aspect::Locks)),
    verb("delivery-count", &[MEMBER], |a| ask(Q::DeliveryCount { consumer: a.name(0) })),
];
