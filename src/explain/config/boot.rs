//! `spring.kafka.*` (Spring Boot's `KafkaProperties`).

use super::tree::{Property, Tree};
use super::values::Type::{self, Choice, Duration, Flag, Positive, PositiveDuration, Size, Text, Whole};
use super::{Client, Flaw, NoVerdict, Remark, Role, Setting, keys, start};
use crate::explain::paste::squeeze;

/// Spring's name, Kafka's or the script's, and the type.
pub type Typed = (&'static str, &'static str, Type);

const COMMON: &[Typed] = &[("bootstrap-servers", "bootstrap.servers", Text), ("client-id", "client.id", Text)];

const CONSUMER: &[Typed] = &[
    ("group-id", "group.id", Text),
    ("auto-offset-reset", "auto.offset.reset", Text),
    ("enable-auto-commit", "enable.auto.commit", Flag),
    ("max-poll-records", "max.poll.records", Whole),
    ("isolation-level", "isolation.level", Choice("read_committed read_uncommitted")),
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
    ("retries", "retries", Whole),
    ("compression-type", "compression.type", Text),
    ("batch-size", "batch.size", Size),
    ("buffer-memory", "buffer.memory", Size),
    ("key-serializer", "key.serializer", Text),
    ("value-serializer", "value.serializer", Text),
];

pub const ACK_MODE: Typed =
    ("ack-mode", "ack-mode", Choice("record batch time count count_time manual manual_immediate"));

/// Under `listener`. These reach the containers of Cloud Stream's binder too.
pub const CONTAINER: &[Typed] = &[
    ACK_MODE,
    ("ack-count", "ack-count", Positive),
    ("ack-time", "ack-time", PositiveDuration),
    ("async-acks", "asyncAcks", Flag),
    ("poll-timeout", "poll-timeout", Duration),
    ("idle-between-polls", "idle-between-polls", Duration),
];

/// Under `listener`, and only for a `@KafkaListener`.
const LISTENER: &[Typed] = &[("concurrency", "concurrency", Positive), ("type", "type", Choice("single batch"))];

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
            match setting.value.as_deref().map(|text| (text, kind.read(text))) {
                Some(("", _)) if !matches!(kind, Text | Type::Primitive(_)) => {}
                // An annotation may still give a group.
                Some(("", _)) if *kind == Text && !["acks", "auto.offset.reset", "compression.type"].contains(name) => {
                    _ = self.remove(name)
                }
                Some((_, Ok(value))) => self.set(Setting { value: Some(value), ..setting }, remarks),
                Some((text, Err(wanted))) => {
                    let flaw = Flaw::Invalid { value: text.split('=').next().unwrap_or_default().into(), wanted };
                    remarks.push(setting.remark(flaw.clone()));
                    self.set(setting.flawed(flaw), remarks);
                    self.obstacle = Some(NoVerdict::DoesNotStart(start::UNBINDABLE));
                }
                None => self.set(setting, remarks),
            }
        }
    }

    /// With `async-acks` the container goes over to manual acknowledgment (its `determineAckMode`).
    pub(super) fn settle_ack_mode(&mut self, remarks: &mut Vec<Remark>) {
        let is_settled = |mode: &Setting| mode.value.as_deref().is_none_or(|mode| mode.starts_with("manual"));
        let cause = self.get("asyncAcks").filter(|flag| flag.value.as_deref() == Some("true")).cloned();
        if let Some(cause) = cause.filter(|_| !self.get("ack-mode").is_some_and(is_settled)) {
            remarks.push(cause.remark(Flaw::MakesAcksManual));
            self.set(Setting { name: "ack-mode".into(), value: Some("manual".into()), ..cause }, remarks);
        }
    }

    /// A listener needs the producer of its transactions.
    pub(super) fn fail_with(&mut self, producer: &Client, remarks: &mut Vec<Remark>) {
        if producer.starts() == Some(false) {
            self.obstacle = self.obstacle.take().or(producer.no_verdict());
            remarks.extend(producer.flaws());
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
        // Boot gives every consumer an isolation level of its own, even if it is only the default.
        if let Some(common) =
            self.remove("isolation.level").filter(|level| level.value.as_deref() != Some("read_uncommitted"))
        {
            self.set_by_framework("isolation.level", "read_uncommitted");
            let right = "spring.kafka.consumer.isolation-level";
            let is_given = tree.take(&right.split('.').collect::<Vec<_>>(), "").is_some();
            let flaw =
                if is_given { Flaw::Overridden { by: right.into() } } else { Flaw::BeatenByDefault(right.into()) };
            remarks.push(common.remark(flaw));
        }
        self.take_typed(tree, &own, COMMON, remarks);
        self.take_typed(tree, &own, self.role.typed(), remarks);
        self.take_raw(tree, &[&own[..], &["properties"]].concat(), false, remarks);
    }
}

