//! A share group under one partition: a state for each record, where a consumer group has one boundary.

use super::window::Window;
use crate::scene::diagram::lane_id;
use crate::scene::frame::labels::Labels;
use crate::scene::shape::{Drawing, rounded};
use crate::scene::{Font, Id, Layer, Shape, Stage};
use crate::sim::Offset;
use crate::sim::forecast::readers_of;
use crate::sim::kafka::log::Log;
use crate::sim::kafka::share::{ShareGroup, Slot, State};
use crate::sim::ledger::{Fate, Item, Source};
use crate::sim::settings::Setting;

const CHIP_HEIGHT: i32 = 34;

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
    pub fn share_groups_of<'a>(&'a self, log: &'a Log) -> impl Iterator<Item = &'a ShareGroup> {
        let reads = |group: &&ShareGroup| {
            self.world.clients().share_consumers_of(&group.name).any(|(_, consumer)| consumer.topic == log.at.topic)
        };
        self.world.share_groups().iter().filter(reads)
    }

    pub(super) fn share_lanes(&self, log: &Log, window: &Window, drawing: &mut Drawing) {
        for group in self.share_groups_of(log) {
            let y = drawing.height + window.measures.share_lane - 39;
            let right = self.share_heading(group, log, window, drawing);
            self.share_lane(group, log, window, (y, right), &mut drawing.shapes);
            drawing.height += window.measures.share_lane;
        }
    }

    fn share_heading(&self, group: &ShareGroup, log: &Log, window: &Window, drawing: &mut Drawing) -> i32 {
        let span = group.partition(&log.at).map(|partition| partition.span());
        let (lag, detail) = match (self.world.kafka().share_lag(&group.name, log), span) {
            (Some(lag), span) => {
                (self.words.say("lag.total", &[&lag]), self.words.say("lag.in-flight", &[&span.unwrap_or(0)]))
            }
            (None, Some(_)) => (self.words.get("lag.unknown"), self.words.get("lag.nothing-stored")),
            (None, None) => (self.words.get("lag.unknown"), self.words.get("lag.not-begun")),
        };
        self.lane_heading(lane_id(&group.name, &log.at), &group.name, (lag, detail), window, drawing);
        window.width
    }

    fn share_lane(
        &self,
        group: &ShareGroup,
        log: &Log,
        window: &Window,
        (y, right): (i32, i32),
        shapes: &mut Vec<Shape>,
    ) {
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
        if let Some((class, key, offsets)) = self.share_fates(group, log, window, y, shapes) {
            let x = window.middle(offsets[0]).midpoint(window.middle(offsets[offsets.len() - 1]));
            labels.add(id(class), class, x, self.words.say(key, &[&self.name_records(log, &offsets)]));
        }
        shapes.extend(labels.place(y + CHIP_HEIGHT / 2 + 16, (0, right), None));
    }

    /// The state over the delivery count, and for a lock a bar of the time that it has left.
    fn share_chip(&self, group: &ShareGroup, log: &Log, slot: &Slot, window: &Window, y: i32, shapes: &mut Vec<Shape>) {
        let id = |role: &str| Id::of(role, &[&group.name, &log.at, &slot.offset]);
        let (x, width) = (window.middle(slot.offset), window.measures.cell);
        let count = format!("{}/{}", slot.deliveries, group.settings.get(Setting::ShareDeliveryLimit));
        let chip = Shape::new(id("chip"), &format!("share {}", slot.state.name()), x, y).layer(Layer::Middle);
        let sign = self.short(state_sign(&slot.state), Font::Label, width - 4);
        shapes.push(chip.outline(rounded(width, CHIP_HEIGHT, 6)).text(Font::Label, -3, sign).text(
            Font::Quiet,
            10,
            count,
        ));
        if let State::Acquired(lock) = &slot.state {
            let whole = group.settings.get(Setting::ShareLockMs).0;
            let left = (lock.until - self.world.now()).0.min(whole) * i64::from(width - 12) / whole;
            let bar = Shape::new(id("lock"), "share-lock", x - width / 2 + 6, y + 13).outline("M0 0h1v2h-1z");
            shapes.push(Shape { stretch: Some((left as i32).max(1)), ..bar });
        }
    }

    /// Marks what was repeated or lost. Gives the most pressing remark: its class, its key and its records.
    fn share_fates(
        &self,
        group: &ShareGroup,
        log: &Log,
        window: &Window,
        y: i32,
        shapes: &mut Vec<Shape>,
    ) -> Option<(&'static str, &'static str, Vec<Offset>)> {
        let forecast = self.forecast(&group.name, readers_of(self.world, &group.name));
        let mut remarks = [
            ("loss foretold", "lane.loses", Vec::new()),
            ("uncommitted foretold", "lane.repeats", Vec::new()),
            ("uncommitted foretold", "lane.repeats-anyway", Vec::new()),
            ("loss", "lane.lost", Vec::new()),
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
            for ((.., offsets), _) in remarks.iter_mut().zip(applies).filter(|(_, applies)| *applies) {
                offsets.push(offset);
            }
            let (class, sign, width) = match fate {
                Fate::Processed(times @ 2..) => ("mark twice", format!("×{times}"), 28),
                Fate::Lost => ("mark lost", "✕".into(), 18),
                _ if applies[0] => ("mark at-risk foretold", "!".into(), 18),
                _ => continue,
            };
            let partition = group.partition(&log.at).filter(|partition| offset >= partition.start);
            let (x, y) = match partition.and_then(|partition| partition.slot(offset)) {
                Some(_) => (x + window.measures.cell / 2 - 2, y - CHIP_HEIGHT / 2 - 2),
                None => (x, y),
            };
            let mark = Shape::new(Id::of(class, &[&group.name, &log.at, &offset]), class, x, y);
            shapes.push(mark.outline(rounded(width, 18, 9)).text(Font::Label, 4, sign));
        }
        remarks.into_iter().find(|(.., offsets)| !offsets.is_empty())
    }

    /// Added to what is shown of the selected cell.
    pub fn share_rows(&self, log: &Log, offset: Offset) -> Vec<(String, String)> {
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
