//! What becomes of a message that was received and not acknowledged. Here the products differ most.

use super::{Hold, Message, Product, QueueEvent, Removal, Session, Settling, Slot, messages_of};
use crate::sim::settings::{Key, Settings};
use crate::sim::timers::Alarm;
use crate::sim::{Failure, MessageId, Millis, Trace, World};

/// One queue's share of a backout.
#[derive(Default)]
pub(super) struct Return {
    pub back: Vec<Slot>,
    poison: Vec<Slot>,
    delay: Millis,
}

/// Below every turn of arrival, so that Classic's redeliveries go first and keep their own order.
const REDELIVERIES: i64 = -(1 << 32);

/// `RedeliveryPolicy` counts redeliveries, so its 6 are 7 deliveries.
fn exceeds_policy(message: &Message, connection: &Settings) -> bool {
    (0..i64::from(message.backout_count)).contains(&connection.number(Key::MaximumRedeliveries))
}

impl World {
    /// `slots` are in the order in which they were delivered, and `last` is the latest delivery.
    pub(super) fn plan_return(
        &mut self,
        client: usize,
        queue: usize,
        mut slots: Vec<Slot>,
        last: Option<MessageId>,
        how: Settling,
    ) -> Return {
        let (settings, session) = (&self.queues[queue].settings, self.session(&self.clients[client]));
        let (limit, delay) = match (self.product(), how) {
            (Product::Classic, Settling::Call | Settling::Acknowledgement) => {
                return self.keep_in_consumer(client, slots);
            }
            (Product::Classic, _) => return self.give_back_to_broker(slots, last, how),
            // Artemis saves a count at the rollback, and EMS never.
            (Product::Artemis, Settling::ManagerCrash)
            | (Product::Ems, Settling::ManagerCrash | Settling::ManagerStop) => {
                slots.iter_mut().for_each(|slot| slot.hold = Hold::Available);
                return Return { back: slots, ..Return::default() };
            }
            // Without a transaction to roll back, the end of a consumer skips the delay.
            (Product::Artemis, Settling::Crash | Settling::ManagerStop) if session == Session::Auto => {
                (settings.number(Key::MaxDeliveryAttempts), Millis(0))
            }
            (Product::Artemis, _) => {
                (settings.number(Key::MaxDeliveryAttempts), settings.millis(Key::ArtemisRedeliveryDelay))
            }
            (Product::Ems, _) => (settings.number(Key::MaxRedelivery), settings.millis(Key::EmsRedeliveryDelay)),
            // The queue manager only counts. It does not act on BOTHRESH.
            (Product::IbmMq, _) => (0, Millis(0)),
        };
        slots.iter_mut().rev().for_each(|slot| slot.taken = self.serial.next());
        let mut plan = Return { delay, ..Return::default() };
        for mut slot in slots {
            slot.message.backout_count += 1;
            slot.rank.turn = slot.arrival;
            slot.hold = if delay > Millis(0) { Hold::Delayed(self.now + delay) } else { Hold::Available };
            let is_poison = (1..=i64::from(slot.message.backout_count)).contains(&limit);
            if is_poison { &mut plan.poison } else { &mut plan.back }.push(slot);
        }
        plan
    }

    /// `ActiveMQMessageConsumer.rollback`: the count of the last message decides for all of them.
    fn keep_in_consumer(&self, client: usize, mut slots: Vec<Slot>) -> Return {
        let (name, policy) = (&self.clients[client].name, &self.clients[client].settings);
        slots.iter_mut().for_each(|slot| slot.message.backout_count += 1);
        let Some(Slot { message: last, .. }) = slots.last() else { return Return::default() };
        if exceeds_policy(last, policy) {
            return Return { poison: slots, ..Return::default() };
        }
        let delay = policy.millis(if last.backout_count == 1 {
            Key::InitialRedeliveryDelay
        } else {
            Key::LaterRedeliveryDelay
        });
        let hold = Hold::KeptBy(name.clone(), (delay > Millis(0)).then_some(self.now + delay));
        slots.iter_mut().for_each(|slot| slot.hold = hold.clone());
        Return { back: slots, poison: Vec::new(), delay }
    }

