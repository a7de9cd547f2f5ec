//! Where each group's reading will go on from, and what its consumers have in hand.

mod ages;

use super::logs::Written;
use crate::sim::apps::{AppEvent, Hop, Origin, What};
use crate::sim::groups::{GroupEvent, Recall, Silence};
use crate::sim::reading::Fetched;
use crate::sim::{Departure, Edge, Event, Habits, Name, Offset, Target, TopicPartition};
use std::collections::BTreeMap;
use std::sync::Arc;

pub const NEVER: Offset = Offset(i64::MAX);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Readers {
    /// Oldest first.
    running: Vec<Reader>,
    /// For each group, the settings that a restart would bring back: those of the consumer that started last.
    groups: BTreeMap<Name, Habits>,
    pub ages: ages::Ages,
    /// What services have handed to their worker threads.
    handed_off: Vec<Arc<Hop>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Reader {
    name: Name,
    group: Name,
    habits: Habits,
    positions: BTreeMap<TopicPartition, Target>,
    /// The partitions that its next poll takes away, and whether it auto-commits before that.
    recalled: BTreeMap<TopicPartition, bool>,
    polled: Arc<[Fetched]>,
    done: usize,
}

impl Readers {
    pub fn watch(&mut self, event: &Event) {
        self.ages.watch(event);
        match event {
            Event::Subscribed { consumer, group, habits, .. } => {
                self.groups.insert(group.clone(), *habits);
                let (name, group, habits) = (consumer.clone(), group.clone(), *habits);
                let (positions, recalled, polled) = Default::default();
                self.running.push(Reader { name, group, habits, positions, recalled, polled, done: 0 });
            }
            Event::Stopped { client, .. } => {
                self.running.retain(|reader| reader.name != *client);
                self.handed_off.retain(|hop| hop.client != *client);
            }
            Event::App(AppEvent::Hop(hop)) => self.watch_workers(hop),
            Event::Group(GroupEvent::Recalled { consumer, partitions, how }) => self.update(consumer, &|reader| {
                let commits = reader.habits.auto_commit && matches!(how, Recall::Eager | Recall::Target);
                reader.recalled.extend(partitions.iter().map(|at| (at.clone(), commits)));
            }),
            Event::Assigned { consumer, partitions } => {
                self.update(consumer, &|reader| partitions.iter().for_each(|at| _ = reader.recalled.remove(at)));
            }
            // A session that expires is that of a dead process, whose successor may bear the same name.
            Event::MemberLeft { consumer, why: Departure::PollExpired, .. }
            | Event::Group(
                GroupEvent::KeepsPlace { consumer, why: Silence::Stuck, .. } | GroupEvent::Fenced { consumer, .. },
            ) => {
                self.update(consumer, &|reader| reader.positions = BTreeMap::default());
            }
            Event::Revoked { consumer, partitions } => {
                self.update(consumer, &|reader| partitions.iter().for_each(|at| _ = reader.positions.remove(at)));
            }
            Event::Positioned { consumer, at, offset, .. } => {
                self.update(consumer, &|reader| _ = reader.positions.insert(at.clone(), Target::Offset(*offset)));
            }
            Event::SeekPending { consumer, at, edge } => {
                self.update(consumer, &|reader| _ = reader.positions.insert(at.clone(), Target::Edge(*edge)));
            }
            Event::Polled { consumer, records, .. } => {
                self.update(consumer, &|reader| (reader.polled, reader.done) = (records.clone(), 0));
            }
            Event::Processed { consumer, records, .. } => self.update(consumer, &|reader| reader.done += records.len()),
            _ => {}
        }
    }

    fn watch_workers(&mut self, hop: &Arc<Hop>) {
        match hop.what {
            What::HandedOff => self.handed_off.push(hop.clone()),
            What::Applied | What::Stopped(_) | What::Skipped | What::DeadLettered(_) => {
                let held = self.handed_off.iter().position(|held| held.client == hop.client && held.job == hop.job);
                held.into_iter().for_each(|index| _ = self.handed_off.remove(index));
            }
            _ => {}
        }
    }

    /// What the workers of a group's or a queue's readers have yet to deal with.
    pub fn with_workers(&self, book: &Name) -> impl Iterator<Item = &Origin> {
        self.handed_off.iter().filter(move |hop| hop.book == *book).map(|hop| &hop.job.origin)
    }

    fn update(&mut self, consumer: &Name, change: &dyn Fn(&mut Reader)) {
        self.running.iter_mut().filter(|reader| reader.name == *consumer).for_each(change);
    }

    pub fn knows(&self, group: &Name) -> bool {
        self.groups.contains_key(group)
    }

    pub fn group_of(&self, consumer: &Name) -> Option<&Name> {
        self.running.iter().find(|reader| reader.name == *consumer).map(|reader| &reader.group)
    }

    /// What its consumers have polled and not processed, and what their workers hold.
    pub fn in_hand(&self, group: &Name) -> Vec<&Fetched> {
        let mut held = Vec::new();
        for reader in self.running.iter().filter(|reader| reader.group == *group) {
            held.extend(&reader.polled[reader.done..]);
        }
        for origin in self.with_workers(group) {
            if let Origin::Record(fetched) = origin {
                held.push(fetched);
            }
        }
        held
    }

    /// The first offset that the group will be handed if nobody seeks, resets or crashes.
    pub fn resumes_at(&self, group: &Name, at: &TopicPartition, committed: Option<Offset>, log: &Written) -> Offset {
        let owner = self.running.iter().find(|reader| reader.group == *group && reader.positions.contains_key(at));
        let habits = owner.map(|reader| reader.habits).or(self.groups.get(group).copied());
        let recalled = owner.and_then(|reader| reader.recalled.get(at).copied());
        let edge = |edge| match edge {
            Edge::Earliest => log.start,
            Edge::Latest if habits.is_some_and(|habits| habits.read_committed) => log.first_undecided(),
            Edge::Latest => log.readable_end(),
        };
        // After a truncation, an offset that carries a leader epoch goes back to the cut.
        let checked = |offset, is_commit| match log.cut_before(group, offset, is_commit) {
            Some(_) if habits.is_some_and(|habits| habits.reset.is_none()) => NEVER,
            cut => cut.unwrap_or(offset),
        };
        let next = match owner.and_then(|reader| reader.positions.get(at)) {
            Some(Target::Edge(target)) if recalled.is_none() => Some(edge(*target)),
            // A rebalance drops positions; only an auto-commit on the way in carries one over.
            Some(Target::Offset(offset)) if recalled != Some(false) => Some(checked(*offset, false)),
            _ => committed.map(|offset| checked(offset, true)),
        };
        match (next.filter(|next| (log.start..=log.end()).contains(next)), habits) {
            (Some(next), _) => next,
            (None, Some(Habits { look_back: Some(age), .. })) => self.ages.first_within(at, age, log),
            (None, Some(habits)) => habits.reset.map_or(NEVER, edge),
            (None, None) => log.start,
        }
    }
}
