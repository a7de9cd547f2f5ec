//! Sentences about producers and their transactions.

mod delivery;

pub(super) use delivery::is_told_with_its_records;

use super::Weight::Overriding;
use super::*;
use crate::sim::Failure;
use crate::sim::clients::producer::{Limits, SendingEvent};
use crate::sim::settings::{Acks, Setting};

impl Catalogue {
    pub(super) fn on_sending(&self, event: &Event, moment: &Moment) -> Option<Remark> {
        let after = &moment.world;
        Some(match event {
            Event::Started { client, .. } => {
                let settings = &after.client(client)?.settings;
                let transactional = settings.is_given(Key::TransactionalId);
                let remark =
                    self.remark(if transactional { "event.producer" } else { "event.plain-producer" }, &[client]);
                if settings.get(Setting::EnableIdempotence) && !Limits::of(settings).idempotent {
                    self.because(remark, "event.not-idempotent-after-all").tone(Tone::Warning)
                } else {
                    remark
                }
            }
            Event::Stopped { client, crashed, .. }
                if !after.client(client)?.settings.is_given(Key::TransactionalId) =>
            {
                self.on_stop(client, *crashed, ["stop.plain-producer-crash", "stop.plain-producer-close"])
            }
            Event::Stopped { client, crashed, .. } => {
                self.on_stop(client, *crashed, ["stop.producer-crash", "stop.producer-close"])
            }
            Event::TxnBegan { producer } => self.remark("event.began", &[producer]),
            Event::OffsetsSent { producer, offsets, .. } if offsets.is_empty() => {
                self.remark("event.sent-none", &[producer])
            }
            Event::OffsetsSent { producer, group, offsets } => {
                self.remark("event.sent", &[producer, group, &self.offsets(offsets)])
            }
            Event::TxnDecided { producer, markers: 0, why: Ending::TimedOut, .. } => {
                self.remark("event.late-abort", &[producer])
            }
            Event::TxnDecided { producer, markers: 0, .. } => self.remark("event.empty-transaction", &[producer]),
            Event::TxnDecided { producer, verdict, why, markers } => {
                let key = match why {
                    Ending::Asked => pick(*verdict, "event.decided-commit", "event.decided-abort"),
                    Ending::Fenced => "event.fenced",
                    Ending::TimedOut => "event.timed-out",
                    Ending::Closed => "event.closed-open",
                };
                self.about(key, *markers, &[producer, markers]).weigh(Overriding)
            }
            Event::MarkerWritten { at, offset, verdict, .. } => {
                self.remark(pick(*verdict, "event.commit-marker", "event.abort-marker"), &[at, offset])
            }
            Event::Sending(event) => self.on_delivery(event, moment)?,
            _ => return None,
        })
    }

    pub(super) fn on_appends(&self, writes: &[&Event], moment: &Moment) -> Option<Remark> {
        let values = self.list(&mut writes.iter().filter_map(|write| match write {
            Event::Appended { record, .. } => Some(show_value(record.value.as_deref())),
            _ => None,
        }));
        let (Event::Appended { at, offset, record, txn, route, .. }, Event::Appended { offset: last, .. }) =
            (writes.first()?, writes.last()?)
        else {
            return None;
        };
        let spread = writes.iter().any(|write| matches!(write, Event::Appended { at: other, .. } if other != at));
        let remark = if spread {
            self.remark("event.spread", &[&values, &at.topic])
        } else {
            self.about("event.appended", writes.len(), &[&values, at, &self.range(*offset, last.next())])
        };
        if let Some(copies) = self.on_copies(writes, &remark.text, moment) {
            return Some(copies);
        }
        let batch = moment.world.log(at).and_then(|log| log.batch(*offset));
        let why = match route {
            _ if txn.is_some() => "append.in-transaction",
            _ if writes.len() > 1 && batch.is_some_and(|batch| batch.frame.after as usize + 1 == writes.len()) => {
                "append.one-batch"
            }
            _ if record.value.is_none() => "append.tombstone",
            Route::Key => "append.by-key",
            Route::Sticky => "append.sticky",
            _ => "append.plain",
        };
        Some(self.because(remark, why))
    }
}
