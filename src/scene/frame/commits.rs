//! `__consumer_offsets`: one partition's commits, tombstones and markers, in their segments.

use super::log::{stroke_through, tombstone};
use crate::scene::layout::{CELL_GAP, CELL_HEIGHT, COMMITS_ROW, PAN_ROOM};
use crate::scene::shape::{Drawing, rounded, rounded_from};
use crate::scene::{Font, Id, Intent, Layer, Pick, Shape, Stage, Windows};
use crate::sim::kafka::offsets::{Content, Entry, OffsetsLog, Status};
use crate::sim::{Event, Name, Offset, TopicPartition};
use std::ops::Range;

/// From a row's top to the middle of its cells.
const CELLS_Y: i32 = 44;

/// Which entries are laid out, and where.
struct Strip {
    shown: Range<usize>,
    left: i32,
    cell: i32,
    y: i32,
}

impl Strip {
    /// The x of the boundary before the entry at `index`, or of the nearer edge.
    fn boundary(&self, index: usize) -> i32 {
        self.left + (index.clamp(self.shown.start, self.shown.end) - self.shown.start) as i32 * (self.cell + CELL_GAP)
    }
}

/// The group is named only where several share the partition.
fn key_of(entry: &Entry, is_shared: bool) -> String {
    entry.key().map_or_else(String::new, |(group, at)| if is_shared { format!("{group} {at}") } else { at.to_string() })
}

