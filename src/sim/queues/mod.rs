//! Classic queues: IBM MQ, and where ActiveMQ Classic, Artemis and TIBCO EMS differ from it.

mod calls;
mod events;
mod expiry;
mod get;
mod manager;
mod product;
mod put;
mod redelivery;
mod removal;
mod session;
mod status;
mod topics;
mod unit;

pub use calls::{Messages, QueueCommand, QueueQuery};
pub use events::{Parting, QueueEvent, Removal, Settling};
pub use manager::QueueManager;
pub use product::Product;
pub use session::{Connection, Session};
pub use topics::Subscription;

use super::settings::Settings;
use super::{Event, Identity, Instant, Kind, MessageId, Name, Place, Refusal, Trace, World};
use crate::limits::work::{self, Cost};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Queue {
    pub name: Name,
    pub settings: Settings,
    /// In delivery order.
    pub slots: Vec<Slot>,
    pub subscription: Option<Subscription>,
    /// The product brought it along, for dead letters.
    pub is_built_in: bool,
    pub last_put: Option<Instant>,
    pub last_get: Option<Instant>,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Message {
    /// It stays the same when the message moves to another queue.
    pub id: MessageId,
    /// The copies of one publication share this, as they do their JMS message id.
    original: MessageId,
    pub value: Name,
    /// Its properties.
    pub headers: Arc<[(Name, Name)]>,
    pub event: Arc<Identity>,
    pub backout_count: u32,
    pub priority: u8,
    pub persistent: bool,
    /// The first moment at which it counts as expired.
    pub expires: Option<Instant>,
    /// `JMS_TIBCO_PRESERVE_UNDELIVERED`.
    pub preserved: bool,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Slot {
    pub message: Message,
    pub hold: Hold,
    /// The queue that gave it up, if it is a dead letter.
    pub came_from: Option<Name>,
    pub since: Instant,
    /// Set once it is known to be expired: the earliest moment at which a scan can find it.
    pub expired: Option<Instant>,
    /// Classic's broker has expired it, and this is only the copy that a consumer still holds.
    pub is_stale: bool,
    rank: Rank,
    /// Its turn before any redelivery changed that.
    arrival: i64,
    /// Rises with each message that the broker hands out or delays.
    taken: u32,
    /// ActiveMQ Classic's broker has a count of its own, which a client's rollbacks do not raise.
    broker_count: u32,
}

/// A place in a queue. The lowest is delivered first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Rank {
    /// 0 for the highest priority.
    level: u8,
    turn: i64,
}

/// What keeps a message from being got.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Hold {
    Available,
    PutBy(Name),
    GotBy(Name),
    /// The broker's redelivery delay, with its end.
    Delayed(Instant),
    /// A consumer of ActiveMQ Classic will deliver it again itself, once its delay, if any is left, has ended.
    KeptBy(Name, Option<Instant>),
}

impl Message {
    pub fn is_expired(&self, now: Instant) -> bool {
        self.expires.is_some_and(|expires| expires <= now)
    }
}

impl Hold {
    /// The connection that has received the message and not yet settled it.
    pub fn reader(&self) -> Option<&Name> {
        if let Hold::GotBy(name) | Hold::KeptBy(name, _) = self { Some(name) } else { None }
    }

    /// The end of its redelivery delay.
    pub fn until(&self) -> Option<Instant> {
        if let Hold::Delayed(until) | Hold::KeptBy(_, Some(until)) = self { Some(*until) } else { None }
    }
}

impl Queue {
    /// False for the queue of a subscription that has ended. Only its books remain.
    pub fn exists(&self) -> bool {
        self.subscription.as_ref().is_none_or(|subscription| !subscription.ended)
    }

    fn file(&mut self, slot: Slot) {
        self.slots.insert(self.slots.partition_point(|other| other.rank <= slot.rank), slot);
    }

    /// Takes out the slots that are `wanted`, in delivery order.
    fn take(&mut self, wanted: &mut dyn FnMut(&Slot) -> bool) -> Vec<Slot> {
        work::spend(Cost::Glance, 2 * self.slots.len());
        self.slots.extract_if(.., |slot| wanted(slot)).collect()
    }
}

fn messages_of(slots: &[Slot]) -> Vec<Message> {
    slots.iter().map(|slot| slot.message.clone()).collect()
}

impl World {
    pub fn queue(&self, name: &Name) -> Option<&Queue> {
        self.queues.iter().find(|queue| queue.name == *name)
    }

    /// The script's own queues, and then the built-in ones that a message has reached.
    pub fn queues_in_use(&self) -> impl Iterator<Item = &Queue> {
        let built_in = self.queues.iter().filter(|queue| queue.is_built_in && queue.last_put.is_some());
        self.queues.iter().filter(|queue| !queue.is_built_in).chain(built_in)
    }

    fn find_queue(&self, name: &Name, place: Place) -> Result<usize, Refusal> {
        let index = self.queues.iter().position(|queue| queue.name == *name);
        index.ok_or_else(|| Refusal::unknown(name, &[Kind::Queue], place))
    }

    fn create_queue(&mut self, name: &Name, settings: &Settings, out: &mut Trace) -> Result<(), Refusal> {
        self.check_free(name, Kind::LEDGERS, Place::Word(0))?;
        self.product().check(settings)?;
        if self.reaches_manager(name, out) {
            self.queues.push(Queue { name: name.clone(), settings: settings.clone(), ..Queue::default() });
            out.emit(QueueEvent::QueueCreated { queue: name.clone() });
            if !self.product().allows_queue_name(name) {
                out.emit(QueueEvent::NameNotAllowed { queue: name.clone() });
            }
            out.warn_ignored(settings);
        }
        Ok(())
    }

    fn alter_queue(&mut self, name: &Name, changes: &Settings, out: &mut Trace) -> Result<(), Refusal> {
        let queue = self.find_queue(name, Place::Word(0))?;
        self.product().check_changes(changes, self.queues[queue].subscription.is_some())?;
        if self.reaches_manager(name, out) {
            self.queues[queue].settings.merge(changes);
            out.emit(Event::Altered { name: name.clone(), settings: changes.clone() });
            out.warn_ignored(changes);
            self.notice_expiries(out);
        }
        Ok(())
    }
}
