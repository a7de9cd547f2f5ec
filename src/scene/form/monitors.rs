use super::prefill::*;
use super::*;

impl Form {
    pub(super) fn prefill_monitors(&mut self, _opening: &Opening) -> Option<()> {
        Some(())
    }
}
