//! `__consumer_offsets`, when it has been opened.

use super::{Action, Panel, Stage};
use crate::sim::log::Topic;

impl Stage<'_> {
    pub(super) fn offsets_panels(&self, _width: i32) -> Vec<Panel> {
        Vec::new()
    }

    /// Added to a topic's buttons.
    pub(super) fn offsets_actions(&self, topic: &Topic) -> Vec<Action> {
        let has_reader = self.world.groups().iter().any(|group| self.has_lane(group, &topic.logs[0]));
        vec![self.only_if(has_reader, "blocked.no-group", self.ask("do.reset", "reset", Some(&topic.name))).tucked()]
    }
}
