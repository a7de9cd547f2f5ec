use super::Weight::{Minor, Notable, Overriding};
use super::*;
use crate::sim::reading::ReadingEvent;

pub(super) fn explains_empty_poll(event: &Event) -> bool {
    matches!(event, Event::JoinWaits { .. } | Event::OffsetsUnstable { .. } | Event::Failed { .. })
}

impl Catalogue {
    pub(super) fn on_reading(&self, event: &Event, moment: &Moment) -> Option<Remark> {
        let after = &moment.world;
        Some(match event {
            Event::Started { client, again, .. } => {
                self.remark(if *again { "event.consumer-again" } else { "event.consumer" }, &[client])
            }
            Event::Stopped { client, crashed, .. } => {
                self.on_stop(client, *crashed, ["stop.consumer-crash", "stop.consumer-close"])
            }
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

            _ => return None,
        })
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
}
