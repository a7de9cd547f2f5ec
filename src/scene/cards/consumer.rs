use super::tray::{Item, MOST_ITEMS, hand_id};
use crate::scene::log::cell_id;
use crate::scene::{Action, Drawing, Note, Panel, Stage};
use crate::sim::client::Client;
use crate::sim::reading::Consumer;
use crate::sim::timers::Timer;
use crate::sim::{Kind, Name};
use crate::text::{Tone, show_value};

impl Stage<'_> {
    pub(super) fn consumer(&self, client: &Client, consumer: &Consumer, width: i32) -> Panel {
        let (words, name, group, habits) = (self.words, &client.name, &consumer.group, client.habits());
        let mut drawing = Drawing { width, ..Drawing::default() };
        let in_hand = consumer.in_hand().iter().take(MOST_ITEMS).map(|fetched| Item {
            id: hand_id(name, &fetched.into()),
            class: "cell copy",
            value: show_value(fetched.record.value.as_deref()),
            origin: Some(cell_id(&fetched.at, fetched.offset)),
        });
        self.tray(&mut drawing, name, "tray.in-hand", in_hand.collect(), consumer.in_hand().len(), false);
        self.work_tray(&mut drawing, name, std::slice::from_ref(group));

        let commits = words.get(if habits.auto_commit { "fact.auto-commit" } else { "fact.manual-commit" });
        let mut facts = vec![words.say("fact.consumer-in", &[group]), commits];
        facts.extend(habits.read_committed.then(|| "read_committed".into()));
        let mut card = self.panel(Kind::Consumer, name, &facts, drawing);
        card.badge = self.membership_badge(consumer);
        if client.is_running() {
            card.caption = Some(self.forecast_note(&self.forecast(group, vec![name.clone()])));
        }
        card.notes = self.group_notes(name, consumer);
        card.actions = self.consumer_actions(client, consumer);
        card
    }

    fn consumer_actions(&self, client: &Client, consumer: &Consumer) -> Vec<Action> {
        let (name, subject) = (&client.name, Some(&client.name));
        let group = self.world.group(&consumer.group);
        let (has_work, has_partitions) = (!consumer.in_hand().is_empty(), !consumer.claims.is_empty());
        let is_ahead = consumer.claims.keys().any(|at| {
            let position = self.world.position(client, at).filter(|position| position.0 > 0);
            position.is_some() && position != group.and_then(|group| group.committed(at))
        });
        let should_commit =
            !has_work && is_ahead && !client.habits().auto_commit && self.world.membership(consumer).is_some();
        let in_hand = |action| self.only_if(has_work, "blocked.empty-hand", action);
        let assigned = |action| self.only_if(has_partitions, "blocked.no-partitions", action);
        vec![
            self.run("do.poll", "poll", name, "").suggested_if(!has_work && !should_commit),
            in_hand(self.run("do.process", "process", name, "")).suggested_if(has_work),
            self.run("do.commit", "commit", name, "").suggested_if(should_commit),
            in_hand(self.run("do.process-one", "process", name, "1")).tucked(),
            self.run("do.commit-processed", "commit", name, "processed").tucked(),
            assigned(self.ask("do.commit-offsets", "commit", subject)).tucked(),
            assigned(self.ask("do.seek", "seek", subject)).tucked(),
        ]
    }
}
