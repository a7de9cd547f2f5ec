//! A topic's panel: its partitions, each with a lane per group.

mod cells;
mod health;
mod lag;
mod lane;
mod replicas;
mod segments;
mod share;
mod tables;
mod window;

use super::shape::{Labels, text_width};
use super::{Action, Deed, Drawing, Id, Layer, Note, Panel, Shape, Stage, Windows, form};
use crate::script::words::quote;
use crate::sim::groups::Group;
use crate::sim::log::{Idle, Log, Topic};
use crate::sim::settings::Key;
use crate::sim::timers::Timer;
use crate::sim::{Event, Kind, Millis, Offset};
use crate::text::Tone;
use window::{Frame, Window};

pub(super) use cells::{cell_id, cell_width};
pub(super) use replicas::rank_sign;

const PARTITIONS_PER_PAGE: usize = 12;
/// From a partition's top to the middle of its cells.
const CELLS_Y: i32 = 60;
/// In bytes: room for three short records.
const SMALL_SEGMENT: i64 = 220;

/// Every topic is cleaned one day. That is news only where someone has asked for it.
fn cleaning_is_set(topic: &Topic) -> bool {
    [Key::CleanupPolicy, Key::RetentionMs, Key::RetentionBytes].iter().any(|key| topic.settings.is_given(*key))
}

