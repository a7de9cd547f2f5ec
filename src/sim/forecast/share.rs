//! How a share group catches up.

use crate::sim::{Name, World};

impl World {
    pub(super) fn recover_share_group(&mut self, _group: &Name, _before: &World) {}
}
