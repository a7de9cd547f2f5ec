//! All that has happened to one event, from its source to its last reader.

use super::Inspection;
use crate::scene::{Pick, Stage};
use crate::sim::Instant;
use crate::sim::apps::{Hop, What};
use crate::text::show_value;

/// A longer path is cut in the middle.
const LONGEST_PATH: usize = 60;

impl Stage<'_> {
    /// The hops of the event that is selected, on a wire, in a table or in a log.
    pub fn followed(&self) -> Vec<&Hop> {
        let ledger = self.world.ledger();
        let event = match &self.view.selected {
            Some(Pick::Fact(event)) => Some(event.clone()),
            Some(Pick::Cell(at, offset)) => ledger.written(at, *offset).map(|record| record.identity()),
            _ => None,
        };
        event.map_or_else(Vec::new, |event| ledger.hops_from(0).filter(|hop| hop.job.fact.event == event).collect())
    }

    pub(super) fn inspect_path(&self) -> Option<Inspection> {
        let (words, hops) = (self.words, self.followed());
        let fact = &hops.first()?.job.fact;
        let mut rows: Vec<_> = fact.headers.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let told: Vec<_> =
            hops.iter().filter(|hop| !matches!(hop.what, What::Drafted | What::Written | What::Marked)).collect();
        for (index, hop) in told.iter().enumerate() {
            if index < LONGEST_PATH / 2 || index + LONGEST_PATH / 2 >= told.len() {
                rows.push((words.duration(hop.time - Instant(0)), words.tell_hop(hop, self.world)));
            } else if index == LONGEST_PATH / 2 {
                rows.push(("…".into(), words.say("database.more", &[&(told.len() - LONGEST_PATH)])));
            }
        }
        Some(Inspection { title: words.say("flow.path", &[&show_value(Some(&fact.event.value))]), rows })
    }
}
