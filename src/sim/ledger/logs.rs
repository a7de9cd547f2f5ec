//! Everything that was ever written, as the ledger saw it.

mod marks;

use super::{Item, Ledger, Source};
use crate::sim::cluster::ClusterEvent;
use crate::sim::collections::{SharedVec, VecMap};
use crate::sim::log::{Log, Record, Standing};
use crate::sim::sending::SendingEvent;
use crate::sim::{Event, LeaderEpoch, Name, Offset, TopicPartition, TxnId, Verdict};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Logs {
    all: VecMap<TopicPartition, Arc<Written>>,
    /// Each consumer's group.
    groups: VecMap<Name, Name>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Written {
    /// One per offset, from 0.
    entries: SharedVec<Entry>,
    pub start: Offset,
    pub compactions: u32,
    open: Vec<(TxnId, Offset)>,
    epoch: LeaderEpoch,
    /// The high watermark, while it is short of the end.
    held_at: Option<Offset>,
    /// What the present leader lacks, in the order in which it went. Another leader may bring it back.
    pub gone: Vec<(Offset, Entry)>,
    /// How many of `gone` the last change of leader added.
    pub newly_gone: usize,
    marks: VecMap<Name, marks::Marks>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// `None` for a marker.
    pub record: Option<Arc<Record>>,
    pub aborted: bool,
    /// Which of the log's compactions removed it, counting from 1.
    pub compacted: Option<u32>,
    /// An offset can be used again, but not in the same epoch.
    pub epoch: LeaderEpoch,
    /// Its producer was told that it is stored.
    pub acknowledged: bool,
}

impl Logs {
    pub fn get(&self, at: &TopicPartition) -> Option<&Written> {
        self.all.get(at).map(Arc::as_ref)
    }

    pub fn watch(&mut self, event: &Event) {
        self.watch_marks(event);
        let entry = |record, epoch| Entry { record, aborted: false, compacted: None, epoch, acknowledged: false };
        match event {
            Event::Appended { at, offset, record, txn, .. } => {
                let log = self.open(at);
                log.entries.push(entry(Some(record.clone()), log.epoch));
                log.open.extend(txn.map(|txn| (txn, *offset)));
            }
            Event::MarkerWritten { at, txn, verdict, .. } => {
                let Written { entries, open, epoch, .. } = self.open(at);
                entries.push(entry(None, *epoch));
                open.retain(|(owner, offset)| {
                    if let Some(ended) = entries.get_mut(offset.0 as usize).filter(|_| owner == txn) {
                        ended.aborted = *verdict == Verdict::Abort;
                    }
                    owner != txn
                });
            }
            Event::Sending(SendingEvent::Acked { at, offset: Some(first), records, .. }) => {
                let entries = &mut self.open(at).entries;
                for index in (first.0 as usize..).take(records.len()) {
                    entries.get_mut(index).into_iter().for_each(|entry| entry.acknowledged = true);
                }
            }
            Event::StartMoved { at, to, .. } => self.open(at).start = *to,
            Event::Compacted { at, removed } => {
                let log = self.open(at);
                log.compactions += 1;
                for offset in removed {
                    log.entries
                        .get_mut(offset.0 as usize)
                        .into_iter()
                        .for_each(|entry| entry.compacted = Some(log.compactions));
                }
            }
            Event::Cluster(ClusterEvent::Watermark { at, to, log_end, .. }) => {
                self.open(at).held_at = (to < log_end).then_some(*to);
            }
            Event::Cluster(ClusterEvent::TookOver { log, kept, .. }) => self.open(&log.at).replace(log, *kept),
            _ => {}
        }
    }

    fn open(&mut self, at: &TopicPartition) -> &mut Written {
        Arc::make_mut(self.all.entry(at))
    }
}

impl Written {
    pub fn entry(&self, offset: Offset) -> Option<&Entry> {
        self.entries.get(usize::try_from(offset.0).ok()?)
    }

    pub fn end(&self) -> Offset {
        Offset(self.entries.len() as i64)
    }

    /// The high watermark.
    pub fn readable_end(&self) -> Offset {
        self.held_at.unwrap_or(self.end())
    }

    pub fn first_undecided(&self) -> Offset {
        self.open.first().map_or(self.end(), |(_, offset)| *offset).min(self.readable_end())
    }

    /// Takes a new leader's log for the truth. Its replica may also have missed a marker, a deletion or a compaction.
    fn replace(&mut self, log: &Log, kept: Offset) {
        let old = std::mem::take(&mut self.entries);
        self.gone.extend((kept.0..).map(Offset).zip(old.iter_from(kept.0 as usize).cloned()));
        self.newly_gone = old.len().saturating_sub(kept.0 as usize);
        self.open.clear();
        for offset in (0..log.log_end().0).map(Offset) {
            let mut back = self.gone.extract_if(.., |(at, entry)| (*at, entry.epoch) == (offset, log.epoch_at(offset)));
            let known =
                if offset < kept { old.get(offset.0 as usize).cloned() } else { back.next().map(|(_, entry)| entry) };
            let Some(mut entry) = known else { break };
            if let Some(batch) = log.batch(offset) {
                let standing = log.standing(batch);
                (entry.compacted, entry.aborted) = (None, standing == Standing::Ended(Verdict::Abort));
                self.open.extend(batch.txn().filter(|_| standing == Standing::Open).map(|txn| (txn, offset)));
            } else if offset >= log.start() {
                entry.compacted = entry.compacted.or(Some(self.compactions));
            }
            self.entries.push(entry);
        }
        (self.start, self.epoch) = (log.start(), log.leader_epoch());
        self.held_at = (log.end() < log.log_end()).then_some(log.end());
    }
}

impl Entry {
    /// Whether anyone has reason to miss it.
    pub fn was_promised(&self) -> bool {
        self.record.is_some() && self.acknowledged && !self.aborted && self.compacted.is_none()
    }

    pub fn item(&self, at: &TopicPartition, offset: Offset) -> Item {
        let value = self.record.as_ref().and_then(|record| record.value.clone());
        Item { source: Source::Record(at.clone(), offset), value }
    }
}

impl Ledger {
    /// The acknowledged records that a change of leader has taken out of the log.
    pub fn vanished(&self, at: &TopicPartition) -> Vec<Item> {
        let gone = self.logs.get(at).into_iter().flat_map(|log| &log.gone);
        gone.filter(|(_, entry)| entry.was_promised()).map(|(offset, entry)| entry.item(at, *offset)).collect()
    }
}
