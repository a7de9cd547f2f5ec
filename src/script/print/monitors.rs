use super::*;
use crate::sim::monitors::{AlertRule, Condition, GroupFact, MonitorCommand as C, MonitorQuery as Q, WindowFact};

pub(super) fn command(command: &C) -> Words {
    match command {
        C::Chart { groups } => line("chart", &[]).all(groups.iter().map(|group| quote(group))),
        C::Burrow { settings } => line("burrow", &[]).settings(settings),
        C::Alert(AlertRule { name, group, condition, hold }) => {
            let (setting, value) = match condition {
                Condition::Status(status) => ("status", status.name().into()),
                Condition::TotalLag(limit) => ("total-lag", limit.to_string()),
                Condition::PartitionLag(limit) => ("partition-lag", limit.to_string()),
            };
            let words = line("alert", &[name]).option("group", Some(quote(group))).option(setting, Some(value));
            words.option("for", (hold.0 > 0).then(|| spell_duration(*hold)))
        }
        C::RemoveAlert { name } => line("remove-alert", &[name]),
    }
}

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Group { group, fact } => {
            let name = match fact {
                GroupFact::TotalLag => "total-lag",
                GroupFact::PeakLag => "peak-lag",
                GroupFact::Status => "status",
                GroupFact::BurrowLag => "burrow-totallag",
                GroupFact::BurrowMaxLag => "burrow-maxlag",
            };
            line(name, &[group])
        }
        Q::Window { group, at: place, fact } => {
            let name = match fact {
                WindowFact::Status => "partition-status",
                WindowFact::Rule => "burrow-rule",
                WindowFact::Commits => "burrow-window",
                WindowFact::Ends => "burrow-ends",
            };
            line(name, &[group]).then(at(place))
        }
        Q::Alerts => line("alerts", &[]),
        Q::AlertState { name } => line("alert-state", &[name]),
        Q::Fired { name } => line("fired", &[name]),
    }
}
