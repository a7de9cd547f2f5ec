//! The queue manager or broker: choosing it, stopping it, and what is left when it starts again.

use super::{Hold, Message, Product, Queue, QueueEvent, Removal, Settling};
use crate::sim::client::{Life, Role};
use crate::sim::settings::{Key, Settings};
use crate::sim::{Cause, Event, Failure, Instant, Kind, MessageId, Name, Place, Refusal, Trace, Verdict, World};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, PartialEq)]
pub struct QueueManager {
    pub settings: Settings,
    pub life: Life,
    /// Whether the script has spoken of it. Until then it is IBM MQ, and not drawn.
    pub is_named: bool,
    /// Per topic, the publication that a new subscription is sent.
    pub retained: BTreeMap<Name, Message>,
    /// Expiry scans count from here.
    pub(super) started: Instant,
    /// Classic's `AbstractDeadLetterStrategy` remembers what it has seen, and drops a second copy.
    pub(super) audit: BTreeSet<MessageId>,
}

impl Default for QueueManager {
    fn default() -> QueueManager {
        let (settings, retained, started, audit) = Default::default();
        QueueManager { settings, life: Life::Running, is_named: false, retained, started, audit }
    }
}

impl QueueManager {
    pub fn is_running(&self) -> bool {
        self.life == Life::Running
    }
}

impl World {
    pub fn queue_manager(&self) -> &QueueManager {
        &self.queue_manager
    }

    pub fn product(&self) -> Product {
        Product::of(&self.queue_manager.settings)
    }

    /// The product can be chosen until something depends on it.
    pub fn can_choose_product(&self) -> bool {
        let is_untouched = |queue: &Queue| queue.last_put.is_none() && queue.settings.given.is_empty();
        self.names(&[Kind::Connection]).is_empty()
            && self.queues.iter().all(is_untouched)
            && self.queue_manager.settings.given.iter().all(|(key, _)| *key == Key::Product)
            && self.queue_manager.retained.is_empty()
    }

    pub(super) fn check_manager(&self) -> Result<(), Failure> {
        match self.product() {
            _ if self.queue_manager.is_running() => Ok(()),
            Product::IbmMq => Err(Failure::MANAGER_NOT_AVAILABLE),
            _ => Err(Failure::JMS_BROKER_DOWN),
        }
    }

    /// If the queue manager is down, `who` fails.
    pub(super) fn reaches_manager(&self, who: &Name, out: &mut Trace) -> bool {
        self.check_manager().map_err(|failure| out.fail(who, failure)).is_ok()
    }

    pub(super) fn define_manager(&mut self, changes: &Settings, out: &mut Trace) -> Result<(), Refusal> {
        let mut settings = self.queue_manager.settings.clone();
        settings.merge(changes);
        let (old, new, place) = (self.product(), Product::of(&settings), Place::Option("product"));
        new.check(changes)?;
        let built_in = new.built_in_queues().iter().filter(|_| new != old).map(|name| Name::from(*name));
        if new != old && !self.can_choose_product() {
            return Err(Cause::other("mistake.product-in-use", &old.name(), &"").at(place));
        }
        built_in.clone().try_for_each(|name| self.check_free(&name, Kind::LEDGERS, place))?;
        if !self.reaches_manager(&old.name().into(), out) {
            return Ok(());
        }
        self.queues.retain(|queue| !queue.is_built_in || new == old);
        self.queues.extend(built_in.map(|name| Queue { name, is_built_in: true, ..Queue::default() }));
        out.emit(QueueEvent::ManagerDefined);
        if changes.given.iter().any(|(key, _)| *key != Key::Product) {
            out.emit(Event::Altered { name: new.name().into(), settings: changes.clone() });
        }
        (self.queue_manager.settings, self.queue_manager.is_named) = (settings, true);
        self.notice_expiries(out);
        Ok(())
    }

    /// Like `endmqm -i`, a clean stop does not wait for programs.
    pub(super) fn stop_manager(&mut self, crashed: bool, out: &mut Trace) -> Result<(), Refusal> {
        if !self.queue_manager.is_running() {
            return Err(Cause::other("mistake.manager-down", &"", &"").at(Place::Word(0)));
        }
        out.emit(QueueEvent::ManagerStopped { crashed });
        self.queue_manager.life = if crashed { Life::Crashed } else { Life::Closed };
        (self.queue_manager.is_named, self.queue_manager.audit) = (true, BTreeSet::new());
        for client in 0..self.clients.len() {
            if self.clients[client].is_running() && matches!(self.clients[client].role, Role::Connection(_)) {
                self.disconnect(
                    client,
                    Verdict::Abort,
                    if crashed { Settling::ManagerCrash } else { Settling::ManagerStop },
                    out,
                );
                self.clients[client].connection_mut().is_broken = true;
            }
        }
        for queue in 0..self.queues.len() {
            self.lose_memory(queue, crashed, out);
        }
        let retained = &mut self.queue_manager.retained;
        for (topic, _) in retained.clone().iter().filter(|(_, message)| !message.persistent) {
            retained.remove(topic);
        }
        Ok(())
    }

    /// Keeps what is on disk: persistent messages in order of arrival, and with some products their counts.
    fn lose_memory(&mut self, index: usize, crashed: bool, out: &mut Trace) {
        let forgets_counts = matches!(self.product(), Product::Classic | Product::Ems);
        let queue = &mut self.queues[index];
        let keeps_all = !crashed && queue.settings.word(Key::NonPersistentClass) == "high";
        let gone = queue.take(&mut |slot| !slot.message.persistent && !keeps_all);
        for mut slot in std::mem::take(&mut queue.slots) {
            slot.rank.turn = slot.arrival;
            if forgets_counts {
                (slot.message.backout_count, slot.broker_count, slot.hold) = (0, 0, Hold::Available);
            }
            queue.file(slot);
        }
        queue.slots.iter_mut().rev().for_each(|slot| slot.taken = self.serial.next());
        self.remove_to(index, gone, Removal::Restart, None, out);
    }

    pub(super) fn start_manager(&mut self, out: &mut Trace) -> Result<(), Refusal> {
        if self.queue_manager.is_running() {
            return Err(Cause::other("mistake.manager-up", &"", &"").at(Place::Word(0)));
        }
        (self.queue_manager.life, self.queue_manager.started) = (Life::Running, self.now);
        out.emit(QueueEvent::ManagerStarted);
        for slot in self.queues.iter_mut().flat_map(|queue| &mut queue.slots) {
            if matches!(slot.hold, Hold::Delayed(until) if until <= self.now) {
                slot.hold = Hold::Available;
            }
        }
        for queue in 0..self.queues.len() {
            // Classic drops an expired message as it reads it from its store.
            if self.product() == Product::Classic && self.queues[queue].subscription.is_none() {
                self.discard_expired(queue, &mut |_| true, out);
            }
        }
        self.notice_expiries(out);
        Ok(())
    }
}
