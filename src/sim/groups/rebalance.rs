//! Joining and leaving under the classic, eager protocol (Kafka's `GroupMetadataManager`).

use super::{Group, Member, range};
use crate::sim::log::Topic;
use crate::sim::{Departure, Event, Generation, Instant, MemberId, Millis, Trace};

/// How long the coordinator lets a newcomer wait in its first join.
const NEW_MEMBER_JOIN_TIMEOUT: Millis = Millis(300_000);

impl Member {
    /// When the coordinator gives up on a newcomer or a crashed member. Any other is kept while it waits in a join.
    pub fn session_expiry(&self) -> Option<Instant> {
        let silence = self.silent_since.filter(|_| !self.rejoined).map(|since| since + self.session_timeout);
        self.new_since.map(|since| since + NEW_MEMBER_JOIN_TIMEOUT).or(silence)
    }

    /// The coordinator answers the request that this member waited in, which counts as a heartbeat.
    fn release(&mut self, now: Instant) {
        self.rejoined = false;
        self.silent_since = self.silent_since.and(Some(now));
    }
}

impl Group {
    /// A JoinGroup request, from a newcomer or a known member.
    pub(in crate::sim) fn join(&mut self, member: Member, topics: &[Topic], now: Instant, out: &mut Trace) {
        self.abandon_sync(now);
        match self.members.iter_mut().find(|known| known.id == member.id) {
            Some(known) => (known.rejoined, known.synced) = (true, false),
            None => {
                let place = self.members.partition_point(|other| other.consumer <= member.consumer);
                self.members.insert(place, member);
            }
        }
        self.rebalance(topics, now, out);
    }

    pub(in crate::sim) fn remove(
        &mut self,
        leaves: &dyn Fn(&Member) -> bool,
        why: Departure,
        topics: &[Topic],
        now: Instant,
        out: &mut Trace,
    ) {
        let before = self.members.len();
        for member in self.members.extract_if(.., |member| leaves(member)) {
            let is_live_newcomer = why == Departure::SessionExpired && member.silent_since.is_none();
            let why = if is_live_newcomer { Departure::WaitedTooLong } else { why };
            out.emit(Event::MemberLeft { group: self.name.clone(), consumer: member.consumer, why });
        }
        if self.members.len() < before {
            self.abandon_sync(now);
            self.rebalance(topics, now, out);
        }
    }

    /// When the group stops waiting for members to rejoin, or to ask for their assignment.
    pub(in crate::sim) fn deadline(&self) -> Option<Instant> {
        self.rebalance_deadline.or(self.sync_deadline)
    }

    pub(in crate::sim) fn pass_deadline(&mut self, topics: &[Topic], now: Instant, out: &mut Trace) {
        let in_join = self.sync_deadline.is_none();
        self.remove(
            &|member| !member.rejoined && (in_join || !member.synced),
            Departure::MissedRebalance,
            topics,
            now,
            out,
        );
    }

    pub(in crate::sim) fn fall_silent(&mut self, id: MemberId, now: Instant) {
        if let Some(member) = self.members.iter_mut().find(|member| member.id == id) {
            member.silent_since = Some(now);
        }
    }

    /// The members for which the rebalance under way is waiting.
    pub fn absent(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| self.is_rebalancing() && !member.rejoined)
    }

    /// A change of members sends those who wait for a crashed leader's assignment back to join again.
    fn abandon_sync(&mut self, now: Instant) {
        if self.sync_deadline.take().is_some() && self.rebalance_deadline.take().is_some() {
            self.joined_at = now;
            self.members.iter_mut().filter(|member| member.rejoined).for_each(|member| member.release(now));
        }
    }

    /// Starts a rebalance unless one is under way, and ends it once every member has rejoined.
    fn rebalance(&mut self, topics: &[Topic], now: Instant, out: &mut Trace) {
        let deadline = now + self.members.iter().map(|member| member.rebalance_timeout).max().unwrap_or_default();
        if !self.is_rebalancing() {
            self.rebalance_deadline = Some(deadline);
            out.emit(Event::RebalanceStarted { group: self.name.clone() });
        }
        if self.absent().next().is_some() {
            return;
        }
        self.generation = Generation(self.generation.0 + 1);
        self.joined_at = now;
        // The oldest member leads, and computes the assignment. If it crashed in the join, the others wait for it.
        let leader = self.members.iter().min_by_key(|member| member.id);
        let stalled = leader.is_some_and(|leader| leader.silent_since.is_some());
        self.rebalance_deadline = stalled.then_some(deadline);
        for member in &mut self.members {
            let crashed = member.silent_since.is_some();
            (member.new_since, member.synced) = (None, !crashed && !stalled);
            if crashed {
                self.sync_deadline = Some(deadline);
            }
            if crashed || !stalled {
                member.release(now);
            }
        }
        if !stalled {
            range::assign(&mut self.members, topics);
            out.emit(Event::RebalanceEnded { group: self.name.clone(), generation: self.generation });
        }
    }
}
