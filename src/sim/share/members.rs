//! Who is in a share group, which partitions each fetches from, and the timers that end locks and memberships.

use super::{Settlement, ShareEvent, ShareGroup, State};
use crate::limits::work::{self, Cost};
use crate::sim::client::Client;
use crate::sim::settings::Key;
use crate::sim::timers::{Alarm, AlarmKind, Alarms};
use crate::sim::{Instant, MemberId, Name, TopicPartition, Trace, World};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct ShareMember {
    pub id: MemberId,
    pub consumer: Name,
    pub crashed: bool,
    pub(super) topic: Name,
    /// When it goes: at the end of its session if it has crashed, and otherwise unless it polls.
    pub(super) until: Instant,
}

impl ShareGroup {
    pub(super) fn lose_member(&mut self, id: Option<MemberId>, crashed: bool, now: Instant) {
        let until = now + self.settings.millis(Key::ShareSessionMs);
        self.members.retain_mut(|member| {
            if Some(member.id) == id {
                (member.crashed, member.until) = (true, until);
            }
            crashed || Some(member.id) != id
        });
    }
}

/// Kafka's `SimpleAssignor`: each partition has as few readers as leave no member idle, dealt out in turn.
fn deal(members: usize, partitions: usize, to: usize) -> Vec<usize> {
    work::spend(Cost::Glance, members * partitions);
    let readers = members.div_ceil(partitions);
    let quota = |members_before: usize| (readers * partitions * members_before).div_ceil(members);
    let turns = (0..partitions).flat_map(|round| (0..members).filter(move |&at| round < quota(at + 1) - quota(at)));
    turns.enumerate().filter(|(_, member)| *member == to).map(|(turn, _)| turn / readers).collect()
}

impl World {
    /// `None` if `name` is not a share consumer.
    pub fn share_assignment(&self, name: &Name) -> Option<Vec<TopicPartition>> {
        let consumer = self.share_consumer(name)?;
        let logs = &self.topic(&consumer.topic)?.logs;
        let members = &self.share_group(&consumer.group)?.members;
        let rivals = || members.iter().filter(|member| member.topic == consumer.topic);
        let seat = rivals().position(|member| Some(member.id) == consumer.member);
        let numbers = seat.map(|seat| deal(rivals().count(), logs.len(), seat)).unwrap_or_default();
        Some(numbers.iter().map(|number| logs[*number].at.clone()).collect())
    }

    /// When it leaves its group unless it polls. `None` if it is no member.
    pub(in crate::sim) fn share_poll_expiry(&self, client: &Client) -> Option<Instant> {
        let consumer = client.share_consumer();
        let mut members = self.share_group(&consumer.group)?.members.iter();
        members.find(|member| Some(member.id) == consumer.member).map(|member| member.until)
    }

    /// Nobody waits for anybody: there is no rebalance to sit through.
    pub(super) fn join_share_group(&mut self, client: usize) {
        let client = &mut self.clients[client];
        let (name, until) = (client.name.clone(), self.now + client.settings.millis(Key::MaxPollIntervalMs));
        let consumer = client.share_consumer_mut();
        let id = *consumer.member.get_or_insert_with(|| MemberId(self.serial.next()));
        let members = &mut self.shares.open(&consumer.group).members;
        members.retain(|member| member.id != id);
        let place = members.partition_point(|member| member.consumer <= name);
        members.insert(place, ShareMember { id, consumer: name, crashed: false, topic: consumer.topic.clone(), until });
    }

    pub(in crate::sim) fn share_alarms(&self, add: Alarms) {
        for group in self.share_groups() {
            let mut soonest: BTreeMap<Name, Option<Instant>> = BTreeMap::default();
            for slot in work::each(Cost::Glance, &group.partitions)
                .flat_map(|partition| work::each(Cost::Look, &partition.slots))
            {
                if let State::Acquired(lock) = &slot.state {
                    let due = soonest.entry(lock.holder.clone()).or_default();
                    *due = Some(due.unwrap_or(lock.until).min(lock.until));
                }
            }
            for (name, due) in soonest.iter() {
                let alarm = Alarm { kind: AlarmKind::ShareLock, name: name.clone(), id: 0, ring: World::expire_locks };
                add(due.unwrap_or_default(), alarm);
            }
            for member in &group.members {
                let kind = if member.crashed { AlarmKind::ShareSession } else { AlarmKind::SharePollInterval };
                add(
                    member.until,
                    Alarm { kind, name: member.consumer.clone(), id: member.id.0, ring: World::drop_member },
                );
            }
        }
    }

    fn expire_locks(&mut self, Alarm { name, .. }: &Alarm, out: &mut Trace) {
        for group in &mut self.shares.0 {
            for partition in &mut group.partitions {
                let is_over = |lock: &super::Lock| lock.holder == *name && lock.until <= self.now;
                partition.unlock(name, &is_over, Settlement::Expired, &group.settings, out);
            }
        }
    }

    /// Its locks are not touched: they belong to its connection, not to its membership.
    fn drop_member(&mut self, alarm: &Alarm, out: &mut Trace) {
        for group in &mut self.shares.0 {
            if let Some(index) = group.members.iter().position(|member| member.id.0 == alarm.id) {
                let ShareMember { consumer, crashed, .. } = group.members.remove(index);
                out.emit(ShareEvent::Left { consumer, group: group.name.clone(), crashed });
            }
        }
    }
}