    /// `Queue.removeSubscription`: the client's count goes with the client, and the broker adds one to its own. A
    /// client that closes says what it delivered last, and only the messages up to that one are counted.
    fn give_back_to_broker(&mut self, mut slots: Vec<Slot>, last: Option<MessageId>, how: Settling) -> Return {
        let counted = match how {
            Settling::Close => slots.iter().position(|slot| Some(slot.message.id) == last).map_or(0, |index| index + 1),
            _ => slots.len(),
        };
        for (index, slot) in slots.iter_mut().enumerate() {
            slot.broker_count += u32::from(index < counted);
            (slot.message.backout_count, slot.hold) = (slot.broker_count, Hold::Available);
            slot.rank.turn = REDELIVERIES + i64::from(self.serial.next());
        }
        slots.retain(|slot| !slot.is_stale);
        Return { back: slots, ..Return::default() }
    }

    pub(super) fn carry_out_return(&mut self, queue: usize, Return { back, poison, delay }: Return, out: &mut Trace) {
        if let Some(first) = back.first().filter(|_| delay > Millis(0)) {
            out.emit(QueueEvent::Delayed { messages: messages_of(&back), delay, blocks: first.hold.reader().cloned() });
        }
        back.into_iter().for_each(|slot| self.queues[queue].file(slot));
        self.remove(queue, poison, Removal::Poison, out);
    }

    /// The check that a JMS client makes before it hands a message to the application. True if it has taken it away.
    pub(super) fn divert_poison(
        &mut self,
        client: usize,
        queue: usize,
        index: usize,
        out: &mut Trace,
    ) -> Result<bool, Failure> {
        let (session, message) = (self.session(&self.clients[client]), &self.queues[queue].slots[index].message);
        let threshold = self.queues[queue].settings.number(Key::BackoutThreshold);
        match self.product() {
            Product::Classic
                if session == Session::Transacted && exceeds_policy(message, &self.clients[client].settings) =>
            {
                let slot = self.queues[queue].slots.remove(index);
                self.remove(queue, vec![slot], Removal::Poison, out);
            }
            Product::IbmMq
                if session != Session::Mqi && (1..=i64::from(message.backout_count)).contains(&threshold) =>
            {
                self.requeue(client, queue, index, session, out)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// IBM's client tries the backout queue and then the dead-letter queue. The move is in the session's unit of work
    /// for `receive()`, and outside it for a listener.
    fn requeue(
        &mut self,
        client: usize,
        queue: usize,
        index: usize,
        session: Session,
        out: &mut Trace,
    ) -> Result<(), Failure> {
        let from = self.queues[queue].name.clone();
        let names = [self.queues[queue].settings.text(Key::BackoutQueue), self.queue_manager.settings.text(Key::DeadQ)];
        let takes_it = |target: &usize| *target != queue && self.room(&self.queues[*target]).0 > 0;
        let target = names.into_iter().flatten().filter_map(|name| self.named_target(name)).find(takes_it);
        let slot = &mut self.queues[queue].slots[index];
        match target {
            None if slot.message.persistent => return Err(Failure::NOWHERE_TO_REQUEUE),
            Some(target) if session != Session::Auto && !self.clients[client].settings.flag(Key::Listener) => {
                let connection = self.clients[client].name.clone();
                (slot.hold, slot.taken) = (Hold::GotBy(connection.clone()), self.serial.next());
                let message = slot.message.clone();
                let copy = Message { backout_count: 0, ..message.clone() };
                self.admit(target, copy, Hold::PutBy(connection.clone()), Some(from));
                out.emit(QueueEvent::Requeued { connection, to: self.queues[target].name.clone(), message });
            }
            _ => {
                let slot = self.queues[queue].slots.remove(index);
                self.remove_to(queue, vec![slot], Removal::Poison, target, out);
            }
        }
        Ok(())
    }

    pub(super) fn end_delays(&mut self, alarm: &Alarm, out: &mut Trace) {
        let (now, is_artemis, queue) =
            (self.now, self.product() == Product::Artemis, &mut self.queues[alarm.id as usize]);
        let slots = queue.take(&mut |slot| slot.hold.until().is_some_and(|until| until <= now));
        out.emit(QueueEvent::DelayEnded { queue: queue.name.clone(), messages: messages_of(&slots) });
        let head = -i64::from(self.serial.next()) << 32;
        for mut slot in slots {
            slot.hold = slot.hold.reader().map_or(Hold::Available, |keeper| Hold::KeptBy(keeper.clone(), None));
            // `ScheduledDeliveryHandlerImpl` puts them at the head of their level, those of the latest rollback first.
            if is_artemis {
                slot.rank.turn = head - i64::from(slot.taken);
            }
            queue.file(slot);
        }
    }
}
