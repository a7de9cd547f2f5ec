//! Making messages, and giving them their place in a queue.

use super::{Hold, Message, Messages, Product, Queue, QueueEvent, Rank, Session, Slot};
use crate::sim::settings::{Key, Settings};
use crate::sim::{Cause, EventSource, Failure, Identity, Kind, MessageId, Millis, Name, Place, Refusal, Trace, World};

/// `Message.DEFAULT_PRIORITY`.
const JMS_PRIORITY: i64 = 4;

/// The program behind a put or a publication.
pub(super) struct Writer {
    pub client: Option<usize>,
    /// The connection in whose unit of work its messages wait.
    pub holder: Option<Name>,
    uses_mqi: bool,
}

impl Writer {
    pub fn hold(&self) -> Hold {
        self.holder.clone().map_or(Hold::Available, Hold::PutBy)
    }
}

impl World {
    /// `None` if it cannot reach the queue manager. Without `by`, it is a program that connects for this one call.
    pub(super) fn writer(
        &self,
        target: &Name,
        by: Option<&Name>,
        options: &Settings,
        out: &mut Trace,
    ) -> Result<Option<Writer>, Refusal> {
        let client = by.map(|by| self.find_running(by, &[Kind::Connection], Place::Option("by"))).transpose()?;
        self.product().check(options)?;
        let session = client.map(|client| self.session(&self.clients[client]));
        let reaches = match client {
            Some(client) => self.is_connected(client, out),
            None => self.reaches_manager(target, out),
        };
        Ok(reaches.then(|| Writer {
            client,
            holder: by.filter(|_| session.is_some_and(Session::is_transacted)).cloned(),
            uses_mqi: session.map_or(self.product() == Product::IbmMq, |session| session == Session::Mqi),
        }))
    }

    /// What an MQI program leaves out comes from the `queue`'s settings. JMS has defaults of its own.
    pub(super) fn compose(&mut self, value: &Name, messages: &Messages, writer: &Writer, queue: &Settings) -> Message {
        let Messages { settings: options, headers, event, .. } = messages;
        let (priority, persistent) = match writer.uses_mqi {
            true => (queue.number(Key::DefaultPriority), queue.word(Key::DefaultPersistence) == "yes"),
            false => (JMS_PRIORITY, true),
        };
        let lifetime = options.number(Key::Expiry);
        let lifetime = match self.product() {
            // MQ counts in tenths of a second, and Classic's `isExpired` is strict.
            Product::IbmMq => (lifetime + 99) / 100 * 100,
            Product::Classic => lifetime + 1,
            _ => lifetime,
        };
        let id = MessageId(self.serial.next());
        let event = event.clone().or_else(|| self.apps.event_ids.identify(Some(value), headers));
        Message {
            id,
            original: id,
            value: value.clone(),
            headers: headers[..].into(),
            event: event.unwrap_or_else(|| Identity::new(Some(value), EventSource::Put(id))).into(),
            backout_count: 0,
            priority: if options.is_given(Key::Priority) { options.number(Key::Priority) } else { priority } as u8,
            persistent: if options.is_given(Key::Persistent) { options.flag(Key::Persistent) } else { persistent },
            expires: options.is_given(Key::Expiry).then_some(self.now + Millis(lifetime)),
            preserved: options.flag(Key::PreserveUndelivered),
        }
    }

    /// How many more messages the queue takes, and the error for the one after.
    pub(super) fn room(&self, queue: &Queue) -> (usize, Failure) {
        // The model queues behind subscriptions have no limit to speak of.
        let has_limit = self.product() == Product::IbmMq
            && (queue.subscription.is_none() || queue.settings.is_given(Key::MaxDepth));
        let room = match has_limit {
            _ if queue.settings.word(Key::Put) == "disabled" => return (0, Failure::PUT_INHIBITED),
            true => (queue.settings.number(Key::MaxDepth) as usize).saturating_sub(self.depth(queue)),
            false => usize::MAX,
        };
        (room, Failure::QUEUE_FULL)
    }

    /// Files the message behind all others of its level.
    pub(super) fn admit(&mut self, queue: usize, message: Message, hold: Hold, came_from: Option<Name>) {
        let (product, turn, queue) = (self.product(), i64::from(self.serial.next()), &mut self.queues[queue]);
        let priority = match product {
            Product::IbmMq if queue.settings.word(Key::DeliverySequence) == "fifo" => {
                queue.settings.number(Key::DefaultPriority) as u8
            }
            Product::Classic if !queue.settings.flag(Key::PrioritizedMessages) => 0,
            _ => message.priority,
        };
        let (rank, since) = (Rank { level: 9 - priority, turn }, self.now);
        queue.file(Slot {
            message,
            hold,
            came_from,
            since,
            expired: None,
            is_stale: false,
            rank,
            arrival: turn,
            taken: 0,
            broker_count: 0,
        });
        queue.last_put = Some(since);
    }

    pub(super) fn put(&mut self, name: &Name, messages: &Messages, out: &mut Trace) -> Result<(), Refusal> {
        let (values, by) = (&messages.values, messages.by.as_ref());
        let queue = self.find_queue(name, Place::Word(0))?;
        if let Some(subscription) = &self.queues[queue].subscription {
            return Err(Cause::other("mistake.put-to-subscription", name, &subscription.topic).at(Place::Word(0)));
        }
        let Some(writer) = self.writer(name, by, &messages.settings, out)? else { return Ok(()) };
        if let Some(client) = writer.client {
            let outputs = &mut self.clients[client].connection_mut().outputs;
            outputs.extend((!outputs.contains(name)).then(|| name.clone()));
        }
        let ((room, failure), defaults) = (self.room(&self.queues[queue]), self.queues[queue].settings.clone());
        for value in values.iter().take(room) {
            let message = self.compose(value, messages, &writer, &defaults);
            self.admit(queue, message.clone(), writer.hold(), None);
            out.emit(QueueEvent::Put { queue: name.clone(), message, by: writer.holder.clone() });
        }
        if values.len() > room {
            out.fail(by.unwrap_or(name), failure);
        }
        Ok(())
    }
}
