//! What can be done in a share group, and asked of one.

use crate::sim::timers::Alarms;
use crate::sim::{Actor, Answer, Kind, Name, Place, Refusal, Trace, World, failures};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "verb", rename_all = "kebab-case")]
pub enum ShareCommand {}

#[derive(Clone, Debug, PartialEq)]
pub enum ShareQuery {}

#[derive(Clone, Debug, PartialEq)]
pub enum ShareEvent {}

failures! {}

impl ShareCommand {
    pub fn actor(&self) -> Actor<'_> {
        match *self {}
    }
}

impl World {
    pub(in crate::sim) fn apply_share(&mut self, command: &ShareCommand, _out: &mut Trace) -> Result<(), Refusal> {
        match *command {}
    }

    pub(in crate::sim) fn ask_share(&self, query: &ShareQuery) -> Result<Vec<Answer>, Refusal> {
        match *query {}
    }

    pub(in crate::sim) fn share_alarms(&self, _add: Alarms) {}
}
