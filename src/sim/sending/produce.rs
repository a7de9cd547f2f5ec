//! The application's side: `produce`, `send`, `flush` and `resend`.

use super::parcel::Queued;
use super::partitioner::hashed;
use super::sticky::Draw;
use super::{SendingEvent, Wait, Who};
use crate::limits::work::{self, Cost};
use crate::sim::log::Record;
use crate::sim::settings::Settings;
use crate::sim::{Failure, Kind, Name, Partition, Place, Produce, Refusal, Route, TopicPartition, Trace, World};
use std::sync::Arc;

/// A record with its address.
#[derive(Clone, Debug, PartialEq)]
pub struct Letter {
    pub record: Arc<Record>,
    topic: Name,
    partition: Option<Partition>,
}

/// A `produce` under way: a thread of the application that waits for each value's answer.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Errand {
    produce: Arc<Produce>,
    next: usize,
    /// The ticket of the send that it waits for.
    pub awaited: Option<u32>,
}

impl World {
    fn find_sender(&self, produce: &Produce) -> Result<Who, Refusal> {
        self.find_topic(&produce.topic, Place::Word(0))?;
        if let Some(partition) = produce.partition {
            self.find_log(&TopicPartition { topic: produce.topic.clone(), partition }, Place::Option("partition"))?;
        }
        produce.by.as_ref().map(|by| self.find_running(by, &[Kind::Producer], Place::Option("by"))).transpose()
    }

    pub(super) fn produce(&mut self, produce: &Produce, out: &mut Trace) -> Result<(), Refusal> {
        let who = self.find_sender(produce)?;
        let first = self.outbox(who).tickets;
        self.outbox_mut(who).errands.push(Errand { produce: Arc::new(produce.clone()), next: 0, awaited: None });
        self.settle(who, out);
        self.tell_what_waits(who, first, out);
        Ok(())
    }

    /// Lets every `produce` that has its answer go on to its next value.
    pub(super) fn run_errands(&mut self, who: Who, out: &mut Trace) {
        while let outbox = self.outbox_mut(who)
            && !(outbox.closing && outbox.is_idle())
            && let Some(index) = outbox.errands.iter().position(|errand| errand.awaited.is_none())
        {
            let (Errand { produce, next, .. }, ticket) = (outbox.errands.remove(index), outbox.tickets);
            if let Some(value) = produce.values.get(next) {
                let letter = self.write_letter(who, &produce, value);
                self.outbox_mut(who).errands.push(Errand { produce, next: next + 1, awaited: Some(ticket) });
                if !self.hand_in(who, &letter, true, out) {
                    self.outbox_mut(who).errands.retain(|errand| errand.awaited != Some(ticket));
                }
            }
        }
    }

    pub(super) fn send(&mut self, produce: &Produce, out: &mut Trace) -> Result<(), Refusal> {
        let who = self.find_sender(produce)?;
        let first = self.outbox(who).tickets;
        for value in &produce.values {
            let letter = self.write_letter(who, produce, value);
            if !self.hand_in(who, &letter, false, out) {
                break;
            }
        }
        self.settle(who, out);
        self.tell_what_waits(who, first, out);
        Ok(())
    }

    pub(super) fn flush(&mut self, client: usize, out: &mut Trace) {
        let outbox = self.outbox_mut(Some(client));
        outbox.flushing = true;
        outbox.each_pending(&mut |parcel| parcel.flushed = true);
        self.settle(Some(client), out);
    }

    /// To the client these are new records, so they get new sequence numbers.
    pub(super) fn resend(&mut self, client: usize, out: &mut Trace) {
        let (producer, letters) =
            (self.clients[client].name.clone(), self.producer_of(Some(client)).unconfirmed.clone());
        out.emit(SendingEvent::Resent {
            producer,
            records: letters.iter().map(|letter| letter.record.clone()).collect(),
        });
        for letter in &letters {
            if !self.hand_in(Some(client), letter, false, out) {
                break;
            }
        }
        self.flush(client, out);
    }

