//! What each share group was due.

use super::logs::Logs;
use super::{Item, Ledger};
use crate::sim::{Event, Name};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shares {}

impl Shares {
    pub fn watch(&mut self, _event: &Event, _logs: &Logs) {}
}

impl Ledger {
    /// `None` if `group` is not a share group.
    pub(super) fn lost_to_share_group(&self, _group: &Name) -> Option<Vec<Item>> {
        None
    }
}