/// The consumer and the producer that Boot would make, whether or not the application uses them.
pub fn both_clients(tree: &Tree, remarks: &mut Vec<Remark>) -> [Client; 2] {
    let transaction_prefix = tree.transaction_prefix(&["spring", "kafka", "producer"]);
    let [mut consumer, mut producer] = [Role::Consumer, Role::Producer].map(|role| Client {
        is_spring: true,
        transaction_prefix: transaction_prefix.clone(),
        ..Client::new(role)
    });
    consumer.set_by_framework("enable.auto.commit", "false");
    consumer.take_boots(tree, remarks);
    consumer.take_typed(tree, &["spring", "kafka", "listener"], &[CONTAINER, LISTENER].concat(), remarks);
    consumer.take_typed(tree, &["spring", "kafka", "retry", "topic"], &[("enabled", "retry-topics", Flag)], remarks);
    consumer.settle_ack_mode(remarks);
    producer.take_boots(tree, remarks);
    producer.topics.extend(tree.text(&["spring", "kafka", "template", "default-topic"]));
    [consumer, producer]
}

/// Those that the configuration is about.
pub fn clients(tree: &Tree, remarks: &mut Vec<Remark>) -> Vec<Client> {
    let has = |section| !tree.below(&["spring", "kafka", section]).is_empty();
    let (consumes, produces) = (has("consumer") || has("listener") || has("retry"), has("producer") || has("template"));
    let is_bare = !consumes && !produces && !has("streams") && !tree.below(&["spring", "kafka"]).is_empty();
    let [consumer, producer] = both_clients(tree, remarks);
    let is_about_sending =
        is_bare && ["acks", "enable.idempotence", "retries"].iter().any(|name| producer.get(name).is_some());
    [(consumes || is_bare, consumer), (produces || is_about_sending, producer)]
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
    let right =
        of_client.or_else(|| Some(format!("spring.kafka.listener.{}", among(CONTAINER).or_else(|| among(LISTENER))?)));
    let prefix =
        || (squeeze(name) == "transactionidprefix").then(|| "spring.kafka.producer.transaction-id-prefix".into());
    match right.or_else(prefix) {
        Some(right) => Flaw::Misplaced(right),
        None if squeeze(name) == "fixtxoffsets" => Flaw::Foreign("explain.container"),
        None => keys::foreign(&name.replace(['-', '_'], ".")).unwrap_or(Flaw::NotSprings),
    }
}

/// Why a key under `spring.kafka` has no effect, if Boot does not have it.
pub fn flaw(property: &Property) -> Option<Flaw> {
    let below = |section: &[&str], key: &str| property.below(&[&["spring", "kafka"], section, &[key]].concat());
    let is_under =
        |section: &[&str], list: &str| list.split_ascii_whitespace().any(|key| below(section, key).is_some());
    let is_typed = |section: &[&str], typed: &[Typed]| {
        typed.iter().any(|(key, ..)| below(section, key).is_some_and(<[_]>::is_empty))
    };
    let rest = property.below(&["spring", "kafka"])?;
    let (first, after) = rest.split_first()?;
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
        None if first == "listener" => {
            is_typed(&["listener"], &[CONTAINER, LISTENER].concat()) || is_under(&["listener"], OTHER_LISTENER)
        }
        None => is_typed(&[], COMMON) || is_under(&[], OTHER_COMMON) || first == "properties",
    };
    let name = if role.is_some() || first == "listener" { after } else { rest }.join(".");
    (!is_real && !name.is_empty()).then(|| home(&name, role))
}

pub fn unused(tree: &Tree) -> Vec<Remark> {
    let properties = tree.below(&["spring", "kafka"]).into_iter();
    properties.filter_map(|(property, _)| Some(property.remark(flaw(property)?))).collect()
}
