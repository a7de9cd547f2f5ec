//! The part of `poll()` that deals with the group: Kafka's `ConsumerCoordinator` under the classic
//! protocol, and its `ConsumerMembershipManager` under the consumer protocol.

use super::{Member, Silence, has, those};
use crate::sim::settings::Key;
use crate::sim::{Failure, MemberId, Trace, World};

/// The broker's `group.min.session.timeout.ms` and `group.max.session.timeout.ms`.
const SESSION_TIMEOUTS: std::ops::RangeInclusive<i64> = 6000..=1_800_000;

impl World {
    /// A cooperative member joins a second time as soon as it has given something up.
    pub(super) fn rejoin_if_needed(&mut self, client: usize, out: &mut Trace) -> Result<(), Failure> {
        while self.needs_join(client, out) {
            self.flush_commits(client, out);
            self.auto_commit(client, out);
            self.join(client, out)?;
        }
        Ok(())
    }

    /// Takes in the answer to its last join first, if that has come.
    fn needs_join(&mut self, client: usize, out: &mut Trace) -> bool {
        let Some((group, index)) = self.entry_of(client) else { return true };
        let (group, client) = (&self.groups[group], &mut self.clients[client]);
        let member = &group.members[index];
        if member.rejoined || !member.synced || member.silent_since.is_some() {
            return !member.rejoined;
        }
        let has_news = group.unaware_leader().is_some_and(|leader| leader.id == member.id);
        let is_called = group.is_rebalancing() || member.summoned || has_news;
        // A static member's successor may subscribe to other topics.
        let is_foreign = member.assignment.iter().any(|at| !member.topics.contains(&at.topic));
        if !client.consumer().is_joining() {
            return is_called;
        }
        // A former leader notices new partitions just before it learns that it leads no longer.
        let seat = &mut client.consumer_mut().seat;
        seat.led = group.leader == Some(member.id);
        let is_called = (std::mem::take(&mut seat.saw_growth) && !seat.led) || is_called;
        if is_foreign || (is_called && member.is_eager()) {
            client.consumer_mut().seat.generation = Some(member.epoch);
            return true;
        }
        client.take_on(member, self.now, out) || is_called
    }

    fn join(&mut self, client: usize, out: &mut Trace) -> Result<(), Failure> {
        let group = self.group_of(client);
        let known = self.membership(self.clients[client].consumer());
        let has_generation = known.is_some_and(|member| !member.synced || member.silence() != Some(Silence::Unseated));
        let (keeps, id) =
            (has_generation && known.is_some_and(|member| !member.is_eager()), known.map(|member| member.id));
        let (group, process) = (&self.groups[group], &mut self.clients[client]);
        // A client that was fenced in a join goes on using its old member id.
        let seat = &process.consumer().seat;
        let is_fenced = id.is_none()
            && seat.join_refused
            && seat.generation.is_some()
            && group.holder(process.instance()).is_some();
        if !keeps && !is_fenced {
            process.hold_only(&[], out);
        }
        if !has_generation && !is_fenced {
            process.consumer_mut().seat.generation = None;
        }
        let member = process.as_member(id.unwrap_or_else(|| MemberId(self.serial.next())), self.now);
        process.consumer_mut().seat.join_refused = true;
        if !SESSION_TIMEOUTS.contains(&process.settings.number(Key::SessionTimeoutMs)) {
            return Err(Failure::SESSION_TIMEOUT);
        } else if !member.assignors.iter().any(|assignor| group.supports(assignor)) {
            return Err(Failure::NO_COMMON_ASSIGNOR);
        } else if is_fenced {
            return Err(Failure::FENCED_INSTANCE);
        }
        self.take_seat(client, member, out);
        Ok(())
    }

    /// Joins if need be, and takes on each assignment that the coordinator sends. It never waits.
    pub(super) fn catch_up(&mut self, client: usize, out: &mut Trace) -> Result<(), Failure> {
        if self.entry_of(client).is_none() && !self.clients[client].consumer().seat.fatal {
            self.flush_commits(client, out);
            let group = self.group_of(client);
            let is_in_use = |holder: &Member| !holder.is_classic() && !holder.is_away();
            if self.groups[group].holder(self.clients[client].instance()).is_some_and(is_in_use) {
                self.clients[client].consumer_mut().seat.fatal = true;
                return Err(Failure::UNRELEASED_INSTANCE);
            } else if self.groups[group].cannot_upgrade() {
                self.clients[client].consumer_mut().seat.fatal = true;
                self.groups[group].turn_joins_away(self.now);
                self.strand_unseated(group);
                return Err(Failure::UPGRADE_FAILED);
            }
            let member = self.clients[client].as_member(MemberId(self.serial.next()), self.now);
            self.take_seat(client, member, out);
        }
        while let Some((group, index)) = self.entry_of(client) {
            if self.groups[group].members[index].is_up_to_date() && !self.clients[client].consumer().is_joining() {
                break;
            }
            self.flush_commits(client, out);
            self.auto_commit(client, out);
            // The client looks positions up in every turn of its loop, so a later step commits them.
            let held = self.clients[client].consumer().partitions();
            let kept = those(&held, &|at| has(&self.groups[group].members[index].assignment, at));
            let _ = self.find_positions(client, &kept, out);
            let member = &mut self.groups[group].members[index];
            self.clients[client].take_on(member, self.now, out);
            (member.owned, member.applying) = (member.assignment.clone(), false);
            self.groups[group].hear_heartbeats(&self.topics, self.now, out);
        }
        Ok(())
    }
}
