//! The lag monitors: a history of each group's lag, Burrow and alert rules. They watch, and change nothing else.

mod alerts;
mod burrow;
mod calls;
mod history;
mod rules;
mod window;

pub use alerts::{Alert, AlertRule, AlertState, Condition};
pub use burrow::{Burrow, Report};
pub use calls::{GroupFact, MonitorCommand, MonitorEvent, MonitorQuery, WindowFact};
pub use history::History;
pub use rules::{Rule, Status, Stored};

use super::groups::Group;
use super::timers::{Alarm, AlarmKind, Alarms};
use super::{Name, Trace, World};
use crate::limits::work::{self, Cost};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Monitors {
    /// The groups that `chart` has named. Empty stands for all.
    pub charted: Option<Vec<Name>>,
    /// Kept from the start, so that a chart that is asked for late still has the past.
    pub lags: BTreeMap<Name, History<Option<i64>>>,
    pub burrow: Option<Burrow>,
    pub statuses: BTreeMap<Name, History<Status>>,
    pub alerts: Vec<Alert>,
}

impl Monitors {
    pub fn has_chart(&self) -> bool {
        self.charted.is_some() || self.burrow.is_some() || !self.alerts.is_empty()
    }

    pub fn status(&self, group: &Name) -> Status {
        self.statuses.get(group).map_or(Status::NotFound, History::last)
    }
}

impl World {
    pub fn monitors(&self) -> &Monitors {
        &self.monitors
    }

    /// One for each partition that has a commit. A commit past the end counts as no lag.
    fn partition_lags<'a>(&'a self, group: &'a Group) -> impl Iterator<Item = i64> + 'a {
        work::each(Cost::Entry, group.committed_partitions())
            .filter_map(|at| Some((self.log(at)?.end() - group.committed(at)?).max(0)))
    }

    /// `None` for a group that has committed nothing.
    pub fn total_lag(&self, group: &Group) -> Option<i64> {
        self.partition_lags(group).reduce(|sum, lag| sum + lag)
    }

    /// Every timer is followed by [`World::notice_monitors`], so these only have to stop the clock.
    pub(super) fn monitors_alarms(&self, add: Alarms) {
        let mut stop = |due, kind, name: &Name| add(due, Alarm { kind, name: name.clone(), id: 0, ring: |_, _, _| {} });
        for (group, due, status) in self.monitors.burrow.iter().flat_map(Burrow::changes) {
            stop(due, AlarmKind::Burrow(status), group);
        }
        for alert in &self.monitors.alerts {
            if let Some(due) = alert.fires_at() {
                stop(due, AlarmKind::Alert, &alert.rule.name);
            }
        }
    }

    /// Called after every command, timer and step of a service.
    pub(super) fn notice_monitors(&mut self, out: &mut Trace) {
        let mut monitors = std::mem::take(&mut self.monitors);
        if let Some(burrow) = &mut monitors.burrow {
            burrow.follow(self);
        }
        for group in work::each(Cost::Look, &self.groups) {
            let name = &group.name;
            monitors.lags.entry(name.clone()).or_default().record(self.now, self.total_lag(group));
            let Some(burrow) = &monitors.burrow else { continue };
            let (status, statuses) = (burrow.status(name), monitors.statuses.entry(name.clone()).or_default());
            if status != statuses.last() {
                let worst = burrow.worst(name).map(|report| (report.at.clone(), report.rule));
                out.emit(MonitorEvent::StatusChanged { group: name.clone(), from: statuses.last(), to: status, worst });
                statuses.record(self.now, status);
            }
        }
        self.monitors = monitors;
        self.check_alerts(out);
    }
}
