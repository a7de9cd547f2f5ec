//! What can be done to queues, and asked of them.

use super::{Hold, Message, Parting};
use crate::sim::settings::Settings;
use crate::sim::{Actor, Answer, Identity, Kind, Name, Place, Refusal, Trace, Verdict, World};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "verb", rename_all = "kebab-case")]
#[rustfmt::skip]
pub enum QueueCommand {
    QueueManager { settings: Settings },
    StopQueueManager,
    CrashQueueManager,
    StartQueueManager,
    Queue { name: Name, settings: Settings },
    Connection { name: Name, settings: Settings },
    AlterQueue { queue: Name, settings: Settings },
    Put { queue: Name, #[serde(flatten)] messages: Messages },
    Get { connection: Name, queue: Name, syncpoint: bool, under_cursor: bool },
    Browse { connection: Name, queue: Name, first: bool },
    Rollback { connection: Name },
    Acknowledge { connection: Name },
    Recover { connection: Name },
    Return { connection: Name },
    Throw { connection: Name },
    Subscribe { connection: Name, name: Name, topic: Name, durable: bool, settings: Settings },
    Unsubscribe { connection: Name, queue: Name },
    Publish { topic: Name, #[serde(flatten)] messages: Messages, retain: bool },
}

/// What a put or a publication sends: one message for each value.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Messages {
    pub values: Vec<Name>,
    pub by: Option<Name>,
    pub settings: Settings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub headers: Vec<(Name, Name)>,
    /// The event that a program passes on. A script cannot give it.
    #[serde(skip)]
    pub event: Option<Identity>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum QueueQuery {
    Got { connection: Name },
    BackoutCount { connection: Name },
    Depth { queue: Name },
    Messages { queue: Name },
    Parted { queue: Name, how: Parting },
}

impl QueueCommand {
    pub fn actor(&self) -> Actor<'_> {
        match self {
            Self::Queue { name: queue, .. }
            | Self::AlterQueue { queue, .. }
            | Self::Put { queue, .. }
            | Self::Subscribe { name: queue, .. } => Some((&[Kind::Queue], queue)),
            Self::Connection { name: connection, .. }
            | Self::Get { connection, .. }
            | Self::Browse { connection, .. }
            | Self::Rollback { connection }
            | Self::Acknowledge { connection }
            | Self::Recover { connection }
            | Self::Return { connection }
            | Self::Throw { connection }
            | Self::Unsubscribe { connection, .. } => Some((Kind::CLIENTS, connection)),
            _ => None,
        }
    }
}

impl World {
    pub(in crate::sim) fn apply_queues(&mut self, command: &QueueCommand, out: &mut Trace) -> Result<(), Refusal> {
        use QueueCommand as C;
        match command {
            C::QueueManager { settings } => self.define_manager(settings, out),
            C::StopQueueManager => self.stop_manager(false, out),
            C::CrashQueueManager => self.stop_manager(true, out),
            C::StartQueueManager => self.start_manager(out),
            C::Queue { name, settings } => self.create_queue(name, settings, out),
            C::Connection { name, settings } => self.create_connection(name, settings, out),
            C::AlterQueue { queue, settings } => self.alter_queue(queue, settings, out),
            C::Put { queue, messages } => self.put(queue, messages, out),
            C::Get { connection, queue, syncpoint, under_cursor } => {
                self.get(connection, queue, *syncpoint, *under_cursor, out)
            }
            C::Browse { connection, queue, first } => self.browse(connection, queue, *first, out),
            C::Rollback { connection } => {
                self.find_connection(connection).map(|client| self.end_work(client, Verdict::Abort, out))
            }
            C::Acknowledge { connection } => self.acknowledge_session(connection, Verdict::Commit, out),
            C::Recover { connection } => self.acknowledge_session(connection, Verdict::Abort, out),
            C::Return { connection } => self.end_listener(connection, false, out),
            C::Throw { connection } => self.end_listener(connection, true, out),
            C::Subscribe { connection, name, topic, durable, settings } => {
                self.add_subscription(connection, name, topic, *durable, settings, out)
            }
            C::Unsubscribe { connection, queue } => self.unsubscribe(connection, queue, out),
            C::Publish { topic, messages, retain } => self.publish(topic, messages, *retain, out),
        }
    }

    pub(in crate::sim) fn ask_queues(&self, query: &QueueQuery) -> Result<Vec<Answer>, Refusal> {
        let seen = |connection| -> Result<Option<&Message>, Refusal> {
            let client = self.find_client(connection, &[Kind::Connection], Place::Word(0))?;
            Ok(self.clients[client].connection().seen.as_ref())
        };
        let find = |queue| self.find_queue(queue, Place::Word(0)).map(|index| &self.queues[index]);
        Ok(match query {
            QueueQuery::Got { connection } => seen(connection)?.iter().map(|got| Answer::word(&got.value)).collect(),
            QueueQuery::BackoutCount { connection } => {
                Answer::number(seen(connection)?.map(|got| got.backout_count.into()))
            }
            QueueQuery::Depth { queue } => Answer::number(Some(self.depth(find(queue)?) as i64)),
            QueueQuery::Messages { queue } => {
                let slots = find(queue)?.slots.iter();
                let waiting = slots.filter(|slot| slot.hold == Hold::Available && slot.expired.is_none());
                waiting.map(|slot| Answer::word(&slot.message.value)).collect()
            }
            QueueQuery::Parted { queue, how } => self
                .ledger()
                .parted(&find(queue)?.name, *how)
                .into_iter()
                .map(|item| Answer::Value(item.value))
                .collect(),
        })
    }
}
