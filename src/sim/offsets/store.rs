//! Committed offsets (Kafka's `OffsetMetadataManager`). A commit is never compared with the log.

use crate::sim::collections::VecMap;
use crate::sim::groups::Group;
use crate::sim::log::Writer;
use crate::sim::{CommitHow, Event, LeaderEpoch, Name, Offset, Offsets, TopicPartition, Trace, TxnId, Verdict, World};

/// One partition's entry in a commit request.
#[derive(Clone, Debug, PartialEq)]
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
    committed: VecMap<TopicPartition, Commit>,
    /// Offsets sent to transactions that have not ended, oldest first.
    pending: Vec<Pending>,
}

#[derive(Clone, Debug, PartialEq)]
struct Pending {
    txn: Option<TxnId>,
    commit: Commit,
    /// A later commit has been written, and wins whatever the transaction does.
    overtaken: bool,
}

impl Group {
    pub fn committed(&self, at: &TopicPartition) -> Option<Offset> {
        Some(self.store.committed.get(at)?.offset)
    }

    pub fn committed_epoch(&self, at: &TopicPartition) -> Option<LeaderEpoch> {
        self.store.committed.get(at)?.epoch
    }

    /// The newest offset for `at` that waits in an open transaction.
    pub fn pending(&self, at: &TopicPartition) -> Option<Offset> {
        self.store.pending.iter().rev().find(|pending| pending.commit.at == *at).map(|pending| pending.commit.offset)
    }

    fn write(&mut self, commits: Vec<Commit>, by: &Name, how: CommitHow, out: &mut Trace) {
        let offsets = commits.iter().map(|commit| (commit.at.clone(), commit.offset)).collect();
        commits.into_iter().for_each(|commit| self.store.committed.insert(commit.at.clone(), commit));
        out.emit(Event::Committed { group: self.name.clone(), by: by.clone(), offsets, how });
    }

    /// A classic group has lost its last member, from when its offsets' retention runs.
    pub(in crate::sim) fn group_emptied(&mut self, _now: crate::sim::Instant) {}
}

impl Store {
    /// Of two commits the later written wins, so these beat the first `older` pending ones.
    fn overtake(&mut self, commits: &[Commit], older: usize) {
        for pending in &mut self.pending[..older] {
            pending.overtaken |= commits.iter().any(|commit| commit.at == pending.commit.at);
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
        let group = self.open_group(group);
        let group = &mut self.groups[group];
        group.store.overtake(&commits, group.store.pending.len());
        group.write(commits, by, how, out);
    }

    pub(in crate::sim) fn hold_commits(
        &mut self,
        group: &Name,
        writer: Writer,
        commits: Vec<Commit>,
        _out: &mut Trace,
    ) {
        let group = self.open_group(group);
        let store = &mut self.groups[group].store;
        for commit in commits {
            store.pending.retain(|pending| pending.txn != writer.txn || pending.commit.at != commit.at);
            store.pending.push(Pending { txn: writer.txn, commit, overtaken: false });
        }
    }

    /// The transaction's marker reaches this group's partition of `__consumer_offsets`.
    pub(in crate::sim) fn settle_commits(
        &mut self,
        group: &Name,
        writer: Writer,
        verdict: Verdict,
        producer: &Name,
        out: &mut Trace,
    ) {
        out.emit(Event::OffsetsMarkerWritten { group: group.clone(), verdict });
        let group = self.open_group(group);
        let group = &mut self.groups[group];
        let mut commits = Vec::new();
        while let Some(index) = group.store.pending.iter().position(|pending| pending.txn == writer.txn) {
            let pending = group.store.pending.remove(index);
            if verdict == Verdict::Commit && !pending.overtaken {
                commits.push(pending.commit);
                group.store.overtake(&commits[commits.len() - 1..], index);
            }
        }
        if !commits.is_empty() {
            group.write(commits, producer, CommitHow::Transaction, out);
        }
    }
}
