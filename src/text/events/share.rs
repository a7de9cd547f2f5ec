use super::Weight::{Minor, Notable, Overriding};
use super::*;
use crate::sim::share::ShareEvent;

impl Catalogue {
    pub(super) fn on_share(&self, event: &Event, _moment: &Moment) -> Option<Remark> {
        let _ = event;
        None
    }
}
