//! Sentences about a batch's way from the buffer to its acknowledgement.

use super::Weight::{Minor, Notable, Overriding};
use super::*;
use crate::sim::clients::producer::{Records, Wait};

/// Whether `event` only repeats an error that a remark about its records already names.
pub(in crate::text::events) fn is_told_with_its_records(event: &Event, events: &[Event]) -> bool {
    let Event::Failed { failure, .. } = event else { return false };
    events
        .iter()
        .any(|other| matches!(other, Event::Sending(SendingEvent::SendFailed { failure: same, .. }) if same == failure))
}

impl Catalogue {
    pub fn values(&self, records: &Records) -> String {
        self.list(&mut records.iter().map(|record| show_value(record.value.as_deref())))
    }

    fn on_records(&self, key: &str, records: &Records, more: &dyn std::fmt::Display) -> Remark {
        self.about(key, records.len(), &[&self.values(records), more])
    }

    pub(super) fn on_delivery(&self, event: &SendingEvent, moment: &Moment) -> Option<Remark> {
        let ledger = moment.world.ledger();
        let part = |records: &Records, stored: bool| -> Records {
            let is_so =
                |record: &&_| ledger.send(std::sync::Arc::as_ref(record)).is_some_and(|send| send.stored == stored);
            records.iter().filter(is_so).cloned().collect()
        };
        Some(match event {
            SendingEvent::Sent { .. } | SendingEvent::Threw { .. } => return None,
            SendingEvent::Waits { at, records, why } => {
                let (key, weight, tone) = match why {
                    Wait::Linger => ("event.lingers", Weight::Main, Tone::Plain),
                    Wait::Turn => ("event.waits-turn", Weight::Main, Tone::Plain),
                    Wait::Leader => ("event.waits-leader", Weight::Main, Tone::Warning),
                    Wait::Transaction => ("event.stray", Notable, Tone::Warning),
                    Wait::Connection => ("event.waits-connection", Weight::Main, Tone::Plain),
                    Wait::Replicas => ("event.waits-replicas", Notable, Tone::Plain),
                    Wait::LostAnswer => ("event.answer-lost", Overriding, Tone::Warning),
                };
                self.on_records(key, records, at).weigh(weight).tone(tone)
            }
            SendingEvent::Recognised { at, records, .. } => {
                self.on_records("event.recognised", records, at).weigh(Overriding).tone(Tone::Good)
            }
            SendingEvent::Retries { records, failure: Failure::NO_ANSWER } => {
                self.on_records("event.unanswered", records, &"")
            }
            SendingEvent::Retries { records, failure } => self
                .because(self.on_records("event.will-retry", records, &failure.name), failure.why)
                .tone(Tone::Warning),
            SendingEvent::Split { records, pieces } => self.on_records("event.split", records, pieces).weigh(Notable),
            SendingEvent::Acked { offset: None, records, .. } => {
                self.on_records("event.silently-refused", records, &"").weigh(Overriding).tone(Tone::Bad)
            }
            SendingEvent::Acked { records, .. } => {
                moment.before.ledger().send(records.first()?).filter(|send| send.stored && send.pending > 0)?;
                self.on_records("event.acked", records, &"").weigh(Notable)
            }
            SendingEvent::SendFailed { records, failure } => {
                let remark = match part(records, true).len() == records.len() {
                    true => self.on_records("event.stored-anyway", records, &failure.name),
                    false => self.because(self.on_records("event.send-failed", records, &failure.name), failure.why),
                };
                remark.weigh(Overriding).tone(Tone::Bad)
            }
            SendingEvent::Abandoned { records } => match part(records, false) {
                lost if lost.is_empty() => self.on_records("event.never-told", records, &"").tone(Tone::Warning),
                lost => self.on_records("event.buffer-lost", &lost, &"").tone(Tone::Bad),
            },
            SendingEvent::Flushed { producer, was_idle: true } => self.remark("event.nothing-to-flush", &[producer]),
            SendingEvent::Flushed { producer, .. } => self.remark("event.flushed", &[producer]).weigh(Minor),
            SendingEvent::Resent { producer, records } if records.is_empty() => {
                self.remark("event.nothing-to-resend", &[producer])
            }
            SendingEvent::Resent { producer, records } => {
                self.on_records("event.resent", records, producer).weigh(Notable)
            }
            SendingEvent::WillLoseAcks { producer, count } => {
                let client = moment.world.client(producer)?;
                let remark = self.about("event.will-lose", *count as usize, &[producer, count]);
                if Limits::of(&client.settings).acks == Acks::Nothing {
                    self.because(remark, "send.no-acks")
                } else {
                    remark
                }
            }
            SendingEvent::Blocks { producer, call } => self.remark("event.producer-blocks", &[producer, call]),
            SendingEvent::MarkerWaits { at } => self.remark("event.marker-waits", &[at]).tone(Tone::Warning),
        })
    }

    /// The remark for a step's appends if any is a second copy of its send. `all` is the sentence that names every one.
    pub(super) fn on_copies(&self, writes: &[&Event], all: &str, moment: &Moment) -> Option<Remark> {
        let (mut again, mut resent): (Records, _) = (Vec::new(), false);
        for write in writes {
            if let Event::Appended { at, offset, record, .. } = write
                && let Some(send) = moment.world.ledger().send(record)
                && send.copy_at(at, *offset).is_some_and(|copy| copy > 0)
                && !again.contains(record)
            {
                again.push(record.clone());
                resent = send.resent;
            }
        }
        let remark = self.on_records("event.written-again", Some(&again).filter(|again| !again.is_empty())?, &"");
        let remark = if again.len() < writes.len() {
            Remark { text: format!("{all} {}", remark.text), ..remark }
        } else {
            remark
        };
        Some(
            self.because(remark, if resent { "send.new-sequence" } else { "send.no-sequence" })
                .weigh(Overriding)
                .tone(Tone::Warning),
        )
    }
}

#[test]
fn a_request_behind_a_parked_one_says_why_it_waits() {
    let sentence = |steps: &str| {
        let script =
            format!("brokers 2\ntopic t replication.factor=2\nproducer p\nstall-broker 2\nproduce t A\n{steps}");
        crate::run(&script).steps.pop().unwrap().sentence
    };
    assert_eq!(sentence("produce t B"), "The request with B has left, but the leader of t/0 has not read it yet.");
    assert!(!sentence("produce t B by=p").contains("not read"), "another producer has its own connection");
}
