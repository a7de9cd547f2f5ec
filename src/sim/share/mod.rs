//! Share groups, whose members share partitions and acknowledge records one by one.

mod acquire;
mod calls;
mod consumer;
mod fingerprint;
mod members;
mod partition;
mod poll;
mod settle;

pub use calls::{Ack, Aspect, Found, Settlement, ShareCommand, ShareEvent, ShareQuery};
pub use consumer::{Mark, ShareConsumer};
pub use members::ShareMember;
pub use partition::{Lock, SharePartition, Slot, State};

use super::client::{Client, Role};
use super::log::Log;
use super::settings::{Key, Settings};
use super::{Event, Failure, Instant, Kind, Name, Offset, Place, Refusal, TopicPartition, Trace, World};
use crate::limits::work::{self, Cost};

pub const SHORTEST_LOCK_MS: i64 = 15_000;

/// The broker's bounds for what a group may set, such as `group.share.min.record.lock.duration.ms`.
const BOUNDS: [(Key, i64, i64, Failure); 4] = [
    (Key::ShareLockMs, SHORTEST_LOCK_MS, 60_000, Failure::SHARE_LOCK_DURATION),
    (Key::ShareDeliveryLimit, 2, 10, Failure::SHARE_DELIVERY_LIMIT),
    (Key::ShareMaxLocks, 100, 4000, Failure::SHARE_MAX_LOCKS),
    (Key::ShareSessionMs, 45_000, 60_000, Failure::SHARE_SESSION),
];

