//! Publish and subscribe: each subscription has a queue, and a publication is a put to every one of them.

use super::put::Writer;
use super::{Hold, Message, Messages, Product, Queue, QueueEvent, Removal};
use crate::sim::settings::{Key, Settings};
use crate::sim::{Cause, Failure, Kind, MessageId, Name, Place, Refusal, Trace, World};

#[derive(Clone, Debug, PartialEq)]
pub struct Subscription {
    pub owner: Name,
    pub topic: Name,
    /// It outlasts its owner's connection.
    pub durable: bool,
    pub ended: bool,
}

/// The part of a publication that waits for the commit without being on a queue.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Deferred {
    /// All of it, because Classic looks for subscribers only then. With its topic.
    Whole(Name, Message),
    Retention(Name, Message),
    /// The news that a subscriber has missed it.
    Miss(QueueEvent),
}

impl Deferred {
    pub fn as_put(&self) -> Option<(Name, Message)> {
        if let Deferred::Whole(topic, message) = self { Some((topic.clone(), message.clone())) } else { None }
    }
}

impl World {
    pub(super) fn add_subscription(
        &mut self,
        owner: &Name,
        name: &Name,
        topic: &Name,
        durable: bool,
        settings: &Settings,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let client = self.find_connection(owner)?;
        let subscription = Some(Subscription { owner: owner.clone(), topic: topic.clone(), durable, ended: false });
        let is_reusable =
            |queue: &Queue| queue.name == *name && (!queue.exists() || queue.subscription == subscription);
        let known = self.queues.iter().position(is_reusable);
        if known.is_none() {
            self.check_free(name, Kind::LEDGERS, Place::Word(1))?;
        }
        self.product().check_changes(settings, true)?;
        if !self.is_connected(client, out) {
            return Ok(());
        }
        let resumed = known.is_some_and(|queue| self.queues[queue].exists());
        let queue = known.unwrap_or(self.queues.len());
        self.queues.extend(known.is_none().then(Queue::default));
        if !resumed {
            self.queues[queue] = Queue { name: name.clone(), subscription, ..Queue::default() };
        }
        self.queues[queue].settings.merge(settings);
        self.clients[client].connection_mut().open_input(name);
        out.emit(QueueEvent::Subscribed { queue: name.clone(), resumed });
        out.warn_ignored(settings);
        let retained = self.queue_manager.retained.get(topic).filter(|message| !message.is_expired(self.now));
        if let Some(message) = retained.filter(|_| !resumed && self.room(&self.queues[queue]).0 > 0).cloned() {
            let message = self.copy_of(&message);
            self.admit(queue, message.clone(), Hold::Available, None);
            out.emit(QueueEvent::RetainedSent { queue: name.clone(), message });
        }
        Ok(())
    }

    /// Only its owner reads a subscription. One whose connection is broken does not know yet that it has ended.
    pub(super) fn check_subscriber(&self, client: usize, queue: usize) -> Result<(), Refusal> {
        let (client, Queue { name, subscription, .. }) = (&self.clients[client], &self.queues[queue]);
        let cause = match subscription {
            None => Cause::other("mistake.not-a-subscription", name, &""),
            Some(its) if its.owner != client.name => Cause::other("mistake.other-subscriber", name, &its.owner),
            Some(its) if its.ended && !client.connection().is_broken => {
                Cause::other("mistake.subscription-ended", name, &"")
            }
            Some(_) => return Ok(()),
        };
        Err(cause.at(Place::Word(1)))
    }

    pub(super) fn unsubscribe(&mut self, owner: &Name, name: &Name, out: &mut Trace) -> Result<(), Refusal> {
        let (client, queue) = (self.find_connection(owner)?, self.find_queue(name, Place::Word(1))?);
        self.check_subscriber(client, queue)?;
        if self.queues[queue].slots.iter().any(|slot| matches!(slot.hold, Hold::GotBy(_))) {
            return Err(Cause::other("mistake.subscription-busy", name, owner).at(Place::Word(1)));
        }
        self.leave_listener(client, false, out);
        if self.is_connected(client, out) {
            self.clients[client].connection_mut().inputs.retain(|(input, _)| input != name);
            self.end_subscription(queue, out);
        }
        Ok(())
    }

    pub(super) fn end_subscription(&mut self, index: usize, out: &mut Trace) {
        let queue = &mut self.queues[index];
        queue.subscription.iter_mut().for_each(|subscription| subscription.ended = true);
        out.emit(QueueEvent::SubscriptionEnded { queue: queue.name.clone() });
        let mut slots = std::mem::take(&mut queue.slots);
        slots.retain(|slot| !matches!(slot.hold, Hold::PutBy(_)));
        self.remove_to(index, slots, Removal::Unsubscribed, None, out);
    }

