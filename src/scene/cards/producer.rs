use super::tray::{Item, MOST_ITEMS};
use crate::scene::log::cell_id;
use crate::scene::{Action, Drawing, Id, Note, Panel, Stage, form};
use crate::script::words::quote;
use crate::sim::Kind;
use crate::sim::client::Client;
use crate::sim::log::{Body, Standing};
use crate::sim::settings::Key;
use crate::sim::timers::Timer;
use crate::sim::txn::{Phase, Producer};
use crate::text::{Tone, show_value};

impl Stage<'_> {
    pub(super) fn producer(&self, client: &Client, producer: &Producer, width: i32) -> Panel {
        let (words, name) = (self.words, &client.name);
        let transactional_id = client.settings.text(Key::TransactionalId);
        let mut drawing = Drawing { width, ..Drawing::default() };
        let written = self.open_writes(client);
        let has_written = !written.is_empty();
        let style = match transactional_id {
            Some(id) => {
                let total = written.len();
                self.tray(
                    &mut drawing,
                    name,
                    "tray.undecided",
                    written.into_iter().take(MOST_ITEMS).collect(),
                    total,
                    false,
                );
                words.say("fact.transactional", &[id])
            }
            None if client.settings.flag(Key::EnableIdempotence) => words.get("fact.idempotent"),
            None => words.get("fact.not-idempotent"),
        };
        let mut card = self.panel(Kind::Producer, name, &[style], drawing);
        let (badge, caption, tone) = match producer.phase {
            Phase::Plain => (None, "caption.plain-producer", Tone::Plain),
            _ if self.world.is_superseded(client) => (Some("state.fenced"), "caption.fenced", Tone::Bad),
            Phase::Fenced => (Some("state.fenced"), "caption.fenced", Tone::Bad),
            Phase::MustAbort => (Some("state.must-abort"), "caption.must-abort", Tone::Bad),
            Phase::InTransaction => (Some("state.in-transaction"), "caption.in-transaction", Tone::Plain),
            Phase::Ready if has_written => (None, "caption.ending", Tone::Plain),
            Phase::Ready => (None, "caption.ready", Tone::Plain),
        };
        card.badge = badge.map(|key| Note::new(words.get(key), tone));
        card.caption = Some(Note::new(words.get(caption), tone));
        card.notes =
            self.timer_notes(&|timer| matches!(timer, Timer::Transaction { producer, .. } if producer == name));
        card.actions = self.producer_actions(client, producer.phase, transactional_id.is_some(), has_written);
        card
    }

    /// The records of this producer's open transaction.
    fn open_writes(&self, client: &Client) -> Vec<Item> {
        let mut items = Vec::new();
        for log in self.world.topics().iter().flat_map(|topic| &topic.logs) {
            for batch in log.read_from(log.last_stable()).filter(|batch| log.standing(batch) == Standing::Open) {
                if let Body::Data(record) = &batch.body
                    && batch.txn().and_then(|txn| self.world.transaction_owner(txn)) == Some(&client.name)
                {
                    let (id, value) =
                        (Id::of("sent", &[&cell_id(&log.at, batch.offset).0]), show_value(record.value.as_deref()));
                    items.push(Item { id, class: "cell copy open", value, origin: None });
                }
            }
        }
        items
    }

    fn producer_actions(&self, client: &Client, phase: Phase, transactional: bool, has_written: bool) -> Vec<Action> {
        let (name, subject) = (&client.name, Some(&client.name));
        let open = phase == Phase::InTransaction;
        let has_topic = |action| self.only_if(!self.world.topics().is_empty(), "blocked.no-topic", action);
        let produce = match self.world.topics() {
            [only] => self.run(
                "do.produce",
                "produce",
                &only.name,
                &format!("{} by={}", form::next_record(self.world, only), quote(name)),
            ),
            _ => has_topic(self.ask("do.produce", "produce:produce-by", subject)),
        };
        let produce_form = has_topic(self.ask("do.produce-form", "produce:produce-by", subject)).tucked();
        if !transactional {
            return vec![produce, produce_form];
        }
        let has_consumer =
            self.world.clients().iter().any(|other| other.kind() == Kind::Consumer && other.is_running());
        let is_under_way = open || phase == Phase::MustAbort;
        // A call that would only fail is still there to try, out of the way.
        let when = |fitting: bool, action: Action| if fitting { action } else { action.tucked() };
        vec![
            produce.suggested_if(open && !has_written),
            when(!is_under_way, self.run("do.begin", "begin", name, "").suggested_if(phase == Phase::Ready)),
            when(is_under_way, self.run("do.commit", "commit", name, "").suggested_if(open && has_written)),
            when(is_under_way, self.run("do.abort", "abort", name, "").suggested_if(phase == Phase::MustAbort)),
            produce_form,
            self.only_if(has_consumer, "blocked.no-consumer", self.ask("do.send-offsets", "send-offsets", subject))
                .tucked(),
        ]
    }
}
