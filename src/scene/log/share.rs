//! A share group under one partition: a state for each record, where a consumer group has one boundary.

use super::window::{MARGIN, Window};
use crate::scene::shape::{Labels, fit, rounded};
use crate::scene::{Drawing, Id, Layer, Shape, Stage};
use crate::sim::Offset;
use crate::sim::ledger::{Fate, Item, Source};
use crate::sim::log::Log;
use crate::sim::settings::Key;
use crate::sim::share::{ShareGroup, Slot, State};

const CHIP_HEIGHT: i32 = 34;
/// From the lane's top to the middle of its chips.
const CHIPS_Y: i32 = 24;

/// Colour is not the only signal: each state has its sign, and a lock its holder's name.
fn state_sign(state: &State) -> &str {
    match state {
        State::Available => "↺",
        State::Acquired(lock) => &lock.holder,
        State::Acknowledged => "✓",
        State::Archived => "⊘",
    }
}

impl Stage<'_> {
    pub(super) fn share_groups_of<'a>(&'a self, log: &'a Log) -> impl Iterator<Item = &'a ShareGroup> {
        let reads = |group: &&ShareGroup| {
            self.world.share_consumers_of(&group.name).any(|(_, consumer)| consumer.topic == log.at.topic)
        };
        self.world.share_groups().iter().filter(reads)
    }

    pub(super) fn share_lanes(&self, log: &Log, window: &Window, drawing: &mut Drawing) {
        for group in self.share_groups_of(log) {
            self.share_heading(group, log, window, drawing);
            self.share_lane(group, log, window, drawing.height + CHIPS_Y, &mut drawing.shapes);
            drawing.height += CHIPS_Y + CHIP_HEIGHT / 2 + 26;
        }
    }

    fn share_heading(&self, group: &ShareGroup, log: &Log, window: &Window, drawing: &mut Drawing) {
        let id = |role: &str| Id::of(role, &[&group.name, &log.at]);
        let span = group.partition(&log.at).map(|partition| partition.span());
        let (lag, detail) = match (self.world.share_lag(&group.name, log), span) {
            (Some(lag), span) => {
                (self.words.say("lag.total", &[&lag]), self.words.say("lag.in-flight", &[&span.unwrap_or(0)]))
            }
            (None, Some(_)) => (self.words.get("lag.unknown"), self.words.get("lag.nothing-stored")),
            (None, None) => (self.words.get("lag.unknown"), self.words.get("lag.not-begun")),
        };
        let (top, left, room, side, right) = match window.narrow {
            true => (drawing.height + 12, 0, window.width / 2 - 10, "lag end", window.width),
            false => (drawing.height + CHIPS_Y - 2, 12, window.gutter - 22, "lag start", window.width - MARGIN + 20),
        };
        let name = Shape::new(id("group"), "start", left, top).text("name", 0, fit(&group.name, 13, room));
        drawing.shapes.push(name.text("quiet", 14, self.words.get("kind.share-group")));
        drawing
            .shapes
            .push(Shape::new(id("share-lag"), side, right, top).text("heading", 0, lag).text("quiet", 14, detail));
        drawing.height += if window.narrow { 32 } else { 0 };
    }

    fn share_lane(&self, group: &ShareGroup, log: &Log, window: &Window, y: i32, shapes: &mut Vec<Shape>) {
        let id = |role: &str| Id::of(role, &[&group.name, &log.at]);
        let mut bar = |class: &str, outline: &str, to: Offset, layer| {
            let x = window.boundary(log.start());
            let bar = Shape::new(id(class), class, x, y).outline(outline).layer(layer);
            shapes.push(Shape { stretch: Some((window.boundary(to) - x).max(0)), ..bar });
        };
        let partition = group.partition(&log.at);
        bar("track", "M0 -1h1v2h-1z", log.end(), Layer::Back);
        bar("bar committed", "M0 -3h1v6h-1z", partition.map_or(Offset(0), |partition| partition.start), Layer::Middle);
        let mut labels = Labels::default();
        if let Some(partition) = partition {
            let (start, x) = (partition.start, window.boundary(partition.start));
            if window.has_boundary(start) {
                shapes.push(Shape::new(id("cursor"), "cursor committed", x, y).outline("M-1.5 -19h3v38h-3z"));
            }
            let label = window.pointing(start, self.words.say("lane.share-start", &[&start]));
            labels.add(id("start label"), "cursor committed", x, label);
            let delivered =
                window.offsets(log).filter(|offset| *offset >= start).filter_map(|offset| partition.slot(offset));
            for slot in delivered.filter(|slot| slot.deliveries > 0) {
                self.share_chip(group, log, slot, window, y, shapes);
            }
        }
        if let Some((class, key, x)) = self.share_fates(group, log, window, y, shapes) {
            labels.add(id(class), class, x, self.words.get(key));
        }
        let (left, right) =
            if window.narrow { (0, window.width) } else { (window.gutter - 36, window.width - MARGIN + 16) };
        shapes.extend(labels.place(y + CHIP_HEIGHT / 2 + 16, left, right));
    }

    /// The state over the delivery count, and for a lock a bar of the time that it has left.
    fn share_chip(&self, group: &ShareGroup, log: &Log, slot: &Slot, window: &Window, y: i32, shapes: &mut Vec<Shape>) {
        let id = |role: &str| Id::of(role, &[&group.name, &log.at, &slot.offset]);
        let (x, width) = (window.middle(slot.offset), window.cell);
        let count = format!("{}/{}", slot.deliveries, group.settings.number(Key::ShareDeliveryLimit));
        let chip = Shape::new(id("chip"), &format!("share {}", slot.state.name()), x, y).layer(Layer::Middle);
        let (class, baseline) = if matches!(slot.state, State::Acquired(_)) { ("label", -3) } else { ("sign", -2) };
        let sign = fit(state_sign(&slot.state), 11, width - 4);
        let chip = chip.outline(rounded(width, CHIP_HEIGHT, 6)).text(class, baseline, sign);
        shapes.push(chip.text("detail", 9, count));
        if let State::Acquired(lock) = &slot.state {
            let whole = group.settings.number(Key::ShareLockMs);
            let left = (lock.until - self.world.now()).0.min(whole) * i64::from(width - 12) / whole;
            let bar = Shape::new(id("lock"), "share-lock", x - width / 2 + 6, y + 12).outline("M0 0h1v2h-1z");
            shapes.push(Shape { stretch: Some((left as i32).max(1)), ..bar });
        }
    }

    /// Marks what was repeated or lost. Gives the most pressing remark: its class, its key and its place.
    fn share_fates(
        &self,
        group: &ShareGroup,
        log: &Log,
        window: &Window,
        y: i32,
        shapes: &mut Vec<Shape>,
    ) -> Option<(&'static str, &'static str, i32)> {
        let forecast = self.forecast(&group.name, self.world.readers_of(&group.name));
        let mut remarks = [
            ("loss foretold", "lane.loses", None),
            ("uncommitted foretold", "lane.repeats", None),
            ("uncommitted foretold", "lane.repeats-anyway", None),
            ("loss", "lane.lost", None),
        ];
        for offset in window.offsets(log) {
            let (source, x) = (Source::Record(log.at.clone(), offset), window.middle(offset));
            let among = |items: &[Item]| items.iter().any(|item| item.source == source);
            let fate = self.world.ledger().share_fate(&group.name, &log.at, offset);
            let applies = [
                among(&forecast.certain.lost),
                among(&forecast.certain.repeated),
                among(&forecast.repeated_anyway),
                fate == Fate::Lost,
            ];
            for ((.., reach), _) in remarks.iter_mut().zip(applies).filter(|(_, applies)| *applies) {
                *reach = Some((reach.map_or(x, |(first, _)| first), x));
            }
            let (class, sign, width) = match fate {
                Fate::Processed(times @ 2..) => ("mark twice", format!("×{times}"), 28),
                Fate::Lost => ("mark lost", "✕".into(), 18),
                _ if applies[0] => ("mark at-risk foretold", "!".into(), 18),
                _ => continue,
            };
            let partition = group.partition(&log.at).filter(|partition| offset >= partition.start);
            let (x, y) = match partition.and_then(|partition| partition.slot(offset)) {
                Some(_) => (x + window.cell / 2 - 6, y - CHIP_HEIGHT / 2 - 3),
                None => (x, y),
            };
            let mark = Shape::new(Id::of(class, &[&group.name, &log.at, &offset]), class, x, y);
            shapes.push(mark.outline(rounded(width, 18, 9)).text("label", 4, sign));
        }
        remarks.into_iter().find_map(|(class, key, reach)| reach.map(|(first, last)| (class, key, (first + last) / 2)))
    }

    /// Added to what is shown of the selected cell.
    pub(in crate::scene) fn share_rows(&self, log: &Log, offset: Offset) -> Vec<(String, String)> {
        let words = self.words;
        let row = |group: &ShareGroup| {
            let partition = group.partition(&log.at);
            let state = match partition.and_then(|partition| partition.slot(offset)) {
                _ if partition.is_some_and(|partition| offset < partition.start) => words.get("inspect.share-finished"),
                Some(Slot { state: State::Acquired(lock), deliveries, .. }) => {
                    let left = words.duration(lock.until - self.world.now());
                    words.say("inspect.share-locked", &[&lock.holder, &left, deliveries])
                }
                Some(slot) => words.say("inspect.share-state", &[&slot.state.name(), &slot.deliveries]),
                None => words.get("inspect.share-undelivered"),
            };
            (words.say("inspect.group", &[&group.name]), state)
        };
        self.share_groups_of(log).map(row).collect()
    }
}
