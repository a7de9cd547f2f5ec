use crate::scene::{Action, Panel, Stage};

impl Stage<'_> {
    /// Each as wide as the scene.
    pub(in crate::scene) fn apps_panels(&self, _width: i32) -> Vec<Panel> {
        Vec::new()
    }

    pub(super) fn apps_cards(&self, _width: i32) -> Vec<Panel> {
        Vec::new()
    }

    /// For the toolbar.
    pub(in crate::scene) fn apps_actions(&self) -> Vec<Action> {
        Vec::new()
    }

    /// Beside services, a topic's log is drawn only when it has been opened or acted on.
    pub(in crate::scene) fn shows_log(&self, _topic: &crate::sim::Name) -> bool {
        true
    }
}
