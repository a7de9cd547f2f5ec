//! The consumer: fetching, positions and commits.

mod blocking;
mod calls;
mod commit;
mod consumer;
mod fetch;
mod fingerprint;
mod librdkafka;
mod line;
mod positions;

pub use blocking::attempts_within;
pub use calls::{CommitHow, CommitWhat, Habits, Move, Passed, ReadingCommand, ReadingEvent, ReadingQuery};
pub use consumer::{Claim, Consumer, Fetched, Position};
pub use librdkafka::Store;
pub use line::Line;

use super::client::Role;
use super::settings::Settings;
use super::timers::{Alarm, AlarmKind, Alarms};
use super::{Event, Failure, Instant, Kind, Name, Place, Refusal, Trace, World};

pub const CONSUMER_ALARMS: [AlarmKind; 5] = [
    AlarmKind::CommitTimeout,
    AlarmKind::CommitArrival,
    AlarmKind::CommitRetry,
    AlarmKind::BackgroundCommit,
    AlarmKind::OffsetLookUp,
];

/// The id of a consumer's alarm is its index among the clients.
type Ring = fn(&mut World, &Alarm, &mut Trace);

impl World {
    fn create_consumer(
        &mut self,
        name: &Name,
        topics: &[Name],
        group: &Name,
        settings: &Settings,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        for topic in topics {
            self.find_topic(topic, Place::Option("topic"))?;
        }
        self.check_free(group, &[Kind::Queue, Kind::ShareGroup], Place::Option("group.id"))?;
        self.create_client(name, Role::Consumer(Consumer::new(group.clone(), topics.to_vec())), settings, out)?;
        self.open_group(group);
        Ok(())
    }

    /// An error keeps the process down.
    pub(super) fn start_consumer(&mut self, client: usize, out: &mut Trace) -> Result<(), Failure> {
        let client = &mut self.clients[client];
        match client.settings.check_membership() {
            Err(Failure::HEARTBEAT_TOO_SLOW) if client.settings.is_librdkafka() => {}
            checked => checked?,
        }
        client.consumer_mut().started = self.now;
        let (group, topics) = (client.consumer().group.clone(), client.consumer().topics.clone());
        out.emit(Event::Subscribed { consumer: client.name.clone(), group, topics, habits: client.habits() });
        Ok(())
    }

    pub(super) fn stop_consumer(&mut self, client: usize, crashed: bool, out: &mut Trace) -> Result<(), Refusal> {
        if crashed {
            self.orphan_commits(client);
        } else {
            self.require_unblocked(client)?;
            self.commit_at_close(client, out);
        }
        self.stop_member(client, crashed, out);
        let consumer = self.clients[client].consumer_mut();
        let line = std::mem::take(&mut consumer.line);
        *consumer = Consumer { line, ..Consumer::new(consumer.group.clone(), consumer.topics.clone()) };
        Ok(())
    }

    pub(super) fn reading_alarms(&self, add: Alarms) {
        for (index, client) in self.clients.iter().enumerate().filter(|(_, client)| client.kind() == Kind::Consumer) {
            let (blocked, flights) = (client.consumer().blocked.as_ref(), &client.consumer().line.flights);
            let alarms: [(Option<Instant>, Ring); 5] = [
                (blocked.map(|blocked| blocked.deadline), World::time_out_commit),
                (flights.iter().map(|flight| flight.arrives).min(), World::land_due_commits),
                (blocked.and_then(|blocked| blocked.retry_at), World::attempt_again),
                (self.next_background_commit(client), World::commit_in_background),
                (client.consumer().next_look_up(), World::allow_look_ups),
            ];
            for ((due, ring), kind) in alarms.into_iter().zip(CONSUMER_ALARMS) {
                if let Some(due) = due {
                    add(due, Alarm { kind, name: client.name.clone(), id: index as u32, ring });
                }
            }
        }
    }

    pub(super) fn process_records(
        &mut self,
        client: usize,
        count: Option<u32>,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        self.require_unblocked(client)?;
        let name = self.clients[client].name.clone();
        self.clients[client].consumer_mut().process(&name, count, out);
        Ok(())
    }
}
