//! What an operator does to topics: create, alter, add partitions, delete records, clean.

use super::{Idle, Log, Topic};
use crate::limits::PARTITIONS;
use crate::limits::work::{self, Cost};
use crate::sim::cluster::ClusterEvent;
use crate::sim::settings::{Key, Settings};
use crate::sim::{Cause, Deletion, Event, Failure, Instant, Kind, Name, Offset, Partition, Place, Refusal};
use crate::sim::{TopicPartition, Trace, World};
use std::sync::Arc;

impl World {
    pub(in crate::sim) fn create_topic(
        &mut self,
        name: &Name,
        partitions: u32,
        settings: &Settings,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        self.check_free(name, &[Kind::Topic], Place::Word(0))?;
        self.check_room(partitions, Place::Option("partitions"))?;
        let mut topic = Topic { name: name.clone(), settings: settings.clone(), logs: Vec::new() };
        match self.new_logs(&topic, partitions).and_then(|logs| check_lags(settings).map(|()| logs)) {
            Ok(logs) => {
                topic.logs = logs;
                self.topics.push(topic);
                out.emit(Event::TopicCreated { topic: name.clone(), partitions });
            }
            Err(failure) => out.fail(name, failure),
        }
        out.warn_ignored(settings);
        Ok(())
    }

    pub(in crate::sim) fn add_partitions(&mut self, name: &Name, total: u32, out: &mut Trace) -> Result<(), Refusal> {
        let topic = self.find_topic(name, Place::Word(0))?;
        let more = total.saturating_sub(self.topics[topic].logs.len() as u32);
        self.check_room(more, Place::Word(1))?;
        match if more == 0 { Err(Failure::NO_MORE_PARTITIONS) } else { self.new_logs(&self.topics[topic], total) } {
            Ok(logs) => {
                self.topics[topic].logs.extend(logs);
                out.emit(ClusterEvent::PartitionsAdded { topic: name.clone(), before: total - more, total });
                self.partitions_added(name, out);
            }
            Err(failure) => out.fail(name, failure),
        }
        Ok(())
    }

    fn check_room(&self, more: u32, place: Place) -> Result<(), Refusal> {
        let total = self.topics.iter().map(|topic| topic.logs.len()).sum::<usize>() + more as usize;
        if total > PARTITIONS { Err(Cause::TooManyPartitions { limit: PARTITIONS }.at(place)) } else { Ok(()) }
    }

    /// The partitions that `topic` lacks to have `total`.
    fn new_logs(&self, topic: &Topic, total: u32) -> Result<Vec<Arc<Log>>, Failure> {
        let mut logs = Vec::new();
        for partition in (topic.logs.len() as u32..total).map(Partition) {
            let mut log = Log::new(TopicPartition { topic: topic.name.clone(), partition });
            log.replicas = self.cluster.place(partition, topic.settings.number(Key::ReplicationFactor))?;
            log.part_ways(&self.cluster, self.now);
            log.replicas.all.iter_mut().for_each(|replica| replica.reported = None);
            logs.push(Arc::new(log));
        }
        Ok(logs)
    }

    pub(in crate::sim) fn alter_topic(
        &mut self,
        name: &Name,
        changes: &Settings,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let topic = self.find_topic(name, Place::Word(0))?;
        let topic = &mut self.topics[topic];
        let mut settings = topic.settings.clone();
        settings.merge(changes);
        match if changes.is_given(Key::ReplicationFactor) {
            Err(Failure::REPLICAS_ARE_FIXED)
        } else {
            check_lags(&settings)
        } {
            Ok(()) => {
                // Who is eligible rests on the old minimum (Kafka's `ClearElrRecord`).
                let minimum = |of: &Settings| (of.is_given(Key::MinInsyncReplicas), of.number(Key::MinInsyncReplicas));
                if minimum(&settings) != minimum(&topic.settings) {
                    for log in topic.logs.iter_mut().map(Arc::make_mut) {
                        log.replicas.forget_eligible();
                        log.replicas.last_leader = None;
                    }
                }
                topic.settings = settings;
                out.emit(Event::Altered { name: name.clone(), settings: changes.clone() });
                self.resume_sends(out);
            }
            Err(failure) => out.fail(name, failure),
        }
        out.warn_ignored(changes);
        Ok(())
    }

    pub(in crate::sim) fn delete_records(
        &mut self,
        at: &TopicPartition,
        before: Offset,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let log = self.find_log(at, Place::Word(0))?;
        // The admin API spells "everything" as -1.
        let before = if before.0 < 0 { log.high } else { before };
        // The leader answers once every replica that is not fenced has deleted as much.
        let unconfirmed = log.replicas.all.iter().any(|replica| {
            !replica.keeps_up() && !self.cluster.is_fenced(replica.broker) && replica.reported_start(log) < Some(before)
        });
        if !log.is_online() {
            out.fail(&at.topic, Failure::DELETE_OFFLINE);
        } else if !self.topic(&at.topic).is_some_and(Topic::deletes) {
            out.fail(&at.topic, Failure::DELETE_COMPACTED);
        } else if before > log.high {
            out.fail(&at.topic, Failure::DELETE_PAST_END);
        } else {
            if before <= log.start {
                out.emit(Event::NothingToClean { topic: at.topic.clone(), why: Idle::NotAboveStart });
            } else if let Some((log, _)) = self.open_log(at) {
                log.raise_start(before, Deletion::Admin, out);
            }
            if unconfirmed {
                out.fail(&at.topic, Failure::DELETE_UNCONFIRMED);
            }
        }
        Ok(())
    }

    pub(in crate::sim) fn clean(&mut self, name: &Name, out: &mut Trace) -> Result<(), Refusal> {
        let topic = self.find_topic(name, Place::Word(0))?;
        let topic = &mut self.topics[topic];
        let events_before = out.len();
        let compacted = topic.clean(self.now, out);
        if out.len() == events_before {
            let why = match (topic.compacts(), compacted) {
                (false, _) => Idle::WithinRetention,
                (true, false) if topic.logs.iter().all(|log| log.segments().len() == 1) => Idle::NothingClosed,
                (true, false) => Idle::NothingDirty,
                (true, true) => Idle::NothingSuperseded,
            };
            out.emit(Event::NothingToClean { topic: name.clone(), why });
        }
        Ok(())
    }
}

impl Topic {
    /// Runs compaction and retention as the policy asks, and says whether any log was compacted.
    pub(in crate::sim) fn clean(&mut self, now: Instant, out: &mut Trace) -> bool {
        let (compacts, deletes) = (self.compacts(), self.deletes());
        let mut compacted = false;
        for log in work::each(Cost::Entry, &mut self.logs).filter(|log| log.is_online()).map(Arc::make_mut) {
            compacted |= compacts && log.compact(&self.settings, now, out);
            if deletes {
                log.apply_retention(&self.settings, now, out);
            } else {
                log.drop_below_start(out);
            }
        }
        compacted
    }
}

fn check_lags(settings: &Settings) -> Result<(), Failure> {
    let valid = settings.number(Key::MinCompactionLagMs) <= settings.number(Key::MaxCompactionLagMs);
    if valid { Ok(()) } else { Err(Failure::COMPACTION_LAGS) }
}
