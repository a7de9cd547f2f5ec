//! What an operator does to topics: create, alter, delete records, clean.

use super::{Idle, Log, Topic};
use crate::sim::settings::{Key, Settings};
use crate::sim::{Cause, Deletion, Event, Failure, Instant, Kind, Name, Offset, Partition, Place, Refusal};
use crate::sim::{TopicPartition, Trace, World};
use std::sync::Arc;

const MAX_PARTITIONS: usize = 2000;

impl World {
    pub(in crate::sim) fn create_topic(
        &mut self,
        name: &Name,
        partitions: u32,
        settings: &Settings,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        self.check_free(name, &[Kind::Topic], Place::Word(0))?;
        if self.topics.iter().map(|topic| topic.logs.len()).sum::<usize>() + partitions as usize > MAX_PARTITIONS {
            return Err(Cause::TooManyPartitions { limit: MAX_PARTITIONS }.at(Place::Option("partitions")));
        }
        if accepts(name, settings, out) {
            let at = |index| TopicPartition { topic: name.clone(), partition: Partition(index) };
            let logs = (0..partitions).map(|index| Arc::new(Log::new(at(index)))).collect();
            self.topics.push(Topic { name: name.clone(), settings: settings.clone(), logs });
            out.emit(Event::TopicCreated { topic: name.clone(), partitions });
        }
        out.warn_ignored(settings);
        Ok(())
    }

    pub(in crate::sim) fn alter_topic(
        &mut self,
        name: &Name,
        changes: &Settings,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let topic = self.find_topic(name, Place::Word(0))?;
        let mut settings = self.topics[topic].settings.clone();
        settings.merge(changes);
        if accepts(name, &settings, out) {
            self.topics[topic].settings = settings;
            out.emit(Event::Altered { name: name.clone(), settings: changes.clone() });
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
        let before = if before.0 < 0 { log.end } else { before };
        if !self.topic(&at.topic).is_some_and(Topic::deletes) {
            out.fail(&at.topic, Failure::DELETE_COMPACTED);
        } else if before > log.end {
            out.fail(&at.topic, Failure::DELETE_PAST_END);
        } else if before <= log.start {
            out.emit(Event::NothingToClean { topic: at.topic.clone(), why: Idle::NotAboveStart });
        } else if let Some((log, _)) = self.open_log(at) {
            log.raise_start(before, Deletion::Admin, out);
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
        for log in self.logs.iter_mut().map(Arc::make_mut) {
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

fn accepts(topic: &Name, settings: &Settings, out: &mut Trace) -> bool {
    let valid = settings.number(Key::MinCompactionLagMs) <= settings.number(Key::MaxCompactionLagMs);
    if !valid {
        out.fail(topic, Failure::COMPACTION_LAGS);
    }
    valid
}
