//! The consumer: fetching, positions and commits.

mod calls;
mod commit;
mod consumer;
mod fetch;

pub use calls::{CommitHow, CommitWhat, Habits, Move, Passed, ReadingCommand, ReadingEvent, ReadingQuery};
pub use consumer::{Claim, Consumer, Fetched, Position};

use super::client::Role;
use super::settings::Settings;
use super::{Event, Failure, Kind, Name, Place, Refusal, Trace, World};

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
        let client = &self.clients[client];
        client.check_group_settings()?;
        let group = client.consumer().group.clone();
        out.emit(Event::Subscribed { consumer: client.name.clone(), group, habits: client.habits() });
        Ok(())
    }

    pub(super) fn settle_for_close(&mut self, _client: usize, _out: &mut Trace) -> bool {
        true
    }

    pub(super) fn stop_consumer(&mut self, client: usize, crashed: bool, out: &mut Trace) -> Result<(), Refusal> {
        if !crashed {
            self.auto_commit(client, out);
        }
        self.stop_member(client, crashed, out);
        let consumer = self.clients[client].consumer_mut();
        *consumer = Consumer::new(consumer.group.clone(), consumer.topics.clone());
        Ok(())
    }

    pub(super) fn process_records(
        &mut self,
        client: usize,
        count: Option<u32>,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let name = self.clients[client].name.clone();
        self.clients[client].consumer_mut().process(&name, count, out);
        Ok(())
    }
}
