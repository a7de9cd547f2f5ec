//! What a name means to the Java client, and which names are never looked at.

use super::table::JAVA;
use super::{Flaw, Role, librdkafka};
use crate::explain::paste::squeeze;
use crate::sim::settings::Owner;

/// Settings of earlier versions, and internal ones, which the table lacks.
const UNLISTED: [&str; 2] = ["auto.include.jmx.reporter", "internal.leave.group.on.close"];

/// The names in the Scala clients, which are gone, and in librdkafka, each with today's name in the Java client.
const RENAMED: [(&str, &str); 10] = [
    ("auto.commit.enable", "enable.auto.commit"),
    ("zookeeper.connect", "bootstrap.servers"),
    ("metadata.broker.list", "bootstrap.servers"),
    ("request.required.acks", "acks"),
    ("message.send.max.retries", "retries"),
    ("queue.buffering.max.ms", "linger.ms"),
    ("message.timeout.ms", "delivery.timeout.ms"),
    ("compression.codec", "compression.type"),
    ("max.in.flight", "max.in.flight.requests.per.connection"),
    ("block.on.buffer.full", "max.block.ms"),
];

const BROKER: &str = "auto.create.topics.enable group.initial.rebalance.delay.ms group.max.session.timeout.ms \
    group.min.session.timeout.ms log.retention.hours log.retention.ms message.max.bytes num.partitions \
    offsets.retention.minutes offsets.topic.replication.factor transaction.max.timeout.ms";

/// The beginnings of the settings of security and of serializers. Their values are never looked at.
const UNREAD: &str = "ssl. sasl. security. basic.auth. bearer.auth. schema. specific. auto.register. use.latest. \
    spring. config.providers. confluent. apicurio. json. avro. key.subject. value.subject. key.deserializer. \
    value.deserializer. key.serializer. value.serializer. deserializer. serializer.";

fn listed(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.split_ascii_whitespace()
}

impl Role {
    pub fn owner(self) -> Owner {
        if self == Role::Consumer { Owner::Consumer } else { Owner::Producer }
    }

    pub fn other(self) -> Role {
        if self == Role::Consumer { Role::Producer } else { Role::Consumer }
    }

    /// Those of the Java client.
    fn names(self) -> impl Iterator<Item = &'static str> {
        JAVA.rows(self).map(|row| row.name).chain(UNLISTED)
    }

    pub fn has(self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    /// The setting that is meant by a name in another style, such as `max-poll-records` or `sessionTimeout`.
    pub fn meant_by(self, name: &str) -> Option<&'static str> {
        let name = squeeze(name);
        self.names().find(|own| squeeze(own).strip_prefix(&name).is_some_and(|rest| rest.is_empty() || rest == "ms"))
    }

    /// Why a name that this client does not have has no effect.
    pub fn flaw_of(self, name: &str) -> Flaw {
        let is_near = |own: &&str| name.len() < 60 && strsim::levenshtein(own, name) <= 2;
        match renamed(name).filter(|new| self.has(new)).or_else(|| self.meant_by(name)) {
            Some(right) => Flaw::Misplaced(right.into()),
            None if self.other().has(name) => Flaw::Foreign(self.other().noun()),
            None => foreign(name).unwrap_or_else(|| Flaw::Unknown(self.names().find(is_near).map(String::from))),
        }
    }

    pub fn noun(self) -> &'static str {
        if self == Role::Consumer { "kind.consumer" } else { "kind.producer" }
    }
}

/// A setting of a topic or a broker.
pub fn foreign(name: &str) -> Option<Flaw> {
    let is_topics = Owner::Topic.keys().map(|key| key.spec().name).chain(Owner::Topic.ignored()).any(|own| own == name);
    let owner = is_topics.then_some("kind.topic").or(listed(BROKER).any(|own| own == name).then_some("kind.broker"));
    owner.map(Flaw::Foreign)
}

fn renamed(name: &str) -> Option<&'static str> {
    RENAMED.iter().find(|(old, _)| *old == name).map(|(_, new)| *new)
}

pub fn is_unread(name: &str) -> bool {
    listed(UNREAD).any(|start| name.starts_with(start)) || is_secret(name)
}

pub fn is_secret(name: &str) -> bool {
    let name = squeeze(name);
    let words =
        ["password", "passwd", "secret", "token", "credential", "jaas", "userinfo", "username", "apikey", "accesskey"];
    words.iter().any(|word| name.contains(word)) || name.ends_with("pass") || name.ends_with("pwd")
}

pub fn is_of_a_client(name: &str) -> bool {
    JAVA.has(name) || (name.contains('.') && librdkafka::has(name))
}
