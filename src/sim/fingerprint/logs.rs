//! The logs' part of a fingerprint.
//!
//! A reader goes back only to its group's commit or to an offset that somebody remembers. So below the lowest commit,
//! the *floor*, nothing is read again unless such an offset is lower still. Then only the set of events down there
//! counts, for the audit, and every offset counts by its height above the floor. What a leader remembers of a producer
//! follows from that producer's own print.

use super::{Focus, Print};
use crate::limits::work::{self, Cost};
use crate::sim::apps::{Duty, EVENT_ID};
use crate::sim::log::{Batch, Body, Log, Standing};
use crate::sim::offsets::Commit;
use crate::sim::{Identity, Name, Offset, TopicPartition, Verdict, World};

/// One partition in focus.
#[derive(Clone, Debug)]
pub struct Lane {
    topic: usize,
    partition: usize,
    /// What is below this never changes.
    settled: Offset,
    /// The groups that read it. `None` if it has no floor.
    readers: Option<Vec<usize>>,
    /// A share group reads it, whose fetches go by whole batches of one segment.
    is_shared: bool,
}

pub struct Floor<'a> {
    log: &'a Log,
    offset: Offset,
    /// What is below may be read again, or an offset has been taken as it is.
    is_pinned: bool,
}

impl Print<'_> {
    pub(in crate::sim) fn offset(&mut self, at: &TopicPartition, offset: Offset) {
        let lane = self.floors.iter().position(|floor| floor.log.at == *at);
        work::spend(Cost::Glance, 2 * lane.unwrap_or(self.floors.len()));
        let Some(lane) = lane else { return self.add((at, offset)) };
        let floor = &mut self.floors[lane];
        floor.is_pinned |= offset < floor.offset;
        let height = offset - floor.offset;
        self.add((lane, height));
    }

    pub(in crate::sim) fn commit(&mut self, commit: &Commit) {
        self.offset(&commit.at, commit.offset);
        self.if_exact(commit.epoch);
    }

    /// Some offset has been added as it is.
    pub(in crate::sim) fn pin_offsets(&mut self) {
        self.floors.iter_mut().for_each(|floor| floor.is_pinned = true);
    }
}

impl World {
    pub(super) fn lanes(&self, services: &[usize], channels: &[Name], is_exact: bool) -> Vec<Lane> {
        let members = || services.iter().map(|index| &self.services()[*index]);
        let mut lanes = Vec::new();
        for (index, topic) in self.topics.iter().enumerate().filter(|(_, topic)| channels.contains(&topic.name)) {
            let reads = |group: &usize| {
                members().any(|service| {
                    *service.book() == self.groups[*group].name && service.inputs().contains(&topic.name)
                })
            };
            // Elsewhere the records are always the same ones, and go by their offsets for want of an id.
            let is_written =
                members().any(|service| service.duty == Duty::Relay || service.output.as_ref() == Some(&topic.name));
            let is_shared =
                members().any(|service| service.reads_share_group() && service.inputs().contains(&topic.name));
            let readers =
                (is_written && !is_exact && !is_shared).then(|| (0..self.groups.len()).filter(reads).collect());
            for (partition, log) in topic.logs.iter().enumerate() {
                let settled = if is_exact { Offset(0) } else { log.last_stable() };
                lanes.push(Lane { topic: index, partition, settled, readers: readers.clone(), is_shared });
            }
        }
        lanes
    }

    pub(super) fn floors(&self, focus: &Focus) -> Vec<Floor<'_>> {
        let floor = |Lane { topic, partition, settled, readers, .. }: &Lane| {
            let log = &*self.topics[*topic].logs[*partition];
            let commit = |group: &usize| self.groups[*group].committed(&log.at).unwrap_or_default();
            let offset = readers
                .as_ref()
                .map_or(Offset(0), |readers| readers.iter().map(commit).fold(log.last_stable(), Ord::min));
            Floor { log, offset, is_pinned: readers.is_none() || offset < *settled }
        };
        focus.lanes.iter().map(floor).collect()
    }

    /// Who leads each partition, and how far each follower has come.
    pub(super) fn print_replicas(&self, print: &mut Print) {
        print.each(self.cluster.ids(), |print, broker| print.add(self.cluster.life(broker)));
        print.each(print.focus.lanes.iter().map(|lane| &self.topics[lane.topic].logs[lane.partition]), |print, log| {
            print.add((log.replicas.leader.map(|broker| broker.0), log.leader_epoch()));
            print.each(&log.replicas.all, |print, replica| print.add((replica.rank as u8, replica.log(log).log_end())));
        });
    }

    /// This comes last, when all offsets have been seen.
    pub(super) fn print_logs(&self, print: &mut Print) {
        for (Floor { log, offset, is_pinned }, lane) in
            std::mem::take(&mut print.floors).into_iter().zip(&print.focus.lanes)
        {
            let first = if is_pinned { lane.settled } else { offset };
            print.add((is_pinned.then_some(offset), log.start(), log.log_end() - log.end()));
            let below = || {
                log.read_from(lane.settled)
                    .take_while(|batch| batch.offset < first)
                    .filter_map(|batch| event_of(log, batch))
            };
            let events =
                below().enumerate().filter(|(index, event)| below().take(*index).all(|earlier| earlier != *event));
            print.unordered(events, |print, (_, event)| print.add(event));
            print.each(log.read_from(first), |print, batch| self.print_batch(log, batch, print));
            if lane.is_shared {
                print.each(log.read_from(first), |print, batch| {
                    print.add((batch.base_offset(), log.segment_of(batch.offset)))
                });
            }
        }
    }

    fn print_batch(&self, log: &Log, batch: &Batch, print: &mut Print) {
        print.if_exact((batch.offset, batch.time, batch.frame.before));
        let Body::Data(record) = &batch.body else { return print.add(false) };
        print.record(record);
        if record.headers.iter().all(|(name, _)| &**name != EVENT_ID) {
            print.add(batch.offset);
        }
        match log.standing(batch) {
            Standing::Plain => {}
            Standing::Open => print.add(batch.txn().and_then(|txn| self.transaction_owner(txn))),
            Standing::Ended(verdict) => print.add(verdict),
        }
    }
}

fn event_of(log: &Log, batch: &Batch) -> Option<Identity> {
    let Body::Data(record) = &batch.body else { return None };
    (log.standing(batch) != Standing::Ended(Verdict::Abort)).then(|| record.identity())
}
