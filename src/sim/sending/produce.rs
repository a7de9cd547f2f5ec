//! `produce`: from a value to a batch in a log.

use super::partitioner::Parcel;
use crate::sim::cluster::Acks;
use crate::sim::log::{Batch, Body, Record, Topic, Writer};
use crate::sim::settings::{Key, Settings};
use crate::sim::{Epoch, Event, Failure, Kind, Name, Partition, Place, Produce, Refusal, Route};
use crate::sim::{TopicPartition, Trace, World};
use std::sync::Arc;

impl World {
    pub(in crate::sim) fn produce(&mut self, produce: &Produce, out: &mut Trace) -> Result<(), Refusal> {
        let topic = self.find_topic(&produce.topic, Place::Word(0))?;
        if let Some(partition) = produce.partition {
            self.find_log(&TopicPartition { topic: produce.topic.clone(), partition }, Place::Option("partition"))?;
        }
        let by =
            produce.by.as_ref().map(|by| self.find_running(by, &[Kind::Producer], Place::Option("by"))).transpose()?;
        for value in &produce.values {
            let record =
                Record { id: 0, key: produce.key.clone(), value: value.clone(), headers: produce.headers.clone() };
            if let Err(failure) = self.send(topic, Arc::new(record), produce.partition, by, out) {
                out.fail(produce.by.as_ref().unwrap_or(&produce.topic), failure);
                break;
            }
        }
        Ok(())
    }

    fn send(
        &mut self,
        topic: usize,
        record: Arc<Record>,
        partition: Option<Partition>,
        by: Option<usize>,
        out: &mut Trace,
    ) -> Result<(), Failure> {
        let body = Body::Data(record.clone());
        let mut batch = Batch::new(self.now, body, None);
        let (name, partitions) = (self.topics[topic].name.clone(), self.topics[topic].logs.len() as u32);
        let (producer, settings, sender) = match by.map(|index| &mut self.clients[index]) {
            Some(client) => (client.name.clone(), client.settings.clone(), &mut client.producer_mut().sender),
            None => (Name::default(), Settings::default(), &mut self.plain.sender),
        };
        let parcel =
            Parcel { topic: &name, partitions, explicit: partition, key: record.key.as_ref(), bytes: batch.bytes() };
        let (partition, route) = sender.route(&producer, &settings, &parcel);
        let at = TopicPartition { topic: self.topics[topic].name.clone(), partition };
        batch.writer = match by {
            Some(producer) => self.sign(producer, &at)?,
            None => self.plain.sender.id.map(|id| Writer { id, epoch: Epoch(0), txn: None, sequence: 0 }),
        };
        if let Err(failure) = validate(&self.topics[topic], &record, batch.bytes()) {
            if let Some(producer) = by {
                self.doom_transaction(producer);
            }
            return Err(failure);
        }
        let (by, txn) = (by.map(|producer| self.clients[producer].name.clone()), batch.txn());
        let offset = self.leader_append(&at, vec![batch], Acks::All, out)?;
        out.emit(Event::Appended { at, offset, record, by, txn, route });
        Ok(())
    }
}

/// The leader's checks, in the order of Kafka's `UnifiedLog.append`.
fn validate(topic: &Topic, record: &Record, bytes: i64) -> Result<(), Failure> {
    if bytes > topic.settings.number(Key::MaxMessageBytes) {
        Err(Failure::RECORD_TOO_LARGE)
    } else if topic.compacts() && record.key.is_none() {
        Err(Failure::KEY_NEEDED)
    } else if bytes > topic.settings.number(Key::SegmentBytes) {
        Err(Failure::LARGER_THAN_SEGMENT)
    } else {
        Ok(())
    }
}
