//! The lag monitors.

use super::timers::Alarms;
use super::{Actor, Answer, Refusal, Trace, World};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Monitors {}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(tag = "verb", rename_all = "kebab-case")]
pub enum MonitorCommand {}

#[derive(Clone, Debug, PartialEq)]
pub enum MonitorQuery {}

#[derive(Clone, Debug, PartialEq)]
pub enum MonitorEvent {}

impl MonitorCommand {
    pub fn actor(&self) -> Actor<'_> {
        match *self {}
    }
}

impl World {
    pub(super) fn apply_monitors(&mut self, command: &MonitorCommand, _out: &mut Trace) -> Result<(), Refusal> {
        match *command {}
    }

    pub(super) fn ask_monitors(&self, query: &MonitorQuery) -> Result<Vec<Answer>, Refusal> {
        match *query {}
    }

    pub(super) fn monitors_alarms(&self, _add: Alarms) {}

    /// Called after every command, timer and step of a service, with the number of events that there were before it.
    pub(super) fn notice_monitors(&mut self, _from: usize, _out: &mut Trace) {}
}
