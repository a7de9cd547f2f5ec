//! What a consumer commits and when: `commitAsync()` with its callbacks, auto-commit, and closing.

use super::line::Caller;
use super::{Claim, Consumer, ReadingEvent};
use crate::sim::offsets::Commit;
use crate::sim::settings::Key;
use crate::sim::{
    CommitHow, CommitWhat, Failure, LeaderEpoch, Offset, Offsets, Place, Refusal, TopicPartition, Trace, World,
};

/// The answer to one `commitAsync`.
#[derive(Clone, Debug, PartialEq)]
pub struct Callback {
    pub commits: Vec<Commit>,
    pub failure: Option<Failure>,
}

pub(super) fn offsets_of(commits: &[Commit]) -> Offsets {
    commits.iter().map(|commit| (commit.at.clone(), commit.offset)).collect()
}

impl Consumer {
    /// What a commit without arguments sends: every position, whether or not the work is done.
    pub(in crate::sim) fn positions(&self) -> Offsets {
        offsets_of(&self.commits())
    }

    /// The positions with their leader epochs.
    pub(in crate::sim) fn commits(&self) -> Vec<Commit> {
        self.pick(|claim| Some((claim.offset()?, claim.epoch)).filter(|_| !claim.awaits_check || claim.epoch.is_none()))
    }

    pub(super) fn processed(&self) -> Vec<Commit> {
        self.pick(|claim| Some((claim.processed?, None)))
    }

    pub(super) fn pick(&self, choose: impl Fn(&Claim) -> Option<(Offset, Option<LeaderEpoch>)>) -> Vec<Commit> {
        let commit = |(at, claim): (&TopicPartition, &Claim)| {
            choose(claim).map(|(offset, epoch)| Commit { at: at.clone(), offset, epoch })
        };
        self.claims.iter().filter_map(commit).collect()
    }
}

impl World {
    pub(super) fn choose_commits(&self, client: usize, what: &CommitWhat) -> Result<(Vec<Commit>, CommitHow), Refusal> {
        let consumer = self.clients[client].consumer();
        Ok(match what {
            CommitWhat::All if self.clients[client].settings.is_librdkafka() => (consumer.unsent(), CommitHow::Stored),
            CommitWhat::All => (consumer.commits(), CommitHow::Position),
            CommitWhat::Processed => (consumer.processed(), CommitHow::Processed),
            CommitWhat::NextOffsets => {
                self.require_client(client, false)?;
                (consumer.next_offsets.clone(), CommitHow::NextOffsets)
            }
            CommitWhat::Offsets(offsets) => {
                for (index, (at, _)) in offsets.iter().enumerate() {
                    self.find_log(at, Place::Pair(index))?;
                }
                (self.spelt_commits(offsets), CommitHow::Explicit)
            }
        })
    }

    pub(super) fn commit_async(&mut self, client: usize, what: &CommitWhat, out: &mut Trace) -> Result<(), Refusal> {
        let (commits, how) = self.choose_commits(client, what)?;
        self.send_async(client, commits, how, CommitHow::Async, out);
        Ok(())
    }

    /// The client never retries `commitAsync`. An application that does sends offsets that may be stale by now.
    pub(super) fn retry_commit(&mut self, client: usize, out: &mut Trace) {
        match self.clients[client].consumer_mut().failed_commit.take() {
            Some(commits) => self.send_async(client, commits, CommitHow::Retry, CommitHow::Retry, out),
            None => out.emit(ReadingEvent::NothingToRetry { consumer: self.clients[client].name.clone() }),
        }
    }

    fn send_async(&mut self, client: usize, commits: Vec<Commit>, chosen: CommitHow, how: CommitHow, out: &mut Trace) {
        if self.clients[client].settings.is_librdkafka() {
            if let Err(failure) = self.check_librdkafka_commit(client, &commits, chosen) {
                return self.answer(client, &Caller::Callback, commits, Some(failure), out);
            }
        } else {
            self.run_callbacks(client, out);
        }
        self.clients[client].consumer_mut().last_async_was_empty = commits.is_empty();
        self.send_commit(client, commits, how, Caller::Callback, out);
    }

    /// Callbacks run on the application's thread, and so only inside one of its calls.
    pub(super) fn run_callbacks(&mut self, client: usize, out: &mut Trace) {
        let name = self.clients[client].name.clone();
        let consumer = self.clients[client].consumer_mut();
        for Callback { commits, failure } in std::mem::take(&mut consumer.answers) {
            consumer.line.callbacks.push(failure.map_or("ok", |failure| failure.name));
            if failure.is_some() && !commits.is_empty() {
                consumer.failed_commit = Some(commits);
            }
            out.emit(ReadingEvent::CalledBack { consumer: name.clone(), failure });
        }
    }

    /// If auto-commit is on, commits the positions, or for librdkafka what is stored.
    pub(in crate::sim) fn auto_commit(&mut self, client: usize, out: &mut Trace) {
        let settings = &self.clients[client].settings;
        if !settings.flag(Key::EnableAutoCommit) {
            return;
        }
        let (next, librdkafka) = (self.now + settings.millis(Key::AutoCommitIntervalMs), settings.is_librdkafka());
        let consumer = self.clients[client].consumer_mut();
        consumer.next_auto_commit = next;
        let commits = if librdkafka {
            consumer.pick(|claim| Some((claim.store.stored?, claim.store.epoch)))
        } else {
            consumer.commits()
        };
        if !commits.is_empty() && self.check_before_sending(client, &commits).is_ok() {
            self.flush_commits(client, out);
            // The client only logs a failed auto-commit.
            let _ = self.accept_commit(client, commits, CommitHow::Auto, out);
        }
    }

    pub(super) fn commit_at_close(&mut self, client: usize, out: &mut Trace) {
        self.flush_commits(client, out);
        // The classic Java client looks for callbacks only on its way to an auto-commit (`ConsumerCoordinator.close`).
        let process = &self.clients[client];
        if process.uses_consumer_protocol() || process.settings.is_librdkafka() || process.habits().auto_commit {
            self.run_callbacks(client, out);
        }
        self.auto_commit(client, out);
    }
}
