//! The queue manager's card, which is there only once a script has spoken of it.

use crate::scene::cards::tray::Item;
use crate::scene::{Deed, Drawing, Emphasis, Id, Note, Panel, Stage};
use crate::sim::client::Life;
use crate::sim::queues::Product;
use crate::sim::settings::Key;
use crate::sim::{Kind, Name};
use crate::text::{Tone, show_value};

impl Stage<'_> {
    pub(super) fn manager_card(&self, width: i32) -> Option<Panel> {
        let (words, manager, product) = (self.words, self.world.queue_manager(), self.world.product());
        if !manager.is_named && manager.retained.is_empty() {
            return None;
        }
        let (name, mut drawing) = (Name::from(product.name()), Drawing { width, ..Drawing::default() });
        let retained = manager.retained.iter().map(|(topic, message)| Item {
            id: Id::of("retained", &[&message.id.0]),
            class: "cell",
            value: format!("{topic}: {}", show_value(Some(&message.value))),
            origin: None,
        });
        if !manager.retained.is_empty() {
            self.tray(&mut drawing, &name, "tray.retained", retained.collect(), manager.retained.keys().count(), false);
        }
        let dead_letters = manager.settings.text(Key::DeadQ).map(|queue| format!("deadq={queue}"));
        let mut card = self.panel(Kind::QueueManager, &name, dead_letters.as_slice(), drawing);
        if product != Product::IbmMq {
            card.kind_name = words.kind(Kind::Broker);
        }
        card.notes.push(Note::new(words.redelivery_of(product), Tone::Plain));
        let run = |label, verb: &str| self.action(label, Deed::Run(verb.into()));
        if manager.is_running() {
            let lost = self.world.lost_with_manager();
            let loses = words.count("forecast.manager", lost.len(), &[&words.items(&lost)]);
            let forecast = match lost.is_empty() {
                true if self.world.queues().iter().any(|queue| !self.world.ledger().lost(&queue.name).is_empty()) => {
                    Note::new(words.get("forecast.manager-no-more"), Tone::Plain)
                }
                true => Note::new(words.get("forecast.manager-safe"), Tone::Plain),
                false => Note::new(loses, Tone::Bad),
            };
            card.caption = Some(forecast.foretold());
            card.actions = vec![
                run("do.stop-manager", "stop-queue-manager"),
                run("do.crash", "crash-queue-manager").with(Emphasis::Danger),
                self.ask("do.publish-form", "publish", None).tucked(),
            ];
            if product == Product::IbmMq || self.world.can_choose_product() {
                card.actions.insert(0, self.ask("do.settings", "queue-manager", None));
            }
        } else {
            let (badge, tone) = if manager.life == Life::Crashed {
                ("state.crashed", Tone::Bad)
            } else {
                ("state.manager-stopped", Tone::Plain)
            };
            card.badge = Some(Note::new(words.get(badge), tone));
            card.caption = Some(Note::new(words.get("caption.manager-down"), Tone::Plain));
            card.actions = vec![run("do.start-manager", "start-queue-manager").suggested_if(true)];
        }
        Some(card)
    }
}
