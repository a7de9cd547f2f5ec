//! What Burrow knows of a group: each partition's status, and the two windows of one partition.

use crate::scene::layout::{STATUS_ROW, WINDOW_HEIGHT};
use crate::scene::shape::{Drawing, rounded, rounded_from};
use crate::scene::{Font, Id, Intent, Layer, Shape, Stage};
use crate::sim::monitors::{Report, Stored};
use crate::sim::{Millis, Name};

const SPACING: i32 = 4;
const ROW: i32 = 18;

impl Stage<'_> {
    pub(super) fn burrow(&self, group: &Name, height: i32, drawing: &mut Drawing) {
        let Some(burrow) = &self.world.monitors().burrow else { return };
        let (all, Some(shown)) = (burrow.reports(group), self.shown_report(burrow, group)) else { return };
        if all.len() > 1 && height >= STATUS_ROW {
            self.statuses(group, &all, &shown, drawing);
        }
        if height - drawing.height >= WINDOW_HEIGHT {
            self.windows_of(Id::of("window", &[group]), &shown, drawing);
        }
    }

    /// As many as fit, around the one that is shown.
    fn statuses(&self, group: &Name, all: &[Report], shown: &Report, drawing: &mut Drawing) {
        const WIDTH: i32 = 66;
        let fitting = |room: i32| (room / (WIDTH + SPACING)).max(1) as usize;
        let most = if all.len() > fitting(drawing.width) { fitting(drawing.width - 34) } else { all.len() };
        let place = all.iter().position(|report| report.at == shown.at).unwrap_or(0);
        let first = place.saturating_sub(most / 2).min(all.len() - most);
        for (index, report) in (0..).zip(all.iter().skip(first).take(most)) {
            let status = report.rule.status();
            let class =
                format!("verdict {}{}", status.tone().class(), if report.at == shown.at { " shown" } else { "" });
            let chip =
                Shape::new(Id::of("verdict", &[group, report.at]), &class, index * (WIDTH + SPACING) + WIDTH / 2, 13);
            let text = Font::Label.fit(&format!("{} {}", report.at.partition.0, status.name()), WIDTH - 2);
            let offset = report.commits.last().map_or(report.ends[0], |commit| commit.offset);
            let click = Some((
                Intent::Focus(report.at.clone(), offset),
                self.words.say("burrow.choose", &[report.at, &status.name()]),
            ));
            drawing.shapes.push(Shape { click, ..chip.outline(rounded(WIDTH, 24, 5)).text(Font::Label, 4, text) });
        }
        if all.len() > most {
            let (id, x) = (Id::of("verdicts", &[group]), most as i32 * (WIDTH + SPACING));
            drawing.shapes.push(Shape::words(id, "start", (x, 17), Font::Quiet, format!("+{}", all.len() - most)));
        }
        drawing.height += STATUS_ROW;
    }

    /// Each row's name and figures, the newest last.
    pub fn burrow_window(&self, report: &Report) -> [(String, Vec<String>); 4] {
        let of_commits = |figure: &dyn Fn(&Stored) -> String| report.commits.iter().map(figure).collect();
        [
            ("burrow.row.commit", of_commits(&|commit| commit.offset.to_string())),
            ("burrow.row.lag", of_commits(&|commit| commit.lag.map_or("?".into(), |lag| lag.to_string()))),
            ("burrow.row.age", of_commits(&|commit| age(self.world.now() - commit.time))),
            ("burrow.row.end", report.ends.iter().map(ToString::to_string).collect()),
        ]
        .map(|(key, figures)| (self.words.get(key), figures))
    }

    /// A window that is too long keeps its oldest entry, which the rules need.
    fn windows_of(&self, id: Id, report: &Report, drawing: &mut Drawing) {
        let (top, rows) = (drawing.height, self.burrow_window(report));
        let title = Font::Label.fit(&self.words.say("burrow.window", &[report.at, &report.lag]), drawing.width);
        drawing.shapes.push(Shape::words(id, "start", (0, top + 12), Font::Label, title));
        let left = rows.iter().map(|(name, _)| Font::Quiet.width(name)).max().unwrap_or(0) + 8;
        let pitch =
            rows.iter().flat_map(|(_, figures)| figures).map(|text| Font::Code.width(text)).fold(22, i32::max) + 8;
        let slots = ((drawing.width - left) / pitch).max(1) as usize;
        for (row, (name, mut figures)) in (0..).zip(rows) {
            let (id, y) = (Id::of("row", &[&id.0, &row]), top + 28 + row * ROW + if row == 3 { SPACING } else { 0 });
            if figures.len() > slots {
                figures.drain(usize::from(slots > 2)..figures.len() - slots + usize::from(slots > 2));
                figures.iter_mut().skip(1).take(usize::from(slots > 2)).for_each(|figure| *figure = "…".into());
            }
            let strip = Shape::new(id.part("strip"), "slot", left, y).outline(rounded_from(
                0,
                drawing.width - left,
                ROW - 1,
                3,
            ));
            drawing
                .shapes
                .extend([strip.layer(Layer::Middle), Shape::words(id, "start", (0, y + 4), Font::Quiet, name)]);
            for (age, figure) in (0..).zip(figures.into_iter().rev()) {
                let text = Font::Code.fit(&figure, drawing.width - left - 4);
                drawing.shapes.push(Shape::words(
                    Id::of("slot", &[&id.0, &age]),
                    "end",
                    (drawing.width - 4 - age * pitch, y + 4),
                    Font::Code,
                    text,
                ));
            }
        }
    }
}

/// In the finest unit that takes no more than three digits, since the rules compare such ages.
fn age(age: Millis) -> String {
    let units = [(Millis::SECOND, "s"), (Millis::MINUTE, "m"), (Millis::HOUR, "h")];
    let (unit, name) = units.into_iter().find(|(unit, _)| age.0 / unit.0 < 1000).unwrap_or((Millis::DAY, "d"));
    format!("{}{name}", age.0 / unit.0)
}
