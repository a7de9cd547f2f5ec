//! `commitSync()` and auto-commit.

use super::{Claim, Consumer};
use crate::sim::offsets::Commit;
use crate::sim::settings::Key;
use crate::sim::{CommitHow, CommitWhat, Failure, Offset, Offsets, Place, Refusal, TopicPartition, Trace, World};

impl Consumer {
    /// What a commit without arguments sends: every position, whether or not the work is done.
    pub(in crate::sim) fn positions(&self) -> Offsets {
        self.offsets(Claim::offset)
    }

    /// The positions with their leader epochs.
    pub(in crate::sim) fn commits(&self) -> Vec<Commit> {
        let commit = |(at, claim): (&TopicPartition, &Claim)| {
            Some(Commit { at: at.clone(), offset: claim.offset()?, epoch: claim.epoch })
        };
        self.claims.iter().filter_map(commit).collect()
    }

    fn offsets(&self, pick: fn(&Claim) -> Option<Offset>) -> Offsets {
        self.claims.iter().filter_map(|(at, claim)| Some((at.clone(), pick(claim)?))).collect()
    }
}

impl World {
    pub(in crate::sim) fn commit_offsets(
        &mut self,
        client: usize,
        what: &CommitWhat,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let consumer = self.clients[client].consumer();
        let (offsets, how) = match what {
            CommitWhat::All => (consumer.commits(), CommitHow::Position),
            CommitWhat::Processed => (Commit::plain(&consumer.offsets(|claim| claim.processed)), CommitHow::Processed),
            CommitWhat::Offsets(offsets) => {
                for (index, (at, _)) in offsets.iter().enumerate() {
                    self.find_log(at, Place::Pair(index))?;
                }
                (Commit::plain(offsets), CommitHow::Explicit)
            }
        };
        if let Err(failure) = self.send_commit(client, offsets, how, out) {
            out.fail(&self.clients[client].name, failure);
        }
        Ok(())
    }

    /// Commits the positions if auto-commit is on.
    pub(in crate::sim) fn auto_commit(&mut self, client: usize, out: &mut Trace) {
        let settings = &self.clients[client].settings;
        if !settings.flag(Key::EnableAutoCommit) {
            return;
        }
        let next = self.now + settings.millis(Key::AutoCommitIntervalMs);
        let consumer = self.clients[client].consumer_mut();
        consumer.next_auto_commit = next;
        let offsets = consumer.commits();
        if !offsets.is_empty() {
            // The client only logs a failed auto-commit.
            let _ = self.send_commit(client, offsets, CommitHow::Auto, out);
        }
    }

    fn send_commit(
        &mut self,
        client: usize,
        commits: Vec<Commit>,
        how: CommitHow,
        out: &mut Trace,
    ) -> Result<(), Failure> {
        // An empty commit never leaves the client, so it cannot fail.
        if !commits.is_empty() {
            self.check_commit(client, &commits)?;
        }
        let (group, by) = (self.clients[client].consumer().group.clone(), self.clients[client].name.clone());
        self.store_commits(&group, commits, &by, how, out);
        Ok(())
    }
}
