use super::Weight::{Minor, Notable, Overriding};
use super::*;
use crate::sim::offsets::OffsetsEvent;

impl Catalogue {
    pub(super) fn on_offsets(&self, event: &Event, _moment: &Moment) -> Option<Remark> {
        Some(match event {
            Event::OffsetsMarkerWritten { group, verdict } => {
                self.remark(pick(*verdict, "event.offsets-committed", "event.offsets-aborted"), &[group])
            }

            Event::OffsetsDropped { .. } => return None,
            _ => return None,
        })
    }
}
