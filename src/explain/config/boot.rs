//! `spring.kafka.*` (Spring Boot's `KafkaProperties`).

use super::tree::{Property, Tree};
use super::values::Type::{self, Duration, Flag, Size, Text, Word};
use super::{Client, Flaw, Remark, Role, Setting, keys};
use crate::explain::paste::squeeze;

/// Spring's name, Kafka's or the script's, and the type.
pub type Typed = (&'static str, &'static str, Type);

const COMMON: &[Typed] = &[("bootstrap-servers", "bootstrap.servers", Text), ("client-id", "client.id", Text)];

const CONSUMER: &[Typed] = &[
    ("group-id", "group.id", Text),
    ("auto-offset-reset", "auto.offset.reset", Text),
    ("enable-auto-commit", "enable.auto.commit", Flag),
    ("max-poll-records", "max.poll.records", Text),
    ("isolation-level", "isolation.level", Word),
    ("auto-commit-interval", "auto.commit.interval.ms", Duration),
    ("heartbeat-interval", "heartbeat.interval.ms", Duration),
    ("fetch-max-wait", "fetch.max.wait.ms", Duration),
    ("max-poll-interval", "max.poll.interval.ms", Duration),
    ("fetch-min-size", "fetch.min.bytes", Size),
    ("key-deserializer", "key.deserializer", Text),
    ("value-deserializer", "value.deserializer", Text),
];

const PRODUCER: &[Typed] = &[
    ("acks", "acks", Text),
    ("retries", "retries", Text),
    ("compression-type", "compression.type", Text),
    ("batch-size", "batch.size", Size),
    ("buffer-memory", "buffer.memory", Size),
    ("key-serializer", "key.serializer", Text),
    ("value-serializer", "value.serializer", Text),
];

pub const LISTENER: &[Typed] = &[
    ("ack-mode", "ack-mode", Word),
    ("ack-count", "ack-count", Text),
    ("ack-time", "ack-time", Duration),
    ("async-acks", "asyncAcks", Flag),
    ("concurrency", "concurrency", Text),
    ("poll-timeout", "poll-timeout", Duration),
    ("idle-between-polls", "idle-between-polls", Duration),
    ("type", "type", Word),
];

/// Real keys, and families of keys, that make no difference to commits.
const OTHER_COMMON: &str = "admin streams template ssl jaas security retry";
const OTHER_CLIENT: &str = "ssl security admin";
const OTHER_LISTENER: &str = "admin client-id no-poll-threshold idle-event-interval idle-partition-event-interval \
    monitor-interval log-container-config missing-topics-fatal immediate-stop await-async-results-on-stop \
    auto-startup change-consumer-thread-name observation-enabled auth-exception-retry-interval \
    only-log-record-metadata";

impl Role {
    pub fn section(self) -> &'static str {
        if self == Role::Consumer { "consumer" } else { "producer" }
    }

    fn typed(self) -> &'static [Typed] {
        if self == Role::Consumer { CONSUMER } else { PRODUCER }
    }
}

impl Client {
    pub(super) fn take_typed(&mut self, tree: &Tree, path: &[&str], typed: &[Typed], remarks: &mut Vec<Remark>) {
        for (key, name, kind) in typed {
            let Some(setting) = tree.take(&[path, &[key]].concat(), name) else { continue };
            let setting = match setting.value.clone().map(|value| (kind.read(&value), value)) {
                Some((Ok(value), _)) => Setting { value: Some(value), ..setting },
                Some((Err(wanted), value)) => setting.flawed(Flaw::Invalid { value, wanted }),
                None => setting,
            };
            self.set(setting, remarks);
        }
    }

    pub(super) fn take_raw(&mut self, tree: &Tree, path: &[&str], is_shared: bool, remarks: &mut Vec<Remark>) {
        for setting in tree.raw(path) {
            self.offer(setting, is_shared, remarks);
        }
    }

    /// Later wins: the common keys, the common map, the client's own keys, and its own map.
    pub(super) fn take_boots(&mut self, tree: &Tree, remarks: &mut Vec<Remark>) {
        let own = ["spring", "kafka", self.role.section()];
        self.take_typed(tree, &own[..2], COMMON, remarks);
        self.take_raw(tree, &["spring", "kafka", "properties"], true, remarks);
        self.take_typed(tree, &own, COMMON, remarks);
        self.take_typed(tree, &own, self.role.typed(), remarks);
        self.take_raw(tree, &[&own[..], &["properties"]].concat(), false, remarks);
    }
}

