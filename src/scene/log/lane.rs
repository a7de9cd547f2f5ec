//! One group under one partition: committed, processed but not committed, fetched but not processed.

use super::lag;
use super::window::{CELL_GAP, MARGIN, Window};
use crate::scene::shape::{Labels, fit, rounded};
use crate::scene::{Drawing, Id, Layer, Shape, Stage};
use crate::sim::groups::Group;
use crate::sim::ledger::{Fate, Item, Judge, Source};
use crate::sim::log::Log;
use crate::sim::{Name, Offset};

const LINE_HEIGHT: i32 = 14;
const ENVELOPE: &str = "M-8 1h16v11h-16zM-8 1l8 6 8-6z";

struct Lane<'a> {
    group: &'a Group,
    log: &'a Log,
    window: &'a Window,
    y: i32,
    shapes: &'a mut Vec<Shape>,
    labels: Labels,
}

impl Lane<'_> {
    fn id(&self, role: &str) -> Id {
        Id::of(role, &[&self.group.name, &self.log.at])
    }

    fn bar(&mut self, class: &str, outline: &str, from: Offset, to: Offset, layer: Layer) {
        let x = self.window.boundary(from);
        let bar = Shape::new(self.id(class), class, x, self.y).outline(outline).layer(layer);
        self.shapes.push(Shape { stretch: Some((self.window.boundary(to) - x).max(0)), ..bar });
    }

    fn cursor(&mut self, class: &str, outline: &str, offset: Offset, label: String) {
        let x = self.window.boundary(offset);
        if self.window.has_boundary(offset) {
            self.shapes.push(Shape::new(self.id(class), class, x, self.y).outline(outline));
        }
        self.label(class, x, self.window.pointing(offset, label));
    }

    fn label(&mut self, class: &str, x: i32, text: String) {
        self.labels.add(Id::of("label", &[&self.id(class).0]), class, x, text);
    }

    fn mark(&self, class: &str, offset: Offset) -> Shape {
        Shape::new(Id::of(class, &[&self.group.name, &self.log.at, &offset]), class, self.window.middle(offset), self.y)
    }
}

