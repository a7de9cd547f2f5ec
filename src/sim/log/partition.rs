//! One partition: its segments, its three offsets and the transactions that touched it.

use super::{Batch, Body};
use crate::sim::collections::{SharedVec, VecMap};
use crate::sim::settings::{Key, Settings};
use crate::sim::{Edge, Epoch, Event, Instant, Offset, ProducerId, TopicPartition, Trace, TxnId, Verdict};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Segment {
    pub base: Offset,
    pub batches: SharedVec<Batch>,
    pub bytes: i64,
    pub newest: Instant,
}

impl Segment {
    pub(super) fn at(base: Offset) -> Segment {
        Segment { base, ..Segment::default() }
    }

    pub(super) fn push(&mut self, batch: Batch) {
        self.bytes += batch.bytes();
        self.newest = self.newest.max(batch.time);
        self.batches.push(batch);
    }

    pub fn oldest(&self) -> Option<Instant> {
        self.batches.get(0).map(|batch| batch.time)
    }
}

/// Where a batch's transaction stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Plain,
    Open,
    Ended(Verdict),
}

/// What the leader remembers of one producer.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LastWrite {
    pub epoch: Epoch,
    /// `None` once a marker has moved the producer to a new epoch.
    pub data: Option<Offset>,
    pub time: Instant,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Log {
    pub at: TopicPartition,
    pub(super) start: Offset,
    pub(super) end: Offset,
    /// Never empty. The last one is active.
    pub(super) segments: Vec<Segment>,
    /// The cleaner's checkpoint: all below it has been compacted.
    pub(super) cleaned_to: Offset,
    pub(super) producers: VecMap<ProducerId, LastWrite>,
    /// Each open transaction's first offset.
    open: VecMap<TxnId, Offset>,
    aborted: VecMap<TxnId, ()>,
}

impl Log {
    pub(super) fn new(at: TopicPartition) -> Log {
        Log {
            at,
            start: Offset(0),
            end: Offset(0),
            segments: vec![Segment::default()],
            cleaned_to: Offset(0),
            producers: VecMap::default(),
            open: VecMap::default(),
            aborted: VecMap::default(),
        }
    }

    pub fn start(&self) -> Offset {
        self.start
    }

    /// The high watermark, below which consumers read.
    pub fn end(&self) -> Offset {
        self.end
    }

    /// The offset that the leader gives to the next record.
    pub fn log_end(&self) -> Offset {
        self.end
    }

    /// The leader epoch in which the batch at `offset` was written.
    pub fn epoch_at(&self, _offset: Offset) -> crate::sim::LeaderEpoch {
        crate::sim::LeaderEpoch(0)
    }

    pub fn last_stable(&self) -> Offset {
        self.open.iter().map(|(_, first)| *first).min().unwrap_or(self.end).max(self.start)
    }

    pub fn edge(&self, edge: Edge, read_committed: bool) -> Offset {
        match edge {
            Edge::Earliest => self.start,
            Edge::Latest if read_committed => self.last_stable(),
            Edge::Latest => self.end,
        }
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// Where the segment at `index` ends: the next one's base, or the end of the log.
    pub fn segment_end(&self, index: usize) -> Offset {
        self.segments.get(index + 1).map_or(self.end, |next| next.base)
    }

    pub fn segment_of(&self, offset: Offset) -> usize {
        self.segments.partition_point(|segment| segment.base <= offset).saturating_sub(1)
    }

    pub fn bytes(&self) -> i64 {
        self.segments.iter().map(|segment| segment.bytes).sum()
    }

    /// The batches that a reader at `offset` meets, in order.
    pub fn read_from(&self, offset: Offset) -> impl Iterator<Item = &Batch> {
        let offset = offset.max(self.start);
        self.segments[self.segment_of(offset)..].iter().flat_map(move |segment| {
            segment.batches.iter_from(segment.batches.partition_point(|batch| batch.offset < offset))
        })
    }

    /// The record or marker at `offset`. The header that compaction may leave behind is neither.
    pub fn batch(&self, offset: Offset) -> Option<&Batch> {
        self.read_from(offset)
            .next()
            .filter(|batch| batch.offset == offset && !matches!(batch.body, Body::Emptied { .. }))
    }

    pub fn standing(&self, batch: &Batch) -> Standing {
        match batch.txn() {
            None => Standing::Plain,
            Some(txn) if self.open.get(&txn).is_some() => Standing::Open,
            Some(txn) if self.aborted.get(&txn).is_some() => Standing::Ended(Verdict::Abort),
            Some(_) => Standing::Ended(Verdict::Commit),
        }
    }

    /// Stores `batch`, whose offset must be the end of the log.
    pub(in crate::sim) fn append(&mut self, batch: Batch, settings: &Settings, out: &mut Trace) {
        if self.must_roll(&batch, settings) {
            self.segments.push(Segment::at(self.end));
            out.emit(Event::SegmentRolled { at: self.at.clone(), base: self.end });
        }
        self.note_writer(&batch);
        self.end = self.end.next();
        if let Some(active) = self.segments.last_mut() {
            active.push(batch);
        }
    }

    /// Rolling is decided only on append, and by record time (Kafka's `LogSegment.shouldRoll`).
    fn must_roll(&self, batch: &Batch, settings: &Settings) -> bool {
        let Some(active) = self.segments.last() else { return true };
        let Some(oldest) = active.oldest() else { return false };
        let mut max_age = settings.millis(Key::SegmentMs);
        if settings.word(Key::CleanupPolicy) != "delete" {
            max_age = max_age.min(settings.millis(Key::MaxCompactionLagMs));
        }
        active.bytes + batch.bytes() > settings.number(Key::SegmentBytes) || batch.time - oldest > max_age
    }

    fn note_writer(&mut self, batch: &Batch) {
        let Some(writer) = batch.writer else { return };
        let data = (!batch.is_control()).then_some(batch.offset);
        self.producers.insert(writer.id, LastWrite { epoch: writer.epoch, data, time: batch.time });
        let Some(txn) = writer.txn else { return };
        if let Body::Marker(verdict) = batch.body {
            self.open.remove(&txn);
            if verdict == Verdict::Abort {
                self.aborted.insert(txn, ());
            }
        } else if self.open.get(&txn).is_none() {
            self.open.insert(txn, batch.offset);
        }
    }
}
