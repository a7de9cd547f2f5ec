use crate::scene::{Action, Panel, Stage};

impl Stage<'_> {
    /// Each as wide as the scene.
    pub(in crate::scene) fn monitors_panels(&self, _width: i32) -> Vec<Panel> {
        Vec::new()
    }

    pub(super) fn monitors_cards(&self, _width: i32) -> Vec<Panel> {
        Vec::new()
    }

    /// For the toolbar.
    pub(in crate::scene) fn monitors_actions(&self) -> Vec<Action> {
        Vec::new()
    }
}
