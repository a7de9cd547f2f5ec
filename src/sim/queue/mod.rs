//! IBM MQ local queues.

mod calls;

use super::collections::VecMap;
use super::settings::Settings;
use super::{Event, Kind, MessageId, Name, Place, Refusal, Trace, World};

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

impl Connection {
    pub(super) fn process(&mut self, name: &Name, out: &mut Trace) {
        out.emit(Event::MessageProcessed { connection: name.clone(), taken: self.in_hand.take() });
    }
}

impl World {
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
        out.emit(Event::QueueCreated { queue: name.clone() });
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
