//! Everything that was ever written, as the ledger saw it.

use crate::sim::collections::{SharedVec, VecMap};
use crate::sim::log::Record;
use crate::sim::{Event, Offset, TopicPartition, TxnId, Verdict};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Logs(VecMap<TopicPartition, Arc<Written>>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Written {
    /// One per offset, from 0.
    entries: SharedVec<Entry>,
    pub start: Offset,
    pub compactions: u32,
    open: Vec<(TxnId, Offset)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// `None` for a marker.
    pub record: Option<Arc<Record>>,
    pub aborted: bool,
    /// Which of the log's compactions removed it, counting from 1.
    pub compacted: Option<u32>,
}

impl Logs {
    pub fn get(&self, at: &TopicPartition) -> Option<&Written> {
        self.0.get(at).map(Arc::as_ref)
    }

    pub fn watch(&mut self, event: &Event) {
        let entry = |record| Entry { record, aborted: false, compacted: None };
        match event {
            Event::Appended { at, offset, record, txn, .. } => {
                let log = self.open(at);
                log.entries.push(entry(Some(record.clone())));
                log.open.extend(txn.map(|txn| (txn, *offset)));
            }
            Event::MarkerWritten { at, txn, verdict, .. } => {
                let Written { entries, open, .. } = self.open(at);
                entries.push(entry(None));
                open.retain(|(owner, offset)| {
                    if let Some(ended) = entries.get_mut(offset.0 as usize).filter(|_| owner == txn) {
                        ended.aborted = *verdict == Verdict::Abort;
                    }
                    owner != txn
                });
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
            _ => {}
        }
    }

    fn open(&mut self, at: &TopicPartition) -> &mut Written {
        Arc::make_mut(self.0.entry(at))
    }
}

impl Written {
    pub fn entry(&self, offset: Offset) -> Option<&Entry> {
        self.entries.get(usize::try_from(offset.0).ok()?)
    }

    pub fn end(&self) -> Offset {
        Offset(self.entries.len() as i64)
    }

    pub fn first_undecided(&self) -> Offset {
        self.open.first().map_or(self.end(), |(_, offset)| *offset)
    }
}
