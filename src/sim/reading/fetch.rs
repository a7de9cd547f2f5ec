//! `poll()`: join, auto-commit, find positions, fetch (Kafka's `ClassicKafkaConsumer` and `FetchCollector`).

use super::{Fetched, Position};
use crate::sim::log::{Body, Log, Standing};
use crate::sim::settings::Key;
use crate::sim::{
    Event, Failure, Kind, Move, Name, Offset, Passed, Place, Refusal, TopicPartition, Trace, Verdict, World,
};

/// One poll's records as they are gathered.
struct Haul {
    records: Vec<Fetched>,
    passed: Passed,
    limit: usize,
    read_committed: bool,
}

impl World {
    pub(in crate::sim) fn poll_consumer(&mut self, client: usize, out: &mut Trace) -> Result<(), Refusal> {
        let name = &self.clients[client].name.clone();
        let mut haul = Haul {
            records: Vec::new(),
            passed: Passed::default(),
            limit: self.clients[client].settings.number(Key::MaxPollRecords) as usize,
            read_committed: self.clients[client].habits().read_committed,
        };
        let result = self.gather(client, &mut haul, out);
        let consumer = self.clients[client].consumer_mut();
        consumer.last_poll = self.now;
        consumer.polled = haul.records.into();
        consumer.done = 0;
        out.emit(Event::Polled { consumer: name.clone(), records: consumer.polled.clone(), passed: haul.passed });
        if let Err(failure) = result {
            out.fail(name, failure);
        }
        Ok(())
    }

    fn gather(&mut self, client: usize, haul: &mut Haul, out: &mut Trace) -> Result<(), Failure> {
        if !self.ensure_active(client, out)? {
            return Ok(());
        }
        // The timer is looked at before fetching, so an auto-commit covers earlier polls only.
        if self.now >= self.clients[client].consumer().next_auto_commit {
            self.auto_commit(client, out);
        }
        let claims: Vec<_> = self.clients[client].consumer().claims.keys().cloned().collect();
        self.find_positions(client, &claims, out)?;
        let mut advanced = false;
        for at in &claims {
            if !self.check_position(client, at, out)? {
                continue;
            }
            if !haul.is_full() && !self.bring_into_range(client, at, out) {
                // A poll that has something to return keeps the error for the next one.
                return if advanced { Ok(()) } else { Err(Failure::OUT_OF_RANGE) };
            }
            let (Some(from), Some(log)) = (self.clients[client].consumer().offset(at), self.log(at)) else { continue };
            let to = haul.read(log, from);
            if to != from {
                advanced = true;
                self.clients[client].consumer_mut().claims.entry(at).epoch = Some(log.epoch_at(Offset(to.0 - 1)));
                self.clients[client].move_to(at, to, Move::Fetch, out);
            }
        }
        Ok(())
    }

    /// The committed offset is read only here, for a partition that has no position.
    fn find_positions(&mut self, client: usize, claims: &[TopicPartition], out: &mut Trace) -> Result<(), Failure> {
        let group = self.open_group(&self.clients[client].consumer().group.clone());
        let habits = self.clients[client].habits();
        let position = |world: &World, at| world.clients[client].consumer().claims.get(at).map(|claim| claim.position);
        // One offset waiting in a transaction makes the client retry its whole OffsetFetch.
        let unstable = claims
            .iter()
            .any(|at| position(self, at) == Some(Position::Unknown) && self.groups[group].pending(at).is_some());
        if unstable {
            out.emit(Event::OffsetsUnstable { consumer: self.clients[client].name.clone() });
            return Ok(());
        }
        for at in claims {
            if let (Some(Position::Unknown), Some(committed)) = (position(self, at), self.groups[group].committed(at)) {
                self.clients[client].consumer_mut().claims.entry(at).epoch = self.groups[group].committed_epoch(at);
                self.clients[client].move_to(at, committed, Move::FromCommit, out);
            }
        }
        if habits.reset.is_none() && claims.iter().any(|at| position(self, at) == Some(Position::Unknown)) {
            return Err(Failure::NO_OFFSET);
        }
        for at in claims {
            let (edge, why) = match (position(self, at), habits.reset) {
                (Some(Position::Toward(edge)), _) => (edge, Move::Seek),
                (Some(Position::Unknown), Some(edge)) => (edge, Move::NoCommit(edge)),
                _ => continue,
            };
            if let Some(offset) = self.log(at).map(|log| log.edge(edge, habits.read_committed)) {
                self.clients[client].move_to(at, offset, why, out);
            }
        }
        Ok(())
    }

    /// Resets a position that lies outside the log. False if `auto.offset.reset=none` forbids that.
    fn bring_into_range(&mut self, client: usize, at: &TopicPartition, out: &mut Trace) -> bool {
        let (Some(position), Some(log)) = (self.clients[client].consumer().offset(at), self.log(at)) else {
            return true;
        };
        if position < log.start() || position > log.log_end() {
            let habits = self.clients[client].habits();
            let Some(edge) = habits.reset else { return false };
            let offset = log.edge(edge, habits.read_committed);
            self.clients[client].consumer_mut().claims.entry(at).epoch = None;
            self.clients[client].move_to(at, offset, Move::OutOfRange(edge), out);
        }
        true
    }
}

impl Haul {
    fn is_full(&self) -> bool {
        self.records.len() == self.limit
    }

    /// Reads one partition and gives the new position. A full poll stops before a trailing marker.
    fn read(&mut self, log: &Log, from: Offset) -> Offset {
        let readable = if self.read_committed { log.last_stable() } else { log.end() };
        let mut position = from;
        for batch in log.read_from(from) {
            if self.is_full() {
                self.passed.full = true;
                break;
            }
            if batch.offset >= readable {
                self.passed.held_back = true;
                break;
            }
            position = batch.offset.next();
            match &batch.body {
                Body::Emptied { .. } => {}
                Body::Marker(_) => self.passed.markers += 1,
                Body::Data(_) if self.read_committed && log.standing(batch) == Standing::Ended(Verdict::Abort) => {
                    self.passed.aborted += 1;
                }
                Body::Data(record) => {
                    self.records.push(Fetched { at: log.at.clone(), offset: batch.offset, record: record.clone() });
                }
            }
        }
        position
    }
}
