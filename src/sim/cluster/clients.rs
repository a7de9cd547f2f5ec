//! What producers and consumers meet at a partition's leader.

use super::{BrokerId, ClusterEvent};
use crate::sim::log::{Batch, Log};
use crate::sim::{Failure, LeaderEpoch, Move, Offset, TopicPartition, Trace, World};

/// What a produce request waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Acks {
    Nothing,
    Leader,
    All,
}

impl World {
    pub fn is_online(&self, at: &TopicPartition) -> bool {
        self.log(at).is_some_and(Log::is_online)
    }

    /// The leader, if it runs.
    pub fn leader_of(&self, at: &TopicPartition) -> Option<u32> {
        self.log(at).filter(|log| log.is_online())?.replicas.leader.map(|BrokerId(id)| id)
    }

    /// The leader stores one batch's records at the next offsets, and gives the first.
    pub(in crate::sim) fn leader_append(
        &mut self,
        at: &TopicPartition,
        batches: Vec<Batch>,
        acks: Acks,
        out: &mut Trace,
    ) -> Result<Offset, Failure> {
        let (log, settings) = self.open_log(at).filter(|(log, _)| log.is_online()).ok_or(Failure::NOT_LEADER)?;
        if acks == Acks::All && !log.accepts_acks_all(settings) {
            return Err(Failure::NOT_ENOUGH_REPLICAS);
        }
        let first = log.log_end();
        log.append_all(batches, settings, out);
        Ok(first)
    }

    /// The answer to `acks=all` for what was written up to `last` in `epoch`, or `None` while the leader holds it back.
    pub(in crate::sim) fn replication(
        &self,
        at: &TopicPartition,
        last: Offset,
        epoch: LeaderEpoch,
    ) -> Option<Result<(), Failure>> {
        match self.log(at).filter(|log| log.is_online() && log.leader_epoch() == epoch) {
            Some(log) => (log.end() > last).then_some(Ok(())),
            None => Some(Err(Failure::NOT_LEADER)),
        }
    }

    /// Whether the consumer can fetch from `at` now. A position past the end of its epoch is moved
    /// back to there, or refused (Kafka's `SubscriptionState.maybeCompleteValidation`).
    pub(in crate::sim) fn check_position(
        &mut self,
        client: usize,
        at: &TopicPartition,
        out: &mut Trace,
    ) -> Result<bool, Failure> {
        let Some(log) = self.log(at) else { return Ok(false) };
        let (name, consumer) = (self.clients[client].name.clone(), self.clients[client].consumer());
        let read = consumer.offset(at).zip(consumer.claims.get(at).and_then(|claim| claim.epoch));
        let cut = read.map(|(from, epoch)| (from, log.epoch_end(epoch))).filter(|(from, to)| to < from);
        let epoch_before_cut = cut.map(|(_, to)| log.epoch_at(Offset(to.0 - 1)));
        let (is_online, has_leader, now) = (log.is_online(), log.replicas.leader.is_some(), Some(log.leader_epoch()));
        let may_move = self.clients[client].habits().reset.is_some();
        let claim = self.clients[client].consumer_mut().claims.entry(at.clone()).or_default();
        if !is_online {
            claim.awaits_check |= claim.checked_in.is_none() || (has_leader && claim.checked_in != now);
            out.emit(ClusterEvent::Unreachable { consumer: name, at: at.clone() });
            return Ok(false);
        }
        (claim.checked_in, claim.awaits_check) = (now, cut.is_some() && !may_move);
        if claim.awaits_check {
            return Err(Failure::LOG_TRUNCATED);
        }
        if let Some((from, to)) = cut {
            claim.epoch = claim.epoch.min(epoch_before_cut);
            out.emit(ClusterEvent::Rewound { consumer: name, at: at.clone(), from, to });
            self.clients[client].move_to(at, to, Move::Fetch, out);
        }
        Ok(true)
    }
}
