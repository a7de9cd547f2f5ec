//! What each event has to say.

use super::catalogue::Values;
use super::{Catalogue, Tone, show_value};
use crate::script::quantity::spell_settings;
use crate::sim::client::Fetched;
use crate::sim::ledger::Source;
use crate::sim::log::Idle;
use crate::sim::queue::Message;
use crate::sim::settings::Key;
use crate::sim::{
    CommitHow, Deletion, Departure, Edge, Ending, Event, Kind, Move, Name, Passed, Route, Verdict, World,
};
use crate::timeline::Moment;

/// How strong a remark's claim is to be its step's one sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    Minor,
    /// Worth showing under the sentence.
    Notable,
    Main,
    Overriding,
}

pub(super) struct Remark {
    pub text: String,
    pub why: String,
    pub weight: Weight,
    pub tone: Tone,
}

impl Remark {
    fn weigh(self, weight: Weight) -> Remark {
        Remark { weight, ..self }
    }

    fn tone(self, tone: Tone) -> Remark {
        Remark { tone, ..self }
    }
}

fn pick(verdict: Verdict, commit: &'static str, abort: &'static str) -> &'static str {
    if verdict == Verdict::Commit { commit } else { abort }
}

fn explains_empty_poll(event: &Event) -> bool {
    matches!(event, Event::JoinWaits { .. } | Event::OffsetsUnstable { .. } | Event::Failed { .. })
}

impl Catalogue {
    pub(super) fn remarks(&self, events: &[Event], moment: &Moment) -> Vec<Remark> {
        let mut remarks = Vec::new();
        let mut wrote = false;
        for event in events {
            // One command's writes make one remark, at the first of them.
            let writes = |event: &&Event| matches!(event, Event::Appended { .. } | Event::Put { .. });
            if matches!(event, Event::Polled { .. }) && events.iter().any(explains_empty_poll) {
                continue;
            } else if !writes(&event) {
                remarks.extend(self.remark_on(event, moment));
            } else if !std::mem::replace(&mut wrote, true) {
                remarks.extend(self.on_writes(&events.iter().filter(writes).collect::<Vec<_>>()));
            }
        }
        remarks
    }

    /// A remark about `count` things. Its reason is the entry `KEY.why`, if there is one.
    fn about(&self, key: &str, count: usize, values: Values) -> Remark {
        let why = format!("{key}.why");
        let why = if self.has(&why) { self.get(&why) } else { String::new() };
        Remark { text: self.count(key, count, values), why, weight: Weight::Main, tone: Tone::Plain }
    }

    fn remark(&self, key: &str, values: Values) -> Remark {
        self.about(key, 0, values)
    }

    fn because(&self, remark: Remark, why: &str) -> Remark {
        Remark { why: self.get(why), ..remark }
    }

