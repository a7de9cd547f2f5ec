//! Where reading starts: the committed offset, or else `auto.offset.reset` (Kafka's `OffsetFetcher`).

use super::line::REQUEST_TIMEOUT;
use super::{Consumer, Position, ReadingEvent};
use crate::sim::timers::Alarm;
use crate::sim::{Edge, Event, Failure, Instant, Move, TopicPartition, Trace, World};

impl Consumer {
    pub fn lacks_a_position(&self) -> bool {
        self.claims.iter().any(|(_, claim)| claim.offset().is_none())
    }

    pub(super) fn next_look_up(&self) -> Option<Instant> {
        let rests_until = |position| if let Position::Resting(until) = position { Some(until) } else { None };
        self.claims.values().filter_map(|claim| rests_until(claim.position)).min()
    }
}

impl World {
    fn position_of(&mut self, client: usize, at: &TopicPartition) -> &mut Position {
        &mut self.clients[client].consumer_mut().claims.entry(at.clone()).or_default().position
    }

    /// The committed offset is read only here, for a partition that has no position.
    /// False if an open transaction holds one of those that are needed.
    pub(in crate::sim) fn find_positions(
        &mut self,
        client: usize,
        claims: &[TopicPartition],
        out: &mut Trace,
    ) -> Result<bool, Failure> {
        let group = self.open_group(&self.clients[client].consumer().group.clone());
        let (habits, librdkafka) = (self.clients[client].habits(), self.clients[client].settings.is_librdkafka());
        let mut unknown = claims.to_vec();
        unknown.retain(|at| *self.position_of(client, at) == Position::Unknown);
        // One offset waiting in a transaction makes the client retry its whole OffsetFetch.
        let wants_stable = !librdkafka || habits.read_committed;
        if wants_stable && unknown.iter().any(|at| self.groups[group].pending(at).is_some()) {
            out.emit(Event::OffsetsUnstable { consumer: self.clients[client].name.clone() });
            return Ok(false);
        }
        unknown.retain(|at| {
            let Some(committed) = self.groups[group].committed(at) else { return true };
            let claim = self.clients[client].consumer_mut().claims.entry(at.clone()).or_default();
            (claim.epoch, claim.store.committed) = (self.groups[group].committed_epoch(at), Some(committed));
            self.clients[client].move_to(at, committed, Move::FromCommit, out);
            false
        });
        if habits.reset.is_none() && !unknown.is_empty() && !librdkafka {
            return Err(Failure::NO_OFFSET);
        }
        if habits.reset.is_none() {
            unknown.iter().for_each(|at| *self.position_of(client, at) = Position::Resetting);
        }
        for at in claims {
            match (*self.position_of(client, at), habits.reset) {
                (Position::Toward(edge), _) => self.look_up(client, at, edge, Move::Seek, out),
                (Position::Unknown, Some(edge)) => self.look_up(client, at, edge, Move::NoCommit(edge), out),
                (Position::Resetting, Some(edge)) => self.look_up(client, at, edge, Move::Reset, out),
                _ => {}
            }
        }
        Ok(true)
    }

    /// Resets a position that lies outside the log. False if `auto.offset.reset=none` forbids that.
    /// A member that is waiting in a join looks the new offset up only afterwards.
    pub(super) fn bring_into_range(
        &mut self,
        client: usize,
        at: &TopicPartition,
        joined: bool,
        out: &mut Trace,
    ) -> bool {
        let (Some(position), Some(log)) = (self.clients[client].consumer().offset(at), self.log(at)) else {
            return true;
        };
        if (log.start()..=log.log_end()).contains(&position) {
            return true;
        }
        match self.clients[client].habits().reset {
            Some(edge) if joined => self.look_up(client, at, edge, Move::OutOfRange(edge), out),
            Some(_) => *self.position_of(client, at) = Position::Resetting,
            None if self.clients[client].settings.is_librdkafka() => {
                *self.position_of(client, at) = Position::Resetting
            }
            None => return false,
        }
        true
    }

    /// Where a reset is due and forbidden, librdkafka reports the error once, and goes on with its other partitions.
    pub(super) fn halt_if_unplaced(&mut self, client: usize, at: &TopicPartition, out: &mut Trace) -> bool {
        let halts =
            self.clients[client].habits().reset.is_none() && *self.position_of(client, at) == Position::Resetting;
        if halts {
            *self.position_of(client, at) = Position::Halted;
            out.fail(&self.clients[client].name, Failure::RESET_FORBIDDEN);
        }
        halts
    }

    /// A ListOffsets request. If the leader cannot answer yet, the next poll asks again.
    fn look_up(&mut self, client: usize, at: &TopicPartition, edge: Edge, why: Move, out: &mut Trace) {
        let habits = self.clients[client].habits();
        self.clients[client].consumer_mut().claims.entry(at.clone()).or_default().epoch = None;
        if why != Move::Seek {
            *self.position_of(client, at) = Position::Resetting;
        }
        let Some(log) = self.log(at).filter(|log| log.can_look_up(edge)) else { return };
        let (found, why) = match habits.look_back.filter(|_| why != Move::Seek) {
            Some(age) => {
                let readable = log.edge(Edge::Latest, habits.read_committed);
                (log.first_since(Instant(self.now.0 - age.0)).filter(|offset| *offset < readable), Move::Reset)
            }
            None => (Some(log.edge(edge, habits.read_committed)), why),
        };
        match found {
            Some(offset) => self.clients[client].move_to(at, offset, why, out),
            None => {
                *self.position_of(client, at) = Position::Resting(self.now + REQUEST_TIMEOUT);
                out.emit(ReadingEvent::ResetPending { consumer: self.clients[client].name.clone(), at: at.clone() })
            }
        }
    }

    pub(super) fn allow_look_ups(&mut self, alarm: &Alarm, _out: &mut Trace) {
        let (client, due) = (alarm.id as usize, Position::Resting(self.now));
        for at in self.clients[client].consumer().claims.keys().cloned().collect::<Vec<_>>() {
            if *self.position_of(client, &at) == due {
                *self.position_of(client, &at) = Position::Resetting;
            }
        }
    }
}
