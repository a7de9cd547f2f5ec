//! Waking the threads that news concerns.

use super::thread::Call;
use super::{AppEvent, Duty, Runner, Step, What};
use crate::limits::work::{self, Cost};
use crate::sim::cluster::ClusterEvent;
use crate::sim::queues::QueueEvent;
use crate::sim::sending::SendingEvent;
use crate::sim::{Event, Trace, World};

impl World {
    /// Called after every command, timer and step, with the number of events that there were before it.
    pub(in crate::sim) fn notice_apps(&mut self, from: usize, out: &mut Trace) {
        for service in 0..self.services().len() {
            for thread in work::each(Cost::Look, 0..self.services()[service].threads.len()) {
                let runner = Runner { service, thread };
                if let Some(result) = self.answer_for(runner, out.since(from)) {
                    self.thread_mut(runner).call = Call::Returned(result);
                }
                if self.is_resting(runner) && self.has_news_in(runner, out.since(from)) {
                    let service = self.app(runner);
                    let at = if service.duty == Duty::Relay { service.next_claim(self.now) } else { self.now };
                    let thread = self.thread_mut(runner);
                    thread.rests_until = thread.rests_until.min(at);
                    thread.due = Some(thread.rests_until);
                }
            }
        }
    }

    fn is_resting(&self, runner: Runner) -> bool {
        let thread = self.thread(runner);
        matches!(thread.next_step(), Some(Step::Poll | Step::Get | Step::Claim)) && !thread.backing_off
    }

    /// How the call that the thread waits in has ended, if it has.
    fn answer_for(&self, runner: Runner, events: &[Event]) -> Option<Result<(), crate::sim::Failure>> {
        let thread = self.thread(runner);
        let Call::Awaited(client) = &thread.call else { return None };
        let ends_transaction = !thread.awaits_send;
        let answer = events.iter().find_map(|event| match event {
            Event::Failed { who, failure } if who == client => Some(Err(*failure)),
            Event::Sending(SendingEvent::Acked { by: Some(by), .. }) if by == client && !ends_transaction => {
                Some(Ok(()))
            }
            Event::TxnDecided { producer, .. } if producer == client && ends_transaction => Some(Ok(())),
            _ => None,
        });
        match self.consumer(client) {
            Some(consumer) => consumer.blocked.is_none().then(|| answer.unwrap_or(Ok(()))),
            None => answer,
        }
    }

    /// The members of a share group hear each other's polls, and would wake each other for ever if they did not look first.
    fn has_news_in(&self, runner: Runner, events: &[Event]) -> bool {
        work::each(Cost::Glance, events).any(|event| self.is_news_to(runner, event))
            && !(self.app(runner).reads_share_group() && self.would_poll_share_in_vain(&self.thread(runner).reader))
    }

    /// Whether a thread that waits in a poll, a get or between claims would now find something.
    fn is_news_to(&self, runner: Runner, event: &Event) -> bool {
        let service = self.app(runner);
        match (&service.duty, event) {
            (Duty::Consumer { topics, .. }, Event::Appended { at, .. } | Event::MarkerWritten { at, .. }) => {
                topics.contains(&at.topic)
            }
            (
                Duty::Consumer { group: own, .. },
                Event::RebalanceStarted { group }
                | Event::RebalanceEnded { group, .. }
                | Event::MemberLeft { group, .. }
                | Event::OffsetsMarkerWritten { group, .. },
            ) => group == own,
            (Duty::Consumer { group, .. }, Event::Revoked { consumer, .. }) => {
                *consumer != self.thread(runner).reader
                    && self.consumer(consumer).is_some_and(|other| other.group == *group)
            }
            // Each poll of an offline partition says so, and must not wake the loop that made it.
            (Duty::Consumer { .. }, Event::Cluster(event)) => !matches!(event, ClusterEvent::Unreachable { .. }),
            (Duty::ShareConsumer { topic, .. }, Event::Appended { at, .. } | Event::MarkerWritten { at, .. }) => {
                at.topic == *topic
            }
            (Duty::ShareConsumer { .. }, Event::Share(_) | Event::Cluster(_) | Event::Stopped { .. }) => true,
            (Duty::QueueReader { .. }, Event::Queue(QueueEvent::UnitEnded { gets, puts, .. })) => {
                gets.len() + puts.len() > 0
            }
            (
                Duty::QueueReader { .. },
                Event::Queue(QueueEvent::Put { .. } | QueueEvent::Published { .. } | QueueEvent::DelayEnded { .. }),
            ) => true,
            (Duty::Relay, Event::App(AppEvent::Hop(hop))) => matches!(hop.what, What::Outboxed | What::Republished),
            _ => false,
        }
    }
}
