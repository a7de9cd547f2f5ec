//! What can be done to queues, and asked of them.

use super::{Connection, Message};
use crate::sim::Verdict;
use crate::sim::client::Role;
use crate::sim::settings::Settings;
use crate::sim::timers::Alarms;
use crate::sim::{Actor, Answer, Kind, Name, Place, Refusal, Trace, World, failures};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "verb", rename_all = "kebab-case")]
pub enum QueueCommand {
    Queue { name: Name, settings: Settings },
    Connection { name: Name },
    AlterQueue { queue: Name, settings: Settings },
    Put { queue: Name, values: Vec<Name>, by: Option<Name> },
    Get { connection: Name, queue: Name, syncpoint: bool },
    Browse { connection: Name, queue: Name, first: bool },
    Rollback { connection: Name },
}

#[derive(Clone, Debug, PartialEq)]
pub enum QueueQuery {
    Got { connection: Name },
    BackoutCount { connection: Name },
    Depth { queue: Name },
}

#[derive(Clone, Debug, PartialEq)]
pub enum QueueEvent {
    QueueCreated {
        queue: Name,
    },
    Put {
        queue: Name,
        message: Message,
        by: Option<Name>,
    },
    Got {
        connection: Name,
        queue: Name,
        message: Message,
        syncpoint: bool,
    },
    Browsed {
        connection: Name,
        queue: Name,
        message: Message,
    },
    MessageProcessed {
        connection: Name,
        taken: Option<(Name, Message)>,
    },
    /// Messages are given with their queues.
    UnitEnded {
        connection: Name,
        verdict: Verdict,
        gets: Vec<(Name, Message)>,
        puts: Vec<(Name, Message)>,
    },
}

failures! {
    GET_INHIBITED = "2016", "failure.get-inhibited";
    NO_MESSAGE = "2033", "failure.no-message";
    PUT_INHIBITED = "2051", "failure.put-inhibited";
    QUEUE_FULL = "2053", "failure.queue-full";
}

impl QueueCommand {
    pub fn actor(&self) -> Actor<'_> {
        match self {
            Self::Queue { name: queue, .. } | Self::AlterQueue { queue, .. } | Self::Put { queue, .. } => {
                Some((&[Kind::Queue], queue))
            }
            Self::Connection { name: connection }
            | Self::Get { connection, .. }
            | Self::Browse { connection, .. }
            | Self::Rollback { connection } => Some((Kind::CLIENTS, connection)),
        }
    }
}

impl World {
    fn seen_by(&self, connection: &Name) -> Result<Option<&Message>, Refusal> {
        Ok(self.clients[self.find_client(connection, &[Kind::Connection], Place::Word(0))?].connection().seen.as_ref())
    }

    pub(in crate::sim) fn apply_queues(&mut self, command: &QueueCommand, out: &mut Trace) -> Result<(), Refusal> {
        match command {
            QueueCommand::Queue { name, settings } => self.create_queue(name, settings, out),
            QueueCommand::Connection { name } => {
                self.create_client(name, Role::Connection(Connection::default()), &Settings::default(), out)
            }
            QueueCommand::AlterQueue { queue, settings } => self.alter_queue(queue, settings, out),
            QueueCommand::Put { queue, values, by } => self.put(queue, values, by.as_ref(), out),
            QueueCommand::Get { connection, queue, syncpoint } => self.get(connection, queue, *syncpoint, out),
            QueueCommand::Browse { connection, queue, first } => self.browse(connection, queue, *first, out),
            QueueCommand::Rollback { connection } => self.rollback(connection, out),
        }
    }

    pub(in crate::sim) fn ask_queues(&self, query: &QueueQuery) -> Result<Vec<Answer>, Refusal> {
        Ok(match query {
            QueueQuery::Got { connection } => {
                self.seen_by(connection)?.map(|got| Answer::word(&got.value)).into_iter().collect()
            }
            QueueQuery::BackoutCount { connection } => {
                Answer::number(self.seen_by(connection)?.map(|got| got.backout_count.into()))
            }
            QueueQuery::Depth { queue } => {
                Answer::number(Some(self.queues[self.find_queue(queue, Place::Word(0))?].depth() as i64))
            }
        })
    }

    pub(in crate::sim) fn queues_alarms(&self, _add: Alarms) {}
}
