//! All that is known about the selected cell or message.

mod cell;
mod message;

use super::{Pick, Stage};
use crate::sim::{Kind, Name, Offset, World};

#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    pub title: String,
    /// Each a term and its value.
    pub rows: Vec<(String, String)>,
}

impl Stage<'_> {
    /// The selection, if it lies in this panel.
    pub(super) fn inspect(&self, kind: Kind, name: &Name) -> Option<Inspection> {
        match self.view.selected.as_ref()? {
            Pick::Cell(at, offset) if kind == Kind::Topic && at.topic == *name => {
                self.world.log(at).filter(|log| *offset < log.log_end()).map(|log| self.inspect_cell(log, *offset))
            }
            Pick::Message(queue, id) if kind == Kind::Queue && queue == name => {
                self.inspect_message(self.world.queue(queue)?, *id)
            }
            _ => None,
        }
    }

    pub(super) fn row(&self, term: &str, value: String) -> (String, String) {
        (self.words.get(term), value)
    }
}

impl Pick {
    /// The selection after an arrow key: `along` a log or queue, or `across` to another partition.
    pub fn moved(&self, along: i64, across: i64, world: &World) -> Option<Pick> {
        match self {
            Pick::Cell(at, offset) => {
                let logs = &world.topic(&at.topic)?.logs;
                let mut index = i64::from(at.partition.0) + across;
                while across != 0 && logs.get(usize::try_from(index).ok()?)?.log_end() == Offset(0) {
                    index += across;
                }
                let log = logs.get(usize::try_from(index).ok()?)?;
                Some(Pick::Cell(log.at.clone(), Offset((offset.0 + along).min(log.log_end().0 - 1).max(0))))
            }
            Pick::Topic(_) | Pick::Fact(_) => None,
            Pick::Message(queue, id) => {
                let slots = &world.queue(queue)?.slots;
                let index = slots.iter().position(|slot| slot.message.id == *id)? as i64 + along;
                Some(Pick::Message(queue.clone(), slots.get(usize::try_from(index).ok()?)?.message.id))
            }
        }
    }
}