    fn write_letter(&mut self, who: Who, produce: &Produce, value: &Option<Name>) -> Letter {
        work::spend(Cost::Record, 1);
        let Produce { topic, key, partition, headers, event, .. } = produce;
        let event = event.clone().or_else(|| self.apps.event_ids.identify(value.as_ref(), headers)).map(Arc::new);
        let (id, headers) = (self.plain.records, headers[..].into());
        let record = Record { id, key: key.clone(), value: value.clone(), headers, event };
        self.plain.records += 1;
        let letter = Letter { record: Arc::new(record), topic: topic.clone(), partition: *partition };
        if who.is_some() {
            self.producer_mut(who).unconfirmed.push(letter.clone());
        }
        letter
    }

    /// `KafkaProducer.send()`, which says whether it went well so far. With `alone` the record gets a batch to itself.
    fn hand_in(&mut self, who: Who, letter: &Letter, alone: bool, out: &mut Trace) -> bool {
        let (by, record) = (self.name_of(who), letter.record.clone());
        out.emit(SendingEvent::Sent { by: by.clone(), topic: letter.topic.clone(), record: record.clone() });
        let outbox = self.outbox_mut(who);
        let (ticket, closing) = (outbox.tickets, outbox.closing);
        outbox.tickets += 1;
        if alone {
            outbox.seal();
        }
        // The client buffers a record before it checks the transaction, and does not take it back.
        let taken = if closing { Err(Failure::CLOSING) } else { Ok(self.buffer(who, letter, ticket)) };
        let checked = taken.and_then(|at| self.producer_mut(who).add_partition(at));
        if checked.is_err() {
            out.emit(SendingEvent::Threw { record, kept: !closing && !alone });
        }
        if alone {
            let outbox = self.outbox_mut(who);
            outbox.buffer.retain(|parcel| checked.is_ok() || parcel.sends[0].ticket != ticket);
            outbox.seal();
        }
        self.work(who, out);
        checked.map_err(|failure| out.fail(by.as_ref().unwrap_or(&letter.topic), failure)).is_ok()
    }

    /// Picks the record's partition and adds it to that partition's last batch.
    fn buffer(&mut self, who: Who, letter: &Letter, ticket: u32) -> TopicPartition {
        let Letter { record, topic, partition } = letter;
        let (by, time, defaults) = (self.name_of(who).unwrap_or_default(), self.now, Settings::default());
        let logs = self.topic(topic).map_or(&[][..], |topic| &topic.logs);
        let settings = who.map_or(&defaults, |client| &self.clients[client].settings);
        let chosen = partition.or_else(|| hashed(settings, record.key.as_ref(), logs.len() as u32));
        let route = match (partition, chosen) {
            _ if logs.len() == 1 => Route::Only,
            (Some(_), _) => Route::Explicit,
            (None, Some(_)) => Route::Key,
            (None, None) => Route::Sticky,
        };
        let send = Queued { record: record.clone(), ticket, time, route };
        if let Some(partition) = chosen {
            let at = TopicPartition { topic: topic.clone(), partition };
            self.outbox_mut(who).append(&at, send);
            return at;
        }
        let any_online = logs.iter().any(|log| log.is_online());
        let choices = logs.iter().filter(|log| log.is_online() || !any_online).map(|log| log.at.partition).collect();
        self.outbox_mut(who).append_sticky(&Draw { producer: &by, topic, choices }, send)
    }

    /// Says why the sends from ticket `first` on that have not left are still in the buffer.
    fn tell_what_waits(&self, who: Who, first: u32, out: &mut Trace) {
        let producer = self.producer_of(who);
        for parcel in producer.outbox.buffer.iter().filter(|parcel| parcel.retries == 0) {
            let new = parcel.sends.iter().filter(|send| send.ticket >= first);
            let records: Vec<_> = new.map(|send| send.record.clone()).collect();
            let why = match () {
                () if records.is_empty() => continue,
                () if !producer.may_send_to(&parcel.at) => Wait::Transaction,
                () if !self.is_online(&parcel.at) => Wait::Leader,
                () if parcel.is_full() => Wait::Turn,
                () => Wait::Linger,
            };
            out.emit(SendingEvent::Waits { at: parcel.at.clone(), records, why });
        }
    }
}
