//! Messages that have left their queue for good, and whether the work was done.

use super::{Item, Source, Tally};
use crate::sim::collections::VecMap;
use crate::sim::queues::{Message, QueueEvent};
use crate::sim::{Event, MessageId, Name, Verdict};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Queues {
    processed: Tally,
    /// Removed from the queue and not processed so far, with the queue's name.
    owed: VecMap<MessageId, (Name, Message)>,
    in_hand: VecMap<Name, MessageId>,
}

impl Queues {
    pub fn watch(&mut self, event: &Event) {
        if let Event::Stopped { client, .. } = event {
            self.in_hand.remove(client);
        }
        let Event::Queue(event) = event else { return };
        match event {
            QueueEvent::Got { connection, queue, message, syncpoint } => {
                self.in_hand.insert(connection.clone(), message.id);
                if !syncpoint {
                    self.remove(queue, message);
                }
            }
            QueueEvent::UnitEnded { verdict: Verdict::Commit, gets, .. } => {
                gets.iter().for_each(|(queue, message)| self.remove(queue, message));
            }
            QueueEvent::MessageProcessed { connection: client, .. } => {
                self.in_hand.remove(client);
            }
            _ => {}
        }
    }

    fn remove(&mut self, queue: &Name, message: &Message) {
        if self.times(message.id) == 0 {
            self.owed.insert(message.id, (queue.clone(), message.clone()));
        }
    }

    pub fn count(&mut self, id: MessageId) -> u32 {
        self.owed.remove(&id);
        self.processed.count(id.0 as usize)
    }

    pub fn times(&self, id: MessageId) -> u32 {
        self.processed.times(id.0 as usize)
    }

    pub fn lost(&self, of: &Name) -> impl Iterator<Item = Item> {
        let is_held = |id: &MessageId| self.in_hand.iter().any(|(_, held)| held == id);
        self.owed
            .iter()
            .filter(move |(id, (queue, _))| queue == of && !is_held(id))
            .map(|(_, (_, message))| item(message))
    }
}

pub fn item(message: &Message) -> Item {
    Item { source: Source::Message(message.id), value: Some(message.value.clone()) }
}
