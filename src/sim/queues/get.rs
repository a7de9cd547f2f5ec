//! MQGET and `receive()`, and browsing.

use super::{Hold, Message, Product, Queue, QueueEvent, Rank, Removal, Session, Slot};
use crate::limits::work::{self, Cost};
use crate::sim::client::Client;
use crate::sim::settings::Key;
use crate::sim::{Cause, Failure, Name, Place, Refusal, Trace, World};

impl Queue {
    /// Whether a consumer of ActiveMQ Classic is sitting out a redelivery delay, in which it gets nothing.
    pub fn holds_up(&self, reader: &Name) -> bool {
        self.slots.iter().any(|slot| matches!(&slot.hold, Hold::KeptBy(keeper, Some(_)) if keeper == reader))
    }

    /// What the consumer has kept comes before what the broker has.
    fn next_for(&self, reader: &Name) -> Option<usize> {
        let kept = work::each(Cost::Glance, &self.slots)
            .enumerate()
            .filter(|(_, slot)| matches!(&slot.hold, Hold::KeptBy(by, _) if by == reader));
        let first_kept = kept.min_by_key(|(_, slot)| slot.taken).map(|(index, _)| index);
        first_kept.or_else(|| self.slots.iter().position(|slot| slot.hold == Hold::Available))
    }
}

impl World {
    /// The queues from which the program may get or browse, but for built-in ones that nothing has reached.
    pub fn readable_queues(&self, client: &Client, browsing: bool) -> Vec<&Queue> {
        let sees_its_own = !browsing || self.session(client) == Session::Mqi;
        let may_read = |queue: &&Queue| match &queue.subscription {
            Some(its) => its.owner == client.name && !its.ended && sees_its_own,
            None => true,
        };
        self.queues_in_use().filter(may_read).collect()
    }

    /// The client and the queue, unless the call has failed. `mqi_only` is a part of the line that JMS does not have.
    fn open_for_reading(
        &mut self,
        name: &Name,
        queue: &Name,
        mqi_only: Option<(&str, Place)>,
        is_get: bool,
        out: &mut Trace,
    ) -> Result<Option<(usize, usize)>, Refusal> {
        let (client, index) = (self.find_connection(name)?, self.find_queue(queue, Place::Word(1))?);
        if let Some((what, place)) = mqi_only.filter(|_| self.session(&self.clients[client]) != Session::Mqi) {
            return Err(Cause::other("mistake.mqi-only", &what, name).at(place));
        }
        if self.queues[index].subscription.is_some() {
            self.check_subscriber(client, index)?;
        }
        // A session runs one call of its listener at a time, so the last one has returned.
        if is_get {
            self.leave_listener(client, false, out);
        }
        if !self.is_connected(client, out) {
            return Ok(None);
        }
        if self.queues[index].settings.word(Key::Get) == "disabled" {
            out.fail(name, Failure::GET_INHIBITED);
            return Ok(None);
        }
        Ok(Some((client, index)))
    }

    pub(super) fn get(
        &mut self,
        name: &Name,
        queue: &Name,
        syncpoint: bool,
        under_cursor: bool,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let mqi_only = match under_cursor {
            true => Some(("under-cursor", Place::Word(2))),
            false => (!syncpoint).then_some(("syncpoint=false", Place::Option("syncpoint"))),
        };
        let Some((client, index)) = self.open_for_reading(name, queue, mqi_only, true, out)? else { return Ok(()) };
        self.clients[client].connection_mut().open_input(queue);
        let found = if under_cursor { self.under_cursor(client, index) } else { self.next_message(client, index, out) };
        match found {
            Err(failure) => out.fail(name, failure),
            Ok(None) => self.find_nothing(client, index, out),
            Ok(Some(slot)) => self.give_message(client, index, slot, syncpoint, out),
        }
        // Artemis goes on to the next message before it sees that the consumer is busy.
        if self.product() == Product::Artemis {
            self.discard_expired_head(index, out);
        }
        Ok(())
    }

    fn under_cursor(&self, client: usize, queue: usize) -> Result<Option<usize>, Failure> {
        let queue = &self.queues[queue];
        let cursor = self.clients[client].connection().cursor(&queue.name);
        let is_it =
            |slot: &Slot| Some(slot.message.id) == cursor && slot.hold == Hold::Available && slot.expired.is_none();
        queue.slots.iter().position(is_it).map(Some).ok_or(Failure::NOTHING_UNDER_CURSOR)
    }

    /// Expired and poison messages are dealt with on the way.
    fn next_message(&mut self, client: usize, queue: usize, out: &mut Trace) -> Result<Option<usize>, Failure> {
        let name = self.clients[client].name.clone();
        if self.queues[queue].holds_up(&name) {
            return Ok(None);
        }
        while let Some(index) = self.queues[queue].next_for(&name) {
            let slot = &self.queues[queue].slots[index];
            if !slot.message.is_expired(self.now) {
                if !self.divert_poison(client, queue, index, out)? {
                    return Ok(Some(index));
                }
            } else if slot.hold == Hold::Available {
                self.discard_expired_head(queue, out);
            } else {
                let kept = self.queues[queue].slots.remove(index);
                self.remove(queue, vec![kept], Removal::Expired, out);
            }
        }
        Ok(None)
    }

