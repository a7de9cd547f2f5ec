//! The one table of verbs and queries. It feeds the parser, completion, forms, `help` and the reference page.

use super::Statement::{self, Do, Show};
use super::argument::Arguments;
use crate::sim::settings::Owner;
use crate::sim::{Command as C, CommitWhat, Edge, Kind, Millis, Offset, Partition, Produce, Query as Q};

pub struct Verb {
    pub name: &'static str,
    pub fields: &'static [Field],
    /// Whose settings may follow.
    pub owners: &'static [Owner],
    pub(super) build: fn(&Arguments) -> Statement,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    pub name: &'static str,
    pub form: Form,
    pub shape: Shape,
    pub required: bool,
}

/// How a field is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Word,
    /// All the remaining words.
    Words,
    /// `name=value`.
    Option,
    /// Any number of `header.NAME=VALUE`.
    Headers,
    /// Any number of `T/P=N`.
    Offsets,
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    NewName(Kind),
    Name(&'static [Kind]),
    /// Separated by commas.
    Topics,
    /// A group need not exist before it is named.
    Group,
    Partition,
    Text,
    TextOrNull,
    Whole {
        min: i64,
        max: i64,
    },
    /// An offset, or one of the two words for the log's ends.
    Target([&'static str; 2]),
    Duration,
    Choice(&'static [&'static str]),
}

impl Shape {
    /// Seek and reset each have their own words for the ends. Both understand all four.
    pub(super) const EDGES: [(&str, Edge); 4] =
        [("beginning", Edge::Earliest), ("earliest", Edge::Earliest), ("end", Edge::Latest), ("latest", Edge::Latest)];
}

const fn word(name: &'static str, shape: Shape) -> Field {
    Field { name, form: Form::Word, shape, required: true }
}

const fn option(name: &'static str, shape: Shape) -> Field {
    Field { name, form: Form::Option, shape, required: false }
}

const fn required(field: Field) -> Field {
    Field { required: true, ..field }
}

const fn optional(field: Field) -> Field {
    Field { required: false, ..field }
}

const fn new(kind: Kind) -> Field {
    word("name", Shape::NewName(kind))
}

const fn values(shape: Shape) -> Field {
    Field { form: Form::Words, ..word("value", shape) }
}

const fn verb(name: &'static str, fields: &'static [Field], build: fn(&Arguments) -> Statement) -> Verb {
    Verb { name, fields, owners: &[], build }
}

impl Verb {
    const fn with(self, owners: &'static [Owner]) -> Verb {
        Verb { owners, ..self }
    }
}

const INT: i64 = i32::MAX as i64;
const COUNT: Shape = Shape::Whole { min: 1, max: INT };
pub(super) const OFFSET: Shape = Shape::Whole { min: 0, max: i64::MAX };
pub(super) const PARTITION_NUMBER: Shape = Shape::Whole { min: 0, max: INT };
const TOPIC: Field = word("topic", Shape::Name(&[Kind::Topic]));
const QUEUE: Field = word("queue", Shape::Name(&[Kind::Queue]));
const GROUP: Field = word("group", Shape::Name(&[Kind::Group]));
const PRODUCER: Field = word("producer", Shape::Name(&[Kind::Producer]));
const CONSUMER: Field = word("consumer", Shape::Name(&[Kind::Consumer]));
const CONNECTION: Field = word("connection", Shape::Name(&[Kind::Connection]));
const CLIENT: Field = word("client", Shape::Name(Kind::CLIENTS));
const LEDGER: Field = word("group|queue", Shape::Name(Kind::LEDGERS));
const AT: Field = word("t/p", Shape::Partition);

#[rustfmt::skip]
pub static VERBS: &[Verb] = &[
    verb("topic", &[new(Kind::Topic), option("partitions", COUNT)], |a| {
        Do(C::Topic { name: a.name(0), partitions: a.count(1).unwrap_or(1), settings: a.settings() })
    }).with(&[Owner::Topic]),
    verb("producer", &[new(Kind::Producer)], |a| Do(C::Producer { name: a.name(0), settings: a.settings() }))
        .with(&[Owner::Producer]),
    verb("consumer", &[
        new(Kind::Consumer), required(option("topic", Shape::Topics)), required(option("group.id", Shape::Group)),
    ], |a| Do(C::Consumer { name: a.name(0), topics: a.names(1), group: a.name(2), settings: a.settings() }))
        .with(&[Owner::Consumer]),
    verb("queue", &[new(Kind::Queue)], |a| Do(C::Queue { name: a.name(0), settings: a.settings() })).with(&[Owner::Queue]),
    verb("connection", &[new(Kind::Connection)], |a| Do(C::Connection { name: a.name(0) })),
    verb("alter-topic", &[TOPIC], |a| Do(C::AlterTopic { topic: a.name(0), settings: a.settings() })).with(&[Owner::Topic]),
    verb("alter-queue", &[QUEUE], |a| Do(C::AlterQueue { queue: a.name(0), settings: a.settings() })).with(&[Owner::Queue]),

    verb("produce", &[
        TOPIC, values(Shape::TextOrNull), option("key", Shape::TextOrNull), option("partition", PARTITION_NUMBER),
        option("by", PRODUCER.shape), Field { form: Form::Headers, ..option("header", Shape::Text) },
    ], |a| Do(C::Produce(Produce {
        topic: a.name(0), values: a.texts(1), key: a.text(2), partition: a.count(3).map(Partition), by: a.text(4),
        headers: a.headers.clone(),
    }))),
    verb("begin", &[PRODUCER], |a| Do(C::Begin { producer: a.name(0) })),
    verb("abort", &[PRODUCER], |a| Do(C::Abort { producer: a.name(0) })),
    verb("send-offsets", &[PRODUCER, CONSUMER], |a| Do(C::SendOffsets { producer: a.name(0), consumer: a.name(1) })),
    verb("poll", &[CONSUMER], |a| Do(C::Poll { consumer: a.name(0) })),
    verb("process", &[word("client", Shape::Name(&[Kind::Consumer, Kind::Connection])), optional(word("n", COUNT))], |a| {
        Do(C::Process { client: a.name(0), count: a.count(1) })
    }),
    verb("commit", &[
        CLIENT, optional(word("processed", Shape::Choice(&["processed"]))),
        Field { form: Form::Offsets, ..option("offsets", OFFSET) },
    ], |a| Do(C::Commit {
        client: a.name(0),
        what: match a.text(1) {
            Some(_) => CommitWhat::Processed,
            None if a.offsets.is_empty() => CommitWhat::All,
            None => CommitWhat::Offsets(a.offsets.clone()),
        },
    })),
    verb("seek", &[CONSUMER, AT, word("offset", Shape::Target(["beginning", "end"]))], |a| {
        Do(C::Seek { consumer: a.name(0), at: a.at(1), to: a.target(2) })
    }),
    verb("reset", &[word("group", Shape::Group), TOPIC, required(option("to", Shape::Target(["earliest", "latest"])))], |a| {
        Do(C::Reset { group: a.name(0), topic: a.name(1), to: a.target(2) })
    }),
    verb("delete-records", &[AT, word("before", Shape::Whole { min: -1, max: i64::MAX })], |a| {
        Do(C::DeleteRecords { at: a.at(0), before: Offset(a.number(1)) })
    }),
    verb("clean", &[TOPIC], |a| Do(C::Clean { topic: a.name(0) })),

    verb("put", &[QUEUE, values(Shape::Text), option("by", CONNECTION.shape)], |a| {
        Do(C::Put { queue: a.name(0), values: a.names(1), by: a.text(2) })
    }),
    verb("get", &[CONNECTION, QUEUE, option("syncpoint", Shape::Choice(&["true", "false"]))], |a| {
        Do(C::Get { connection: a.name(0), queue: a.name(1), syncpoint: a.text(2).as_deref() != Some("false") })
    }),
    verb("browse", &[CONNECTION, QUEUE, optional(word("first", Shape::Choice(&["first"])))], |a| {
        Do(C::Browse { connection: a.name(0), queue: a.name(1), first: a.text(2).is_some() })
    }),
    verb("rollback", &[CONNECTION], |a| Do(C::Rollback { connection: a.name(0) })),

    verb("crash", &[CLIENT], |a| Do(C::Crash { client: a.name(0) })),
    verb("close", &[CLIENT], |a| Do(C::Close { client: a.name(0) })),
    verb("restart", &[CLIENT], |a| Do(C::Restart { client: a.name(0), settings: a.settings() }))
        .with(&[Owner::Consumer, Owner::Producer]),
    verb("wait", &[word("duration", Shape::Duration)], |a| Do(C::Wait { duration: Millis(a.number(0)) })),
];

pub static QUERIES: &[Verb] = &[
    verb("log", &[AT], |a| Show(Q::Log { at: a.at(0) })),
    verb("start", &[AT], |a| Show(Q::Start { at: a.at(0) })),
    verb("end", &[AT], |a| Show(Q::End { at: a.at(0) })),
    verb("lso", &[AT], |a| Show(Q::Lso { at: a.at(0) })),
    verb("polled", &[CONSUMER], |a| Show(Q::Polled { consumer: a.name(0) })),
    verb("position", &[CONSUMER, AT], |a| Show(Q::Position { consumer: a.name(0), at: a.at(1) })),
    verb("assigned", &[CONSUMER], |a| Show(Q::Assigned { consumer: a.name(0) })),
    verb("committed", &[GROUP, AT], |a| Show(Q::Committed { group: a.name(0), at: a.at(1) })),
    verb("lag", &[GROUP, AT], |a| Show(Q::Lag { group: a.name(0), at: a.at(1) })),
    verb("effects", &[LEDGER], |a| Show(Q::Effects { of: a.name(0) })),
    verb("duplicated", &[LEDGER], |a| Show(Q::Duplicated { of: a.name(0) })),
    verb("lost", &[LEDGER], |a| Show(Q::Lost { of: a.name(0) })),
    verb("got", &[CONNECTION], |a| Show(Q::Got { connection: a.name(0) })),
    verb("backout-count", &[CONNECTION], |a| Show(Q::BackoutCount { connection: a.name(0) })),
    verb("depth", &[QUEUE], |a| Show(Q::Depth { queue: a.name(0) })),
    verb("error", &[], |_| Show(Q::Error)),
];

/// The two verbs that take a query.
pub const ASKING: [&str; 2] = ["show", "expect"];

pub fn find(table: &'static [Verb], name: &str) -> Option<&'static Verb> {
    table.iter().find(|verb| verb.name.eq_ignore_ascii_case(name))
}

impl Field {
    /// The field as it stands in a usage line, without brackets.
    pub fn usage(&self) -> String {
        let value = match self.shape {
            Shape::Choice(words) => words.join("|"),
            Shape::Target([first, last]) => format!("N|{first}|{last}"),
            Shape::Whole { .. } => "N".into(),
            _ if self.form != Form::Option => self.name.to_ascii_uppercase(),
            Shape::Topics => "TOPIC[,TOPIC]".into(),
            Shape::Group => "GROUP".into(),
            Shape::Name(_) => "NAME".into(),
            _ => "TEXT".into(),
        };
        match self.form {
            Form::Word => value,
            Form::Words => value + "...",
            Form::Option => format!("{}={value}", self.name),
            Form::Headers => "header.NAME=TEXT...".into(),
            Form::Offsets => "T/P=N...".into(),
        }
    }

    pub fn is_positional(&self) -> bool {
        matches!(self.form, Form::Word | Form::Words)
    }
}

impl Verb {
    pub fn usage(&self) -> String {
        let mut usage = String::from(self.name);
        for field in self.fields {
            usage += &if field.required { format!(" {}", field.usage()) } else { format!(" [{}]", field.usage()) };
        }
        usage + if self.owners.is_empty() { "" } else { " [SETTINGS]" }
    }
}
