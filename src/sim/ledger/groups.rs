//! What each group was due, and where its reading will go on from.

use super::logs::{Logs, Written};
use super::{Fate, Item, Source, Tally};
use crate::sim::client::Fetched;
use crate::sim::collections::VecMap;
use crate::sim::{Departure, Edge, Event, Habits, Name, Offset, Target, TopicPartition};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Groups {
    books: VecMap<Name, Book>,
    /// Running consumers, oldest first.
    readers: Vec<Reader>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Book {
    pages: VecMap<TopicPartition, Page>,
    /// The settings that a restart would bring back: those of the consumer that started last.
    habits: Option<Habits>,
    rebalancing: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Page {
    first_position: Option<Offset>,
    committed: Option<Offset>,
    /// What compaction had removed before the group came was never due to it.
    compactions_before: Option<u32>,
    processed: Tally,
}

#[derive(Clone, Debug, PartialEq)]
struct Reader {
    name: Name,
    group: Name,
    habits: Habits,
    positions: VecMap<TopicPartition, Target>,
    polled: Arc<[Fetched]>,
    done: usize,
}

/// One group on one partition, ready to judge any offset.
pub struct Judge<'a> {
    page: Option<&'a Page>,
    log: Option<&'a Written>,
    pub due_from: Offset,
    resumes_at: Offset,
    in_hand: VecMap<Offset, ()>,
}

const NEVER: Offset = Offset(i64::MAX);

impl Book {
    fn open(&mut self, at: &TopicPartition, logs: &Logs) -> &mut Page {
        let page = self.pages.entry(at);
        page.compactions_before.get_or_insert(logs.get(at).map_or(0, |log| log.compactions));
        page
    }
}

impl Groups {
    pub fn watch(&mut self, event: &Event, logs: &Logs) {
        match event {
            Event::Subscribed { consumer, group, habits } => {
                self.books.entry(group).habits = Some(*habits);
                let (name, group, positions) = (consumer.clone(), group.clone(), VecMap::default());
                self.readers.push(Reader { name, group, habits: *habits, positions, polled: Arc::default(), done: 0 });
            }
            Event::Stopped { client, .. } => self.readers.retain(|reader| reader.name != *client),
            Event::RebalanceStarted { group } => self.books.entry(group).rebalancing = true,
            Event::RebalanceEnded { group, .. } => self.books.entry(group).rebalancing = false,
            Event::Committed { group, offsets, .. } => {
                let book = self.books.entry(group);
                offsets.iter().for_each(|(at, offset)| book.open(at, logs).committed = Some(*offset));
            }
            // A session that expires is that of a dead process, whose successor may bear the same name.
            Event::MemberLeft { consumer, why: Departure::PollExpired, .. } | Event::Revoked { consumer } => {
                self.update(consumer, &mut |reader, _| reader.positions = VecMap::default());
            }
            Event::Positioned { consumer, at, offset, .. } => self.update(consumer, &mut |reader, book| {
                reader.positions.insert(at.clone(), Target::Offset(*offset));
                book.open(at, logs).first_position.get_or_insert(*offset);
            }),
            Event::SeekPending { consumer, at, edge } => {
                self.update(consumer, &mut |reader, _| reader.positions.insert(at.clone(), Target::Edge(*edge)));
            }
            Event::Polled { consumer, records, .. } => {
                self.update(consumer, &mut |reader, _| (reader.polled, reader.done) = (records.clone(), 0));
            }
            Event::Processed { consumer, records, .. } => {
                self.update(consumer, &mut |reader, _| reader.done += records.len())
            }
            _ => {}
        }
    }

    fn update(&mut self, consumer: &Name, change: &mut dyn FnMut(&mut Reader, &mut Book)) {
        if let Some(reader) = self.readers.iter_mut().find(|reader| reader.name == *consumer) {
            let book = self.books.entry(&reader.group);
            change(reader, book);
        }
    }

    pub fn count(&mut self, group: &Name, at: &TopicPartition, offset: Offset) -> u32 {
        self.books.entry(group).pages.entry(at).processed.count(offset.0 as usize)
    }

    pub fn times(&self, group: &Name, at: &TopicPartition, offset: Offset) -> u32 {
        self.page(group, at).map_or(0, |page| page.processed.times(offset.0 as usize))
    }

    pub fn processed_to(&self, group: &Name, at: &TopicPartition) -> Offset {
        Offset(self.page(group, at).map_or(0, |page| page.processed.0.len() as i64))
    }

    fn page(&self, group: &Name, at: &TopicPartition) -> Option<&Page> {
        self.books.get(group)?.pages.get(at)
    }

    pub fn lost(&self, group: &Name, logs: &Logs) -> Vec<Item> {
        let mut lost = Vec::new();
        for at in self.books.get(group).iter().flat_map(|book| book.pages.keys()) {
            let Some(log) = logs.get(at) else { continue };
            let judge = self.judge(group, at, logs);
            for offset in (judge.due_from.0..log.end().0).map(Offset).filter(|offset| judge.fate(*offset) == Fate::Lost)
            {
                let value = log.entry(offset).and_then(|entry| entry.record.as_ref()?.value.clone());
                lost.push(Item { source: Source::Record(at.clone(), offset), value });
            }
        }
        lost
    }

    pub fn judge<'a>(&'a self, group: &Name, at: &TopicPartition, logs: &'a Logs) -> Judge<'a> {
        let (page, log) = (self.page(group, at), logs.get(at));
        let mut in_hand = VecMap::default();
        for reader in self.readers.iter().filter(|reader| reader.group == *group) {
            let waiting = reader.polled[reader.done..].iter().filter(|fetched| fetched.at == *at);
            waiting.for_each(|fetched| in_hand.insert(fetched.offset, ()));
        }
        let resumes_at =
            self.books.get(group).zip(log).map_or(NEVER, |(book, log)| self.resumes_at(group, book, at, log));
        // A group that has not read yet is due what it would read from now on.
        let due_from = page.and_then(|page| page.first_position.or(page.committed)).unwrap_or(resumes_at);
        Judge { page, log, due_from, resumes_at, in_hand }
    }

    /// The first offset that the group will be handed if nobody seeks, resets or crashes.
    fn resumes_at(&self, group: &Name, book: &Book, at: &TopicPartition, log: &Written) -> Offset {
        let owner = self.readers.iter().find(|reader| reader.group == *group && reader.positions.get(at).is_some());
        let habits = owner.map(|reader| reader.habits).or(book.habits);
        let edge = |edge| match edge {
            Edge::Earliest => log.start,
            Edge::Latest if habits.is_some_and(|habits| habits.read_committed) => log.first_undecided(),
            Edge::Latest => log.end(),
        };
        let next = match owner.and_then(|reader| reader.positions.get(at)) {
            Some(Target::Edge(target)) if !book.rebalancing => Some(edge(*target)),
            // A rebalance drops positions; only an auto-commit on the way in carries one over.
            Some(Target::Offset(offset)) if !book.rebalancing || habits.is_some_and(|habits| habits.auto_commit) => {
                Some(*offset)
            }
            _ => book.pages.get(at).and_then(|page| page.committed),
        };
        match (next.filter(|next| (log.start..=log.end()).contains(next)), habits) {
            (Some(next), _) => next,
            (None, Some(habits)) => habits.reset.map_or(NEVER, edge),
            (None, None) => log.start,
        }
    }
}

impl Judge<'_> {
    pub fn fate(&self, offset: Offset) -> Fate {
        let times = self.page.map_or(0, |page| page.processed.times(offset.0 as usize));
        let entry = self.log.and_then(|log| log.entry(offset)).filter(|entry| entry.record.is_some());
        match entry {
            _ if times > 0 => Fate::Processed(times),
            _ if self.in_hand.get(&offset).is_some() => Fate::InHand,
            Some(entry) if entry.aborted => Fate::NotDue,
            Some(entry)
                if entry.compacted.is_some()
                    && entry.compacted <= self.page.and_then(|page| page.compactions_before) =>
            {
                Fate::NotDue
            }
            Some(entry) if offset >= self.resumes_at && entry.compacted.is_none() => Fate::ToCome,
            Some(_) if offset >= self.due_from && self.page.is_some() => Fate::Lost,
            _ => Fate::NotDue,
        }
    }
}
