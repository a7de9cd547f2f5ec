//! How often each of a run of numbered things was processed.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

const PAGE: i64 = 256;

/// Only the pages that hold a count exist, so the numbers may lie billions apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pages: BTreeMap<i64, Arc<Vec<u32>>>,
    /// All of these have been counted, so a search for one that has not need not look at them.
    unbroken: Range<i64>,
}

impl Tally {
    pub fn times(&self, number: i64) -> u32 {
        let page = self.pages.get(&number.div_euclid(PAGE));
        page.and_then(|page| page.get(number.rem_euclid(PAGE) as usize)).copied().unwrap_or(0)
    }

    pub fn count(&mut self, number: i64) -> u32 {
        let (page, index) =
            (Arc::make_mut(self.pages.entry(number.div_euclid(PAGE)).or_default()), number.rem_euclid(PAGE) as usize);
        page.resize(page.len().max(index + 1), 0);
        page[index] += 1;
        if self.unbroken.is_empty() {
            self.unbroken = number..number;
        }
        self.unbroken.end += i64::from(number == self.unbroken.end);
        page[index]
    }

    /// Each number from `first` on that has been counted, with its count.
    pub fn counted_from(&self, first: i64) -> impl Iterator<Item = (i64, u32)> {
        let pages = self.pages.iter().filter(move |(page, _)| **page >= first.div_euclid(PAGE));
        let all = pages.flat_map(|(page, counts)| (page * PAGE..).zip(counts.iter().copied()));
        all.filter(move |(number, times)| *number >= first && *times > 0)
    }

    pub fn first_uncounted_from(&self, mut number: i64) -> i64 {
        if self.unbroken.contains(&number) {
            number = self.unbroken.end;
        }
        while let Some(page) = self.pages.get(&number.div_euclid(PAGE)) {
            let counted = page.iter().skip(number.rem_euclid(PAGE) as usize).take_while(|times| **times > 0).count();
            if counted == 0 {
                break;
            }
            number += counted as i64;
        }
        number
    }

    /// The number after the highest that has been counted.
    pub fn end(&self) -> i64 {
        self.pages.iter().last().map_or(0, |(page, counts)| page * PAGE + counts.len() as i64)
    }
}
