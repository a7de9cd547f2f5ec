//! A share group under one partition.

use super::window::Window;
use crate::scene::{Drawing, Stage};
use crate::sim::Offset;
use crate::sim::log::Log;

impl Stage<'_> {
    pub(super) fn share_lanes(&self, _log: &Log, _window: &Window, _drawing: &mut Drawing) {}

    /// Added to what is shown of the selected cell.
    pub(in crate::scene) fn share_rows(&self, _log: &Log, _offset: Offset) -> Vec<(String, String)> {
        Vec::new()
    }
}
