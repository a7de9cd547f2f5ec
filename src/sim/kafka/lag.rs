//! Lag as `kafka-consumer-groups --describe` shows it, and what it is made of.

use super::log::{Body, Log, Standing};
use crate::sim::{Offset, Verdict};

/// The offsets between a commit and the end of the log, by what stands at each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lag {
    /// End minus committed. Negative when the commit is past the end, and the parts are then 0.
    pub total: i64,
    pub records: i64,
    pub unseen: i64,
    pub markers: i64,
    pub aborted: i64,
    pub open: i64,
    pub gaps: i64,
    pub deleted: i64,
}

impl Log {
    pub fn lag(&self, committed: Offset) -> Lag {
        let mut lag =
            Lag { total: self.end() - committed, deleted: (self.start() - committed).max(0), ..Lag::default() };
        for batch in self.read_from(committed).take_while(|batch| batch.offset < self.end()) {
            match (&batch.body, self.standing(batch)) {
                (Body::Emptied { .. }, _) => {}
                (Body::Unseen { from }, _) => {
                    lag.unseen += batch.offset.next() - committed.max(*from).max(self.start())
                }
                (Body::Marker(_), _) => lag.markers += 1,
                (_, Standing::Open) => lag.open += 1,
                (_, Standing::Ended(Verdict::Abort)) => lag.aborted += 1,
                _ => lag.records += 1,
            }
        }
        lag.gaps = lag.total.max(0) - lag.deleted - lag.records - lag.unseen - lag.markers - lag.aborted - lag.open;
        lag
    }
}