pub fn clients(tree: &Tree, remarks: &mut Vec<Remark>) -> Vec<Client> {
    let [mut consumer, mut producer] =
        [Role::Consumer, Role::Producer].map(|role| Client { is_spring: true, ..Client::new(role) });
    consumer.set_by_framework("enable.auto.commit", "false");
    consumer.take_boots(tree, remarks);
    consumer.take_typed(tree, &["spring", "kafka", "listener"], LISTENER, remarks);
    producer.take_boots(tree, remarks);
    let path = ["spring", "kafka", "producer", "transaction-id-prefix"];
    // A prefix from a variable, as is usual, still turns transactions on.
    let is_given = tree.below(&path).iter().any(|(_, rest)| rest.is_empty());
    let mut unresolved = Vec::new();
    let prefix = tree.text(&path, &mut unresolved).or((is_given && !unresolved.is_empty()).then(|| "?".into()));
    (consumer.transaction_prefix, producer.transaction_prefix) = (prefix.clone(), prefix);
    producer.topics.extend(tree.text(&["spring", "kafka", "template", "default-topic"], &mut Vec::new()));
    let has = |section| !tree.below(&["spring", "kafka", section]).is_empty();
    let (consumes, produces) = (has("consumer") || has("listener"), has("producer"));
    let is_bare = !consumes && !produces && !tree.below(&["spring", "kafka"]).is_empty();
    [(consumes || is_bare, consumer), (produces, producer)]
        .into_iter()
        .filter(|(is, _)| *is)
        .map(|(_, client)| client)
        .collect()
}

/// Where Boot would take a key that it does not have under this name.
fn home(name: &str, section: Option<Role>) -> Flaw {
    let among = |typed: &[Typed]| {
        typed
            .iter()
            .find(|(key, own, _)| [key, own].iter().any(|known| squeeze(known) == squeeze(name)))
            .map(|(key, ..)| *key)
    };
    let roles = [section.unwrap_or(Role::Consumer), section.map_or(Role::Producer, Role::other)];
    let of_client = roles.into_iter().find_map(|role| {
        // The typed key for the poll interval is new, and the map works in every version.
        let typed =
            among(role.typed()).or_else(|| among(COMMON)).filter(|key| *key != "max-poll-interval").map(String::from);
        let key = typed.or_else(|| Some(format!("properties.{}", role.meant_by(name)?)))?;
        Some(format!("spring.kafka.{}.{key}", role.section()))
    });
    let right = of_client.or_else(|| Some(format!("spring.kafka.listener.{}", among(LISTENER)?)));
    let prefix =
        || (squeeze(name) == "transactionidprefix").then(|| "spring.kafka.producer.transaction-id-prefix".into());
    match right.or_else(prefix) {
        Some(right) => Flaw::Misplaced(right),
        None if squeeze(name) == "fixtxoffsets" => Flaw::Foreign("explain.container"),
        None => keys::foreign(&name.replace(['-', '_'], ".")).unwrap_or(Flaw::NotSprings),
    }
}

/// The keys under `spring.kafka` that nothing has taken, and that Boot does not have.
pub fn unused(tree: &Tree) -> Vec<Remark> {
    let judge = |(property, rest): (&Property, &[String])| {
        let is_under = |section: &[&str], list: &str| {
            list.split_ascii_whitespace()
                .any(|key| property.below(&[&["spring", "kafka"], section, &[key]].concat()).is_some())
        };
        let is_typed = |section: &[&str], typed: &[Typed]| {
            typed.iter().any(|(key, ..)| {
                property.below(&[&["spring", "kafka"], section, &[key]].concat()).is_some_and(<[_]>::is_empty)
            })
        };
        let (first, below) = rest.split_first()?;
        let role = [Role::Consumer, Role::Producer].into_iter().find(|role| role.section() == first);
        let is_real = match role {
            Some(role) => {
                let section = [role.section()];
                is_typed(&section, role.typed())
                    || is_typed(&section, COMMON)
                    || is_under(&section, OTHER_CLIENT)
                    || is_under(&section, "properties")
                    || (role == Role::Producer && is_under(&section, "transaction-id-prefix"))
            }
            None if first == "listener" => is_typed(&["listener"], LISTENER) || is_under(&["listener"], OTHER_LISTENER),
            None => is_typed(&[], COMMON) || is_under(&[], OTHER_COMMON) || first == "properties",
        };
        let name = if role.is_some() || first == "listener" { below } else { rest }.join(".");
        (!is_real && !name.is_empty()).then(|| property.remark(home(&name, role)))
    };
    tree.below(&["spring", "kafka"])
        .into_iter()
        .filter(|(property, _)| !property.is_used.get())
        .filter_map(judge)
        .collect()
}
