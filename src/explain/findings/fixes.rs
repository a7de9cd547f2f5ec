//! The advice that changes a client's settings, with the designs on which the search tries it.

use super::Writer;
use crate::explain::config::{Client, Remark, Role, Setup};
use crate::explain::describe::Group;
use crate::explain::designs;
use crate::explain::fix::{Fix, Outcome, Trial};
use crate::explain::paste::squeeze;
use crate::sim::settings::Setting;

/// The name of a client's setting, and its new value.
type Change<'a> = (&'a str, &'a str);

/// A key above all bindings reaches each of them.
const MOST_CLIENTS: usize = 8;

const FIX_TX_OFFSETS: Change = ("fixTxOffsets", "true");
const STORE_ON: Change = ("enable.auto.offset.store", "true");

/// The settings that decide what is lost or repeated and take one of a few words, and how Spring's keys for them end.
const SWITCHES: [(&str, &str, Role); 12] = [
    ("enable.auto.commit", "enableautocommit", Role::Consumer),
    ("enable.auto.offset.store", "enableautooffsetstore", Role::Consumer),
    ("auto.offset.reset", "autooffsetreset", Role::Consumer),
    ("auto.offset.reset", "startoffset", Role::Consumer),
    ("isolation.level", "isolationlevel", Role::Consumer),
    ("ack-mode", "ackmode", Role::Consumer),
    ("asyncAcks", "asyncacks", Role::Consumer),
    ("reset-offsets", "resetoffsets", Role::Consumer),
    ("dead-letter", "enabledlq", Role::Consumer),
    ("acks", "acks", Role::Producer),
    ("enable.idempotence", "enableidempotence", Role::Producer),
    ("sync", "sync", Role::Producer),
];

/// Later bounds win over the design's own.
const NO_EXCEPTIONS: &str = "# explore: faults=crash,stall,failed-commit\n";
const ONE_CRASH: &str = "# explore: faults=crash max-faults=1 properties=nothing-lost\n";

impl Client {
    pub(super) fn with(&self, name: &str, value: &str) -> Client {
        let mut client = self.clone();
        client.set_by_framework(name, value);
        client
    }

    /// Without the usual ways to lose records, behind which a new one would hide. The setting `kept` is left alone.
    fn without_other_losses(&self, kept: &str) -> Client {
        let (name, value) = match self.role {
            Role::Consumer => ("auto.offset.reset", "earliest"),
            Role::Producer => ("sync", "true"),
        };
        let client = Client { outputs: Vec::new(), ..self.clone() };
        if name == kept { client } else { client.with(name, value) }
    }
}

impl Writer<'_> {
    /// Has the last finding's last advice searched, as this change to each of `clients`.
    pub(super) fn search_advice<'c>(&mut self, clients: impl IntoIterator<Item = &'c Client>, change: Change) {
        let mut trials = Vec::new();
        for client in clients {
            let bounds = if client.role == Role::Consumer { NO_EXCEPTIONS } else { "" };
            trials.extend(self.trial(client, change, ""));
            trials.extend(self.trial(&client.without_other_losses(change.0), change, bounds));
        }
        trials.dedup();
        self.add_fix(change, trials, false);
    }

    fn add_fix(&mut self, (name, value): Change, trials: Vec<Trial>, is_warning: bool) {
        let Some(finding) = self.findings.last_mut() else { return };
        let Some(advice) = finding.advice.last().cloned() else { return };
        let (setting, index) = (format!("{name}={value}"), finding.advice.len() - 1);
        finding.fixes.push(Fix { setting, trials, outcome: Outcome::NotSearched, advice, is_warning, index });
    }

    /// The advice for a remark may be to move its key, whose value would then begin to count.
    pub(super) fn search_move(&mut self, setup: &Setup, remark: &Remark) {
        let Some((right, value)) = remark.right_key().zip(remark.word) else { return };
        let Some((name, _, role)) = SWITCHES.iter().find(|(_, ending, _)| squeeze(right).ends_with(ending)) else {
            return;
        };
        let is_meant = |client: &&Client| {
            let is_other = |binding: &String| right.contains(".bindings.") && !right.contains(binding);
            client.role == *role && !client.binding.as_ref().is_some_and(is_other)
        };
        let clients = setup.distinct_clients().into_iter().flat_map(Client::readings).filter(is_meant);
        self.search_advice(clients.take(MOST_CLIENTS), (name, value));
    }

    fn trial(&self, client: &Client, (name, value): Change, bounds: &str) -> Option<Trial> {
        let script = |client: &Client| {
            client.no_verdict().is_none().then(|| designs::of(client, self.facts, self.words).script + bounds)
        };
        Some(Trial { before: script(client)?, after: script(&client.with(name, value))? })
    }

    fn advise(&mut self, key: &str) {
        let advice = self.words.get(key);
        self.findings.last_mut().into_iter().for_each(|finding| finding.advice.push(advice.clone()));
    }

    /// A change that people make for this finding, and that loses records with this client.
    fn warn_against(&mut self, key: &str, client: &Client, change: Change) {
        self.advise(key);
        let trial = self.trial(&client.without_other_losses(change.0), change, ONE_CRASH);
        self.add_fix(change, trial.into_iter().collect(), true);
    }

    /// How this client can commit past a marker.
    pub(super) fn advise_on_markers(&mut self, client: &Client) {
        let settings = client.model();
        match () {
            _ if client.is_librdkafka && !settings.get(Setting::EnableAutoOffsetStore) => {
                self.warn_against("explain.fix.keep-store-off", client, STORE_ON)
            }
            _ if client.is_librdkafka => self.advise("explain.fix.librdkafka"),
            _ if settings.get(Setting::EnableAutoCommit) => self.advise("explain.fix.auto-commit"),
            _ if !client.is_spring => self.advise("explain.fix.java"),
            _ if settings.get(Setting::AsyncAcks) => {
                self.warn_against("explain.fix.async-acks", client, FIX_TX_OFFSETS)
            }
            _ => {
                self.advise(if client.binding.is_some() { "explain.fix.stream" } else { "explain.fix.spring" });
                // A log does not show the container's settings.
                self.search_advice(Some(client).filter(|client| !client.is_logged), FIX_TX_OFFSETS);
            }
        }
    }

    /// For the group's own client, as far as its configuration or its members' ids tell which that is.
    pub(super) fn advise_on_phantom_lag(&mut self, name: &str, group: &Group) {
        let has_client = |sign: &str| group.members.values().any(|member| member.client.contains(sign));
        match self.facts.consumer_of(name) {
            _ if has_client("StreamThread") => self.advise("explain.fix.streams"),
            Some(client) => self.advise_on_markers(client),
            None if self.facts.is_unmodelled(name) => {}
            None if has_client("rdkafka") => self.advise("explain.fix.librdkafka"),
            None => {
                self.advise("explain.fix.spring");
                self.search_advice(None, FIX_TX_OFFSETS);
                self.advise("explain.fix.java");
                if !has_client("consumer-") {
                    self.advise("explain.fix.librdkafka");
                }
            }
        }
        self.advise("explain.fix.monitor");
    }
}
