//! The consumer's side of a rebalance (Kafka's `ConsumerCoordinator`). It happens only inside `poll()`.

use super::{Claim, Client, Consumer};
use crate::sim::collections::VecMap;
use crate::sim::group::Member;
use crate::sim::settings::Key;
use crate::sim::{Departure, Event, Failure, Instant, MemberId, Trace, World};

/// The broker's `group.min.session.timeout.ms` and `group.max.session.timeout.ms`.
const SESSION_TIMEOUTS: std::ops::RangeInclusive<i64> = 6000..=1_800_000;

impl World {
    /// The coordinator's entry for this consumer, unless it never joined or has been removed.
    pub fn membership(&self, consumer: &Consumer) -> Option<&Member> {
        self.group(&consumer.group)?.member(consumer.member?)
    }

    /// When a member that does not poll will leave its group. The timer rests while it waits in a join.
    pub(in crate::sim) fn poll_expiry(&self, client: &Client) -> Option<Instant> {
        let consumer = client.consumer();
        let member = self.membership(consumer)?;
        let since = consumer.last_poll.max(self.group(&consumer.group)?.joined_at);
        (!member.rejoined).then(|| since + client.settings.millis(Key::MaxPollIntervalMs))
    }

    /// Joins or rejoins if need be, and says whether the consumer now has its assignment.
    pub(super) fn ensure_active(&mut self, client: usize, out: &mut Trace) -> Result<bool, Failure> {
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
        if let Some(member) = consumer.member.and_then(|id| group.member(id)).filter(|_| consumer.is_joining()) {
            consumer.generation = Some(group.generation);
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
            out.emit(Event::Revoked { consumer: client.name.clone() });
        }
        let consumer = client.consumer_mut();
        consumer.claims = VecMap::default();
        consumer.generation = None;
    }

    fn join(&mut self, client: usize, group: usize, out: &mut Trace) -> Result<(), Failure> {
        let known = self.membership(self.clients[client].consumer()).map(|member| member.id);
        let client = &mut self.clients[client];
        if !SESSION_TIMEOUTS.contains(&client.settings.number(Key::SessionTimeoutMs)) {
            client.consumer_mut().join_refused = true;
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
        client.consumer_mut().member = Some(member.id);
        self.groups[group].join(member, &self.topics, self.now, out);
        Ok(())
    }

    /// Sends LeaveGroup. The consumer keeps its claims until its next poll tells it that they are lost.
    pub(in crate::sim) fn leave(&mut self, client: usize, why: Departure, out: &mut Trace) {
        let group = self.open_group(&self.clients[client].consumer().group.clone());
        if let Some(id) = self.clients[client].consumer_mut().member.take() {
            self.groups[group].remove(&|member| member.id == id, why, &self.topics, self.now, out);
        }
    }
}
