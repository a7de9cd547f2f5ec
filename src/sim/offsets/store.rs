//! Committed offsets (Kafka's `OffsetMetadataManager`). A commit is never compared with the log.

use super::Content;
use crate::limits::work::{self, Cost};
use crate::sim::cluster::ClusterEvent;
use crate::sim::fingerprint::Print;
use crate::sim::groups::Group;
use crate::sim::log::Writer;
use crate::sim::{CommitHow, Event, Instant, LeaderEpoch, Name, Offset, Offsets, TopicPartition};
use crate::sim::{Trace, TxnId, Verdict, World};
use std::collections::BTreeMap;

/// One partition's entry in a commit request.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Commit {
    pub at: TopicPartition,
    pub offset: Offset,
    pub epoch: Option<LeaderEpoch>,
}

impl Commit {
    /// Offsets that the application spells out carry no leader epoch.
    pub fn plain(offsets: &Offsets) -> Vec<Commit> {
        offsets.iter().map(|(at, offset)| Commit { at: at.clone(), offset: *offset, epoch: None }).collect()
    }
}

/// One group's offsets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Store {
    pub(super) committed: BTreeMap<TopicPartition, Written>,
    /// Offsets sent to transactions that have not ended, oldest first.
    pub(super) pending: Vec<Written>,
    /// When the last member went, unless the broker has since forgotten the group.
    pub(super) emptied: Option<Instant>,
    /// Someone has committed since the broker last forgot the group.
    pub(super) is_used: bool,
    /// What the last reset printed.
    pub(super) plan: Offsets,
}

/// A commit that is in `__consumer_offsets`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Written {
    pub commit: Commit,
    pub txn: Option<TxnId>,
    pub place: Offset,
    pub time: Instant,
}

impl Group {
    pub fn committed(&self, at: &TopicPartition) -> Option<Offset> {
        Some(self.store.committed.get(at)?.commit.offset)
    }

    pub fn committed_epoch(&self, at: &TopicPartition) -> Option<LeaderEpoch> {
        self.store.committed.get(at)?.commit.epoch
    }

    /// In order of topic and number.
    pub fn committed_partitions(&self) -> impl Iterator<Item = &TopicPartition> {
        self.store.committed.keys()
    }

    /// The newest offset for `at` that waits in an open transaction.
    pub fn pending(&self, at: &TopicPartition) -> Option<Offset> {
        self.store.pending.iter().rev().find(|pending| pending.commit.at == *at).map(|pending| pending.commit.offset)
    }

    /// Of the places in `__consumer_offsets` only the order counts, and a transaction goes by its producer.
    pub(in crate::sim) fn print_offsets(&self, world: &World, print: &mut Print) {
        let Store { committed, pending, emptied, is_used: _, plan: _ } = &self.store;
        print.each(committed.iter(), |print, (_, written)| {
            print.offset(&written.commit.at, written.commit.offset);
            print.if_exact((written.commit.epoch, written.time));
        });
        print.each(pending, |print, Written { commit, txn, place, .. }| {
            let is_latest = committed.get(&commit.at).is_none_or(|other| other.place < *place);
            print.commit(commit);
            print.add((is_latest, txn.and_then(|txn| world.transaction_owner(txn))));
        });
        print.if_exact(emptied);
    }

    /// A group that a script has only named is unknown to the broker, and so is one that it has forgotten.
    pub fn is_on_broker(&self) -> bool {
        !self.members.is_empty() || self.store.is_used || self.store.emptied.is_some()
    }

    /// The group has lost its last member, from when a classic group's retention runs.
    pub(in crate::sim) fn group_emptied(&mut self, now: Instant) {
        self.store.emptied = Some(now);
    }
}

fn announce(group: &Name, commits: &[Commit], by: &Name, how: CommitHow, out: &mut Trace) {
    let offsets = commits.iter().map(|commit| (commit.at.clone(), commit.offset)).collect();
    out.emit(Event::Committed { group: group.clone(), by: by.clone(), offsets, how });
    for Commit { at, offset, epoch } in commits {
        if let Some(epoch) = *epoch {
            out.emit(ClusterEvent::EpochCommitted { group: group.clone(), at: at.clone(), offset: *offset, epoch });
        }
    }
}

impl World {
    pub(in crate::sim) fn store_commits(
        &mut self,
        group: &Name,
        commits: Vec<Commit>,
        by: &Name,
        how: CommitHow,
        out: &mut Trace,
    ) {
        announce(group, &commits, by, how, out);
        self.write_commits(group, commits, None);
    }

    pub(in crate::sim) fn hold_commits(
        &mut self,
        group: &Name,
        writer: Writer,
        commits: Vec<Commit>,
        _out: &mut Trace,
    ) {
        self.write_commits(group, commits, writer.txn);
    }

    fn write_commits(&mut self, name: &Name, commits: Vec<Commit>, txn: Option<TxnId>) {
        let group = self.open_group(name);
        let store = &mut self.groups[group].store;
        let mut in_order: Vec<Commit> = Vec::new();
        for commit in commits {
            in_order.insert(in_order.partition_point(|other| other.at <= commit.at), commit);
        }
        work::spend(Cost::Event, in_order.len());
        for commit in in_order {
            let place =
                self.offsets_topic.of(name).append(Content::Commit(name.clone(), commit.clone()), txn, self.now);
            let (at, written) = (commit.at.clone(), Written { commit, txn, place, time: self.now });
            store.is_used = true;
            if txn.is_some() {
                work::spend(Cost::Glance, store.pending.len());
                store.pending.retain(|pending| pending.txn != txn || pending.commit.at != at);
                store.pending.push(written);
            } else {
                store.committed.insert(at, written);
            }
        }
    }

    /// The transaction's marker reaches this group's partition of `__consumer_offsets`.
    pub(in crate::sim) fn settle_commits(
        &mut self,
        name: &Name,
        writer: Writer,
        verdict: Verdict,
        producer: &Name,
        out: &mut Trace,
    ) {
        out.emit(Event::OffsetsMarkerWritten { group: name.clone(), verdict });
        let log = self.offsets_topic.of(name);
        // Groups that share a partition share the marker.
        if !log.ends_with_marker_of(writer.txn) {
            log.append(Content::Marker(verdict), writer.txn, self.now);
        }
        let group = self.open_group(name);
        let Store { committed, pending, .. } = &mut self.groups[group].store;
        let mut applied = Vec::new();
        for written in pending.extract_if(.., |pending| pending.txn == writer.txn) {
            // Of two commits the later written wins, as it would after compaction.
            let is_latest = committed.get(&written.commit.at).is_none_or(|other| other.place < written.place);
            if verdict == Verdict::Commit && is_latest {
                applied.push(written.commit.clone());
                committed.insert(written.commit.at.clone(), written);
            }
        }
        if !applied.is_empty() {
            announce(name, &applied, producer, CommitHow::Transaction, out);
        }
    }
}