impl Stage<'_> {
    pub(super) fn lane(&self, group: &Group, log: &Log, window: &Window, drawing: &mut Drawing) {
        let committed = group.committed(&log.at);
        let positions = self.world.consumers_of(&group.name).filter_map(|(client, consumer)| {
            Some((self.world.membership(consumer).is_some(), &client.name, self.world.position(client, &log.at)?))
        });
        // A consumer that has been thrown out still believes in its position, but a member's counts for more.
        let reader = positions.max_by_key(|(is_member, ..)| *is_member).map(|(_, name, position)| (name, position));
        let (above, below) = self.lane_heading(group, log, reader.map(|(name, _)| name), window, drawing);
        let y = drawing.height + above + 12;
        let mut lane = Lane { group, log, window, y, shapes: &mut drawing.shapes, labels: Labels::default() };
        lane.bar("track", "M0 -1h1v2h-1z", log.start(), log.end(), Layer::Back);
        let judge = self.world.ledger().judge(&group.name, &log.at);
        // What a jump has passed over was never fetched.
        let mut safe_to = committed.unwrap_or(judge.due_from).max(log.start()).max(window.first);
        while safe_to < window.limit() && judge.fate(safe_to) == Fate::Lost {
            safe_to = safe_to.next();
        }
        lane.bar(
            "bar fetched",
            "M0 -3h1v6h-1z",
            safe_to,
            reader.map_or(safe_to, |(_, position)| position),
            Layer::Back,
        );
        lane.bar("bar committed", "M0 -3h1v6h-1z", log.start(), committed.unwrap_or_default(), Layer::Middle);
        if let Some(offset) = committed {
            lane.cursor("cursor committed", "M-1.5 -9h3v19h-3z", offset, self.words.say("lane.committed", &[&offset]));
        }
        if let Some(offset) = group.pending(&log.at) {
            lane.cursor("cursor pending", "M0 -7l6 7-6 7-6-7z", offset, self.words.say("lane.pending", &[&offset]));
        }
        self.commits_to_come(&mut lane, committed, reader.map(|(_, position)| position));
        if let Some((_, offset)) = reader {
            lane.cursor("cursor position", "M0 -13l7 12h-14z", offset, self.words.say("lane.position", &[&offset]));
        }
        self.fates(&mut lane, &judge, committed);
        let (left, right) =
            if window.narrow { (0, window.width) } else { (window.gutter - 36, window.width - MARGIN + 16) };
        lane.shapes.extend(lane.labels.place(y + 24, left, right));
        drawing.height += (above + 46).max(below);
    }

    /// Commits on their way, and an offset in librdkafka's store that is still to be committed.
    fn commits_to_come(&self, lane: &mut Lane, committed: Option<Offset>, position: Option<Offset>) {
        let (at, mut last_sent) = (&lane.log.at, None);
        for (_, consumer) in self.world.consumers_of(&lane.group.name) {
            for flight in &consumer.line.flights {
                let Some(commit) = flight.commits.iter().find(|commit| commit.at == *at) else { continue };
                let class = if flight.fails { "cursor in-flight failing" } else { "cursor in-flight" };
                last_sent =
                    Some((commit.offset, class, if flight.fails { "lane.will-fail" } else { "lane.in-flight" }));
                if lane.window.has_boundary(commit.offset) {
                    let (id, x) = (Id::of("flight", &[&flight.id, at]), lane.window.boundary(commit.offset));
                    let shape = Shape::new(id, class, x, lane.y).outline(ENVELOPE);
                    lane.shapes.push(shape.from(Some(Id::of("flight", &[&flight.id]))));
                }
            }
            let stored = consumer.claims.get(at).and_then(|claim| claim.store.stored);
            if let Some(stored) = stored.filter(|_| stored > committed && self.world.membership(consumer).is_some()) {
                let (x, class) = (lane.window.boundary(stored), "cursor in-store");
                if lane.window.has_boundary(stored) {
                    lane.shapes.push(Shape::new(lane.id(class), class, x, lane.y).outline("M-5 1h10v10h-10z"));
                }
                // A narrow lane has no room to give the same number twice.
                if !lane.window.narrow || position != Some(stored) {
                    lane.label(class, x, lane.window.pointing(stored, self.words.say("lane.stored", &[&stored])));
                }
            }
        }
        if let Some((offset, class, key)) = last_sent {
            let text = lane.window.pointing(offset, self.words.say(key, &[&offset]));
            lane.label(class, lane.window.boundary(offset), text);
        }
    }

    /// Draws the group's name and lag. Gives the height that they take above the lane, and beside it.
    fn lane_heading(
        &self,
        group: &Group,
        log: &Log,
        reader: Option<&Name>,
        window: &Window,
        drawing: &mut Drawing,
    ) -> (i32, i32) {
        let id = |role: &str, line: usize| Id::of(role, &[&group.name, &log.at, &line]);
        let (room, x) = if window.narrow {
            (window.width / 2 - 10, window.width)
        } else {
            (MARGIN - 20, window.width - MARGIN + 20)
        };
        let (total, parts) =
            lag::describe(self.world, group, log, if window.narrow { window.width } else { room }, self.words);
        let top = drawing.height + if window.narrow { 12 } else { 16 };
        let name = Shape::new(id("group", 0), "start", if window.narrow { 0 } else { 12 }, top);
        let name = name.text("name", 0, fit(&group.name, 13, if window.narrow { room } else { window.gutter - 22 }));
        let reader = reader.filter(|_| group.members.len() > 1).map(|reader| fit(reader, 11, window.gutter - 50));
        let side = if window.narrow { "lag end" } else { "lag start" };
        drawing.shapes.push(reader.into_iter().fold(name, |name, reader| name.text("quiet", LINE_HEIGHT, reader)));
        drawing.shapes.push(Shape::new(id("lag", 0), side, x, top).text("heading", 0, total));
        let height = 20 + parts.len().max(1) as i32 * LINE_HEIGHT;
        for (line, part) in parts.into_iter().enumerate() {
            let y = top + (line as i32 + 1) * LINE_HEIGHT;
            drawing.shapes.push(Shape::new(id("lag", line + 1), side, x, y).text("quiet", 0, part));
        }
        if window.narrow { (height - 2, 0) } else { (0, height + 4) }
    }

    /// Marks what became of each record in view, and what a crash would do to it.
    fn fates(&self, lane: &mut Lane, judge: &Judge, committed: Option<Offset>) {
        let (group, log, window) = (&lane.group.name, lane.log, lane.window);
        let forecast = self.forecast(group, self.world.readers_of(group));
        let in_view = |items: &[Item]| -> Vec<Offset> {
            let here = items.iter().filter_map(|item| match &item.source {
                Source::Record(at, offset) if *at == log.at => Some(*offset),
                _ => None,
            });
            here.filter(|offset| (window.first..window.limit()).contains(offset)).collect()
        };
        let (repeated, at_risk) = (in_view(&forecast.certain.repeated), in_view(&forecast.certain.lost));
        let (may_repeat, may_lose) = (in_view(&forecast.maybe_repeated()), in_view(&forecast.maybe_lost()));
        let (mut uncommitted, mut lost) = (Vec::new(), Vec::new());
        let pitch = window.cell + CELL_GAP;
        for offset in window.offsets(log) {
            let fate = judge.fate(offset);
            if matches!(fate, Fate::Processed(_)) && committed.is_none_or(|committed| offset >= committed) {
                uncommitted.push(offset);
                lane.shapes.push(
                    lane.mark("worked", offset).outline(format!("M{} 0h{pitch}", -pitch / 2)).layer(Layer::Middle),
                );
            }
            let (class, sign) = match fate {
                Fate::Processed(times @ 2..) => ("mark twice", format!("×{times}")),
                Fate::Lost => ("mark lost", "✕".into()),
                _ if at_risk.contains(&offset) || may_lose.contains(&offset) => ("mark at-risk foretold", "!".into()),
                _ => continue,
            };
            lost.extend((fate == Fate::Lost).then_some(offset));
            let width = if fate == Fate::Lost || sign == "!" { 18 } else { 28 };
            lane.shapes.push(lane.mark(class, offset).outline(rounded(width, 18, 9)).text("label", 4, sign));
        }
        let work = match (repeated, in_view(&forecast.repeated_anyway)) {
            (repeated, _) if !repeated.is_empty() => ("uncommitted foretold", "lane.repeats", repeated),
            (_, anyway) if !anyway.is_empty() => ("uncommitted foretold", "lane.repeats-anyway", anyway),
            _ if !may_repeat.is_empty() => ("uncommitted foretold", "lane.may-repeat", may_repeat),
            _ => ("uncommitted", "lane.uncommitted", uncommitted),
        };
        let risk = match () {
            () if !at_risk.is_empty() => ("loss foretold", "lane.loses", at_risk),
            () if lost.is_empty() => ("loss foretold", "lane.may-lose", may_lose),
            () => ("loss", "lane.lost", lost),
        };
        // A narrow lane has room for one remark beside its cursors.
        let remarks = [risk, work].into_iter().filter(|(.., offsets)| !offsets.is_empty()).take(if window.narrow {
            1
        } else {
            2
        });
        for (class, key, offsets) in remarks {
            let x = (window.middle(offsets[0]) + window.middle(offsets[offsets.len() - 1])) / 2;
            lane.label(class, x, self.words.get(key));
        }
    }
}
