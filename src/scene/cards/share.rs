//! The cards of share consumers and of their groups.

use super::next_move::suggest_skipping;
use super::tray::{Item, MOST_ITEMS, hand_id};
use crate::scene::log::cell_id;
use crate::scene::shape::rounded;
use crate::scene::{Action, Drawing, Id, Note, Panel, Shape, Stage};
use crate::script::quantity::spell_value;
use crate::script::words::quote;
use crate::sim::client::Client;
use crate::sim::reading::Fetched;
use crate::sim::settings::Key;
use crate::sim::share::{Ack, ShareConsumer, ShareGroup, State};
use crate::sim::timers::{Alarm, AlarmKind, Timer};
use crate::sim::{Kind, Name};
use crate::text::{Tone, show_value};

/// Each state with the sign that it has in the lane. The names are Kafka's.
const LEGEND: [(&str, &str); 4] = [("available", "↺"), ("acquired", "…"), ("acknowledged", "✓"), ("archived", "⊘")];

impl Stage<'_> {
    pub(super) fn share_consumer(&self, client: &Client, consumer: &ShareConsumer, width: i32) -> Panel {
        let (words, name, group) = (self.words, &client.name, &consumer.group);
        let mode = words.get(if client.acknowledges_explicitly() { "fact.explicit" } else { "fact.implicit" });
        let facts = [words.say("fact.consumer-in", &[group]), mode];
        let mut card = self.panel(Kind::ShareConsumer, name, &facts, self.share_trays(client, consumer, width));
        let assigned = self.world.share_assignment(name).unwrap_or_default();
        card.badge = match consumer.member {
            None => Some(Note::new(words.get("state.not-joined"), Tone::Plain)),
            Some(_) => assigned.is_empty().then(|| Note::new(words.get("state.thrown-out"), Tone::Bad)),
        };
        if client.is_running() {
            card.caption = Some(self.forecast_note(&self.forecast(group, vec![name.clone()])));
        }
        let partitions = self.world.topic(&consumer.topic).map_or(0, |topic| topic.logs.len());
        card.notes = self.timer_notes(
            &|timer| matches!(timer, Timer::Alarm(alarm) if alarm.name == *name && self.holds_up_share_group(alarm)),
        );
        if (1..partitions).contains(&assigned.len()) {
            let list = words.list(&mut assigned.iter().map(ToString::to_string));
            card.notes.push(Note::new(words.say("note.share-assigned", &[&list]), Tone::Plain));
        }
        card.actions = self.share_consumer_actions(client, consumer);
        suggest_skipping(client, &mut card);
        card
    }

    /// With one partition, a crashed member keeps nothing from the others.
    pub(super) fn holds_up_share_group(&self, alarm: &Alarm) -> bool {
        let topic = || self.world.topic(&self.world.share_consumer(&alarm.name)?.topic);
        alarm.kind == AlarmKind::ShareLock
            || (alarm.kind == AlarmKind::ShareSession && topic().is_some_and(|topic| topic.logs.len() > 1))
    }

    fn share_trays(&self, client: &Client, consumer: &ShareConsumer, width: i32) -> Drawing {
        let (name, mut drawing) = (&client.name, Drawing { width, ..Drawing::default() });
        let value = |fetched: &Fetched| show_value(fetched.record.value.as_deref());
        let mut copies = |label, class, records: Vec<&Fetched>| {
            let items = records.iter().take(MOST_ITEMS).map(|fetched| {
                let (hand, origin) = (hand_id(name, &(*fetched).into()), Some(cell_id(&fetched.at, fetched.offset)));
                let id = if class == "cell copy" { hand } else { Id::of(label, &[&hand.0]) };
                Item { id, class, value: value(fetched), origin }
            });
            self.tray(&mut drawing, name, label, items.collect(), records.len(), false);
        };
        copies(
            "tray.in-hand",
            "cell copy",
            consumer.held().filter(|(_, mark)| mark.in_hand).map(|(held, _)| held).collect(),
        );
        if consumer.ahead().next().is_some() {
            copies("tray.share-ahead", "cell held", consumer.ahead().collect());
        }
        self.work_tray(&mut drawing, name, std::slice::from_ref(&consumer.group));
        if client.acknowledges_explicitly() {
            let unsent = || consumer.held().filter(|(_, mark)| !mark.sent);
            let items = unsent().take(MOST_ITEMS).map(|(fetched, mark)| {
                let (class, sign) = match mark.ack {
                    None => ("share undecided", "?"),
                    Some(Ack::Accept) => ("share acknowledged", "✓"),
                    Some(Ack::Release) => ("share available", "↺"),
                    Some(Ack::Renew) => ("share acquired", "+"),
                    Some(_) => ("share archived", "⊘"),
                };
                let id = Id::of("ack", &[name, &fetched.at, &fetched.offset]);
                Item { id, class, value: format!("{} {sign}", value(fetched)), origin: None }
            });
            let mut items: Vec<_> = items.collect();
            items.reverse();
            self.tray(&mut drawing, name, "tray.share-acks", items, unsent().count(), true);
        }
        drawing
    }

    fn share_consumer_actions(&self, client: &Client, consumer: &ShareConsumer) -> Vec<Action> {
        let (name, explicit) = (&client.name, client.acknowledges_explicitly());
        let has_work = consumer.marks.iter().any(|mark| mark.in_hand);
        let undecided = consumer.held().find(|(_, mark)| mark.ack.is_none()).map(|(fetched, _)| fetched);
        let must_decide = explicit && undecided.is_some();
        let should_commit = !has_work && !must_decide && consumer.marks.iter().any(|mark| !mark.sent);
        let first = undecided.and_then(|fetched| fetched.record.value.as_deref()).map_or("null".into(), quote);
        let in_hand = |action| self.only_if(has_work, "blocked.share-empty-hand", action);
        let decide = |label, verb, records: &str| {
            let action = self.only_if(must_decide, "blocked.share-decided", self.run(label, verb, name, records));
            if explicit { action } else { self.only_if(false, "failure.share-implicit", action).tucked() }
        };
        vec![
            self.run("do.poll", "poll", name, "")
                .suggested_if(!has_work && !must_decide && !should_commit && self.poll_would_help(name)),
            in_hand(self.run("do.process", "process", name, "")).suggested_if(has_work),
            decide("do.share-accept", "accept", &first).suggested_if(must_decide && !has_work),
            decide("do.share-release", "release", &first),
            decide("do.share-reject", "reject", &first),
            self.run("do.commit", "commit", name, "").suggested_if(should_commit),
            in_hand(self.run("do.process-one", "process", name, "1")).tucked(),
            decide("do.share-accept-all", "accept", "").tucked(),
            decide("do.share-renew", "renew", &first).tucked(),
        ]
    }

    pub(super) fn share_group_cards(&self, width: i32) -> Vec<Panel> {
        self.world.share_groups().iter().map(|group| self.share_group(group, width)).collect()
    }

    fn share_group(&self, group: &ShareGroup, width: i32) -> Panel {
        let (words, name, settings) = (self.words, &group.name, &group.settings);
        let reset = spell_value(settings.value(Key::ShareAutoOffsetReset), Key::ShareAutoOffsetReset.spec().domain);
        let mut facts = vec![reset];
        facts.extend((settings.word(Key::ShareIsolationLevel) == "read_committed").then(|| "read_committed".into()));
        let mut card = self.panel(
            Kind::ShareGroup,
            name,
            &facts,
            share_legend(group, self.world.ledger().share_endings(name), width),
        );
        let (lock, limit) =
            (words.duration(settings.millis(Key::ShareLockMs)), settings.number(Key::ShareDeliveryLimit));
        card.caption = Some(Note::new(words.say("caption.share-rules", &[&lock, &limit]), Tone::Plain));
        card.notes = self.damage_notes(name);
        let add = self.ask("do.share-member", "share-consumer", Some(name));
        card.actions = vec![
            self.only_if(!self.world.topics().is_empty(), "blocked.no-topic", add)
                .suggested_if(self.world.share_consumers_of(name).next().is_none()),
            self.only_if(
                !self.world.topics().is_empty(),
                "blocked.no-topic",
                self.ask("do.share-service", "service:share-service", Some(name)),
            ),
            self.ask("do.settings", "share-group:share-settings", Some(name)),
        ];
        card
    }

    /// Added to a topic's buttons.
    pub(in crate::scene) fn share_actions(&self, _topic: &Name) -> Vec<Action> {
        vec![self.ask("do.share-group", "share-group", None).tucked()]
    }
}

/// How many records are in each state, which also explains the signs in the lane. The broker forgets those that
/// the start offset has passed, so the two final states are counted by the ledger.
fn share_legend(group: &ShareGroup, (acknowledged, archived): (usize, usize), width: i32) -> Drawing {
    let mut drawing = Drawing { width, height: 64, ..Drawing::default() };
    for (index, (state, sign)) in (0..).zip(LEGEND) {
        let (x, y) = (16 + index % 2 * (width / 2).min(170), 14 + index / 2 * 32);
        let states = group.partitions.iter().flat_map(|partition| partition.in_flight()).map(|slot| &slot.state);
        let count = match state {
            "acknowledged" => acknowledged,
            "archived" => archived,
            _ => states.filter(|other| State::name(other) == state).count(),
        };
        let key = Shape::new(Id::of(state, &[&group.name]), &format!("share {state}"), x, y);
        drawing.shapes.push(key.outline(rounded(30, 24, 6)).text("sign", 5, sign.into()));
        let label = Shape::new(Id::of(state, &[&group.name, &"count"]), "share-count start", x + 23, y + 4);
        drawing.shapes.push(label.text("caption", 0, format!("{count} {state}")));
    }
    drawing
}
