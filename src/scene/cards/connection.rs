use super::queue::message_id;
use super::tray::{Item, hand_id};
use crate::scene::{Action, Drawing, Panel, Stage};
use crate::script::words::quote;
use crate::sim::Kind;
use crate::sim::client::Client;
use crate::sim::forecast::Forecast;
use crate::sim::ledger::Source;
use crate::sim::queues::{Connection, Hold};
use crate::text::show_value;

impl Stage<'_> {
    pub(super) fn connection(&self, client: &Client, connection: &Connection, width: i32) -> Panel {
        let (name, queues) = (&client.name, self.world.names(&[Kind::Queue]));
        let mut drawing = Drawing { width, ..Drawing::default() };
        let in_hand = connection.in_hand.iter().map(|(_, message)| Item {
            id: hand_id(name, &Source::Message(message.id)),
            class: "cell copy",
            value: show_value(Some(&message.value)),
            origin: Some(message_id(message.id)),
        });
        self.tray(&mut drawing, name, "tray.in-hand", in_hand.collect(), connection.in_hand.iter().count(), false);
        self.work_tray(&mut drawing, name, &queues);
        let mut card = self.panel(Kind::Connection, name, &[self.words.get("fact.connection")], drawing);
        let mut cost = Forecast::default();
        for queue in queues.iter().filter(|_| client.is_running()) {
            let forecast = self.forecast(queue, vec![name.clone()]);
            cost.repeated.extend_from_slice(&forecast.repeated);
            cost.repeated_anyway.extend_from_slice(&forecast.repeated_anyway);
            cost.lost.extend_from_slice(&forecast.lost);
        }
        card.caption = Some(self.forecast_note(&cost));
        card.actions = self.connection_actions(client, connection);
        card
    }

    fn connection_actions(&self, client: &Client, connection: &Connection) -> Vec<Action> {
        let (name, queues) = (&client.name, self.world.queues());
        let has_queue = |action| self.only_if(!queues.is_empty(), "blocked.no-queue", action);
        // With several queues a form has to ask which.
        let read = |label, verb, form, rest: &str| match queues {
            [only] => self.run(label, verb, name, &format!("{} {rest}", quote(&only.name))),
            _ => has_queue(self.ask(label, form, Some(name))),
        };
        let has_work = connection.in_hand.is_some();
        let holds = |hold: &Hold| matches!(hold, Hold::GotBy(holder) | Hold::PutBy(holder) if holder == name);
        let uncommitted = queues.iter().flat_map(|queue| &queue.slots).any(|slot| holds(&slot.hold));
        vec![
            read("do.get", "get", "get", "").suggested_if(!has_work && !uncommitted),
            self.only_if(has_work, "blocked.empty-hand", self.run("do.process", "process", name, ""))
                .suggested_if(has_work),
            self.run("do.commit", "commit", name, "").suggested_if(!has_work && uncommitted),
            self.run("do.rollback", "rollback", name, ""),
            read("do.get-for-good", "get", "get:get-for-good", "syncpoint=false").tucked(),
            read("do.browse", "browse", "browse", "").tucked(),
            read("do.browse-first", "browse", "browse:browse-first", "first").tucked(),
            has_queue(self.ask("do.put-form", "put:put-by", Some(name))).tucked(),
        ]
    }
}
