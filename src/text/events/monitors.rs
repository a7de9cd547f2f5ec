use super::*;
use crate::sim::monitors::MonitorEvent;

impl Catalogue {
    pub(super) fn on_monitors(&self, event: &MonitorEvent, _moment: &Moment) -> Option<Remark> {
        match *event {}
    }
}
