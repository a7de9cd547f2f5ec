//! The group coordinator: who is in a group, what each member reads, and the committed offsets.

mod offsets;
mod range;
mod rebalance;

use super::collections::VecMap;
use super::{Generation, Instant, MemberId, Millis, Name, Offset, TopicPartition, TxnId, World};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub name: Name,
    pub generation: Generation,
    /// In order of name, which is the order that the assignor uses.
    pub members: Vec<Member>,
    /// While a rebalance is under way: when it stops waiting for absent members.
    pub rebalance_deadline: Option<Instant>,
    /// When the last join ended, which restarts every member's poll timer.
    pub joined_at: Instant,
    /// After a join that had a crashed member: when the group drops those who have not asked for their assignment.
    sync_deadline: Option<Instant>,
    offsets: VecMap<TopicPartition, Offset>,
    /// Offsets sent to transactions that have not ended, oldest first.
    pending: Vec<Pending>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub id: MemberId,
    pub consumer: Name,
    pub topics: Vec<Name>,
    pub session_timeout: Millis,
    pub rebalance_timeout: Millis,
    pub assignment: Vec<TopicPartition>,
    /// It has asked to join the rebalance under way.
    pub rejoined: bool,
    /// It has been sent its assignment, and has not asked to join since.
    pub synced: bool,
    /// When a member that has never been through a join first asked for one.
    pub new_since: Option<Instant>,
    /// When the heartbeats of a crashed member stopped.
    pub silent_since: Option<Instant>,
}

#[derive(Clone, Debug, PartialEq)]
struct Pending {
    txn: TxnId,
    at: TopicPartition,
    offset: Offset,
    /// A later commit has been written, and wins whatever the transaction does.
    overtaken: bool,
}

impl Group {
    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == id)
    }

    pub fn is_rebalancing(&self) -> bool {
        self.rebalance_deadline.is_some()
    }
}

impl World {
    pub fn group(&self, name: &Name) -> Option<&Group> {
        self.groups.iter().find(|group| group.name == *name)
    }

    /// The index of the group, which comes into being when it is first named.
    pub(super) fn open_group(&mut self, name: &Name) -> usize {
        self.groups.iter().position(|group| group.name == *name).unwrap_or_else(|| {
            self.groups.push(Group { name: name.clone(), ..Group::default() });
            self.groups.len() - 1
        })
    }
}
