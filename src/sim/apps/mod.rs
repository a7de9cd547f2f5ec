//! The services and databases.

use super::timers::Alarms;
use super::{Actor, Answer, Refusal, Trace, World};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Apps {}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(tag = "verb", rename_all = "kebab-case")]
pub enum AppCommand {}

#[derive(Clone, Debug, PartialEq)]
pub enum AppQuery {}

#[derive(Clone, Debug, PartialEq)]
pub enum AppEvent {}

impl AppCommand {
    pub fn actor(&self) -> Actor<'_> {
        match *self {}
    }
}

impl World {
    pub(super) fn apply_apps(&mut self, command: &AppCommand, _out: &mut Trace) -> Result<(), Refusal> {
        match *command {}
    }

    pub(super) fn ask_apps(&self, query: &AppQuery) -> Result<Vec<Answer>, Refusal> {
        match *query {}
    }

    pub(super) fn apps_alarms(&self, _add: Alarms) {}

    /// Called after every command, timer and step of a service, with the number of events that there were before it.
    pub(super) fn notice_apps(&mut self, _from: usize, _out: &mut Trace) {}
}
