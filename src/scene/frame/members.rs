//! A group's members with their partitions, and a share group's counts. A partition slides to the row of its new owner.

use crate::scene::diagram::{Holding, MemberRow};
use crate::scene::layout::{MEMBER_ROW, TABLE_ROW};
use crate::scene::shape::{Drawing, rounded};
use crate::scene::{Font, Id, Shape, Stage};

const CHIP: i32 = 24;
const SPACING: i32 = 4;
/// For the count of partitions that do not fit.
const COUNTER: i32 = 30;

impl Stage<'_> {
    pub(super) fn members(&self, group: Id, rows: &[MemberRow], height: i32, drawing: &mut Drawing) {
        let room = (height / MEMBER_ROW) as usize;
        let shown = if rows.len() > room { room.saturating_sub(1) } else { rows.len() };
        let mut topics = rows.iter().flat_map(|row| &row.partitions).map(|(at, _)| &at.topic);
        let names_topics = topics.next().is_some_and(|first| topics.any(|other| other != first));
        rows[..shown].iter().for_each(|row| self.member(group, row, names_topics, drawing));
        if shown < rows.len() {
            let text = self.words.say("member.more", &[&(rows.len() - shown)]);
            drawing.shapes.push(Shape::words(group.part("more"), "start", (0, drawing.height + 16), Font::Quiet, text));
        }
    }

    fn member(&self, group: Id, row: &MemberRow, names_topics: bool, drawing: &mut Drawing) {
        let (top, left) = (drawing.height, (drawing.width * 11 / 20).min(150));
        let label = Shape::new(row.id, &format!("start {}", row.class), 0, top + 13);
        let (name, status) = (self.short(&row.name, Font::Heading, left - 6), Font::Quiet.fit(&row.status, left - 4));
        drawing.shapes.push(label.text(Font::Heading, 0, name).text(Font::Quiet, 14, status));
        let (mut x, y) = (left, top + MEMBER_ROW / 2 - 2);
        for (index, (at, holding)) in row.partitions.iter().enumerate() {
            let (class, arrow) = match holding {
                Holding::Read => ("chip", ""),
                Holding::Idle => ("chip idle", ""),
                Holding::Recalled => ("chip recalled", " →"),
                Holding::Awaited => ("chip awaited", ""),
            };
            let name = if names_topics { self.short(&at.topic, Font::Label, 44) + "/" } else { String::new() };
            let text = format!("{name}{}{arrow}", at.partition.0);
            let (width, rest) = ((Font::Label.width(&text) + 10).max(CHIP), row.partitions.len() - index);
            if x + width + if rest > 1 { COUNTER } else { 0 } > drawing.width {
                drawing.shapes.push(Shape::words(
                    row.id.part("more"),
                    "start",
                    (x, y + 4),
                    Font::Quiet,
                    format!("+{rest}"),
                ));
                break;
            }
            // A member that has missed a rebalance may still claim what another has by now.
            let id = Id::of("chip", &[&group.0, at]);
            let is_second = *holding == Holding::Awaited || drawing.shapes.iter().any(|shape| shape.id == id);
            let id = if is_second { Id::of(class, &[&row.id.0, at]) } else { id };
            drawing.shapes.push(Shape::new(id, class, x + width / 2, y).outline(rounded(width, CHIP, 5)).text(
                Font::Label,
                4,
                text,
            ));
            x += width + SPACING;
        }
        drawing.height += MEMBER_ROW;
    }
}

/// The counts also explain the signs in the share group's lane.
pub fn legend(group: Id, states: &[(&str, &str, usize)], height: i32, drawing: &mut Drawing) {
    let down = (height / TABLE_ROW).max(1);
    for (index, (state, sign, count)) in (0..).zip(states) {
        let (x, y) = (index / down * drawing.width / 2, index % down * TABLE_ROW + 11);
        let key = Shape::new(group.part(state), &format!("share {state}"), x + 13, y).outline(rounded(26, 20, 5));
        drawing.shapes.push(key.text(Font::Label, 4, sign.to_string()));
        let text = Font::Quiet.fit(&format!("{count} {state}"), drawing.width - x - 32);
        drawing.shapes.push(Shape::words(
            group.part(state).part("count"),
            "share-count start",
            (x + 32, y + 4),
            Font::Quiet,
            text,
        ));
    }
}
