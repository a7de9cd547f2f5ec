//! The group coordinator: who is in a group, what each member reads, and the committed offsets.

mod calls;
mod membership;
mod range;
mod rebalance;
mod timers;

pub use calls::{Departure, GroupEvent, GroupQuery};
pub use membership::Seat;

use super::offsets::Store;
use super::{Generation, Instant, MemberId, Millis, Name, Offset, TopicPartition, TxnId, World};
use super::{Kind, Place, Refusal};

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
    pub(super) store: Store,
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

impl Group {
    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == id)
    }

    /// As `kafka-consumer-groups --describe --state` spells it.
    pub fn state(&self) -> &'static str {
        match () {
            _ if self.members.is_empty() => "Empty",
            _ if self.sync_deadline.is_some() && self.is_rebalancing() => "CompletingRebalance",
            _ if self.is_rebalancing() => "PreparingRebalance",
            _ => "Stable",
        }
    }

    pub fn is_rebalancing(&self) -> bool {
        self.rebalance_deadline.is_some()
    }
}

impl World {
    pub fn group(&self, name: &Name) -> Option<&Group> {
        self.groups.iter().find(|group| group.name == *name)
    }

    pub(super) fn find_group(&self, name: &Name, place: Place) -> Result<&Group, Refusal> {
        self.group(name).ok_or_else(|| Refusal::unknown(name, &[Kind::Group], place))
    }

    /// The index of the group, which comes into being when it is first named.
    pub(super) fn open_group(&mut self, name: &Name) -> usize {
        self.groups.iter().position(|group| group.name == *name).unwrap_or_else(|| {
            self.groups.push(Group { name: name.clone(), ..Group::default() });
            self.groups.len() - 1
        })
    }
}
