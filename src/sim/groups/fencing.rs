//! Whose commits count, and what becomes of a process whose instance id another takes
//! (`validateOffsetCommit` of Kafka's `ClassicGroup` and `ConsumerGroup`).

use super::{GroupEvent, Member, Silence};
use crate::sim::client::Role;
use crate::sim::offsets::Commit;
use crate::sim::{Failure, MemberId, Trace, World};

impl World {
    /// Whether this consumer may commit now.
    pub(in crate::sim) fn check_commit(&self, client: usize, _commits: &[Commit]) -> Result<(), Failure> {
        let client = &self.clients[client];
        let consumer = client.consumer();
        let group = self.group(&consumer.group).ok_or(Failure::NOT_A_MEMBER)?;
        match self.membership(consumer) {
            _ if consumer.seat.join_refused => Err(Failure::REBALANCING),
            Some(member) if !member.synced => Err(Failure::REBALANCING),
            Some(member) if member.silent_since.is_none() => Ok(()),
            _ if !client.uses_consumer_protocol() => Err(Failure::NOT_A_MEMBER),
            // Without an epoch the client still sends its commit, which counts as an outsider's.
            _ if group.members.is_empty() => Ok(()),
            _ if !group.has_targets() && group.holder(client.instance()).is_some() => Err(Failure::FENCED_COMMIT),
            _ => Err(Failure::NOT_A_MEMBER),
        }
    }

    /// Whether this consumer's offsets may be sent to a transaction. Only the coordinator's view counts.
    pub(in crate::sim) fn check_transactional_commit(&self, client: usize) -> Result<(), Failure> {
        let client = &self.clients[client];
        let consumer = client.consumer();
        let group = self.group(&consumer.group).ok_or(Failure::NOT_A_MEMBER)?;
        match consumer.seat.member.and_then(|id| group.member(id)) {
            Some(_) if group.has_targets() || consumer.seat.generation == Some(group.generation) => Ok(()),
            None if !group.has_targets() && group.holder(client.instance()).is_some() => Err(Failure::FENCED_INSTANCE),
            _ => Err(Failure::NOT_A_MEMBER),
        }
    }

    /// The running process behind a member.
    fn process_of(&self, id: MemberId) -> Option<usize> {
        self.clients.iter().position(|client| match &client.role {
            Role::Consumer(consumer) => consumer.seat.member == Some(id) && !consumer.seat.left,
            _ => false,
        })
    }

    /// Those whose join a change of protocol turned away remain in the middle of it.
    pub(super) fn strand_unseated(&mut self, group: usize) {
        for member in &self.groups[group].members {
            if member.silence() == Some(Silence::Unseated)
                && !member.synced
                && let Some(client) = self.process_of(member.id)
            {
                self.clients[client].consumer_mut().seat.join_refused = true;
            }
        }
    }

    /// Tells the running process that holds the instance id of `newcomer`, if there is one.
    pub(super) fn fence_holder(&mut self, group: usize, newcomer: &Member, out: &mut Trace) {
        let group = &self.groups[group];
        let Some(holder) = group.holder(newcomer.instance.as_ref()).filter(|holder| holder.id != newcomer.id) else {
            return;
        };
        let Some(client) = self.process_of(holder.id) else { return };
        let client = &mut self.clients[client];
        out.emit(GroupEvent::Fenced { consumer: client.name.clone(), by: newcomer.consumer.clone() });
        // It hears of it from the request that it waits in, and from its heartbeat.
        let is_beating = holder.silent_since.is_none() && (!holder.rejoined || group.is_completing());
        let seat = &mut client.consumer_mut().seat;
        seat.fenced_polls = u8::from(holder.rejoined) + u8::from(is_beating);
        (seat.join_refused, seat.joining, seat.fatal) = (!is_beating, false, !holder.is_classic());
        if !holder.is_classic() {
            let mut others = group.members.iter().filter(|member| member.id != holder.id);
            seat.group_is_gone = others.all(Member::is_classic);
            client.hold_only(&[], out);
        }
    }
}
