use crate::scene::{Action, Drawing, Panel, Stage};
use crate::sim::Kind;
use crate::sim::client::Client;
use crate::sim::share::ShareConsumer;

impl Stage<'_> {
    pub(super) fn share_consumer(&self, client: &Client, _consumer: &ShareConsumer, width: i32) -> Panel {
        self.panel(Kind::ShareConsumer, &client.name, &[], Drawing { width, ..Drawing::default() })
    }

    pub(super) fn share_group_cards(&self, _width: i32) -> Vec<Panel> {
        Vec::new()
    }

    /// Added to a topic's buttons.
    pub(in crate::scene) fn share_actions(&self, _topic: &crate::sim::Name) -> Vec<Action> {
        Vec::new()
    }
}
