//! Expiry, and the timers of queues. An expired message is never delivered, but it stays until something finds it.

use super::{Hold, Product, Queue, QueueEvent, QueueManager, Removal, Slot};
use crate::limits::work::{self, Cost};
use crate::sim::settings::Key;
use crate::sim::timers::{Alarm, AlarmKind, Alarms};
use crate::sim::{Instant, Millis, Trace, World};

/// Artemis's `message-expiry-scan-period` and Classic's `expireMessagesPeriod`.
const SCAN_PERIOD: Millis = Millis(30_000);

impl Slot {
    /// A message that a program holds, or that is delayed, does not expire until it is back.
    fn can_expire(&self) -> bool {
        self.hold == Hold::Available && self.expired.is_none()
    }
}

impl World {
    pub(in crate::sim) fn queues_alarms(&self, add: Alarms) {
        type Due<'a> = &'a dyn Fn(usize, &Slot) -> Option<Instant>;
        type Ring = fn(&mut World, &Alarm, &mut Trace);
        let timers: [(AlarmKind, Due, Ring); 3] = [
            (AlarmKind::Redelivery, &|_, slot| slot.hold.until(), World::end_delays),
            (
                AlarmKind::MessageExpiry,
                &|_, slot| slot.message.expires.filter(|_| slot.can_expire()),
                |world, alarm, out| world.mark_expired(alarm.id as usize, world.now, out),
            ),
            (AlarmKind::ExpiryScan, &|queue, slot| self.scan_for(queue, slot), World::scan),
        ];
        for (kind, due, ring) in timers.into_iter().filter(|_| self.queue_manager.is_running()) {
            for (index, Queue { name, slots, .. }) in self.queues.iter().enumerate() {
                work::spend(Cost::Glance, 2 * slots.len());
                if let Some(due) = slots.iter().filter_map(|slot| due(index, slot)).min() {
                    add(due, Alarm { kind, name: name.clone(), id: index as u32, ring });
                }
            }
        }
    }

    /// The scan that will find the message.
    fn scan_for(&self, queue: usize, slot: &Slot) -> Option<Instant> {
        let QueueManager { started, settings, .. } = &self.queue_manager;
        let Millis(period) = match self.product() {
            Product::IbmMq => Millis(settings.number(Key::ExpiryInterval) * Millis::SECOND.0),
            _ => SCAN_PERIOD,
        };
        let scans = ((slot.expired? - *started).0.max(1) + period - 1) / period;
        let is_scanned = match self.product() {
            Product::Artemis => self.target(queue, &slot.message, Removal::Expired) != Some(queue),
            // `Topic.isEligibleForExpiration` passes over a subscription whose consumer is open.
            Product::Classic if self.queues[queue].subscription.is_some() => {
                slot.message.persistent && self.readers(&self.queues[queue]) == 0
            }
            product => product != Product::Ems,
        };
        is_scanned.then_some(*started + Millis(scans * period))
    }

    fn scan(&mut self, alarm: &Alarm, out: &mut Trace) {
        self.discard_expired(alarm.id as usize, &mut |_| true, out);
    }

    /// For after a command that may have brought back an expired message, or exposed one to the scan.
    pub(super) fn notice_expiries(&mut self, out: &mut Trace) {
        for queue in 0..self.queues.len() {
            if self.queue_manager.is_running() {
                // The scan of this very moment is over.
                self.mark_expired(queue, self.now + Millis(1), out);
            }
        }
    }

    fn mark_expired(&mut self, queue: usize, found_from: Instant, out: &mut Trace) {
        let (now, product) = (self.now, self.product());
        // Classic checks a new message as it pages it in. When EMS looks is not documented.
        let mut goes_at_once = |slot: &Slot| match product {
            Product::Classic => slot.since == now && slot.taken == 0,
            _ => product == Product::Ems,
        };
        self.discard_expired(queue, &mut goes_at_once, out);
        let (mut doomed, mut saved) = (Vec::new(), Vec::new());
        for index in 0..self.queues[queue].slots.len() {
            let slot = &self.queues[queue].slots[index];
            if slot.can_expire() && slot.message.is_expired(now) {
                let has_target = self.target(queue, &slot.message, Removal::Expired).is_some();
                if has_target { &mut saved } else { &mut doomed }.push(slot.message.clone());
            } else if slot.expired.is_none() {
                continue;
            }
            self.queues[queue].slots[index].expired = Some(found_from);
        }
        for (messages, doomed) in
            [(doomed, true), (saved, false)].into_iter().filter(|(messages, _)| !messages.is_empty())
        {
            out.emit(QueueEvent::Expired { queue: self.queues[queue].name.clone(), messages, doomed });
        }
    }

    /// Of the messages that could be got, in order, removes the expired ones that are `reached`.
    pub(super) fn discard_expired(&mut self, queue: usize, reached: &mut dyn FnMut(&Slot) -> bool, out: &mut Trace) {
        let now = self.now;
        let slots = self.queues[queue]
            .take(&mut |slot| slot.hold == Hold::Available && reached(slot) && slot.message.is_expired(now));
        self.remove(queue, slots, Removal::Expired, out);
    }

    pub(super) fn discard_expired_head(&mut self, queue: usize, out: &mut Trace) {
        let (now, mut in_head) = (self.now, true);
        let mut reached = |slot: &Slot| {
            in_head &= slot.message.is_expired(now);
            in_head
        };
        self.discard_expired(queue, &mut reached, out);
    }
}
