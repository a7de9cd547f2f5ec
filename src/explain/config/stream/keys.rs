//! Which keys Spring Cloud Stream and its Kafka binder have, and where a key that they lack belongs.

use super::super::tree::Tree;
use super::super::{Flaw, Remark, Role};
use super::ROOT;
use crate::explain::paste::squeeze;

/// Under `bindings.NAME`, and its `consumer` and `producer`.
const BINDING: &str = "destination group binder content-type error-handler-definition";
const CONSUMER: &str = "auto-startup concurrency partitioned instance-count instance-index instance-index-list \
    max-attempts back-off-initial-interval back-off-max-interval back-off-multiplier default-retryable \
    retry-template-name retryable-exceptions header-mode use-native-decoding multiplex batch-mode";
const PRODUCER: &str = "auto-startup partition-key-expression partition-key-extractor-name partition-selector-name \
    partition-selector-expression partition-count required-groups header-mode use-native-encoding \
    error-channel-enabled poller dynamic-partition-updates-enabled";

/// Under `kafka.bindings.NAME.consumer` and `producer`.
const KAFKA_CONSUMER: &str = "ack-mode auto-rebalance-enabled auto-commit-on-error start-offset reset-offsets \
    enable-dlq dlq-name dlq-partitions dlq-producer-properties trusted-packages standard-headers converter-bean-name \
    idle-event-interval destination-is-pattern configuration topic poll-timeout transaction-manager \
    tx-commit-recovered common-error-handler-bean-name reactive-auto-commit reactive-at-most-once";
const KAFKA_PRODUCER: &str = "buffer-size compression-type sync send-timeout-expression batch-timeout \
    message-key-expression header-patterns configuration topic use-topic-header record-metadata-channel \
    transaction-manager close-timeout allow-non-transactional";

/// What an `ack-mode` has replaced.
const REMOVED: [(&str, &str); 2] = [("auto-commit-offset", "MANUAL"), ("ack-each-record", "RECORD")];

/// Under `kafka.binder`.
const BINDER: &str = "brokers default-broker-port configuration consumer-properties producer-properties headers \
    auto-create-topics auto-alter-topics auto-add-partitions consider-down-when-any-partition-has-no-leader \
    required-acks replication-factor min-partition-count health-timeout jaas header-mapper-bean-name \
    authorization-exception-retry-interval certificate-store-directory enable-observation \
    health-indicator-consumer-group transaction metrics";

fn is_in(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|key| squeeze(key) == squeeze(name))
}

/// The core's keys and the binder's.
fn keys_of(role: Role) -> [&'static str; 2] {
    if role == Role::Consumer { [CONSUMER, KAFKA_CONSUMER] } else { [PRODUCER, KAFKA_PRODUCER] }
}

/// A binding has two homes, with and without `kafka.`, and Kafka's own names work only in `configuration`.
/// `place` is `bindings.NAME` or `default`.
fn flaw_in_binding(place: &str, is_kafkas: bool, rest: &[String]) -> Option<Flaw> {
    let roles = [Role::Consumer, Role::Producer];
    let section = roles.into_iter().find(|role| rest.first().is_some_and(|first| first == role.section()));
    let rest = &rest[usize::from(section.is_some())..];
    let (first, key) = (rest.first()?, rest.join("."));
    let is_real = match section {
        Some(role) => is_in(keys_of(role)[usize::from(is_kafkas)], first),
        None => !is_kafkas && is_in(BINDING, first),
    };
    if is_real {
        return None;
    }
    let (core, kafkas) = (format!("spring.cloud.stream.{place}"), format!("spring.cloud.stream.kafka.{place}"));
    if let Some((_, mode)) = REMOVED.iter().find(|(old, _)| is_in(old, first)) {
        let right = format!("{kafkas}.consumer.ack-mode={mode}");
        return Some(if is_kafkas && section.is_some() { Flaw::Removed(right) } else { Flaw::Misplaced(right) });
    }
    let home = |role: Role| {
        let (name, [cores, binders]) = (role.section(), keys_of(role));
        match () {
            _ if is_in(cores, first) => Some(format!("{core}.{name}.{key}")),
            _ if is_in(binders, first) => Some(format!("{kafkas}.{name}.{key}")),
            _ => {
                Some(format!("{kafkas}.{name}.configuration.{}", role.meant_by(key.trim_start_matches("properties."))?))
            }
        }
    };
    let right = match section {
        _ if is_in(BINDING, first) || squeeze(&key) == "groupid" => {
            Some(format!("{core}.{}", if is_in(BINDING, first) { &key } else { "group" }))
        }
        Some(role) => home(role),
        None => roles.into_iter().find_map(home),
    };
    Some(right.map_or(Flaw::NotStreams, Flaw::Misplaced))
}

fn flaw_in_binder(rest: &[String]) -> Option<Flaw> {
    rest.first().filter(|first| !is_in(BINDER, first))?;
    let key = rest.join(".");
    let raw = Role::Consumer.meant_by(&key).or_else(|| Role::Producer.meant_by(&key));
    Some(raw.map_or(Flaw::NotStreams, |raw| {
        Flaw::Misplaced(format!("spring.cloud.stream.kafka.binder.configuration.{raw}"))
    }))
}

/// `rest` follows `spring.cloud.stream`.
fn flaw(rest: &[String]) -> Option<Flaw> {
    let is_kafkas = rest.first()? == "kafka";
    let (first, rest) = rest[usize::from(is_kafkas)..].split_first()?;
    match &**first {
        "bindings" => flaw_in_binding(&format!("bindings.{}", rest.first()?), is_kafkas, &rest[1..]),
        "default" => flaw_in_binding("default", is_kafkas, rest),
        "binder" if is_kafkas => flaw_in_binder(rest),
        "streams" => None,
        _ => is_kafkas.then_some(Flaw::NotStreams),
    }
}

/// The keys that have no effect. In a variable's name it is not plain where a word ends, so those are left alone.
pub fn unused(tree: &Tree) -> Vec<Remark> {
    let properties = tree.below(&ROOT).into_iter().filter(|(property, _)| !property.is_variable);
    properties.filter_map(|(property, rest)| Some(property.remark(flaw(rest)?))).collect()
}
