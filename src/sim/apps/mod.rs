//! Whole applications. A service is a sequence of named steps, each made of the commands that a person could give.

mod calls;
pub mod database;
mod define;
mod errors;
mod event_ids;
mod events;
mod fact;
mod fingerprint;
mod handler;
mod independence;
mod life;
mod operator;
mod outlook;
mod plan;
mod questions;
mod reader;
mod relay;
mod rest;
mod run;
mod share;
mod source;
mod spring;
mod startup;
mod stepping;
mod thread;
mod waking;

pub use calls::{AppCommand, AppQuery, Definition, Request, Tally};
pub use define::SPRING_ONLY;
pub use errors::{Fault, Misdeed};
pub use events::{AppEvent, Change, Fatal, Guard, Hop, What};
pub use fact::{EVENT_ID, EVENT_VERSION, Fact, Job, OCCURRED_AT, Origin};
pub use outlook::Readiness;
pub use plan::Step;
pub(super) use run::Run;
pub use source::Traffic;
pub(super) use stepping::Stepping;
pub use thread::{Call, Thread};

use super::client::Life;
use super::settings::{Key, Settings};
use super::{Instant, Kind, Name, Offset, Place, Refusal, TopicPartition, World};
use database::Database;
use std::collections::BTreeMap;
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Apps {
    pub services: Vec<Service>,
    pub databases: Vec<Arc<Database>>,
    /// How many events, and how many generated requests, there have been.
    events: u32,
    generated: u32,
    pub(super) event_ids: event_ids::EventIds,
    /// The last `event_version` of each key.
    versions: Arc<BTreeMap<Name, i64>>,
    /// How far each dead-letter partition has been replayed.
    replayed: BTreeMap<TopicPartition, Offset>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Duty {
    Consumer {
        topics: Vec<Name>,
        group: Name,
    },
    ShareConsumer {
        topic: Name,
        group: Name,
    },
    QueueReader {
        queue: Name,
    },
    /// It turns requests into events.
    Source,
    /// It publishes an outbox.
    Relay,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Service {
    pub name: Name,
    pub duty: Duty,
    pub database: Option<Name>,
    /// The topic or queue that it writes to.
    pub output: Option<Name>,
    /// Its own, and those of its clients.
    pub settings: Settings,
    pub life: Life,
    pub paused: bool,
    pub threads: Vec<Thread>,
    /// Every client that it has ever had.
    clients: Vec<Name>,
    pub faults: Vec<Fault>,
    pub restart_at: Option<Instant>,
    /// Why it is down, if a client is the cause.
    pub fatal: Option<Fatal>,
    /// Callers wait, so these outlive a crash.
    pub requests: VecDeque<Arc<Request>>,
    pub traffic: Option<Traffic>,
    /// What a relay that goes by id has stored of its place.
    last_id: u32,
}

/// One thread of one service.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Runner {
    service: usize,
    thread: usize,
}

impl Duty {
    pub fn inputs(&self) -> &[Name] {
        match self {
            Duty::Consumer { topics, .. } => topics,
            Duty::ShareConsumer { topic: input, .. } | Duty::QueueReader { queue: input } => {
                std::slice::from_ref(input)
            }
            _ => &[],
        }
    }
}

impl Service {
    /// The name under which its work is counted and stored. Instances that share a group or a queue share it.
    pub fn book(&self) -> &Name {
        match &self.duty {
            Duty::Consumer { group: book, .. }
            | Duty::ShareConsumer { group: book, .. }
            | Duty::QueueReader { queue: book } => book,
            _ => &self.name,
        }
    }

    pub fn inputs(&self) -> &[Name] {
        self.duty.inputs()
    }

    pub fn reads(&self) -> bool {
        !self.inputs().is_empty()
    }

    pub fn reads_topics(&self) -> bool {
        matches!(self.duty, Duty::Consumer { .. } | Duty::ShareConsumer { .. })
    }

    pub fn is_running(&self) -> bool {
        self.life == Life::Running
    }

    pub fn is_transactional(&self) -> bool {
        self.settings.is_given(Key::TransactionalId)
    }

    /// A pipeline has no effect of its own unless it is given one.
    pub fn effect(&self) -> &'static str {
        if self.output.is_some() && !self.settings.is_given(Key::Effect) {
            "nothing"
        } else {
            self.settings.word(Key::Effect)
        }
    }

    /// When a plain loop commits. Left unsaid, it follows the client's auto-commit where that was asked for or is librdkafka's,
    /// and a JMS session that acknowledges by itself.
    pub fn commits(&self) -> &'static str {
        let settings = &self.settings;
        let is_automatic = settings.flag(Key::EnableAutoCommit)
            && (settings.is_given(Key::EnableAutoCommit) || settings.is_librdkafka());
        match &self.duty {
            _ if settings.is_given(Key::CommitWhen) => settings.word(Key::CommitWhen),
            Duty::QueueReader { .. } if settings.word(Key::Session) == "auto" => "auto",
            Duty::QueueReader { .. } => "after-record",
            _ if is_automatic => "auto",
            _ => "after-batch",
        }
    }
}

impl World {
    pub fn services(&self) -> &[Service] {
        &self.apps.services
    }

    pub fn service(&self, name: &Name) -> Option<&Service> {
        self.services().iter().find(|service| service.name == *name)
    }

    /// The service that runs this client.
    pub fn owner_of(&self, client: &Name) -> Option<&Service> {
        self.services().iter().find(|service| service.clients.contains(client))
    }

    pub fn databases(&self) -> &[Arc<Database>] {
        &self.apps.databases
    }

    pub fn database(&self, name: &Name) -> Option<&Database> {
        self.databases().iter().find(|database| database.name == *name).map(Arc::as_ref)
    }

    fn find_service(&self, name: &Name) -> Result<usize, Refusal> {
        let index = self.services().iter().position(|service| service.name == *name);
        index.ok_or_else(|| Refusal::unknown(name, &[Kind::Service], Place::Word(0)))
    }

    fn find_database(&self, name: &Name, place: Place) -> Result<usize, Refusal> {
        let index = self.databases().iter().position(|database| database.name == *name);
        index.ok_or_else(|| Refusal::unknown(name, &[Kind::Database], place))
    }
}
