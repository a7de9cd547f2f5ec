use super::prefill::*;
use super::*;

impl Form {
    pub(super) fn prefill_apps(&mut self, _opening: &Opening) -> Option<()> {
        Some(())
    }
}
