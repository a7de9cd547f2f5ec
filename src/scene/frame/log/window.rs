//! Which stretch of a log is laid out, and where each offset falls.

use crate::direction::Target;
use crate::scene::Stage;
use crate::scene::layout::{CELL_GAP, Extent, LogMeasures, PAN_ROOM};
use crate::sim::kafka::cluster::ClusterEvent;
use crate::sim::kafka::log::Log;
use crate::sim::{Event, Offset};

/// How many deleted offsets are shown of a log that does not fit.
const DELETED_SHOWN: i64 = 2;

pub struct Window {
    pub first: Offset,
    pub capacity: i64,
    /// The x of the boundary before `first`.
    pub left: i32,
    /// From one boundary to the next.
    pub pitch: i32,
    /// Where the figures beside the log begin.
    pub aside: i32,
    pub width: i32,
    pub measures: LogMeasures,
}

impl Window {
    /// The boundary after the last cell that fits.
    pub fn limit(&self) -> Offset {
        Offset(self.first.0 + self.capacity)
    }

    pub fn has_boundary(&self, offset: Offset) -> bool {
        (self.first..=self.limit()).contains(&offset)
    }

    /// The x of the boundary before `offset`, or of the nearer edge.
    pub fn boundary(&self, offset: Offset) -> i32 {
        self.left + (offset.max(self.first).min(self.limit()) - self.first) as i32 * self.pitch
    }

    pub fn middle(&self, offset: Offset) -> i32 {
        self.boundary(offset) + self.pitch / 2
    }

    /// The offsets in view that have ever held something.
    pub fn offsets(&self, log: &Log) -> impl Iterator<Item = Offset> + use<> {
        (self.first.0..self.limit().min(log.log_end()).0).map(Offset)
    }

    /// Adds an arrow to the label of an offset that is out of view.
    pub fn pointing(&self, offset: Offset, label: String) -> String {
        match offset {
            _ if offset < self.first => format!("‹ {label}"),
            _ if offset > self.limit() => format!("{label} ›"),
            _ => label,
        }
    }
}

impl Stage<'_> {
    pub(super) fn window(&self, log: &Log, measures: LogMeasures, extent: &Extent, width: i32) -> Window {
        let (pitch, room) = (measures.cell + CELL_GAP, width - measures.gutter - measures.margin);
        let length = Self::longest_replica(log).0;
        // In a figure the buttons that scroll have their room from the start, so that no cell moves when they come.
        let longest = if extent.has_buttons { length } else { length.max(extent.cells.into()) };
        let pan = if longest > i64::from(room / pitch) { PAN_ROOM } else { 0 };
        let (left, capacity) = (measures.gutter + pan, i64::from((room - 2 * pan) / pitch).max(1));
        let aside = left + longest.max(2).min(capacity) as i32 * pitch + pan + 10;
        Window { first: self.first_shown(log, capacity), capacity, left, pitch, aside, width, measures }
    }

    /// For a partition on one line, between `left` and `right`.
    pub(super) fn row_window(
        &self,
        log: &Log,
        (left, right): (i32, i32),
        cell: i32,
        gap: i32,
        extent: &Extent,
    ) -> Window {
        const ELLIPSIS: i32 = 13;
        let pitch = cell + gap;
        let longest = Self::longest_replica(log).0.max(extent.cells.into());
        let left = left + if longest > i64::from((right - left) / pitch) { ELLIPSIS } else { 0 };
        let (capacity, measures) =
            (i64::from((right - left) / pitch).max(1), LogMeasures { cell, ..extent.log_measures(right) });
        // Once some partition scrolls, all end at the same x, so that what they end with stands in a column.
        let unused =
            if longest > capacity && extent.rows > 1 { (capacity - Self::longest_replica(log).0).max(0) } else { 0 };
        let (left, capacity) = (left + unused as i32 * pitch, capacity - unused);
        Window { first: self.first_shown(log, capacity), capacity, left, pitch, aside: right, width: right, measures }
    }

    fn first_shown(&self, log: &Log, capacity: i64) -> Offset {
        let length = Self::longest_replica(log).0;
        let tail = (length - capacity).max(0);
        let before = self.windows.get(&log.at).map_or(tail, |first| first.0.min(tail));
        let first = match self.focus(log).map(|focus| focus.0.min(length - 1)) {
            Some(focus) if (before..before + capacity).contains(&focus) => before,
            Some(focus) if focus >= tail => tail,
            Some(focus) => focus - capacity / 2,
            None => before,
        };
        // Deleted offsets come into view only when someone scrolls to them.
        let lowest = if self.view.focus.is_some() { 0 } else { (log.start().0 - DELETED_SHOWN).clamp(0, tail) };
        Offset(first.clamp(lowest, tail))
    }

    /// The offset in `log` that the viewer asked for, or else the one that this moment is about.
    pub fn focus(&self, log: &Log) -> Option<Offset> {
        if let Some((at, offset)) = &self.view.focus {
            return (*at == log.at).then_some(*offset);
        }
        let before = |offset: &Offset| Offset(offset.0 - 1);
        let called_out = self.view.directions.callouts(self.step).find_map(|(target, _)| match target {
            Target::Cell(at, offset) if *at == log.at => Some(*offset),
            Target::Committed(group, at) if *at == log.at => {
                self.world.group(group)?.committed(at).as_ref().map(before)
            }
            _ => None,
        });
        if called_out.is_some() {
            return called_out;
        }
        self.events.iter().rev().find_map(|event| {
            let (at, offset) = match event {
                Event::Appended { at, offset, .. } | Event::MarkerWritten { at, offset, .. } => (at, *offset),
                Event::Positioned { at, offset, .. } | Event::StartMoved { at, to: offset, .. } => (at, before(offset)),
                Event::Cluster(ClusterEvent::TookOver { log, kept, .. }) => (&log.at, *kept),
                Event::Cluster(ClusterEvent::Filled { ends, .. }) => {
                    return ends.iter().find(|(at, _)| *at == log.at).map(|(_, end)| before(end));
                }
                Event::Share(event) => return event.offset_in(&log.at),
                Event::Compacted { at, removed } => (at, *removed.last()?),
                Event::Processed { records, .. } => {
                    return records.iter().rfind(|done| done.at == log.at).map(|done| done.offset);
                }
                Event::Committed { offsets, .. } => {
                    return offsets.iter().find(|(at, _)| *at == log.at).map(|(_, offset)| before(offset));
                }
                _ => return None,
            };
            (*at == log.at).then_some(offset)
        })
    }
}
