//! Joining and leaving under the classic, eager protocol (Kafka's `GroupMetadataManager`).

use super::{Group, Member, range};
use crate::sim::log::Topic;
use crate::sim::{Departure, Event, Generation, Instant, MemberId, Trace};

impl Member {
    /// When the coordinator gives up on a crashed member. One that waits in a join is kept until the join ends.
    pub fn session_expiry(&self) -> Option<Instant> {
        self.silent_since.filter(|_| !self.rejoined).map(|since| since + self.session_timeout)
    }
}

impl Group {
    /// A JoinGroup request, from a newcomer or a known member.
    pub(in crate::sim) fn join(&mut self, member: Member, topics: &[Topic], now: Instant, out: &mut Trace) {
        match self.members.iter_mut().find(|known| known.id == member.id) {
            Some(known) => known.rejoined = true,
            None => {
                let place = self.members.partition_point(|other| other.consumer <= member.consumer);
                self.members.insert(place, member);
            }
        }
        self.rebalance(topics, now, out);
    }

    pub(in crate::sim) fn remove(
        &mut self,
        id: MemberId,
        why: Departure,
        topics: &[Topic],
        now: Instant,
        out: &mut Trace,
    ) {
        if let Some(index) = self.members.iter().position(|member| member.id == id) {
            let consumer = self.members.remove(index).consumer;
            out.emit(Event::MemberLeft { group: self.name.clone(), consumer, why });
            self.rebalance(topics, now, out);
        }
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

    /// Starts a rebalance unless one is under way, and ends it once every member has rejoined.
    fn rebalance(&mut self, topics: &[Topic], now: Instant, out: &mut Trace) {
        if !self.is_rebalancing() {
            let patience = self.members.iter().map(|member| member.rebalance_timeout).max().unwrap_or_default();
            self.rebalance_deadline = Some(now + patience);
            out.emit(Event::RebalanceStarted { group: self.name.clone() });
        }
        if self.absent().next().is_some() {
            return;
        }
        self.rebalance_deadline = None;
        self.generation = Generation(self.generation.0 + 1);
        range::assign(&mut self.members, topics);
        for member in &mut self.members {
            member.rejoined = false;
            member.silent_since = member.silent_since.and(Some(now));
        }
        out.emit(Event::RebalanceEnded { group: self.name.clone(), generation: self.generation });
    }
}
