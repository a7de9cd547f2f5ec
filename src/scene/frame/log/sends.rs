//! What sending leaves to be seen on a log: which cells are one batch, and which are one send.

use crate::scene::shape::rounded;
use crate::scene::{Font, Id, Shape, Stage};
use crate::sim::Offset;
use crate::sim::kafka::log::{Body, Log};

impl Stage<'_> {
    /// For the cell of this `width` around `x`, `y`.
    pub fn send_marks(&self, log: &Log, offset: Offset, (x, y): (i32, i32), width: i32) -> Vec<Shape> {
        let mut shapes = Vec::new();
        let Some(batch) = log.batch(offset) else { return shapes };
        let id = |role| Id::of(role, &[&log.at, &offset]);
        if batch.frame.follows && log.batch(Offset(offset.0 - 1)).is_some() {
            shapes.push(Shape::new(id("coupling"), "coupling", x - width / 2 - 3, y).outline(rounded(12, 6, 3)));
        }
        if let Body::Data(record) = &batch.body
            && let Some(send) = self.world.ledger().send(record).filter(|send| send.copy_count() > 1)
            && let Some(place) = send.copy_at(&log.at, offset)
        {
            let tag = Shape::new(id("twin"), "mark twice", x, y + 22).outline(rounded(32, 14, 7));
            shapes.push(tag.text(Font::Label, 4, format!("{}/{}", place + 1, send.copy_count())));
        }
        shapes
    }
}
