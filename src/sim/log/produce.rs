//! `produce`: from a value to a batch in a log.

use super::partitioner::partition_for_key;
use super::{Batch, Body, Record, Topic, Writer};
use crate::sim::settings::{Key, Settings};
use crate::sim::{Epoch, Event, Failure, Kind, Name, Offset, Partition, Place, Produce, Refusal, Route};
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
            let record = Record { key: produce.key.clone(), value: value.clone(), headers: produce.headers.clone() };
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
        let mut batch = Batch { offset: Offset(0), time: self.now, body, writer: None, delete_horizon: None };
        let (partition, route) = self.route(topic, &record, partition, by, batch.bytes());
        let at = TopicPartition { topic: self.topics[topic].name.clone(), partition };
        batch.writer = match by {
            Some(producer) => self.sign(producer, &at)?,
            None => self.plain_sender.id.map(|id| Writer { id, epoch: Epoch(0), txn: None }),
        };
        if let Err(failure) = validate(&self.topics[topic], &record, batch.bytes()) {
            if let Some(producer) = by {
                self.doom_transaction(producer);
            }
            return Err(failure);
        }
        let (by, txn) = (by.map(|producer| self.clients[producer].name.clone()), batch.txn());
        if let Some((log, settings)) = self.open_log(&at) {
            let offset = log.end();
            log.append(Batch { offset, ..batch }, settings, out);
            out.emit(Event::Appended { at, offset, record, by, txn, route });
        }
        Ok(())
    }

    fn route(
        &mut self,
        topic: usize,
        record: &Record,
        explicit: Option<Partition>,
        by: Option<usize>,
        bytes: i64,
    ) -> (Partition, Route) {
        let Topic { name, logs, .. } = &self.topics[topic];
        let partitions = logs.len() as u32;
        match (explicit, &record.key) {
            _ if partitions == 1 => (Partition(0), Route::Only),
            (Some(partition), _) => (partition, Route::Explicit),
            (None, Some(key)) => (partition_for_key(key, partitions), Route::Key),
            (None, None) => {
                let (producer, batch_size, sender) = match by.map(|index| &mut self.clients[index]) {
                    Some(client) => {
                        (client.name.clone(), client.settings.number(Key::BatchSize), &mut client.producer_mut().sender)
                    }
                    None => (Name::default(), Settings::default().number(Key::BatchSize), &mut self.plain_sender),
                };
                (sender.stick(&producer, name, partitions, bytes, batch_size), Route::Sticky)
            }
        }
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
