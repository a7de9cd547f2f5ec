//! Brokers, replicas and leaders.

mod calls;

pub use calls::{ClusterCommand, ClusterEvent, ClusterQuery};

use super::log::Batch;
use super::{Failure, LeaderEpoch, Offset, TopicPartition, Trace, World};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cluster {}

/// What a produce request waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Acks {
    Nothing,
    Leader,
    All,
}

impl World {
    pub fn is_online(&self, _at: &TopicPartition) -> bool {
        true
    }

    /// The leader stores one request's records at the next offsets, and gives the first.
    pub(super) fn leader_append(
        &mut self,
        at: &TopicPartition,
        batches: Vec<Batch>,
        _acks: Acks,
        out: &mut Trace,
    ) -> Result<Offset, Failure> {
        let Some((log, settings)) = self.open_log(at) else { unreachable!() };
        let first = log.log_end();
        for batch in batches {
            log.append(Batch { offset: log.log_end(), ..batch }, settings, out);
        }
        Ok(first)
    }

    /// The answer to `acks=all` for what was written up to `last` in `epoch`, or `None` while the leader holds it back.
    pub(super) fn replication(
        &self,
        _at: &TopicPartition,
        _last: Offset,
        _epoch: LeaderEpoch,
    ) -> Option<Result<(), Failure>> {
        Some(Ok(()))
    }

    /// Whether the consumer can fetch from `at` now. A position past a truncation is moved or refused here.
    pub(super) fn check_position(
        &mut self,
        _client: usize,
        at: &TopicPartition,
        _out: &mut Trace,
    ) -> Result<bool, Failure> {
        Ok(self.is_online(at))
    }
}