impl Stage<'_> {
    pub(super) fn commits_row(
        &self,
        at: &TopicPartition,
        groups: &[Name],
        drawing: &mut Drawing,
        windows: &mut Windows,
    ) {
        let (at, unwritten) = (at.clone(), OffsetsLog::default());
        let log = self.world.kafka().offsets_log(at.partition).unwrap_or(&unwritten);
        let (top, is_shared) = (drawing.height, groups.len() > 1);
        let label = |role, x, y| Shape::new(Id::of(role, &[&at]), "start", x, y);
        let title = self.words.say("scene.partition", &[&at.partition.0]);
        let beside = Font::Heading.width(&title) + 12;
        let holds = self.words.say("offsets.holds", &[&self.words.list(&mut groups.iter().map(ToString::to_string))]);
        drawing.shapes.push(label("offsets-title", 0, top + 12).text(Font::Heading, 0, title));
        drawing.shapes.push(label("offsets-groups", beside, top + 12).text(
            Font::Quiet,
            0,
            Font::Quiet.fit(&holds, drawing.width - beside),
        ));
        if log.entries.is_empty() {
            drawing.shapes.push(label("offsets-empty", 0, top + 34).text(
                Font::Quiet,
                0,
                self.words.get("offsets.empty"),
            ));
            drawing.height += COMMITS_ROW;
            return;
        }
        let strip = self.strip(&at, log, is_shared, drawing);
        offsets_segments(&at, log, &strip, &mut drawing.shapes);
        for (index, entry) in strip.shown.clone().zip(log.entries.iter_from(strip.shown.start)) {
            let (x, key) = (strip.boundary(index) + (strip.cell + CELL_GAP) / 2, key_of(entry, is_shared));
            let cell = Shape::new(Id::of("commit", &[&at, &entry.place]), "cell", x, strip.y).from(self.committer());
            let (cell, state) = self.entry(cell, log, entry, &key, strip.cell);
            if let Some(state) = state {
                let note = Shape::new(Id::of(state, &[&at, &entry.place]), "commit-state", x, strip.y + 38);
                drawing.shapes.push(note.text(Font::Quiet, 0, Font::Quiet.fit(&self.words.get(state), strip.cell + 4)));
            }
            let name = self.words.say("offsets.cell", &[&self.entry_title(entry), &self.entry_state(log, entry)]);
            drawing.shapes.push(cell.selects(Pick::Cell(at.clone(), entry.place), name, &self.view.selected));
        }
        let pans = [
            ("scene.earlier", "‹", strip.left - 15, strip.shown.start.wrapping_sub(1)),
            ("scene.later", "›", strip.boundary(strip.shown.end) + 15, strip.shown.end),
        ];
        for (key, arrow, x, index) in pans {
            let Some(target) = log.entries.get(index) else { continue };
            let button =
                Shape::new(Id::of(key, &[&at, &"offsets"]), "pan", x, strip.y).outline(rounded(24, CELL_HEIGHT, 6));
            let click = Some((Intent::Focus(at.clone(), target.place), self.words.say(key, &[&at])));
            drawing.shapes.push(Shape { click, ..button.text(Font::Value, 5, arrow.into()) });
        }
        // A row that shows its end goes on showing it as it grows.
        if let Some(first) = log.entries.get(strip.shown.start).filter(|_| strip.shown.end < log.entries.len()) {
            windows.insert(at, first.place);
        }
        drawing.height += COMMITS_ROW;
    }

    fn strip(&self, at: &TopicPartition, log: &OffsetsLog, is_shared: bool, drawing: &Drawing) -> Strip {
        const SAMPLE: usize = 40;
        let count = log.entries.len();
        let keys = log
            .entries
            .iter_from(count.saturating_sub(SAMPLE))
            .map(|entry| Font::Quiet.width(&key_of(entry, is_shared)));
        let cell = (keys.max().unwrap_or(0) + 10).clamp(56, 120) / 2 * 2;
        let fitting = |room: i32| (room / (cell + CELL_GAP)).max(1) as usize;
        let y = drawing.height + CELLS_Y;
        if count <= fitting(drawing.width) {
            return Strip { shown: 0..count, left: 0, cell, y };
        }
        let capacity = fitting(drawing.width - 2 * PAN_ROOM);
        let tail = count - capacity;
        let first = match &self.view.focus {
            Some((of, place)) if of == at => {
                let (focus, before) =
                    (log.index_of(*place), self.windows.get(at).map_or(tail, |first| log.index_of(*first)));
                if (before..before + capacity).contains(&focus) { before } else { focus.saturating_sub(capacity / 2) }
            }
            _ => tail,
        };
        Strip { shown: first.min(tail)..first.min(tail) + capacity, left: PAN_ROOM, cell, y }
    }

    /// The entry's shape, and the word that stands under it.
    fn entry(
        &self,
        mut cell: Shape,
        log: &OffsetsLog,
        entry: &Entry,
        key: &str,
        width: i32,
    ) -> (Shape, Option<&'static str>) {
        let mut outline = rounded(width, CELL_HEIGHT, 7);
        let (class, value, state) = match &entry.content {
            Content::Marker(verdict) => return (self.as_marker(cell, *verdict), None),
            Content::Tombstone(..) => {
                outline = tombstone(width);
                (" tombstone", "null".into(), Some("offsets.expired"))
            }
            Content::Commit(_, commit) => {
                match (self.world.kafka().commit_status(log, entry), commit.offset.to_string()) {
                    (Status::Current, value) => (" current", value, Some("offsets.current")),
                    (Status::Superseded, value) => (" superseded", value, None),
                    (Status::Pending, value) => (" open", value, Some("offsets.pending")),
                    (Status::Aborted, value) => {
                        outline += &stroke_through(width);
                        (" aborted", value, None)
                    }
                }
            }
        };
        cell.class += class;
        (self.with_value(cell.outline(outline), &value, key, width), state)
    }

    /// The place out of which this moment's commits come.
    fn committer(&self) -> Option<Id> {
        self.events.iter().find_map(|event| match event {
            Event::Committed { by, .. } | Event::OffsetsSent { producer: by, .. } => self.host(by),
            _ => None,
        })
    }
}

fn offsets_segments(at: &TopicPartition, log: &OffsetsLog, strip: &Strip, shapes: &mut Vec<Shape>) {
    let ends = [log.cleaned_to].into_iter().chain(log.dirty.iter().copied()).map(Some).chain([None]);
    let mut base = Offset(0);
    for end in ends {
        let from = strip.boundary(log.index_of(base));
        let to = strip.boundary(end.map_or(usize::MAX, |end| log.index_of(end)));
        if to > from {
            let class = if end.is_some() { "segment" } else { "segment active" };
            let shape = Shape::new(Id::of("offsets-segment", &[at, &base]), class, from, strip.y);
            shapes.push(shape.outline(rounded_from(1, to - from - 2, CELL_HEIGHT + 6, 9)).layer(Layer::Back));
        }
        base = end.unwrap_or(base);
    }
}
