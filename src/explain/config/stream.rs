//! `spring.cloud.stream.*` (its `KafkaBinderConfigurationProperties` and `KafkaMessageChannelBinder`).

use super::boot::{LISTENER, Typed};
use super::tree::Tree;
use super::values::Type::{Flag, Text, Word};
use super::{Client, Flaw, Origin, Remark, Role};
use crate::explain::paste::{is_name, is_topic, squeeze};

const ROOT: [&str; 3] = ["spring", "cloud", "stream"];
const MOST_BINDINGS: usize = 50;

/// Under `bindings.NAME.consumer`.
const CORE: &[Typed] = &[
    ("concurrency", "concurrency", Text),
    ("max-attempts", "max-attempts", Text),
    ("back-off-initial-interval", "back-off", Text),
    ("back-off-max-interval", "back-off.max", Text),
];

/// Under `kafka.bindings.NAME.consumer`.
const KAFKAS: &[Typed] = &[
    ("ack-mode", "ack-mode", Word),
    ("start-offset", "auto.offset.reset", Word),
    ("reset-offsets", "reset-offsets", Flag),
    ("enable-dlq", "dead-letter", Flag),
    ("dlq-name", "dlq-name", Text),
];

fn at<'a>(path: &[&'a str]) -> Vec<&'a str> {
    [&ROOT, path].concat()
}

fn is_key(typed: &[Typed], name: &str) -> bool {
    typed.iter().any(|(key, ..)| squeeze(key) == squeeze(name))
}

/// One client for each binding, unless its binder is not Kafka's.
pub fn clients(tree: &Tree, remarks: &mut Vec<Remark>) -> Vec<Client> {
    let mut names: Vec<&str> = Vec::new();
    for (_, rest) in [tree.below(&at(&["bindings"])), tree.below(&at(&["kafka", "bindings"]))].concat() {
        let is_new = |name: &&String| {
            is_name(name) && names.len() < MOST_BINDINGS && !names.iter().any(|known| squeeze(known) == squeeze(name))
        };
        names.extend(rest.first().filter(is_new).filter(|name| !squeeze(name).is_empty()).map(String::as_str));
    }
    let mut clients: Vec<_> = names.iter().filter_map(|name| client(tree, name, remarks)).collect();
    let outputs: Vec<_> = clients.iter().filter(|client| client.role == Role::Producer).cloned().collect();
    for input in &mut clients {
        let Some(own) = function(input, "-in-").map(String::from) else { continue };
        input.outputs = outputs.iter().filter(|output| function(output, "-out-") == Some(&own)).cloned().collect();
    }
    remarks.extend(misplaced(tree));
    clients
}

fn function<'a>(client: &'a Client, direction: &str) -> Option<&'a str> {
    Some(client.binding.as_ref()?.rsplit_once(direction)?.0)
}

fn client(tree: &Tree, name: &str, remarks: &mut Vec<Remark>) -> Option<Client> {
    let binder =
        tree.text(&at(&["bindings", name, "binder"]), remarks).or_else(|| tree.text(&at(&["default-binder"]), remarks));
    let sole = tree.below(&at(&["binders"])).into_iter().filter_map(|(_, rest)| rest.first()).collect::<Vec<_>>();
    let binder = binder
        .or_else(|| sole.first().filter(|first| sole.iter().all(|other| other == *first)).map(|name| name.to_string()));
    let mut own = None;
    if let Some(binder) = &binder {
        tree.text(&at(&["binders", binder, "type"]), remarks)
            .or(Some(binder.clone()))
            .filter(|kind| kind.contains("kafka"))?;
        // A binder's environment is a whole tree of its own, laid over the application's.
        for (property, rest) in tree.below(&at(&["binders", binder, "environment"])) {
            own.get_or_insert_with(|| tree.clone()).put(property.shortened(rest.len()));
        }
    }
    let tree = own.as_ref().unwrap_or(tree);
    let has = |section| {
        !tree.below(&at(&["bindings", name, section])).is_empty()
            || !tree.below(&at(&["kafka", "bindings", name, section])).is_empty()
    };
    let is_named = |ends: [&str; 2]| name.contains(ends[0]) || name.to_lowercase().contains(ends[1]);
    let consumes = is_named(["-in-", "input"])
        || (!is_named(["-out-", "output"]) && (has("group") || has("consumer") || name.ends_with("in")));
    let mut client = Client {
        is_spring: true,
        binding: Some(name.into()),
        ..Client::new(if consumes { Role::Consumer } else { Role::Producer })
    };
    let destination = tree.text(&at(&["bindings", name, "destination"]), remarks).unwrap_or(name.into());
    client.topics =
        destination.split(',').map(str::trim).filter(|topic| is_topic(topic)).take(100).map(String::from).collect();
    client.transaction_prefix = tree.text(&at(&["kafka", "binder", "transaction", "transaction-id-prefix"]), remarks);
    if consumes {
        consumer(&mut client, tree, name, remarks)
    } else {
        producer(&mut client, tree, name, remarks)
    }
    Some(client)
}

