//! The coordinator's periodic check (Kafka's `GroupCoordinatorShard.cleanupGroupMetadata`).

use super::store::Written;
use super::{Content, OffsetsEvent};
use crate::limits::work::{self, Cost};
use crate::sim::groups::Group;
use crate::sim::timers::{Alarm, AlarmKind, Alarms, Schedule};
use crate::sim::{Event, Instant, Millis, Name, Trace, World};

/// `offsets.retention.minutes`.
const RETENTION: Millis = Millis(7 * Millis::DAY.0);
/// `offsets.retention.check.interval.ms`.
const CHECK: Schedule = Schedule { first: 600_000, period: 600_000 };

impl Group {
    /// The moment from which all its offsets' retention runs. Otherwise each one's runs from its commit.
    pub fn retention_start(&self) -> Option<Instant> {
        self.store.emptied.filter(|_| self.members.is_empty() && !self.has_targets())
    }

    /// From when a check would drop `written`, if nothing changes before.
    fn expiry(&self, written: &Written) -> Option<Instant> {
        work::spend(Cost::Look, 1);
        let at = &written.commit.at;
        let is_kept = self.members.iter().any(|member| member.topics.contains(&at.topic))
            || self.pending(at).is_some()
            || self.is_rebalancing();
        (!is_kept).then(|| self.retention_start().unwrap_or(written.time) + RETENTION)
    }

    fn is_deserted(&self) -> bool {
        self.is_on_broker()
            && self.members.is_empty()
            && self.store.committed.is_empty()
            && self.store.pending.is_empty()
    }
}

impl World {
    /// In order of name, which is then the order of the tombstones.
    pub(super) fn expiry_alarms(&self, runs_from: Instant, add: Alarms) {
        let mut groups: Vec<&Group> = Vec::new();
        for group in work::each(Cost::Entry, &self.groups) {
            groups.insert(groups.partition_point(|other| other.name < group.name), group);
        }
        for group in groups {
            let (kind, due) = match group.store.committed.values().filter_map(|written| group.expiry(written)).min() {
                Some(due) => (AlarmKind::OffsetsExpiry, due),
                None if group.is_deserted() => (AlarmKind::GroupExpiry, runs_from),
                None => continue,
            };
            add(
                CHECK.first_run_from(due.max(runs_from)),
                Alarm { kind, name: group.name.clone(), id: 0, ring: World::expire },
            );
        }
    }

    /// Puts a group that the broker has never heard of in the place of this one.
    pub(in crate::sim) fn replace_group(&mut self, name: &Name, out: &mut Trace) {
        let index = self.open_group(name);
        let group = &mut self.groups[index];
        let partitions = group.committed_partitions().cloned().collect();
        group.store = Default::default();
        group.forget();
        out.emit(Event::OffsetsDropped { group: name.clone(), partitions });
    }

    fn expire(&mut self, Alarm { name, .. }: &Alarm, out: &mut Trace) {
        let group = self.open_group(name);
        let (group, now) = (&mut self.groups[group], self.now);
        let due =
            group.store.committed.iter().filter(|(_, written)| group.expiry(written).is_some_and(|due| due <= now));
        let partitions: Vec<_> = due.map(|(at, _)| at.clone()).collect();
        for at in &partitions {
            group.store.committed.remove(at);
            self.offsets_topic.of(name).append(Content::Tombstone(name.clone(), at.clone()), None, now);
        }
        if !partitions.is_empty() {
            let (since_empty, has_members) = (group.retention_start().is_some(), !group.members.is_empty());
            out.emit(Event::OffsetsDropped { group: name.clone(), partitions: partitions.clone() });
            out.emit(Event::Offsets(OffsetsEvent::Expired {
                group: name.clone(),
                partitions,
                since_empty,
                has_members,
            }));
        }
        if group.is_deserted() {
            (group.store.emptied, group.store.is_used) = (None, false);
            group.forget();
            out.emit(Event::Offsets(OffsetsEvent::Forgotten { group: name.clone() }));
        }
    }
}
