//! Which leader wrote which stretch of a log (Kafka's `LeaderEpochFileCache`).

use super::Log;
use crate::sim::{LeaderEpoch, Offset};

impl Log {
    /// The epoch of the partition, which rises with every change of leader.
    pub fn leader_epoch(&self) -> LeaderEpoch {
        self.replicas.epoch
    }

    /// The leader epoch in which the batch at `offset` was written.
    pub fn epoch_at(&self, offset: Offset) -> LeaderEpoch {
        self.epochs.iter().rfind(|(_, start)| *start <= offset).map_or(LeaderEpoch(0), |(epoch, _)| *epoch)
    }

    /// Where the first later epoch starts, or else the end of the log.
    pub(in crate::sim) fn epoch_end(&self, epoch: LeaderEpoch) -> Offset {
        self.epochs.iter().find(|(other, _)| *other > epoch).map_or(self.end, |(_, start)| self.start.max(*start))
    }

    /// The offset up to which two logs of a partition hold the same history.
    pub fn agrees_until(&self, other: &Log) -> Offset {
        let starts = self.epochs.iter().chain(&other.epochs).map(|(_, start)| *start);
        starts.filter(|start| self.epoch_at(*start) != other.epoch_at(*start)).fold(self.end.min(other.end), Ord::min)
    }

    pub(super) fn begin_epoch(&mut self) {
        self.epochs.retain(|(_, start)| *start < self.end);
        self.epochs.push((self.replicas.epoch, self.end));
    }
}
