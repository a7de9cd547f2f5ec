use super::Weight::{Minor, Notable, Overriding};
use super::*;
use crate::sim::cluster::ClusterEvent;

impl Catalogue {
    pub(super) fn on_cluster(&self, event: &Event, _moment: &Moment) -> Option<Remark> {
        Some(match event {
            Event::TopicCreated { topic, partitions } => {
                self.about("event.topic", *partitions as usize, &[topic, partitions])
            }
            Event::SegmentRolled { at, base } => self.remark("event.rolled", &[at, base]).weigh(Notable),
            Event::StartMoved { at, from, to, why } => {
                let key = match why {
                    Deletion::Time => "event.expired",
                    Deletion::Size => "event.oversize",
                    Deletion::Admin => "event.deleted",
                };
                self.remark(key, &[at, &self.range(*from, *to), to]).tone(Tone::Warning)
            }
            Event::Compacted { at, removed } => self.about(
                "event.compacted",
                removed.len(),
                &[at, &self.list(&mut removed.iter().map(ToString::to_string))],
            ),
            Event::NothingToClean { topic, why } => self.because(
                self.remark("event.idle", &[topic]),
                match why {
                    Idle::WithinRetention => "idle.retention",
                    Idle::NothingDirty => "idle.clean",
                    Idle::NothingSuperseded => "idle.latest",
                    Idle::NotAboveStart => "idle.start",
                },
            ),

            _ => return None,
        })
    }
}