    fn find_nothing(&mut self, client: usize, queue: usize, out: &mut Trace) {
        let (connection, queue) = (self.clients[client].name.clone(), &self.queues[queue]);
        if self.session(&self.clients[client]) == Session::Mqi {
            return out.fail(&connection, Failure::NO_MESSAGE);
        }
        self.clients[client].connection_mut().seen = None;
        out.emit(QueueEvent::NothingReceived {
            delayed: queue.holds_up(&connection),
            connection,
            queue: queue.name.clone(),
        });
    }

    fn give_message(&mut self, client: usize, queue: usize, index: usize, syncpoint: bool, out: &mut Trace) {
        let (session, listens) =
            (self.session(&self.clients[client]), self.clients[client].settings.flag(Key::Listener));
        // With AUTO_ACKNOWLEDGE, receive() acknowledges before the work, and a listener after it.
        let syncpoint = syncpoint && (session != Session::Auto || listens);
        let joins_in_turn = self.product() == Product::Classic && session == Session::Transacted;
        let (name, queue) = (self.clients[client].name.clone(), &mut self.queues[queue]);
        let connection = self.clients[client].connection_mut();
        let hold = Hold::GotBy(name.clone());
        let is_first = queue.slots.iter().all(|slot| slot.hold != hold);
        let slot = &mut queue.slots[index];
        if slot.hold == Hold::Available {
            slot.taken = self.serial.next();
        }
        slot.hold = hold;
        let message = if syncpoint { slot.message.clone() } else { queue.slots.remove(index).message };
        let input = connection.open_input(&queue.name);
        connection.inputs[input].1 = Some(message.id);
        // Classic rolls its consumers back in the order in which they joined the transaction.
        if joins_in_turn && is_first {
            let input = connection.inputs.remove(input);
            connection.inputs.push(input);
        }
        (connection.seen, connection.in_listener) = (Some(message.clone()), listens);
        connection.in_hand = Some((queue.name.clone(), message.clone()));
        queue.last_get = Some(self.now);
        out.emit(QueueEvent::Got { connection: name, queue: queue.name.clone(), message, syncpoint });
    }

    pub(super) fn browse(&mut self, name: &Name, queue: &Name, first: bool, out: &mut Trace) -> Result<(), Refusal> {
        let of_subscription = self.queue(queue).is_some_and(|queue| queue.subscription.is_some());
        let mqi_only = of_subscription.then_some(("browse", Place::Word(1)));
        let Some((client, index)) = self.open_for_reading(name, queue, mqi_only, false, out)? else { return Ok(()) };
        let (product, now) = (self.product(), self.now);
        let cursors = &mut self.clients[client].connection_mut().cursors;
        if first {
            cursors.remove(queue);
        }
        let cursor = cursors.get(queue).map(|(rank, _)| *rank);
        // Classic's browsers see a message where it arrived, until it is acknowledged.
        let is_classic = product == Product::Classic;
        let place = |slot: &Slot| if is_classic { Rank { turn: slot.arrival, ..slot.rank } } else { slot.rank };
        let is_shown = |slot: &&Slot| {
            slot.hold == Hold::Available || (is_classic && slot.hold.reader().is_some() && !slot.is_stale)
        };
        let ahead = self.queues[index].slots.iter().filter(is_shown).filter(|slot| Some(place(slot)) > cursor);
        let found = ahead.filter(|slot| !slot.message.is_expired(now)).min_by_key(|slot| place(slot)).map(|slot| {
            let backout_count = if is_classic { slot.broker_count } else { slot.message.backout_count };
            (place(slot), Message { backout_count, ..slot.message.clone() })
        });
        let reached = found.as_ref().map(|(rank, _)| *rank);
        // A new browser of Classic is sent everything, and so expires even what a consumer holds.
        let is_passed = |slot: &Slot| match product {
            Product::IbmMq => Some(slot.rank) > cursor && reached.is_none_or(|reached| slot.rank < reached),
            _ => is_classic && cursor.is_none(),
        };
        let mut is_discarded = |slot: &Slot| is_shown(&slot) && is_passed(slot) && slot.message.is_expired(now);
        let mut expired = self.queues[index].take(&mut is_discarded);
        expired.sort_by_key(place);
        for held in expired.iter().filter(|slot| slot.hold != Hold::Available) {
            let message = self.copy_of(&held.message);
            self.queues[index].file(Slot { message, is_stale: true, ..held.clone() });
        }
        self.remove(index, expired, Removal::Expired, out);
        match found {
            None => self.find_nothing(client, index, out),
            Some((rank, message)) => {
                let connection = self.clients[client].connection_mut();
                connection.cursors.insert(queue.clone(), (rank, message.id));
                connection.seen = Some(message.clone());
                out.emit(QueueEvent::Browsed { connection: name.clone(), queue: queue.clone(), message });
            }
        }
        Ok(())
    }
}