/// What `ShareConsumerConfig` refuses, because it is the group's to decide or has no meaning here.
pub const NOT_FOR_SHARE_CONSUMERS: &[Key] = &[
    Key::AutoOffsetReset,
    Key::EnableAutoCommit,
    Key::IsolationLevel,
    Key::SessionTimeoutMs,
    Key::HeartbeatIntervalMs,
    Key::PartitionAssignmentStrategy,
    Key::GroupProtocol,
    Key::GroupRemoteAssignor,
    Key::GroupInstanceId,
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shares(Vec<ShareGroup>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShareGroup {
    pub name: Name,
    pub settings: Settings,
    /// By name, and a crashed one before its successor.
    pub members: Vec<ShareMember>,
    /// Those from which a member has fetched.
    pub partitions: Vec<SharePartition>,
}

impl Shares {
    pub(super) fn names(&self) -> Vec<Name> {
        self.0.iter().map(|group| group.name.clone()).collect()
    }

    fn open(&mut self, name: &Name) -> &mut ShareGroup {
        let index = self.0.iter().position(|group| group.name == *name).unwrap_or_else(|| {
            self.0.push(ShareGroup { name: name.clone(), ..ShareGroup::default() });
            self.0.len() - 1
        });
        &mut self.0[index]
    }
}

impl ShareGroup {
    pub fn partition(&self, at: &TopicPartition) -> Option<&SharePartition> {
        work::each(Cost::Glance, &self.partitions).find(|partition| partition.at == *at)
    }

    /// Where `share.auto.offset.reset` begins a partition of which nothing is stored.
    fn first_start(&self, log: &Log, now: Instant) -> Option<Offset> {
        let Some(look_back) = self.settings.share_look_back() else {
            return Some(if self.settings.word(Key::ShareAutoOffsetReset) == "latest" {
                log.end()
            } else {
                log.start()
            });
        };
        let recent = log.read_from(log.start()).filter(|batch| now - batch.time <= look_back);
        recent.map(|batch| batch.offset).find(|offset| *offset < log.end() && log.batch(*offset).is_some())
    }

    /// Drops from the leader's memory the partitions that `which` picks, leaving what was stored of them.
    fn unload(&mut self, which: &dyn Fn(&TopicPartition) -> bool, out: &mut Trace) {
        self.partitions.retain_mut(|partition| !which(&partition.at) || partition.reload(out));
    }
}

impl World {
    pub fn share_groups(&self) -> &[ShareGroup] {
        &self.shares.0
    }

    pub fn share_group(&self, name: &Name) -> Option<&ShareGroup> {
        self.shares.0.iter().find(|group| group.name == *name)
    }

    /// The share consumers of `group`, running or not.
    pub fn share_consumers_of<'a>(&'a self, group: &'a Name) -> impl Iterator<Item = (&'a Client, &'a ShareConsumer)> {
        self.clients.iter().filter_map(move |client| match &client.role {
            Role::ShareConsumer(consumer) if consumer.group == *group => Some((client, consumer)),
            _ => None,
        })
    }

    pub fn share_consumer(&self, name: &Name) -> Option<&ShareConsumer> {
        if let Role::ShareConsumer(consumer) = &self.client(name)?.role { Some(consumer) } else { None }
    }

    /// What `kafka-configs` does, to a group that need not exist yet.
    fn configure_share_group(&mut self, name: &Name, changes: &Settings, out: &mut Trace) -> Result<(), Refusal> {
        self.check_free(name, &[Kind::Group, Kind::Queue], Place::Word(0))?;
        let is_new = self.share_group(name).is_none();
        let group = self.shares.open(name);
        let broken = BOUNDS.iter().find(|(key, least, most, _)| !(*least..=*most).contains(&changes.number(*key)));
        let no_reset = (changes.word(Key::ShareAutoOffsetReset) == "none").then_some(Failure::SHARE_RESET);
        if let Some(failure) = no_reset.or(broken.map(|(.., failure)| *failure)) {
            out.fail(name, failure);
            return Ok(());
        }
        group.settings.merge(changes);
        if is_new {
            out.emit(ShareEvent::Opened { group: name.clone() });
        }
        if !is_new || !changes.given.is_empty() {
            out.emit(Event::Altered { name: name.clone(), settings: changes.clone() });
        }
        let to_end = group.settings.word(Key::ShareAutoOffsetReset) == "latest";
        out.emit(ShareEvent::Resets { group: name.clone(), to_end, look_back: group.settings.share_look_back() });
        out.warn_ignored(changes);
        Ok(())
    }

    fn create_share_consumer(
        &mut self,
        name: &Name,
        topic: &Name,
        group: &Name,
        settings: &Settings,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        self.find_topic(topic, Place::Option("topic"))?;
        self.check_free(group, &[Kind::Group, Kind::Queue], Place::Option("group.id"))?;
        self.create_client(name, Role::ShareConsumer(ShareConsumer::new(group, topic)), settings, out)?;
        self.shares.open(group);
        Ok(())
    }

    /// An error keeps the process down.
    pub(super) fn start_share_consumer(&mut self, client: usize, out: &mut Trace) -> Result<(), Failure> {
        let ShareConsumer { group, topic, .. } = self.clients[client].share_consumer();
        out.emit(ShareEvent::Subscribed { group: group.clone(), topic: topic.clone() });
        let is_given = |key: &Key| self.clients[client].settings.is_given(*key);
        if NOT_FOR_SHARE_CONSUMERS.iter().any(is_given) { Err(Failure::SHARE_CLIENT_SETTING) } else { Ok(()) }
    }

    /// As `kafka-share-groups --describe` shows it: from what was last stored.
    pub fn share_lag(&self, group: &Name, log: &Log) -> Option<i64> {
        Some(log.end() - self.share_group(group)?.partition(&log.at)?.stored_progress()?)
    }

    /// Locks live only in the leader's memory, and so do the sessions that acknowledgements need.
    pub(super) fn share_leader_lost(&mut self, at: &TopicPartition, out: &mut Trace) {
        for group in &mut self.shares.0 {
            group.unload(&|partition| partition == at, out);
            if group.partition(at).is_some() {
                out.emit(ShareEvent::Reloaded { group: group.name.clone(), at: at.clone() });
            }
        }
        for client in &mut self.clients {
            if let Role::ShareConsumer(ShareConsumer { session: Some(session), .. }) = &mut client.role {
                session.retain(|partition| partition != at);
            }
        }
    }
}

#[cfg(test)]
mod tests;
