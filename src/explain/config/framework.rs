//! Frameworks that commit in ways of their own. They are named, and get no verdict.

use super::Entry;
use crate::explain::account::Account;
use crate::explain::paste::{Line, extent, is_name, is_topic, squeeze};
use serde::Serialize;
use serde_json::Value;

pub const STREAMS: &str = "Kafka Streams";
pub const REACTOR: &str = "Reactor Kafka";
const CONNECT: &str = "Kafka Connect";
const MICRONAUT: &str = "Micronaut";
const QUARKUS: &str = "Quarkus (SmallRye Reactive Messaging)";

/// The beginnings of keys that only this framework has.
const KEYS: [(&str, &str); 7] = [
    (
        CONNECT,
        "connector.class key.converter value.converter offset.storage. config.storage.topic spec.tasksMax \
        CONNECT_GROUP_ID CONNECT_BOOTSTRAP_SERVERS source.cluster.alias",
    ),
    (QUARKUS, "mp.messaging. quarkus.kafka MP_MESSAGING_"),
    (MICRONAUT, "kafka.consumers. kafka.producers."),
    ("Apache Camel", "camel.component.kafka."),
    ("Alpakka Kafka", "akka.kafka."),
    ("Pekko Connectors Kafka", "pekko.kafka."),
    (STREAMS, "application.id processing.guarantee num.stream.threads default.key.serde default.value.serde"),
];

/// These say which framework it is, if another key is about Kafka.
const GENERAL_KEYS: [(&str, &str); 2] = [(MICRONAUT, "micronaut."), (QUARKUS, "quarkus.")];

/// What a framework leaves in its clients' settings, or in the lines of a log.
const LOGGED: [(&str, &str); 4] = [
    (STREAMS, "-StreamThread- StreamsPartitionAssignor"),
    (CONNECT, "connector-consumer- connector-producer- org.apache.kafka.connect.runtime"),
    (MICRONAUT, "io.micronaut i.m.c.kafka i.m.c.k."),
    (QUARKUS, "io.smallrye io.quarkus SRMSG"),
];

const MOST_NAMES: usize = 20;
const LONGEST_CONNECTOR: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unmodelled {
    pub framework: &'static str,
    pub groups: Vec<String>,
    pub topics: Vec<String>,
}

impl Unmodelled {
    /// With the names that are plain to see in these keys and values.
    pub fn new<'a>(framework: &'static str, pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Unmodelled {
        let (mut groups, mut topics, mut channels) = (Vec::new(), Vec::new(), Vec::new());
        for (key, value) in pairs {
            let ends = |ends: &[&str]| ends.iter().any(|end| squeeze(key).ends_with(end));
            let channel = key.strip_suffix(".connector").and_then(|rest| rest.rsplit('.').next());
            channels.extend(channel.filter(|_| framework == QUARKUS).map(String::from));
            if ends(&["groupid", "applicationid"]) && is_name(value) && !value.contains(['$', '@', '=', ' ']) {
                groups.push(value.into());
            } else if ends(&["topic", "topics", "destination"]) && !key.contains("storage") {
                topics.extend(value.split(',').map(|topic| topic.trim().to_string()));
            }
        }
        // A channel reads the topic of its own name, unless it is given one.
        let mut topics = if topics.is_empty() { channels } else { topics };
        topics.retain(|topic| is_topic(topic));
        for names in [&mut groups, &mut topics] {
            names.sort();
            names.dedup();
            names.truncate(MOST_NAMES);
        }
        Unmodelled { framework, groups, topics }
    }
}

/// For a file that is not Spring's.
pub fn of_file(entries: &[&Entry]) -> Option<Unmodelled> {
    let has = |(_, starts): &&(&str, &str)| {
        entries.iter().any(|entry| {
            // Quarkus puts a profile first, as in `%prod.`, and a connector's settings may be wrapped in `config`.
            let is_wrapped = entry.key.starts_with('%') || entry.key.starts_with("config.c");
            let key = entry.key.split_once('.').filter(|_| is_wrapped).map_or(&*entry.key, |(_, rest)| rest);
            starts.split_ascii_whitespace().any(|start| key.starts_with(start))
        })
    };
    let is_about_kafka = entries.iter().any(|entry| entry.key.contains("kafka"));
    let (framework, _) = GENERAL_KEYS.iter().filter(|_| is_about_kafka).chain(&KEYS).find(has)?;
    let mut found = Unmodelled::new(framework, entries.iter().map(|entry| (&*entry.key, &*entry.value)));
    // A sink connector's group is named after it.
    let name = entries.iter().find(|entry| entry.key == "name" && is_topic(&entry.value));
    if *framework == CONNECT && found.groups.is_empty() && entries.iter().any(|entry| entry.key.ends_with("topics")) {
        found.groups.extend(name.map(|name| format!("connect-{}", name.value)));
    }
    Some(found)
}

pub fn in_log(text: &str) -> Option<&'static str> {
    let shows = |(_, marks): &&(&str, &str)| marks.split(' ').any(|mark| text.contains(mark));
    LOGGED.iter().find(shows).map(|(framework, _)| *framework)
}

/// A connector as Connect's REST interface takes and gives it, and how many lines that takes.
pub fn read_connector(lines: &[Line], account: &mut Account) -> Option<(Unmodelled, usize)> {
    let lines = &lines[..lines.len().min(LONGEST_CONNECTOR)];
    if !lines[0].text.trim_start().starts_with('{') {
        return None;
    }
    let is_outside = |line: &Line| line.indent() <= lines[0].indent() && line.text.trim_start().starts_with(['{', '}']);
    let taken = if lines[0].text.trim_end().ends_with('}') { 1 } else { lines[1..].iter().position(is_outside)? + 2 };
    let text: String = lines[..taken].iter().map(|line| &*line.text).collect();
    let whole: Value = text.contains("\"connector.class\"").then(|| serde_json::from_str(&text).ok())??;
    let fields = [&whole, &whole["config"]].into_iter().filter_map(Value::as_object).flatten();
    let entries: Vec<_> =
        fields.filter_map(|(key, value)| Some(Entry::new(key.clone(), value.as_str()?.into(), 0))).collect();
    let found = of_file(&entries.iter().collect::<Vec<_>>())?;
    account.read(extent(&lines[..taken]), "explain.read.framework", &[&found.framework]);
    Some((found, taken))
}
