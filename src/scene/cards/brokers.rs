use crate::scene::{Action, Panel, Stage};

impl Stage<'_> {
    pub(super) fn broker_cards(&self, _width: i32) -> Vec<Panel> {
        Vec::new()
    }

    /// For the toolbar.
    pub(in crate::scene) fn cluster_actions(&self) -> Vec<Action> {
        Vec::new()
    }
}