/// Later wins: the binder's defaults, `spring.kafka`, the binder's two maps, the binding's map, and `start-offset`.
fn consumer(client: &mut Client, tree: &Tree, name: &str, remarks: &mut Vec<Remark>) {
    let group = tree
        .take(&at(&["bindings", name, "group"]), "group.id")
        .or_else(|| tree.take(&at(&["default", "group"]), "group.id"));
    let is_named = group.is_some() || !tree.below(&at(&["bindings", name, "group"])).is_empty();
    client.set_by_framework("auto.offset.reset", if is_named { "earliest" } else { "latest" });
    for (name, value) in
        [("max-attempts", "3"), ("back-off", "1000"), ("back-off.multiplier", "2"), ("back-off.max", "10000")]
    {
        client.set_by_framework(name, value);
    }
    client.take_boots(tree, remarks);
    client.take_typed(tree, &at(&["kafka", "binder"]), &[("brokers", "bootstrap.servers", Text)], remarks);
    client.take_raw(tree, &at(&["kafka", "binder", "configuration"]), true, remarks);
    client.take_raw(tree, &at(&["kafka", "binder", "consumer-properties"]), false, remarks);
    // The binder removes both from all but the binding's own settings.
    for (setting, home) in [
        ("enable.auto.commit", "kafka.bindings.*.consumer.configuration.enable.auto.commit"),
        ("group.id", "bindings.*.group"),
    ] {
        let removed = client
            .get(setting)
            .filter(|removed| removed.origin != Origin::Framework && removed.value.as_deref() != Some("false"));
        remarks.extend(removed.map(|removed| {
            removed.remark(Flaw::Misplaced(format!("spring.cloud.stream.{}", home.replace('*', name))))
        }));
        client.settings.retain(|own| own.name != setting);
    }
    client.set_by_framework("enable.auto.commit", "false");
    group.into_iter().for_each(|group| client.set(group, remarks));
    client.take_typed(tree, &["spring", "kafka", "listener"], LISTENER, remarks);
    let places = [
        (vec!["default", "consumer"], vec!["kafka", "default", "consumer"]),
        (vec!["bindings", name, "consumer"], vec!["kafka", "bindings", name, "consumer"]),
    ];
    for (_, kafkas) in &places {
        client.take_raw(tree, &at(&[kafkas, &["configuration"][..]].concat()), false, remarks);
    }
    for (core, kafkas) in &places {
        client.take_typed(tree, &at(core), CORE, remarks);
        client.take_typed(tree, &at(kafkas), KAFKAS, remarks);
    }
}

fn producer(client: &mut Client, tree: &Tree, name: &str, remarks: &mut Vec<Remark>) {
    let binder = [("brokers", "bootstrap.servers", Text), ("required-acks", "acks", Text)];
    client.take_typed(tree, &at(&["kafka", "binder"]), &binder, remarks);
    client.take_boots(tree, remarks);
    client.take_raw(tree, &at(&["kafka", "binder", "configuration"]), true, remarks);
    client.take_raw(tree, &at(&["kafka", "binder", "producer-properties"]), false, remarks);
    for place in [&["kafka", "default", "producer"][..], &["kafka", "bindings", name, "producer"]] {
        client.take_typed(tree, &at(place), &[("sync", "sync", Flag)], remarks);
    }
    let own = at(&["kafka", "bindings", name, "producer", "configuration"]);
    if client.transaction_prefix.is_none() {
        client.take_raw(tree, &at(&["kafka", "default", "producer", "configuration"]), false, remarks);
        return client.take_raw(tree, &own, false, remarks);
    }
    // A transactional binder has one producer for all its bindings.
    client.take_raw(tree, &at(&["kafka", "binder", "transaction", "producer", "configuration"]), false, remarks);
    for setting in tree.raw(&own) {
        let right = format!("spring.cloud.stream.kafka.binder.transaction.producer.configuration.{}", setting.name);
        remarks.push(setting.remark(Flaw::Misplaced(right)));
    }
}

/// A binding has two homes, with and without `kafka.`, and Kafka's own names work only in `configuration`.
fn misplaced(tree: &Tree) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for (path, is_kafkas) in [(at(&["bindings"]), false), (at(&["kafka", "bindings"]), true)] {
        for (property, rest) in tree.below(&path).into_iter().filter(|(property, _)| !property.is_used.get()) {
            let Some((name, rest)) = rest.split_first() else { continue };
            let role = [Role::Consumer, Role::Producer]
                .into_iter()
                .find(|role| rest.first().is_some_and(|first| first == role.section()));
            let key = rest[usize::from(role.is_some())..].join(".");
            let section = role.unwrap_or(Role::Consumer).section();
            let raw = || {
                role.unwrap_or(Role::Consumer)
                    .meant_by(&key)
                    .filter(|_| !["compressiontype", "batchsize"].contains(&&*squeeze(&key)))
            };
            let right = match () {
                _ if ["group", "destination"].contains(&&*key) && (is_kafkas || role.is_some()) => {
                    format!("bindings.{name}.{key}")
                }
                _ if is_key(CORE, &key) && (is_kafkas || role.is_none()) => format!("bindings.{name}.consumer.{key}"),
                _ if (is_key(KAFKAS, &key) || key.starts_with("configuration.")) && (!is_kafkas || role.is_none()) => {
                    format!("kafka.bindings.{name}.{section}.{key}")
                }
                _ => match raw() {
                    Some(raw) => format!("kafka.bindings.{name}.{section}.configuration.{raw}"),
                    None => continue,
                },
            };
            remarks.push(property.remark(Flaw::Misplaced(format!("spring.cloud.stream.{right}"))));
        }
    }
    remarks
}
