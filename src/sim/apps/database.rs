//! A database with transactions and unique keys, as PostgreSQL behaves under READ COMMITTED.

use super::Fact;
use crate::limits::work::{self, Cost};
use crate::sim::shared_vec::SharedVec;
use crate::sim::{EVENT_ID, Instant, Name, ServiceId, Total};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Database {
    pub name: Name,
    /// Each owner's tables, by the name of its book.
    pub tables: BTreeMap<Name, Arc<Tables>>,
    /// In order of id. An id is taken at the insert, so a later commit can fill a hole.
    pub outbox: Vec<OutboxRow>,
    /// The partial index that a relay's query uses: the ids of the rows that are not published.
    pub(super) unpublished: BTreeSet<u32>,
    /// The unique index on the outbox's event ids.
    pub(super) event_ids: Arc<BTreeSet<Option<Name>>>,
    pub(super) last_id: u32,
    /// The writes of open transactions.
    pub open: Vec<(Session, Write)>,
}

/// A service and one of its threads.
pub type Session = (ServiceId, usize);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tables {
    pub rows: SharedVec<Arc<Fact>>,
    pub(in crate::sim) values: BTreeSet<Name>,
    /// The sum of the rows' amounts, or the running total.
    pub total: Total,
    /// The last event applied for each key.
    pub latest: BTreeMap<Name, Arc<Fact>>,
    /// Its part of `processed_events`: the event ids, in the order of their commits.
    pub processed: SharedVec<Name>,
    pub(in crate::sim) ids: BTreeSet<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OutboxRow {
    pub id: u32,
    pub fact: Arc<Fact>,
    pub topic: Name,
    pub status: Status,
    pub lease: Option<(Name, Instant)>,
    pub failures: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, serde::Serialize)]
pub enum Status {
    Pending,
    Published,
    Failed,
}

impl Status {
    pub const ALL: [Status; 3] = [Status::Pending, Status::Published, Status::Failed];

    pub fn name(self) -> &'static str {
        ["PENDING", "PUBLISHED", "FAILED"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    Row { book: Name, fact: Arc<Fact> },
    Add { book: Name, amount: Name },
    Latest { book: Name, fact: Arc<Fact> },
    Processed { book: Name, id: Name },
    Outbox(OutboxRow),
    Lease { id: u32, owner: Name, until: Instant },
}

/// Why an insert under a unique key cannot go in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conflict {
    Duplicate,
    /// Another open transaction has that key. The insert waits to see how it ends.
    Locked,
}

impl Write {
    fn has_key_of(&self, other: &Write) -> bool {
        match (self, other) {
            (Write::Row { book, fact }, Write::Row { book: its, fact: theirs }) => {
                (book, &fact.value) == (its, &theirs.value)
            }
            (Write::Latest { book, fact }, Write::Latest { book: its, fact: theirs }) => {
                (book, &fact.key) == (its, &theirs.key)
            }
            (Write::Outbox(row), Write::Outbox(theirs)) => row.fact.header(EVENT_ID) == theirs.fact.header(EVENT_ID),
            (Write::Processed { .. }, _) => self == other,
            _ => false,
        }
    }
}

impl Database {
    pub(super) fn named(name: &Name) -> Database {
        Database { name: name.clone(), ..Database::default() }
    }

    pub fn tables(&self, book: &Name) -> Option<&Tables> {
        self.tables.get(book).map(Arc::as_ref)
    }

    pub fn count(&self, status: Status) -> usize {
        match status {
            Status::Published => self.outbox.len() - self.unpublished.len(),
            _ => self.unpublished().filter(|row| row.status == status).count(),
        }
    }

    pub fn unpublished(&self) -> impl Iterator<Item = &OutboxRow> {
        work::each(Cost::Visit, &self.unpublished).filter_map(|id| self.rows_after(id - 1).first())
    }

    pub(super) fn rows_after(&self, id: u32) -> &[OutboxRow] {
        &self.outbox[self.outbox.partition_point(|row| row.id <= id)..]
    }

    pub(super) fn set_status(&mut self, id: u32, status: Status) {
        let Some(row) = self.row_mut(id) else { return };
        row.status = status;
        if status == Status::Published {
            self.unpublished.remove(&id);
        } else {
            self.unpublished.insert(id);
        }
    }

    pub(super) fn has_processed(&self, book: &Name, id: &Name) -> bool {
        self.tables(book).is_some_and(|tables| tables.ids.contains(id))
    }

    pub(super) fn next_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    pub(super) fn row_mut(&mut self, id: u32) -> Option<&mut OutboxRow> {
        let index = self.outbox.binary_search_by_key(&id, |row| row.id).ok()?;
        self.outbox.get_mut(index)
    }

    /// Whether an open claim holds the row, so that `FOR UPDATE SKIP LOCKED` passes over it.
    pub fn is_locked(&self, row: &OutboxRow) -> bool {
        work::each(Cost::Scan, &self.open).any(|(_, write)| matches!(write, Write::Lease { id, .. } if *id == row.id))
    }

    pub(super) fn conflict(&self, session: Session, write: &Write) -> Option<Conflict> {
        let is_there = match write {
            Write::Row { book, fact } => self.tables(book).is_some_and(|tables| tables.values.contains(&fact.name())),
            Write::Processed { book, id } => self.has_processed(book, id),
            Write::Outbox(new) => self.event_ids.contains(&new.fact.header(EVENT_ID).cloned()),
            _ => false,
        };
        let is_held =
            || work::each(Cost::Scan, &self.open).any(|(owner, other)| *owner != session && other.has_key_of(write));
        if is_there { Some(Conflict::Duplicate) } else { is_held().then_some(Conflict::Locked) }
    }

    /// Ends a session's transaction, and gives its writes.
    pub(super) fn end(&mut self, session: Session, commit: bool) -> Vec<Write> {
        let writes: Vec<_> = self.open.extract_if(.., |(owner, _)| *owner == session).map(|(_, write)| write).collect();
        writes.iter().filter(|_| commit).for_each(|write| self.store(write.clone()));
        writes
    }

    fn store(&mut self, write: Write) {
        match write {
            Write::Row { book, fact } => {
                let tables = Arc::make_mut(self.tables.entry(book.clone()).or_default());
                tables.values.insert(fact.name());
                tables.total.add(&fact.amount());
                tables.rows.push(fact);
            }
            Write::Add { book, amount } => {
                Arc::make_mut(self.tables.entry(book.clone()).or_default()).total.add(&amount)
            }
            Write::Latest { book, fact } => {
                Arc::make_mut(self.tables.entry(book.clone()).or_default())
                    .latest
                    .insert(fact.key.clone().unwrap_or_default(), fact);
            }
            Write::Processed { book, id } => {
                let tables = Arc::make_mut(self.tables.entry(book.clone()).or_default());
                tables.ids.insert(id.clone());
                tables.processed.push(id);
            }
            Write::Outbox(row) => {
                self.unpublished.insert(row.id);
                Arc::make_mut(&mut self.event_ids).insert(row.fact.header(EVENT_ID).cloned());
                self.outbox.insert(self.outbox.partition_point(|other| other.id < row.id), row)
            }
            Write::Lease { id, owner, until } => {
                self.row_mut(id).into_iter().for_each(|row| row.lease = Some((owner.clone(), until)))
            }
        }
    }
}
