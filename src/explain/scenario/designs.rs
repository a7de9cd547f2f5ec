//! A configured client as a service, which the failure search can answer for.

use super::Script;
use crate::explain::Explanation;
use crate::explain::config::{Client, Role};
use crate::explain::facts::{Facts, SOME_GROUP, SOME_TOPIC};
use crate::explain::paste::is_topic;
use crate::script::quantity::spell_settings;
use crate::script::words::{quote, quote_in_list};
use crate::sim::settings::{Key, Settings, Value};
use crate::text::Catalogue;
use serde::Serialize;

const MOST_DESIGNS: usize = 12;

/// One client, alone on one partition.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Design {
    pub client: String,
    /// What the configuration does not say, and the script had to.
    pub assumed: String,
    pub script: String,
}

fn runnable(facts: &Facts) -> impl Iterator<Item = &Client> {
    facts
        .setups
        .iter()
        .flat_map(|setup| setup.distinct_clients())
        .filter(|client| client.no_verdict().is_none())
        .take(MOST_DESIGNS)
}

fn topic_of<'a>(client: &'a Client, facts: &'a Facts) -> &'a str {
    let described = || facts.groups.get(client.group()?)?.now.rows.keys().next().map(|(topic, _)| topic);
    client.topics.first().filter(|topic| is_topic(topic)).or_else(described).map_or(SOME_TOPIC, |topic| topic)
}

/// Its settings as a service takes them. Ids are replaced, as they often hold the name of a host.
fn settings(client: &Client) -> Settings {
    let mut settings = client.model();
    let (commits_itself, is_static) = (settings.flag(Key::EnableAutoCommit), settings.is_given(Key::GroupInstanceId));
    let is_manual = settings.word(Key::AckMode).starts_with("manual");
    settings.given.retain(|(key, _)| {
        ![Key::TransactionalId, Key::GroupInstanceId].contains(key) && (is_manual || *key != Key::AsyncAcks)
    });
    settings.given.extend(is_static.then(|| (Key::GroupInstanceId, Value::Text("instance".into()))));
    if client.is_transactional() && !(client.role == Role::Consumer && commits_itself) {
        settings.given.push((Key::TransactionalId, Value::Text(format!("{}-tx", client.role.section()).into())));
    }
    if client.role == Role::Consumer && client.is_spring {
        settings.given.insert(0, (Key::Framework, Value::Word("spring")));
    } else if client.role == Role::Consumer {
        settings.given.insert(0, (Key::CommitWhen, Value::Word(if commits_itself { "auto" } else { "after-batch" })));
    }
    settings
}

impl Script<'_> {
    /// Gives the service's name.
    fn service(&mut self, client: &Client, topic: &str, settings: &Settings) -> String {
        let group = client.group().unwrap_or(SOME_GROUP);
        // A service's further loops take its name with -2, -3 and so on.
        let name = self.fresh(if client.role == Role::Consumer { "listener" } else { "sender" });
        let mut settings = settings.clone();
        for (_, id) in
            settings.given.iter_mut().filter(|(key, _)| [Key::TransactionalId, Key::GroupInstanceId].contains(key))
        {
            *id = Value::Text(format!("{name}-id").into());
        }
        let head = match client.role {
            Role::Consumer => format!("service {name} topic={} group.id={}", quote_in_list(topic), quote(group)),
            Role::Producer => format!("source {name} to={}", quote(topic)),
        };
        self.line([vec![head], spell_settings(&settings)].concat().join(" "));
        name
    }

    /// All clients at work on a few records.
    pub(super) fn set_up(&mut self, facts: &Facts) {
        let (mut topics, mut starts) = (Vec::new(), Vec::new());
        for client in runnable(facts) {
            if topics.is_empty() {
                self.comment("explain.script.set-up");
            }
            let topic = topic_of(client, facts);
            let loops = |other: &Client| other.model().number(Key::Concurrency);
            if !topics.contains(&topic) {
                let partitions =
                    runnable(facts).filter(|other| topic_of(other, facts) == topic).map(loops).max().unwrap_or(1);
                self.line(format!(
                    "topic {}{}",
                    quote(topic),
                    if partitions > 1 { format!(" partitions={partitions}") } else { String::new() }
                ));
                topics.push(topic);
            }
            let name = self.service(client, topic, &settings(client));
            starts.extend((client.role == Role::Producer).then_some((topic, name)));
        }
        if topics.is_empty() {
            return;
        }
        self.line("run 1s".into());
        let mut values = ('A'..='Z').map(String::from).cycle();
        for topic in topics {
            let values = values.by_ref().take(3).collect::<Vec<_>>().join(" ");
            match starts.iter().find(|(to, _)| *to == topic) {
                Some((_, source)) => self.line(format!("request {source} {values}")),
                None => self.line(format!("produce {} {values}", quote(topic))),
            }
        }
        self.line("run 10s".into());
    }
}

impl Explanation {
    pub fn designs(&self, words: &Catalogue) -> Vec<Design> {
        let design = |client: &Client| {
            let (mut script, topic, mut settings) =
                (Script::new(words), topic_of(client, &self.facts), settings(client));
            // One partition keeps one loop busy, and more loops only multiply the orders to try.
            settings.given.retain(|(key, _)| *key != Key::Concurrency);
            let faults = if client.role == Role::Producer { " faults=lost-ack spare=reader" } else { "" };
            script.line(format!("# explore: properties=nothing-lost,no-repeat{faults}"));
            script.line(format!("topic {}", quote(topic)));
            script.service(client, topic, &settings);
            let assumed = match client.role {
                Role::Producer => {
                    script.line(format!(
                        "service reader topic={} auto.offset.reset=earliest isolation.level=read_committed",
                        quote_in_list(topic)
                    ));
                    "explain.design.producer"
                }
                Role::Consumer if client.is_spring => "explain.design.spring",
                Role::Consumer if settings.word(Key::CommitWhen) == "auto" => "explain.design.auto",
                Role::Consumer => "explain.design.manual",
            };
            Design { client: client.label(words), assumed: words.get(assumed), script: script.text }
        };
        runnable(&self.facts).map(design).collect()
    }
}
