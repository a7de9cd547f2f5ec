//! The consumer's side of a rebalance (Kafka's `ConsumerCoordinator`). It happens only inside `poll()`.

use crate::sim::client::Client;
use crate::sim::collections::VecMap;
use crate::sim::groups::Member;
use crate::sim::offsets::Commit;
use crate::sim::reading::{Claim, Consumer};
use crate::sim::settings::Key;
use crate::sim::{Departure, Event, Failure, Instant, MemberId, Trace, World};
use crate::sim::{Generation, Name};

/// The broker's `group.min.session.timeout.ms` and `group.max.session.timeout.ms`.
const SESSION_TIMEOUTS: std::ops::RangeInclusive<i64> = 6000..=1_800_000;

/// A consumer's own idea of its place in the group.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seat {
    pub member: Option<MemberId>,
    /// The generation that its claims come from, or `None` while it is joining.
    pub generation: Option<Generation>,
    /// The coordinator turned its join down, which leaves the client in the middle of a rebalance.
    pub(super) join_refused: bool,
}

impl Consumer {
    pub fn is_joining(&self) -> bool {
        self.seat.member.is_some() && self.seat.generation.is_none()
    }
}

impl Client {
    pub(in crate::sim) fn check_group_settings(&self) -> Result<(), Failure> {
        if self.settings.number(Key::HeartbeatIntervalMs) >= self.settings.number(Key::SessionTimeoutMs) {
            return Err(Failure::HEARTBEAT_TOO_SLOW);
        }
        Ok(())
    }
}

impl World {
    /// Whether this consumer may commit now.
    pub(in crate::sim) fn check_commit(&self, client: usize, _commits: &[Commit]) -> Result<(), Failure> {
        let consumer = self.clients[client].consumer();
        if consumer.seat.join_refused || !self.membership(consumer).ok_or(Failure::NOT_A_MEMBER)?.synced {
            return Err(Failure::REBALANCING);
        }
        Ok(())
    }

    /// Whether this consumer's offsets may be sent to a transaction.
    pub(in crate::sim) fn check_transactional_commit(&self, client: usize) -> Result<(), Failure> {
        self.membership(self.clients[client].consumer()).map(|_| ()).ok_or(Failure::NOT_A_MEMBER)
    }

    pub(in crate::sim) fn stop_member(&mut self, client: usize, crashed: bool, out: &mut Trace) {
        if !crashed {
            return self.leave(client, Departure::Closed, out);
        }
        let consumer = self.clients[client].consumer();
        let (member, group) = (consumer.seat.member, self.open_group(&consumer.group.clone()));
        member.into_iter().for_each(|id| self.groups[group].fall_silent(id, self.now));
    }

    pub(in crate::sim) fn partitions_added(&mut self, _topic: &Name, _out: &mut Trace) {}

    /// The coordinator's entry for this consumer, unless it never joined or has been removed.
    pub fn membership(&self, consumer: &Consumer) -> Option<&Member> {
        self.group(&consumer.group)?.member(consumer.seat.member?)
    }

    /// When a member that does not poll will leave its group. The timer rests while it waits in a join.
    pub(in crate::sim) fn poll_expiry(&self, client: &Client) -> Option<Instant> {
        let consumer = client.consumer();
        let member = self.membership(consumer)?;
        let since = consumer.last_poll.max(self.group(&consumer.group)?.joined_at);
        (!member.rejoined).then(|| since + client.settings.millis(Key::MaxPollIntervalMs))
    }

    /// Joins or rejoins if need be, and says whether the consumer now has its assignment.
    pub(in crate::sim) fn ensure_active(&mut self, client: usize, out: &mut Trace) -> Result<bool, Failure> {
        let group = self.open_group(&self.clients[client].consumer().group.clone());
        let needs_join = match self.membership(self.clients[client].consumer()) {
            Some(member) => self.groups[group].is_rebalancing() && !member.rejoined,
            None => true,
        };
        if needs_join {
            self.auto_commit(client, out);
            self.revoke(client, out);
            self.join(client, group, out)?;
        }
        let (group, client) = (&self.groups[group], &mut self.clients[client]);
        if let Some(absent) = group.absent().next() {
            let (for_member, dead) = (absent.consumer.clone(), absent.silent_since.is_some());
            out.emit(Event::JoinWaits { consumer: client.name.clone(), group: group.name.clone(), for_member, dead });
            return Ok(false);
        }
        let next_auto_commit = self.now + client.settings.millis(Key::AutoCommitIntervalMs);
        let name = client.name.clone();
        let consumer = client.consumer_mut();
        if let Some(member) = consumer.seat.member.and_then(|id| group.member(id)).filter(|_| consumer.is_joining()) {
            consumer.seat.generation = Some(group.generation);
            consumer.next_auto_commit = next_auto_commit;
            member.assignment.iter().for_each(|at| consumer.claims.insert(at.clone(), Claim::default()));
            out.emit(Event::Assigned { consumer: name, partitions: consumer.claims.keys().cloned().collect() });
        }
        Ok(true)
    }

    /// An eager member gives up everything before it joins, positions included.
    fn revoke(&mut self, client: usize, out: &mut Trace) {
        let client = &mut self.clients[client];
        if !client.consumer().claims.is_empty() {
            out.emit(Event::Revoked {
                consumer: client.name.clone(),
                partitions: client.consumer().claims.keys().cloned().collect(),
            });
        }
        let consumer = client.consumer_mut();
        consumer.claims = VecMap::default();
        consumer.seat.generation = None;
    }

    fn join(&mut self, client: usize, group: usize, out: &mut Trace) -> Result<(), Failure> {
        let known = self.membership(self.clients[client].consumer()).map(|member| member.id);
        let client = &mut self.clients[client];
        if !SESSION_TIMEOUTS.contains(&client.settings.number(Key::SessionTimeoutMs)) {
            client.consumer_mut().seat.join_refused = true;
            return Err(Failure::SESSION_TIMEOUT);
        }
        let member = Member {
            id: known.unwrap_or_else(|| MemberId(self.serial.next())),
            consumer: client.name.clone(),
            topics: client.consumer().topics.clone(),
            session_timeout: client.settings.millis(Key::SessionTimeoutMs),
            rebalance_timeout: client.settings.millis(Key::MaxPollIntervalMs),
            assignment: Vec::new(),
            rejoined: true,
            synced: false,
            new_since: Some(self.now),
            silent_since: None,
        };
        client.consumer_mut().seat.member = Some(member.id);
        self.groups[group].join(member, &self.topics, self.now, out);
        Ok(())
    }

    /// Sends LeaveGroup. The consumer keeps its claims until its next poll tells it that they are lost.
    pub(in crate::sim) fn leave(&mut self, client: usize, why: Departure, out: &mut Trace) {
        let group = self.open_group(&self.clients[client].consumer().group.clone());
        if let Some(id) = self.clients[client].consumer_mut().seat.member.take() {
            self.groups[group].remove(&|member| member.id == id, why, &self.topics, self.now, out);
        }
    }
}
