//! Kafka's `AbstractStickyAssignor`, without racks.

use super::{Assignment, claimant, ordered};

impl Assignment<'_> {
    pub(super) fn sticky(&mut self) {
        let members = self.members;
        self.start_from(&|at| claimant(members, at));
        if self.subscriptions_are_equal() {
            self.sticky_by_quota();
        } else {
            self.sticky_by_moves();
        }
    }

    /// Owners keep their lowest partitions up to the quota, and the rest is dealt in turn.
    fn sticky_by_quota(&mut self) {
        let (floor, mut extras) = (self.all().len() / self.members.len(), self.all().len() % self.members.len());
        let (mut below, mut at_floor) = (Vec::new(), Vec::new());
        for member in 0..self.members.len() {
            let number = |partition: usize| self.partitions[partition].partition;
            let held = ordered(self.held_by(Some(member), self.all()), &|one, other| number(one) < number(other));
            let keeps_extra = held.len() > floor && extras > 0;
            if keeps_extra {
                extras -= 1;
            } else {
                if held.len() < floor { &mut below } else { &mut at_floor }.push(member);
            }
            held.iter().skip(floor + usize::from(keeps_extra)).for_each(|partition| self.give(*partition, None));
        }
        for partition in self.held_by(None, self.all()) {
            let member = if below.is_empty() { &mut at_floor } else { &mut below }.remove(0);
            self.give(partition, Some(member));
            if self.loads[member] <= floor {
                if self.loads[member] < floor { &mut below } else { &mut at_floor }.push(member);
            }
        }
    }

    /// Free partitions go to the least loaded reader. Then partitions move while that narrows a gap of two or more.
    fn sticky_by_moves(&mut self) {
        let topics = self.topics.clone();
        let order = ordered(0..topics.len(), &|one, other| topics[one].readers.len() < topics[other].readers.len());
        let earlier = self.owners.clone();
        for topic in order.iter().map(|index| &topics[*index]) {
            for partition in self.held_by(None, topic.partitions.clone()) {
                self.give(partition, self.least_loaded(&topic.readers));
            }
        }
        let dealt = self.owners.clone();
        for only_free in [true, false] {
            let mut moved = true;
            while std::mem::take(&mut moved) {
                for topic in order.iter().map(|index| &topics[*index]) {
                    for partition in topic.partitions.clone().filter(|each| !only_free || earlier[*each].is_none()) {
                        let to = self.least_loaded(&topic.readers);
                        let load = |member: Option<usize>| member.map_or(0, |member| self.loads[member]);
                        if load(self.owners[partition]) > load(to) + 1 {
                            // Rather than swap two partitions of a topic, an earlier move is undone.
                            let undoes = |each: &usize| dealt[*each] == to && self.owners[*each] == dealt[partition];
                            let undone = topic.partitions.clone().find(undoes).filter(|_| dealt[partition] != to);
                            self.give(undone.unwrap_or(partition), to);
                            moved = true;
                        }
                    }
                }
            }
        }
    }
}
