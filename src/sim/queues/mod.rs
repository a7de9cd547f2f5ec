//! IBM MQ local queues.

mod calls;
mod mqi;

pub use calls::{QueueCommand, QueueEvent, QueueQuery};

use super::collections::VecMap;
use super::settings::Settings;
use super::{Event, Failure, Kind, MessageId, Name, Place, Refusal, Trace, Verdict, World};

#[derive(Clone, Debug, PartialEq)]
pub struct Queue {
    pub name: Name,
    pub settings: Settings,
    /// In delivery order, which is fixed when a message is put.
    pub slots: Vec<Slot>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub id: MessageId,
    pub value: Name,
    pub backout_count: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub message: Message,
    pub hold: Hold,
}

/// Which connection's unit of work hides a message.
#[derive(Clone, Debug, PartialEq)]
pub enum Hold {
    Available,
    PutBy(Name),
    GotBy(Name),
}

/// An MQI program's memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Connection {
    /// The last message got or browsed.
    pub seen: Option<Message>,
    /// The last message got, with its queue, until it is processed.
    pub in_hand: Option<(Name, Message)>,
    /// Per queue, the last message browsed.
    pub cursors: VecMap<Name, MessageId>,
}

impl Queue {
    /// CURDEPTH counts uncommitted puts and leaves out uncommitted gets, so a commit never changes it.
    pub fn depth(&self) -> usize {
        self.slots.iter().filter(|slot| !matches!(slot.hold, Hold::GotBy(_))).count()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct QueueManager {}

impl QueueManager {
    pub(super) fn subscriptions(&self) -> Vec<Name> {
        Vec::new()
    }
}

impl World {
    pub(super) fn check_connection_settings(&self, _settings: &Settings) -> Result<(), Refusal> {
        Ok(())
    }

    /// An error keeps the process down.
    pub(super) fn start_connection(&mut self, _client: usize, _out: &mut Trace) -> Result<(), Failure> {
        Ok(())
    }

    pub(super) fn stop_connection(&mut self, client: usize, crashed: bool, out: &mut Trace) {
        // MQDISC commits.
        self.end_unit_of_work(client, if crashed { Verdict::Abort } else { Verdict::Commit }, out);
        *self.clients[client].connection_mut() = Connection::default();
    }

    pub(super) fn commit_connection(&mut self, client: usize, out: &mut Trace) {
        self.end_unit_of_work(client, Verdict::Commit, out);
    }

    pub(super) fn process_message(&mut self, client: usize, out: &mut Trace) {
        let client = &mut self.clients[client];
        let taken = client.connection_mut().in_hand.take();
        out.emit(QueueEvent::MessageProcessed { connection: client.name.clone(), taken });
    }

    pub fn queue(&self, name: &Name) -> Option<&Queue> {
        self.queues.iter().find(|queue| queue.name == *name)
    }

    pub(super) fn find_queue(&self, name: &Name, place: Place) -> Result<usize, Refusal> {
        let index = self.queues.iter().position(|queue| queue.name == *name);
        index.ok_or_else(|| Refusal::unknown(name, &[Kind::Queue], place))
    }

    pub(super) fn create_queue(&mut self, name: &Name, settings: &Settings, out: &mut Trace) -> Result<(), Refusal> {
        self.check_free(name, Kind::LEDGERS, Place::Word(0))?;
        self.queues.push(Queue { name: name.clone(), settings: settings.clone(), slots: Vec::new() });
        out.emit(QueueEvent::QueueCreated { queue: name.clone() });
        out.warn_ignored(settings);
        Ok(())
    }

    pub(super) fn alter_queue(&mut self, name: &Name, changes: &Settings, out: &mut Trace) -> Result<(), Refusal> {
        let queue = self.find_queue(name, Place::Word(0))?;
        self.queues[queue].settings.merge(changes);
        out.emit(Event::Altered { name: name.clone(), settings: changes.clone() });
        out.warn_ignored(changes);
        Ok(())
    }
}
