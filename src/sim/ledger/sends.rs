//! What became of each record that an application sent.

use crate::sim::Event;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sends {}

impl Sends {
    pub fn watch(&mut self, _event: &Event) {}
}