    fn remark_on(&self, event: &Event, moment: &Moment) -> Option<Remark> {
        use Weight::{Minor, Notable, Overriding};
        let after = &moment.world;
        Some(match event {
            Event::TopicCreated { topic, partitions } => {
                self.about("event.topic", *partitions as usize, &[topic, partitions])
            }
            Event::QueueCreated { queue } => self.remark("event.queue", &[queue]),
            Event::Altered { name, settings } if settings.given.is_empty() => self.remark("event.unaltered", &[name]),
            Event::Altered { name, settings } => self
                .remark("event.altered", &[name, &self.list(&mut spell_settings(settings).into_iter())])
                .weigh(Notable),
            Event::Started { client, kind, again } => {
                let key = match (kind, again) {
                    (Kind::Consumer, false) => "event.consumer",
                    (Kind::Consumer, true) => "event.consumer-again",
                    (Kind::Producer, _) if after.client(client)?.settings.is_given(Key::TransactionalId) => {
                        "event.producer"
                    }
                    (Kind::Producer, _) => "event.plain-producer",
                    _ => "event.connection",
                };
                self.remark(key, &[client])
            }
            Event::Stopped { client, kind, crashed } => self.on_stop(client, *kind, *crashed),
            Event::Failed { who, failure } => {
                let remark = self.remark("event.failed", &[who, &failure.name]);
                self.because(remark, failure.why).weigh(Overriding).tone(Tone::Bad)
            }
            Event::Waited { duration } => self.remark("event.waited", &[&self.duration(*duration)]).weigh(Minor),

            Event::SegmentRolled { at, base } => self.remark("event.rolled", &[at, base]).weigh(Notable),
            Event::StartMoved { at, from, to, why } => {
                let key = match why {
                    Deletion::Time => "event.expired",
                    Deletion::Size => "event.oversize",
                    Deletion::Admin => "event.deleted",
                };
                self.remark(key, &[at, &self.range(*from, *to), to]).tone(Tone::Warning)
            }
            Event::Compacted { at, removed } => self.about(
                "event.compacted",
                removed.len(),
                &[at, &self.list(&mut removed.iter().map(ToString::to_string))],
            ),
            Event::NothingToClean { topic, why } => self.because(
                self.remark("event.idle", &[topic]),
                match why {
                    Idle::WithinRetention => "idle.retention",
                    Idle::NothingDirty => "idle.clean",
                    Idle::NothingSuperseded => "idle.latest",
                    Idle::NotAboveStart => "idle.start",
                },
            ),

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
            Event::OffsetsMarkerWritten { group, verdict } => {
                self.remark(pick(*verdict, "event.offsets-committed", "event.offsets-aborted"), &[group])
            }

            Event::RebalanceStarted { group } => self.remark("event.rebalancing", &[group]).weigh(Minor),
            Event::RebalanceEnded { group, generation } => {
                self.remark("event.rebalanced", &[group, &generation.0]).weigh(Minor)
            }
            Event::MemberLeft { group, consumer, why } => match why {
                Departure::Closed => self.remark("event.left", &[consumer, group]).weigh(Minor),
                Departure::SessionExpired => self.remark("event.session-expired", &[consumer, group]),
                Departure::PollExpired => self.remark("event.poll-expired", &[consumer, group]).tone(Tone::Warning),
                Departure::WaitedTooLong => self.remark("event.waited-too-long", &[consumer, group]),
                Departure::MissedRebalance => {
                    self.remark("event.missed-rebalance", &[consumer, group]).tone(Tone::Warning)
                }
            },
            Event::JoinWaits { consumer, group, for_member, dead } => {
                let key = if *dead { "event.waits-for-dead" } else { "event.waits-for-live" };
                self.remark(key, &[consumer, group, for_member]).weigh(Overriding)
            }
            Event::Revoked { consumer } => self.remark("event.revoked", &[consumer]).weigh(Minor),
            Event::Assigned { consumer, partitions } if partitions.is_empty() => {
                self.remark("event.idle-member", &[consumer]).weigh(Notable)
            }
            Event::Assigned { consumer, partitions } => self
                .remark("event.assigned", &[consumer, &self.list(&mut partitions.iter().map(ToString::to_string))])
                .weigh(Minor),
            Event::Positioned { consumer, at, offset, why } => {
                let (key, weight) = match why {
                    Move::FromCommit => ("event.from-commit", Notable),
                    Move::NoCommit(Edge::Earliest) => ("event.no-commit-earliest", Minor),
                    Move::NoCommit(Edge::Latest) => ("event.no-commit-latest", Notable),
                    Move::OutOfRange(_) => ("event.out-of-range", Notable),
                    Move::Seek => ("event.sought", Notable),
                    Move::Fetch => ("event.fetched-to", Minor),
                };
                self.remark(key, &[consumer, at, offset]).weigh(weight)
            }
            Event::SeekPending { consumer, at, edge: Edge::Earliest } => {
                self.remark("event.seek-beginning", &[consumer, at])
            }
            Event::SeekPending { consumer, at, edge: Edge::Latest } => self.remark("event.seek-end", &[consumer, at]),
            Event::OffsetsUnstable { consumer } => self.remark("event.unstable", &[consumer]).weigh(Overriding),
            Event::Polled { consumer, records, passed } => self.on_poll(consumer, records, *passed, after),
            Event::Processed { consumer, group, records } => {
                let is_repeat = |fetched: &&Fetched| after.ledger().times_processed(group, &Source::from(*fetched)) > 1;
                let repeats: Vec<_> = records.iter().filter(is_repeat).cloned().collect();
                self.on_work(consumer, &self.records(records), &self.records(&repeats), repeats.len())
            }
            Event::Committed { by, offsets, .. } if offsets.is_empty() => self.remark("event.empty-commit", &[by]),
            Event::Committed { group, by, offsets, how } => {
                let (key, weight) = match how {
                    CommitHow::Position => ("event.commit-position", Weight::Main),
                    CommitHow::Processed => ("event.commit-processed", Weight::Main),
                    CommitHow::Explicit => ("event.commit-explicit", Weight::Main),
                    CommitHow::Auto => ("event.commit-auto", Notable),
                    CommitHow::Transaction => ("event.commit-transaction", Notable),
                    CommitHow::Reset => ("event.reset", Weight::Main),
                };
                self.judge_commit(
                    self.remark(key, &[by, group, &self.offsets(offsets)]).weigh(weight),
                    by,
                    group,
                    offsets,
                    moment,
                )
            }

            Event::Got { connection, queue, message, syncpoint } => {
                let key = match (syncpoint, message.backout_count) {
                    (false, _) => "event.got-for-good",
                    (true, 0) => "event.got",
                    (true, _) => "event.got-again",
                };
                self.remark(key, &[connection, queue, &show_value(Some(&message.value)), &message.backout_count])
            }
            Event::Browsed { connection, queue, message } => {
                self.remark("event.browsed", &[connection, queue, &show_value(Some(&message.value))])
            }
            Event::MessageProcessed { connection, taken: None } => self.on_work(connection, "", "", 0),
            Event::MessageProcessed { connection, taken: Some((queue, message)) } => {
                let again = after.ledger().times_processed(queue, &Source::Message(message.id)) > 1;
                let value = show_value(Some(&message.value));
                let remark = self.on_work(connection, &value, &value, again.into());
                if again { remark } else { self.because(remark, "work.queue") }
            }
            Event::UnitEnded { connection, verdict, gets, puts } => self.on_unit(connection, *verdict, gets, puts),
            Event::Appended { .. } | Event::Put { .. } | Event::Subscribed { .. } | Event::SettingIgnored { .. } => {
                return None;
            }
        })
    }

