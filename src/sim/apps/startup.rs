//! Starts that ignore the group's commits, as Spring Cloud Stream's Kafka binder can make them.

use super::{Change, Runner, Service};
use crate::sim::reading::ReadingCommand;
use crate::sim::settings::Key;
use crate::sim::{Command, Edge, Target, TopicPartition, Trace, World};

impl Service {
    /// Where `reset-offsets` puts it at each start.
    pub(super) fn reset_edge(&self) -> Option<Edge> {
        match self.settings.word(Key::AutoOffsetReset) {
            _ if !self.settings.flag(Key::ResetOffsets) => None,
            "earliest" => Some(Edge::Earliest),
            "latest" => Some(Edge::Latest),
            _ => None,
        }
    }
}

impl World {
    /// The real group gets a random name. Here it keeps its name, so that its books go on.
    pub(super) fn renew_anonymous_group(&mut self, index: usize, out: &mut Trace) {
        let service = &self.services()[index];
        if service.settings.flag(Key::Anonymous) && self.group(service.book()).is_some() {
            self.replace_group(&service.book().clone(), out);
            self.tell_change(index, Change::NewGroup, out);
        }
    }

    /// What the binder's rebalance listener does with each partition the first time that this process is given it.
    pub(super) fn reset_new_partitions(&mut self, runner: Runner, out: &mut Trace) {
        let Some(edge) = self.app(runner).reset_edge() else { return };
        let consumer = self.thread(runner).reader.clone();
        let client = self.client_index(&consumer);
        let logs = self.app(runner).inputs().iter().filter_map(|topic| self.topic(topic)).flat_map(|topic| &topic.logs);
        if logs.count() > self.app(runner).threads.iter().map(|thread| thread.sought.len()).sum() {
            // It joins without fetching, as the listener runs before the fetch.
            self.poll_up_to(client, 0, out);
        }
        let is_new = |at: &&TopicPartition| self.app(runner).threads.iter().all(|thread| !thread.sought.contains(at));
        let partitions: Vec<_> = self.clients[client].consumer().claims.keys().filter(is_new).cloned().collect();
        for at in partitions {
            self.thread_mut(runner).sought.push(at.clone());
            let seek = ReadingCommand::Seek { consumer: consumer.clone(), at, to: Target::Edge(edge) };
            _ = self.perform(Command::Reading(seek), out);
        }
    }
}
