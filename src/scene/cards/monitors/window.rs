//! What a Burrow card draws: each partition's status, and the two windows of one partition.

use crate::scene::{Deed, Drawing, Id, Layer, Shape, Stage, fit, rounded, text_width};
use crate::sim::monitors::{Burrow, Report, Stored};
use crate::sim::{Millis, Name};

const CHIP: (i32, i32) = (48, 32);
const SPACING: i32 = 4;
const CHIP_ROWS: i32 = 2;
const ROW: i32 = 17;
/// For the names of the rows.
const MARGIN: i32 = 52;

impl Stage<'_> {
    pub(super) fn burrow_drawing(
        &self,
        burrow: &Burrow,
        group: &Name,
        all: &[Report],
        shown: &Report,
        width: i32,
    ) -> Drawing {
        let mut drawing = Drawing { width, ..Drawing::default() };
        if all.len() > 1 {
            self.draw_partitions(&mut drawing, group, all, shown);
        }
        let title = self.words.say("burrow.window", &[shown.at, &shown.lag]);
        let heading = Shape::new(Id::of("window", &[group]), "start", 0, drawing.height + 14);
        drawing.shapes.push(heading.text("heading", 0, fit(&title, 14, width)));
        drawing.height += 22;
        let column = |commit: &Stored| {
            let lag = commit.lag.map_or("?".into(), |lag| lag.to_string());
            vec![commit.offset.to_string(), lag, age(self.world.now() - commit.time)]
        };
        let commits: Vec<_> = shown.commits.iter().map(column).collect();
        let ends: Vec<_> = shown.ends.iter().map(|end| vec![end.to_string()]).collect();
        let widest = commits.iter().chain(&ends).flatten().map(|text| text.len() as i32).max().unwrap_or(0);
        let slots = burrow.intervals().min(((width - MARGIN) / (widest * 6 + 5)).max(3) as usize);
        let mut table = Table { drawing, group, slots };
        table.add(&["burrow.row.commit", "burrow.row.lag", "burrow.row.age"].map(|key| self.words.get(key)), commits);
        table.add(&[self.words.get("burrow.row.end")], ends);
        table.drawing
    }

    /// As many as fit, around the one that is shown.
    fn draw_partitions(&self, drawing: &mut Drawing, group: &Name, all: &[Report], shown: &Report) {
        let names_topics = all.iter().any(|report| report.at.topic != shown.at.topic);
        let width = if names_topics { 66 } else { CHIP.0 };
        let across = ((drawing.width + SPACING) / (width + SPACING)).max(1);
        let (most, place) = ((across * CHIP_ROWS) as usize, all.iter().position(|report| report.at == shown.at));
        let first = place.unwrap_or(0).saturating_sub(most / 2).min(all.len().saturating_sub(most));
        for (index, report) in (0..).zip(all.iter().skip(first).take(most)) {
            let (status, number) = (report.rule.status(), format!("{}", report.at.partition.0));
            let room = width - 10 - text_width(&number, 12);
            let name = if names_topics { format!("{}/{number}", fit(&report.at.topic, 11, room)) } else { number };
            let class =
                format!("verdict {}{}", status.tone().class(), if report.at == shown.at { " shown" } else { "" });
            let (x, y) = (index % across * (width + SPACING), index / across * (CHIP.1 + SPACING));
            let chip = Shape::new(Id::of("verdict", &[group, report.at]), &class, x + width / 2, y + CHIP.1 / 2 + 1);
            let chip = chip.outline(rounded(width - 2, CHIP.1, 5)).text("quiet", -3, name).text(
                "label",
                11,
                status.name().into(),
            );
            let offset = report.commits.last().map_or(report.ends[0], |commit| commit.offset);
            let label = self.words.say("burrow.choose", &[report.at, &status.name()]);
            drawing.shapes.push(Shape { click: Some((Deed::Focus(report.at.clone(), offset), label)), ..chip });
            drawing.height = y + CHIP.1 + SPACING + 2;
        }
        if all.len() > most {
            let more = Shape::new(Id::of("verdicts", &[group]), "start", 0, drawing.height + 10);
            drawing.shapes.push(more.text("caption", 0, self.words.say("burrow.more", &[&most, &all.len()])));
            drawing.height += 16;
        }
    }
}

/// In the finest unit that takes no more than three digits, since the rules compare such ages.
fn age(age: Millis) -> String {
    let units = [(Millis::SECOND, "s"), (Millis::MINUTE, "m"), (Millis::HOUR, "h")];
    let (unit, name) = units.into_iter().find(|(unit, _)| age.0 / unit.0 < 1000).unwrap_or((Millis::DAY, "d"));
    format!("{}{name}", age.0 / unit.0)
}

struct Table<'a> {
    drawing: Drawing,
    group: &'a Name,
    slots: usize,
}

impl Table<'_> {
    /// One window, newest on the right. If it is too long it keeps its oldest entry, which the rules need.
    fn add(&mut self, rows: &[String], mut columns: Vec<Vec<String>>) {
        if columns.len() > self.slots {
            columns.drain(1..=columns.len() - self.slots);
            columns[1] = vec!["…".into(); rows.len()];
        }
        let (top, height) = (self.drawing.height, rows.len() as i32 * ROW + 4);
        let width = ((self.drawing.width - MARGIN) / self.slots as i32).min(48);
        let lines = |shape: Shape, class, texts: &[String]| {
            let baseline = |row: i32| row * ROW + 14 - height / 2;
            (0..).zip(texts).fold(shape, |shape, (row, text)| shape.text(class, baseline(row), text.clone()))
        };
        let names = Shape::new(Id::of("rows", &[self.group, &rows.len()]), "start", 0, top + height / 2);
        self.drawing.shapes.push(lines(names, "quiet", rows));
        for slot in 0..self.slots {
            let texts = (slot + columns.len()).checked_sub(self.slots).map_or(&[][..], |index| &columns[index]);
            let (id, x) = (Id::of("slot", &[self.group, &rows.len(), &slot]), MARGIN + slot as i32 * width + width / 2);
            let cell = Shape::new(id, if texts.is_empty() { "hole" } else { "slot" }, x, top + height / 2);
            self.drawing.shapes.push(lines(
                cell.outline(rounded(width - 2, height, 4)).layer(Layer::Middle),
                "figure",
                texts,
            ));
        }
        self.drawing.height += height + SPACING;
    }
}
