//! The smaller panels: clients and queues.

mod apps;
mod brokers;
mod connection;
mod consumer;
mod database;
mod flow;
mod forecast;
mod group;
mod monitors;
mod next_move;
mod producer;
mod queue;
mod service;
mod service_notes;
mod share;
mod tray;

use super::{Action, Emphasis, Note, Panel, SORTS, Stage};
use crate::sim::Name;
use crate::sim::client::{Client, Life, Role};
use crate::text::Tone;

impl Stage<'_> {
    /// In the order of [`SORTS`].
    pub(super) fn cards(&self, width: i32) -> Vec<Panel> {
        let clients =
            self.world.clients().iter().filter(|client| self.world.owner_of(&client.name).is_none()).map(|client| {
                let card = match &client.role {
                    Role::Consumer(consumer) => self.consumer(client, consumer, width),
                    Role::Producer(producer) => self.producer(client, producer, width),
                    Role::Connection(connection) => self.connection(client, connection, width),
                    Role::ShareConsumer(consumer) => self.share_consumer(client, consumer, width),
                };
                self.with_life(client, card)
            });
        let others = [
            Self::group_cards,
            Self::share_group_cards,
            Self::broker_cards,
            Self::queue_cards,
            Self::monitors_cards,
            Self::apps_cards,
        ];
        let mut cards: [Vec<Panel>; SORTS.len()] = Default::default();
        for card in clients.chain(others.iter().flat_map(|cards| cards(self, width))) {
            cards[card.sort()].push(card);
        }
        cards.into_iter().flatten().collect()
    }

    /// Adds what every process can do: stop, start again, and start with other settings.
    fn with_life(&self, client: &Client, mut card: Panel) -> Panel {
        let name = &client.name;
        let is_blocked = self.world.consumer(name).is_some_and(|consumer| consumer.blocked.is_some());
        let can_close = |action| self.only_if(!is_blocked, "blocked.in-commit-sync", action);
        if client.is_running() {
            card.actions.push(self.run("do.crash", "crash", name, "").with(Emphasis::Danger));
            card.actions.push(can_close(self.run("do.close", "close", name, "").tucked()));
        } else {
            let (badge, tone) =
                if client.life == Life::Crashed { ("state.crashed", Tone::Bad) } else { ("state.closed", Tone::Plain) };
            card.badge = Some(Note::new(self.words.get(badge), tone));
            card.caption = Some(Note::new(self.words.get("caption.down"), Tone::Plain));
            let block = |action: Action| {
                let emphasis = if action.emphasis == Emphasis::Tucked { Emphasis::Tucked } else { Emphasis::Plain };
                self.only_if(false, "blocked.down", action.with(emphasis))
            };
            card.actions = card.actions.into_iter().map(block).collect();
            card.actions.push(self.run("do.restart", "restart", name, "").suggested_if(true));
        }
        if client.kind().owner().is_some_and(|owner| owner.keys().next().is_some()) {
            let settings = can_close(self.ask("do.settings", "restart", Some(name)).tucked());
            card.actions.push(self.only_if(!self.world.close_would_wait(name), "blocked.close-waits", settings));
        }
        card
    }

    /// What has already gone wrong for the group or queue `of`.
    fn damage_notes(&self, of: &Name) -> Vec<Note> {
        let ledger = self.world.ledger();
        let damage =
            [("note.duplicated", ledger.duplicated(of), Tone::Warning), ("note.lost", ledger.lost(of), Tone::Bad)];
        let found = damage.iter().filter(|(_, items, _)| !items.is_empty());
        found.map(|(key, items, tone)| Note::new(self.words.say(key, &[of, &self.words.items(items)]), *tone)).collect()
    }
}
