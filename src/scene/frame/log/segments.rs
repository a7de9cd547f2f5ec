//! The bands behind a log's cells, and what retention and the cleaner see in each.

use super::window::Window;
use crate::scene::layout::{CELL_HEIGHT, LABEL_ROW};
use crate::scene::shape::{Drawing, rounded_from};
use crate::scene::{Font, Id, Layer, Shape, Stage};
use crate::sim::kafka::log::{Log, Topic};
use crate::sim::settings::Setting;

/// Each segment in view: its index, and the x of its two ends.
fn spans(log: &Log, window: &Window) -> impl Iterator<Item = (usize, i32, i32)> {
    let segments = log.segments().iter().enumerate().skip(log.segment_of(window.first));
    let in_view = segments.take_while(|(_, segment)| segment.base < window.limit());
    in_view
        .map(|(index, segment)| {
            (index, window.boundary(segment.base.max(log.start())), window.boundary(log.segment_end(index)))
        })
        .filter(|(_, from, to)| to > from)
}

impl Stage<'_> {
    pub(super) fn segments(&self, log: &Log, window: &Window, y: i32, shapes: &mut Vec<Shape>) {
        // One segment is the whole log, and needs no band.
        for (index, from, to) in spans(log, window).filter(|_| log.segments().len() > 1) {
            let class = if index + 1 == log.segments().len() { "segment active" } else { "segment" };
            let shape = Shape::new(Id::of("segment", &[&log.at, &log.segments()[index].base]), class, from, y);
            shapes.push(shape.outline(rounded_from(1, to - from - 2, CELL_HEIGHT + 6, 9)).layer(Layer::Back));
        }
    }

    pub(super) fn segment_labels(&self, topic: &Topic, log: &Log, window: &Window, drawing: &mut Drawing) {
        for (index, from, to) in spans(log, window) {
            let (texts, room) = (self.segment_texts(topic, log, index), to - from - 2);
            let text = texts.iter().find(|text| Font::Quiet.width(text) <= room).unwrap_or(&texts[2]);
            let id = Id::of("segment-label", &[&log.at, &log.segments()[index].base]);
            let label = Shape::new(id, "segment-label", (from + to) / 2, drawing.height + 10);
            drawing.shapes.push(label.text(Font::Quiet, 0, Font::Quiet.fit(text, room)));
        }
        drawing.height += LABEL_ROW;
    }

    /// Its state and the figure that decides its fate, in full and in two shorter forms.
    pub(super) fn segment_texts(&self, topic: &Topic, log: &Log, index: usize) -> [String; 3] {
        let (words, segment, is_active) = (self.words, &log.segments()[index], index + 1 == log.segments().len());
        let state = words.get(if is_active { "segment.is-active" } else { "segment.is-closed" });
        let age = self.world.now() - segment.newest;
        let (long, short) = if topic.deletes() && topic.settings.get(Setting::RetentionBytes) >= 0 {
            (words.say("segment.size", &[&segment.bytes]), format!("{} B", segment.bytes))
        } else if topic.deletes() && age.0 > 0 && segment.bytes > 0 {
            (words.say("segment.age", &[&words.duration(age)]), words.duration(age))
        } else {
            return [words.say("segment.named", &[&state]), state.clone(), state];
        };
        [format!("{state} · {long}"), format!("{state} · {short}"), if is_active { state } else { short }]
    }
}