impl Stage<'_> {
    pub(super) fn topic(&self, topic: &Topic, width: i32, windows: &mut Windows) -> Panel {
        let mut drawing = Drawing { width, ..Drawing::default() };
        let first = self.first_partition(topic);
        let shown = &topic.logs[first..topic.logs.len().min(first + PARTITIONS_PER_PAGE)];
        let readers = self.world.groups().iter().filter(|group| self.has_lane(group, &shown[0]));
        let longest_name = readers.map(|group| text_width(&group.name, 13)).max().unwrap_or(0);
        let longest_log = shown.iter().map(|log| replicas::extent(log).0).max().unwrap_or(0);
        let frame = Frame::new(width, cells::widest_cell(shown, width), longest_name, longest_log);
        for (index, log) in shown.iter().enumerate() {
            if index > 0 {
                let rule = Shape::new(Id::of("rule", &[&log.at]), "rule", 0, drawing.height + 2);
                drawing.shapes.push(rule.outline(format!("M0 0h{width}")));
                drawing.height += 10;
            }
            let window = self.window(log, frame);
            windows.insert(log.at.clone(), window.first);
            self.partition(topic, log, &window, &mut drawing);
        }
        let mut panel = self.panel(Kind::Topic, &topic.name, &self.topic_facts(topic), drawing);
        panel.actions = self.topic_actions(topic, first);
        if cleaning_is_set(topic) {
            panel.notes =
                self.timer_notes(&|timer| matches!(timer, Timer::Cleaning { topic: of } if *of == topic.name));
        }
        panel.notes.extend(self.segment_note(topic));
        panel.notes.extend(self.replica_notes(topic, shown));
        panel.notes.extend(self.plain_send_notes(&topic.name));
        panel
    }

    /// The way on from a compaction that found no closed segment. Clicks would never fill one of the default size.
    fn segment_note(&self, topic: &Topic) -> Option<Note> {
        let in_vain = Event::NothingToClean { topic: topic.name.clone(), why: Idle::NothingClosed };
        if self.events.first() != Some(&in_vain) {
            return None;
        }
        let name = quote(&topic.name);
        let mut lines = format!("produce {name} {}", form::next_record(self.world, topic));
        if topic.settings.number(Key::SegmentBytes) > SMALL_SEGMENT {
            lines = format!("alter-topic {name} segment.bytes={SMALL_SEGMENT}\n{lines}");
        }
        let action = Some(self.action("do.fill-segment", Deed::Run(lines)).suggested_if(true));
        Some(Note { action, ..Note::new(self.words.get("note.nothing-closed"), Tone::Plain) })
    }

    fn first_partition(&self, topic: &Topic) -> usize {
        let focused = topic.logs.iter().position(|log| self.focus(log).is_some());
        let shown_before = topic.logs.iter().position(|log| self.view.windows.contains_key(&log.at));
        let page = |index: usize| index / PARTITIONS_PER_PAGE * PARTITIONS_PER_PAGE;
        let stays =
            |first: &usize| topic.logs[*first..].iter().take(PARTITIONS_PER_PAGE).any(|log| self.focus(log).is_some());
        page(shown_before.filter(stays).or(focused).or(shown_before).unwrap_or(0))
    }

    fn partition(&self, topic: &Topic, log: &Log, window: &Window, drawing: &mut Drawing) {
        let groups: Vec<&Group> = self.world.groups().iter().filter(|group| self.has_lane(group, log)).collect();
        let is_bare = replicas::extent(log) == Offset(0)
            && log.is_online()
            && groups.iter().all(|group| group.committed(&log.at).is_none());
        let title = |y| {
            let text = self.words.say("scene.partition", &[&log.at.partition.0]);
            Shape::new(Id::of("title", &[&log.at]), "start", 0, y).text("heading", 0, text)
        };
        // Empty partitions of a wide topic would push the busy ones off the screen.
        if is_bare && topic.logs.len() > 3 {
            let empty = Shape::new(Id::of("empty", &[&log.at]), "start", window::GUTTER, drawing.height + 14);
            drawing.shapes.extend([title(drawing.height + 14), empty.text("quiet", 0, self.words.get("scene.empty"))]);
            drawing.height += 22;
            return;
        }
        if !window.narrow {
            drawing.shapes.push(title(drawing.height + CELLS_Y + 4));
        } else if topic.logs.len() > 1 {
            drawing.shapes.push(title(drawing.height + 12));
            drawing.height += 20;
        }
        self.cells(log, window, drawing.height + CELLS_Y, &mut drawing.shapes);
        self.flags(log, window, drawing.height, &mut drawing.shapes);
        drawing.height += CELLS_Y + 36;
        if cleaning_is_set(topic) || topic.settings.is_given(Key::SegmentMs) {
            self.segment_labels(topic, log, window, drawing);
        }
        self.replica_rows(log, window, drawing);
        for group in groups {
            self.lane(group, log, window, drawing);
        }
        self.share_lanes(log, window, drawing);
    }

    pub(super) fn has_lane(&self, group: &Group, log: &Log) -> bool {
        let subscribes =
            self.world.consumers_of(&group.name).any(|(_, consumer)| consumer.topics.contains(&log.at.topic));
        subscribes || group.committed(&log.at).is_some()
    }

    /// The log's own offsets.
    fn flags(&self, log: &Log, window: &Window, top: i32, shapes: &mut Vec<Shape>) {
        let has_followers = log.replicas.all.len() > 1;
        let flags = [
            ("flag", "scene.start", log.start(), log.start() > Offset(0)),
            ("flag stable", "scene.last-stable", log.last_stable(), log.last_stable() < log.end()),
            ("flag high", "scene.high-watermark", log.end(), has_followers),
            ("flag", "scene.end", log.log_end(), !has_followers || log.end() < log.log_end()),
        ];
        let mut labels = Labels::default();
        for (class, key, offset, _) in flags.into_iter().filter(|(.., shown)| *shown) {
            let x = window.boundary(offset);
            if window.has_boundary(offset) {
                let pole = Shape::new(Id::of(key, &[&log.at]), class, x, top + 16);
                shapes.push(pole.outline(format!("M0 0v{}", CELLS_Y + 16)).layer(Layer::Middle));
            }
            labels.add(
                Id::of(key, &[&log.at, &"label"]),
                class,
                x,
                window.pointing(offset, self.words.say(key, &[&offset])),
            );
        }
        shapes.extend(labels.place(top + 11, 0, window.width));
    }

    fn topic_facts(&self, topic: &Topic) -> Vec<String> {
        let (words, partitions) = (self.words, topic.logs.len());
        let mut facts = vec![words.count("fact.partitions", partitions, &[&partitions])];
        let replicas = &topic.logs[0].replicas;
        if replicas.all.len() > 1 {
            facts.push(words.say("fact.replicas", &[&replicas.all.len(), &replicas.minimum(&topic.settings)]));
        }
        if topic.compacts() {
            facts.push(words.get("fact.compacted"));
        }
        if topic.deletes() {
            facts.push(match topic.settings.millis(Key::RetentionMs) {
                Millis(..0) => words.get("fact.keeps-for-ever"),
                time => words.say("fact.keeps", &[&words.duration(time)]),
            });
            let bytes = topic.settings.number(Key::RetentionBytes);
            facts.extend((bytes >= 0).then(|| words.say("fact.bytes", &[&bytes])));
        }
        facts
    }

    fn topic_actions(&self, topic: &Topic, first: usize) -> Vec<Action> {
        let (name, subject) = (&topic.name, Some(&topic.name));
        let is_empty = topic.logs.iter().all(|log| log.log_end() == Offset(0));
        let has_records = topic.logs.iter().any(|log| log.start() < log.end());
        let delete =
            self.only_if(has_records, "blocked.no-records", self.ask("do.delete-records", "delete-records", subject));
        let mut actions = vec![
            self.run("do.produce", "produce", name, &form::next_record(self.world, topic)).suggested_if(is_empty),
            self.ask("do.produce-form", "produce", subject),
            self.run(if topic.compacts() { "do.compact" } else { "do.retention" }, "clean", name, ""),
            self.only_if(topic.deletes(), "failure.delete-compacted", delete).tucked(),
            self.ask("do.settings", "alter-topic", subject).tucked(),
        ];
        actions.push(self.ask("do.add-partitions", "add-partitions", subject).tucked());
        actions.extend(self.election_actions(topic));
        actions.extend(self.offsets_actions(topic));
        actions.extend(self.share_actions(name));
        let pages = [first.checked_sub(PARTITIONS_PER_PAGE), Some(first + PARTITIONS_PER_PAGE)];
        for log in pages.into_iter().filter_map(|first| topic.logs.get(first?)) {
            let from = log.at.partition.0 as usize;
            let label =
                self.words.say("do.partitions", &[&from, &(topic.logs.len().min(from + PARTITIONS_PER_PAGE) - 1)]);
            actions.push(Action { label, deed: Deed::Focus(log.at.clone(), log.end()), emphasis: Default::default() });
        }
        actions
    }
}
