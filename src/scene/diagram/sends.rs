//! A producer's buffer, what is on its way, and what the application has been told.

use super::{Chip, Note, Tray};
use crate::scene::{Id, Stage};
use crate::sim::Name;
use crate::sim::clients::producer::{Accumulator, ProducerBatch, Records, SEND_TIMERS, in_order};
use crate::sim::forecast::forecast_sends;
use crate::sim::kafka::log::Record;
use crate::sim::timers::Timer;
use crate::text::Tone;

fn send_id(record: &Record, earlier_copies: usize) -> Id {
    Id::of("send", &[&record.id, &earlier_copies])
}

impl Stage<'_> {
    /// Only a producer that has had to wait shows these rows.
    pub(super) fn shows_sends(&self, name: &Name, accumulator: &Accumulator) -> bool {
        accumulator.to_lose > 0
            || accumulator.pending().next().is_some()
            || !self.world.ledger().sends(&|send| send.waited && send.by() == Some(name)).is_empty()
    }

    pub(super) fn send_trays(&self, name: &Name, accumulator: &Accumulator) -> Vec<Tray> {
        let mut shown: Vec<u32> = Vec::new();
        let mut row = |label, class, batches: &mut dyn Iterator<Item = &ProducerBatch>| {
            let sends = in_order(batches);
            let chips = sends.iter().map(|send| {
                let id = send_id(&send.record, shown.iter().filter(|other| **other == send.record.id).count());
                shown.push(send.record.id);
                Chip::new(id, class, send.record.value.as_deref(), None)
            });
            self.tray(label, chips, sends.len())
        };
        let buffer = row("tray.buffer", "cell copy", &mut accumulator.buffer.iter());
        let unanswered = row("tray.unanswered", "cell unanswered", &mut accumulator.in_flight());

        let ledger = self.world.ledger();
        let told = ledger.sends(&|send| send.by() == Some(name) && (send.acked || send.failed));
        let chips = told.iter().rev().map(|record| {
            let acked = ledger.send(record).is_some_and(|send| send.acked);
            let (class, sign) = if acked { ("answer", "✓") } else { ("answer refused", "✕") };
            Chip::new(Id::of("told", &[&record.id]), class, record.value.as_deref(), Some(send_id(record, 0)))
                .signed(sign)
        });
        vec![buffer, unanswered, self.tray_of_latest("tray.told", chips, told.len())]
    }

    pub(super) fn send_forecast(&self, name: &Name, is_transactional: bool) -> Note {
        let (words, forecast) = (self.words, forecast_sends(self.world, name));
        let part = |key, records: &Records| words.count(key, records.len(), &[&words.values(records)]);
        let stored = if is_transactional { "forecast.aborted" } else { "forecast.unconfirmed" };
        let (loses, unsure) = (part("forecast.loses", &forecast.dropped), part(stored, &forecast.unconfirmed));
        match (forecast.dropped.is_empty(), forecast.unconfirmed.is_empty()) {
            (true, true) => {
                let lost = self.world.ledger().sends(&|send| send.by() == Some(name) && send.is_dropped());
                let (text, tone) = self.safe_sentence(!lost.is_empty());
                Note::new(text, tone)
            }
            (true, false) => Note::new(words.say("forecast.now", &[&unsure]), Tone::Warning),
            (false, true) => Note::new(words.say("forecast.now", &[&loses]), Tone::Bad),
            (false, false) => {
                let both = words.say("forecast.and", &[&unsure, &loses]);
                Note::new(words.say("forecast.now", &[&both]), Tone::Bad)
            }
        }
    }

    /// The next timer, and what has gone wrong so far.
    pub(super) fn send_notes(&self, name: &Name, accumulator: &Accumulator) -> Vec<Note> {
        let (words, mut notes) = (self.words, self.next_send_timer(name, false));
        if accumulator.to_lose > 0 {
            let count = accumulator.to_lose as usize;
            notes.push(Note::new(words.count("note.acks-to-lose", count, &[&count]), Tone::Warning));
        }
        let mut note = |key, tone, is_so: &dyn Fn(usize, bool, bool) -> bool| {
            let records = self.world.ledger().sends(&|send| {
                let is_misled = send.pending == 0 && !send.acked && send.stored;
                send.by() == Some(name) && is_so(send.copy_count(), send.is_dropped(), is_misled)
            });
            notes.extend((!records.is_empty()).then(|| Note::new(words.say(key, &[&words.values(&records)]), tone)));
        };
        note("note.never-stored", Tone::Bad, &|_, is_dropped, _| is_dropped);
        note("note.stored-unconfirmed", Tone::Warning, &|_, _, is_misled| is_misled);
        note("note.written-twice", Tone::Warning, &|copies, _, _| copies > 1);
        notes
    }

    /// The plain producer has no place, so a topic says what it is waiting for.
    pub fn plain_send_notes(&self, topic: &Name) -> Vec<Note> {
        let sends =
            in_order(&mut self.world.clients().plain_accumulator().pending().filter(|batch| batch.at.topic == *topic));
        let records: Records = sends.iter().map(|send| send.record.clone()).collect();
        let mut notes = self.next_send_timer(topic, true);
        if !records.is_empty() {
            notes.insert(
                0,
                Note::new(self.words.say("note.unanswered", &[&self.words.values(&records)]), Tone::Warning),
            );
        }
        notes
    }

    fn next_send_timer(&self, name: &Name, plain: bool) -> Vec<Note> {
        let mut notes = self.timer_notes(&|timer| {
            matches!(timer, Timer::Alarm(alarm)
                if SEND_TIMERS.contains(&alarm.kind) && alarm.name == *name && (alarm.id == 0) == plain)
        });
        notes.truncate(1);
        notes
    }
}
