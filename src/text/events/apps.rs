use super::*;
use crate::sim::apps::AppEvent;

impl Catalogue {
    pub(super) fn on_apps(&self, event: &AppEvent, _moment: &Moment) -> Option<Remark> {
        match *event {}
    }
}
