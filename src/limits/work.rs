//! Counts the work that this thread does. The same script always gives the same count, on any machine.
//!
//! The count is not kept in a world: reading one costs too, and so does all that is done to its copies.

use std::cell::Cell;

/// What one of each costs, in units of work. A unit takes about a nanosecond natively.
#[derive(Clone, Copy)]
pub enum Cost {
    /// An item that a search through a list passes.
    Scan = 2,
    /// An item that is looked into, such as a thread, a row or a partition's lag.
    Visit = 12,
    /// An item that is copied, or entered in a map.
    Entry = 60,
    /// An event, with its entry in the ledger.
    Event = 200,
    /// A record that is made, or read back for an audit.
    Record = 500,
    /// A request that a source turns into an event, with all its headers.
    Request = 7000,
}

thread_local! {
    static SPENT: Cell<u64> = const { Cell::new(0) };
    /// The count at which the tightest budget in force runs out.
    static CEILING: Cell<u64> = const { Cell::new(u64::MAX) };
}

pub fn spend(cost: Cost, count: usize) {
    SPENT.set(SPENT.get() + cost as u64 * count as u64);
}

/// Spends `cost` on each item that is taken.
pub fn each<I: IntoIterator>(cost: Cost, items: I) -> impl Iterator<Item = I::Item> {
    items.into_iter().inspect(move |_| spend(cost, 1))
}

/// Only the difference between two readings means anything.
pub fn spent() -> u64 {
    SPENT.get()
}

/// Whether a budget that covers the work in hand has run out. A loop that can go on for long asks at every turn.
pub fn is_over_budget() -> bool {
    SPENT.get() >= CEILING.get()
}

#[derive(Clone, Copy)]
pub struct Budget {
    left: u64,
}

impl Budget {
    pub fn new(units: u64) -> Budget {
        Budget { left: units }
    }

    pub fn left(self) -> u64 {
        self.left
    }

    pub fn add(&mut self, units: u64) {
        self.left += units;
    }

    /// Does `work` at the cost of this budget, and of any that covers the caller.
    pub fn cover<T>(&mut self, work: impl FnOnce() -> T) -> T {
        /// Puts the ceiling back after a panic too, which a fuzzer or a test survives.
        struct Outer(u64);
        impl Drop for Outer {
            fn drop(&mut self) {
                CEILING.set(self.0);
            }
        }
        let (before, outer) = (spent(), Outer(CEILING.get()));
        CEILING.set(outer.0.min(before + self.left));
        let outcome = work();
        self.left = self.left.saturating_sub(spent() - before);
        outcome
    }
}