    fn subscribers(&self, topic: &Name) -> Vec<usize> {
        let hears = |queue: &Queue| queue.subscription.as_ref().is_some_and(|its| its.topic == *topic && !its.ended);
        (0..self.queues.len()).filter(|queue| hears(&self.queues[*queue])).collect()
    }

    pub(super) fn copy_of(&mut self, message: &Message) -> Message {
        Message { id: MessageId(self.serial.next()), ..message.clone() }
    }

    pub(super) fn publish(
        &mut self,
        topic: &Name,
        messages: &Messages,
        retain: bool,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        if retain && self.product() != Product::IbmMq {
            return Err(
                Cause::other("mistake.other-product", &"retain", &Product::IbmMq.name()).at(Place::Option("retain"))
            );
        }
        let by = messages.by.as_ref();
        let Some(writer) = self.writer(topic, by, &messages.settings, out)? else { return Ok(()) };
        let held = writer.holder.is_some();
        let deferred = held && self.product() == Product::Classic;
        let (mut sent, mut queues, mut rest) = (Vec::new(), Vec::new(), Vec::new());
        for value in &messages.values {
            let message = self.compose(value, messages, &writer, &Settings::default());
            if deferred {
                rest.push(Deferred::Whole(topic.clone(), message));
            } else if let Some(plan) = self.plan_publication(topic, &message) {
                for (queue, target) in plan {
                    let name = self.queues[queue].name.clone();
                    queues.extend((target == Some(queue) && !queues.contains(&name)).then_some(name));
                    rest.extend(self.deliver_copy(queue, target, &message, &writer));
                }
                rest.extend(retain.then(|| Deferred::Retention(topic.clone(), message)));
            } else {
                out.fail(by.unwrap_or(topic), Failure::PUBLICATION_FAILED);
                break;
            }
            sent.push(value.clone());
        }
        if !sent.is_empty() {
            out.emit(QueueEvent::Published { topic: topic.clone(), values: sent, queues, held, deferred });
        }
        match writer.client.filter(|_| held) {
            Some(client) => self.clients[client].connection_mut().deferred.extend(rest),
            None => rest.into_iter().for_each(|part| self.complete_publication(part, out)),
        }
        Ok(())
    }

    /// Each subscription's queue, with the queue that takes its copy. `None` if the publication fails for all.
    fn plan_publication(&self, topic: &Name, message: &Message) -> Option<Vec<(usize, Option<usize>)>> {
        let settings = &self.queue_manager.settings;
        let promise =
            settings.word(if message.persistent { Key::PersistentDelivery } else { Key::NonPersistentDelivery });
        let dead = settings
            .text(Key::DeadQ)
            .filter(|_| settings.word(Key::UseDlq) == "yes")
            .and_then(|name| self.named_target(name));
        let mut spare = dead.map_or(0, |dead| self.room(&self.queues[dead]).0);
        let mut plan = Vec::new();
        for queue in self.subscribers(topic) {
            let is_durable = self.queues[queue].subscription.as_ref().is_some_and(|its| its.durable);
            let target = if self.room(&self.queues[queue]).0 > 0 {
                Some(queue)
            } else if spare > 0 {
                spare -= 1;
                dead
            } else if promise == "all" || (promise == "alldur" && is_durable) {
                return None;
            } else {
                None
            };
            plan.push((queue, target));
        }
        Some(plan)
    }

    fn deliver_copy(
        &mut self,
        queue: usize,
        target: Option<usize>,
        message: &Message,
        writer: &Writer,
    ) -> Option<Deferred> {
        let (copy, missed) = (self.copy_of(message), (target != Some(queue)).then(|| self.queues[queue].name.clone()));
        if let Some(target) = target {
            self.admit(target, copy.clone(), writer.hold(), missed.clone());
        }
        let to = target.map(|target| self.queues[target].name.clone());
        Some(Deferred::Miss(QueueEvent::Removed {
            queue: missed?,
            messages: vec![copy],
            why: Removal::Undeliverable,
            to,
        }))
    }

    pub(super) fn complete_publication(&mut self, part: Deferred, out: &mut Trace) {
        match part {
            Deferred::Whole(topic, message) => {
                for queue in self.subscribers(&topic) {
                    let copy = self.copy_of(&message);
                    self.admit(queue, copy, Hold::Available, None);
                }
            }
            Deferred::Retention(topic, message) => _ = self.queue_manager.retained.insert(topic, message),
            Deferred::Miss(event) => out.emit(event),
        }
    }
}
