//! MQPUT, MQGET, MQCMIT and MQBACK.

use super::{Hold, Message, Queue, QueueEvent, Slot};
use crate::sim::settings::Key;
use crate::sim::{Event, Failure, Kind, MessageId, Name, Place, Refusal, Trace, Verdict, World};

impl Queue {
    /// The first message after `cursor` that no unit of work hides.
    fn next_available(&self, cursor: Option<MessageId>) -> Result<usize, Failure> {
        if self.settings.word(Key::Get) == "disabled" {
            return Err(Failure::GET_INHIBITED);
        }
        let found = self.slots.iter().position(|slot| slot.hold == Hold::Available && Some(slot.message.id) > cursor);
        found.ok_or(Failure::NO_MESSAGE)
    }
}

impl World {
    pub(in crate::sim) fn put(
        &mut self,
        name: &Name,
        values: &[Name],
        by: Option<&Name>,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let queue = self.find_queue(name, Place::Word(0))?;
        by.map(|by| self.find_running(by, &[Kind::Connection], Place::Option("by"))).transpose()?;
        let queue = &mut self.queues[queue];
        if queue.settings.word(Key::Put) == "disabled" {
            out.fail(by.unwrap_or(name), Failure::PUT_INHIBITED);
            return Ok(());
        }
        let room = (queue.settings.number(Key::MaxDepth) as usize).saturating_sub(queue.depth());
        for value in values.iter().take(room) {
            let message = Message { id: MessageId(self.serial.next()), value: value.clone(), backout_count: 0 };
            queue.slots.push(Slot { message: message.clone(), hold: by.cloned().map_or(Hold::Available, Hold::PutBy) });
            out.emit(QueueEvent::Put { queue: name.clone(), message, by: by.cloned() });
        }
        if values.len() > room {
            out.fail(by.unwrap_or(name), Failure::QUEUE_FULL);
        }
        Ok(())
    }

    pub(in crate::sim) fn get(
        &mut self,
        name: &Name,
        queue: &Name,
        syncpoint: bool,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let client = self.find_running(name, &[Kind::Connection], Place::Word(0))?;
        let queue = self.find_queue(queue, Place::Word(1))?;
        let (connection, queue) = (self.clients[client].connection_mut(), &mut self.queues[queue]);
        match queue.next_available(None) {
            Err(failure) => out.fail(name, failure),
            Ok(index) => {
                queue.slots[index].hold = Hold::GotBy(name.clone());
                let message =
                    if syncpoint { queue.slots[index].message.clone() } else { queue.slots.remove(index).message };
                connection.seen = Some(message.clone());
                connection.in_hand = Some((queue.name.clone(), message.clone()));
                out.emit(QueueEvent::Got { connection: name.clone(), queue: queue.name.clone(), message, syncpoint });
            }
        }
        Ok(())
    }

    pub(in crate::sim) fn browse(
        &mut self,
        name: &Name,
        queue: &Name,
        first: bool,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let client = self.find_running(name, &[Kind::Connection], Place::Word(0))?;
        let queue = self.find_queue(queue, Place::Word(1))?;
        let (connection, queue) = (self.clients[client].connection_mut(), &self.queues[queue]);
        if first {
            connection.cursors.remove(&queue.name);
        }
        match queue.next_available(connection.cursors.get(&queue.name).copied()) {
            Err(failure) => out.fail(name, failure),
            Ok(index) => {
                let message = queue.slots[index].message.clone();
                connection.cursors.insert(queue.name.clone(), message.id);
                connection.seen = Some(message.clone());
                out.emit(QueueEvent::Browsed { connection: name.clone(), queue: queue.name.clone(), message });
            }
        }
        Ok(())
    }

    pub(in crate::sim) fn rollback(&mut self, name: &Name, out: &mut Trace) -> Result<(), Refusal> {
        let client = self.find_running(name, &[Kind::Connection], Place::Word(0))?;
        self.end_unit_of_work(client, Verdict::Abort, out);
        Ok(())
    }

    /// A unit of work spans all of its connection's queues. A backed-out get shows again in its old place.
    pub(in crate::sim) fn end_unit_of_work(&mut self, client: usize, verdict: Verdict, out: &mut Trace) {
        let connection = self.clients[client].name.clone();
        let (mut gets, mut puts) = (Vec::new(), Vec::new());
        let committed = verdict == Verdict::Commit;
        for queue in &mut self.queues {
            queue.slots.retain_mut(|slot| {
                let (list, stays) = match &slot.hold {
                    Hold::PutBy(holder) if *holder == connection => (&mut puts, committed),
                    Hold::GotBy(holder) if *holder == connection => {
                        slot.message.backout_count += u32::from(!committed);
                        (&mut gets, !committed)
                    }
                    _ => return true,
                };
                list.push((queue.name.clone(), slot.message.clone()));
                slot.hold = Hold::Available;
                stays
            });
        }
        out.emit(QueueEvent::UnitEnded { connection, verdict, gets, puts });
    }
}