    pub(super) fn records(&self, records: &[Fetched]) -> String {
        self.list(&mut records.iter().map(|fetched| show_value(fetched.record.value.as_deref())))
    }

    fn on_stop(&self, client: &Name, kind: Kind, crashed: bool) -> Remark {
        let why = match (kind, crashed) {
            (Kind::Consumer, true) => "stop.consumer-crash",
            (Kind::Consumer, false) => "stop.consumer-close",
            (Kind::Producer, true) => "stop.producer-crash",
            (Kind::Producer, false) => "stop.producer-close",
            (_, true) => "stop.connection-crash",
            (_, false) => "stop.connection-close",
        };
        let remark = self.remark(if crashed { "event.crashed" } else { "event.closed" }, &[client]);
        self.because(remark, why).weigh(Weight::Overriding).tone(if crashed { Tone::Bad } else { Tone::Plain })
    }

    fn on_poll(&self, consumer: &Name, records: &[Fetched], passed: Passed, after: &World) -> Remark {
        let group = after.consumer(consumer).map(|state| &state.group);
        let was_processed =
            |fetched: &Fetched| group.is_some_and(|group| after.ledger().times_processed(group, &fetched.into()) > 0);
        if records.iter().any(was_processed) {
            return self
                .because(self.remark("event.polled", &[consumer, &self.records(records)]), "poll.again")
                .tone(Tone::Warning);
        }
        let why = match passed {
            Passed { held_back: true, .. } => "poll.held-back",
            Passed { aborted: 1.., .. } => "poll.aborted",
            Passed { full: true, .. } => "poll.full",
            Passed { markers: 1.., .. } => "poll.markers",
            _ if records.is_empty() => "poll.empty",
            _ => "poll.copies",
        };
        let key = if records.is_empty() { "event.polled-none" } else { "event.polled" };
        self.because(self.remark(key, &[consumer, &self.records(records)]), why)
    }

    fn on_work(&self, client: &Name, all: &str, repeats: &str, repeat_count: usize) -> Remark {
        let key = match repeat_count {
            _ if all.is_empty() => "event.nothing-in-hand",
            0 => "event.processed",
            _ if all == repeats => "event.processed-again",
            _ => "event.processed-partly-again",
        };
        let remark = self.about(key, repeat_count, &[client, &all, &repeats]);
        if repeat_count > 0 { self.because(remark, "work.repeated").tone(Tone::Warning) } else { remark }
    }

    fn on_unit(
        &self,
        connection: &Name,
        verdict: Verdict,
        gets: &[(Name, Message)],
        puts: &[(Name, Message)],
    ) -> Remark {
        let values = |messages: &[(Name, Message)]| {
            self.list(&mut messages.iter().map(|(_, sent)| show_value(Some(&sent.value))))
        };
        let parts = [
            (gets, pick(verdict, "unit-of-work.removed", "unit-of-work.returned")),
            (puts, pick(verdict, "unit-of-work.shown", "unit-of-work.discarded")),
        ];
        let filled = parts.iter().filter(|(messages, _)| !messages.is_empty());
        let effect =
            self.list(&mut filled.map(|(messages, key)| self.count(key, messages.len(), &[&values(messages)])));
        if effect.is_empty() {
            return self.remark("event.empty-unit", &[connection]).weigh(Weight::Minor);
        }
        self.remark(pick(verdict, "event.unit-committed", "event.unit-backed-out"), &[connection, &effect])
    }

    fn on_writes(&self, writes: &[&Event]) -> Option<Remark> {
        let values = self.list(&mut writes.iter().map(|write| match write {
            Event::Appended { record, .. } => show_value(record.value.as_deref()),
            Event::Put { message, .. } => show_value(Some(&message.value)),
            _ => String::new(),
        }));
        Some(match (writes.first()?, writes.last()?) {
            (Event::Appended { at, offset, record, txn, route, .. }, Event::Appended { offset: last, .. }) => {
                let spread =
                    writes.iter().any(|write| matches!(write, Event::Appended { at: other, .. } if other != at));
                let remark = if spread {
                    self.remark("event.spread", &[&values, &at.topic])
                } else {
                    self.about("event.appended", writes.len(), &[&values, at, &self.range(*offset, last.next())])
                };
                self.because(
                    remark,
                    match route {
                        _ if txn.is_some() => "append.in-transaction",
                        _ if record.value.is_none() => "append.tombstone",
                        Route::Key => "append.by-key",
                        Route::Sticky => "append.sticky",
                        Route::Only | Route::Explicit => "append.plain",
                    },
                )
            }
            (Event::Put { queue, by: Some(by), .. }, _) => self.remark("event.put-held", &[&values, queue, by]),
            (Event::Put { queue, .. }, _) => self.about("event.put", writes.len(), &[&values, queue]),
            _ => return None,
        })
    }
}
