//! Committed offsets (Kafka's `OffsetMetadataManager`). A commit is never compared with the log.

use super::{Group, Pending};
use crate::sim::{CommitHow, Event, Failure, Kind, Name, Offset, Offsets, Place, Refusal, Target};
use crate::sim::{TopicPartition, Trace, TxnId, Verdict, World};

impl Group {
    pub fn committed(&self, at: &TopicPartition) -> Option<Offset> {
        self.offsets.get(at).copied()
    }

    /// The newest offset for `at` that waits in an open transaction.
    pub fn pending(&self, at: &TopicPartition) -> Option<Offset> {
        self.pending.iter().rev().find(|pending| pending.at == *at).map(|pending| pending.offset)
    }

    pub(in crate::sim) fn store(&mut self, offsets: Offsets, by: &Name, how: CommitHow, out: &mut Trace) {
        self.overtake(&offsets, self.pending.len());
        self.write(offsets, by, how, out);
    }

    pub(in crate::sim) fn hold(&mut self, txn: TxnId, offsets: &Offsets) {
        for (at, offset) in offsets {
            self.pending.retain(|pending| pending.txn != txn || pending.at != *at);
            self.pending.push(Pending { txn, at: at.clone(), offset: *offset, overtaken: false });
        }
    }

    /// The transaction's marker reaches this group's partition of `__consumer_offsets`.
    pub(in crate::sim) fn settle(&mut self, txn: TxnId, verdict: Verdict, producer: &Name, out: &mut Trace) {
        out.emit(Event::OffsetsMarkerWritten { group: self.name.clone(), verdict });
        let mut offsets = Offsets::new();
        while let Some(index) = self.pending.iter().position(|pending| pending.txn == txn) {
            let pending = self.pending.remove(index);
            if verdict == Verdict::Commit && !pending.overtaken {
                offsets.push((pending.at, pending.offset));
                self.overtake(&offsets[offsets.len() - 1..], index);
            }
        }
        if !offsets.is_empty() {
            self.write(offsets, producer, CommitHow::Transaction, out);
        }
    }

    /// Of two commits the later written wins, so these beat the first `older` pending ones.
    fn overtake(&mut self, offsets: &[(TopicPartition, Offset)], older: usize) {
        for pending in &mut self.pending[..older] {
            pending.overtaken |= offsets.iter().any(|(at, _)| *at == pending.at);
        }
    }

    fn write(&mut self, offsets: Offsets, by: &Name, how: CommitHow, out: &mut Trace) {
        for (at, offset) in &offsets {
            self.offsets.insert(at.clone(), *offset);
        }
        out.emit(Event::Committed { group: self.name.clone(), by: by.clone(), offsets, how });
    }
}

impl World {
    /// `kafka-consumer-groups --reset-offsets --execute`, which clamps to the log.
    pub(in crate::sim) fn reset(
        &mut self,
        name: &Name,
        topic: &Name,
        to: Target,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        self.check_free(name, &[Kind::Queue], Place::Word(0))?;
        let topic = self.find_topic(topic, Place::Word(1))?;
        let group = self.open_group(name);
        if !self.groups[group].members.is_empty() {
            out.fail(name, Failure::GROUP_NOT_EMPTY);
            return Ok(());
        }
        let offsets = self.topics[topic].logs.iter().map(|log| match to {
            Target::Edge(edge) => (log.at.clone(), log.edge(edge, false)),
            Target::Offset(offset) => (log.at.clone(), offset.max(log.start()).min(log.end())),
        });
        self.groups[group].store(offsets.collect(), name, CommitHow::Reset, out);
        Ok(())
    }
}
