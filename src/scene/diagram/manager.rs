//! The queue manager's place, which is there only once a script has spoken of it.

use super::{Chip, Content, Note, Place};
use crate::scene::{Emphasis, Id, Intent, Stage};
use crate::sim::forecast::lost_with_manager;
use crate::sim::settings::{Product, Setting};
use crate::sim::{Kind, Life, Name};
use crate::text::{Tone, show_value};

impl Stage<'_> {
    pub(super) fn manager_place(&self) -> Option<Place> {
        let (words, manager, product) = (self.words, self.world.queue_manager(), self.world.queue_manager().product());
        if !manager.is_named() && manager.retained().is_empty() {
            return None;
        }
        let retained = manager.retained().iter().map(|(topic, message)| {
            let text = format!("{topic}: {}", show_value(Some(&message.value)));
            Chip::new(Id::of("retained", &[&message.id.0]), "cell", Some(&text), None)
        });
        let trays = vec![self.tray("tray.retained", retained, manager.retained().keys().count())];
        let dead_letters = manager.settings().text(Setting::DeadQ).map(|queue| format!("deadq={queue}"));
        let content = Content::Process(self.process(Vec::new(), &[], trays));
        let mut place =
            self.place(Kind::QueueManager, &Name::from(product.name()), Vec::from_iter(dead_letters), content);
        place.life = manager.life();
        if product != Product::IbmMq {
            place.kind_name = words.kind(Kind::Broker);
        }
        place.notes.push(Note::new(words.redelivery_of(product), Tone::Plain));
        let run = |label, verb: &str| self.action(label, Intent::Run(verb.into()));
        if manager.is_running() {
            let lost = lost_with_manager(self.world);
            let loses = words.count("forecast.manager", lost.len(), &[&words.items(&lost)]);
            let forecast = match lost.is_empty() {
                true if self.world.queues().iter().any(|queue| !self.world.ledger().lost(&queue.name).is_empty()) => {
                    Note::new(words.get("forecast.manager-no-more"), Tone::Plain)
                }
                true => Note::new(words.get("forecast.manager-safe"), Tone::Plain),
                false => Note::new(loses, Tone::Bad),
            };
            place.caption = Some(forecast.foretold());
            place.actions = vec![
                run("do.stop-manager", "stop-queue-manager"),
                run("do.crash", "crash-queue-manager").with(Emphasis::Danger),
                self.ask("do.publish-form", "publish", None).tucked(),
            ];
            if product == Product::IbmMq || self.world.queue_manager().can_choose_product() {
                place.actions.insert(0, self.ask("do.settings", "queue-manager", None));
            }
        } else {
            let (badge, tone) = if manager.life() == Life::Crashed {
                ("state.crashed", Tone::Bad)
            } else {
                ("state.manager-stopped", Tone::Plain)
            };
            place.badge = Some(Note::new(words.get(badge), tone));
            place.caption = Some(Note::new(words.get("caption.manager-down"), Tone::Plain));
            place.actions = vec![run("do.start-manager", "start-queue-manager").suggested_if(true)];
        }
        Some(place)
    }
}
