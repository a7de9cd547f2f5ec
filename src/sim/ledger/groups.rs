//! What each group was due, and where its reading will go on from.

use super::logs::{Logs, Written};
use super::resume::{NEVER, Readers};
use super::{Fate, Item, Source, Tally};
use crate::sim::collections::VecMap;
use crate::sim::reading::Fetched;
use crate::sim::{Departure, Edge, Event, Habits, Name, Offset, Target, TopicPartition};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Groups {
    books: VecMap<Name, Book>,
    readers: Readers,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Book {
    pages: VecMap<TopicPartition, Page>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Page {
    first_position: Option<Offset>,
    committed: Option<Offset>,
    /// What compaction had removed before the group came was never due to it.
    compactions_before: Option<u32>,
    processed: Tally,
}

/// One group on one partition, ready to judge any offset.
pub struct Judge<'a> {
    page: Option<&'a Page>,
    log: Option<&'a Written>,
    pub due_from: Offset,
    resumes_at: Offset,
    in_hand: VecMap<Offset, ()>,
}

impl Book {
    fn open(&mut self, at: &TopicPartition, logs: &Logs) -> &mut Page {
        let page = self.pages.entry(at);
        page.compactions_before.get_or_insert(logs.get(at).map_or(0, |log| log.compactions));
        page
    }
}

impl Groups {
    pub fn watch(&mut self, event: &Event, logs: &Logs) {
        self.readers.watch(event);
        match event {
            Event::Committed { group, offsets, .. } => {
                let book = self.books.entry(group);
                offsets.iter().for_each(|(at, offset)| book.open(at, logs).committed = Some(*offset));
            }
            Event::OffsetsDropped { group, partitions } => {
                for at in partitions {
                    let page = self.books.entry(group).open(at, logs);
                    page.first_position = page.first_position.or(page.committed.take());
                }
            }
            Event::Positioned { consumer, at, offset, .. } => {
                if let Some(group) = self.readers.group_of(consumer) {
                    self.books.entry(group).open(at, logs).first_position.get_or_insert(*offset);
                }
            }
            _ => {}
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
        self.readers
            .in_hand(group)
            .filter(|fetched| fetched.at == *at)
            .for_each(|fetched| in_hand.insert(fetched.offset, ()));
        let committed = page.and_then(|page| page.committed);
        let is_known = self.books.get(group).is_some() || self.readers.knows(group);
        let resumes_at =
            log.filter(|_| is_known).map_or(NEVER, |log| self.readers.resumes_at(group, at, committed, log));
        // A group that has not read yet is due what it would read from now on.
        let due_from = page.and_then(|page| page.first_position.or(page.committed)).unwrap_or(resumes_at);
        Judge { page, log, due_from, resumes_at, in_hand }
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
