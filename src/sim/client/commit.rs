//! `commitSync()` and auto-commit.

use super::{Claim, Consumer};
use crate::sim::settings::Key;
use crate::sim::{CommitHow, CommitWhat, Failure, Offset, Offsets, Place, Refusal, Trace, World};

impl Consumer {
    /// What a commit without arguments sends: every position, whether or not the work is done.
    pub(in crate::sim) fn positions(&self) -> Offsets {
        self.offsets(Claim::offset)
    }

    fn offsets(&self, pick: fn(&Claim) -> Option<Offset>) -> Offsets {
        self.claims.iter().filter_map(|(at, claim)| Some((at.clone(), pick(claim)?))).collect()
    }
}

impl World {
    pub(super) fn commit_offsets(&mut self, client: usize, what: &CommitWhat, out: &mut Trace) -> Result<(), Refusal> {
        let consumer = self.clients[client].consumer();
        let (offsets, how) = match what {
            CommitWhat::All => (consumer.positions(), CommitHow::Position),
            CommitWhat::Processed => (consumer.offsets(|claim| claim.processed), CommitHow::Processed),
            CommitWhat::Offsets(offsets) => {
                for (index, (at, _)) in offsets.iter().enumerate() {
                    self.find_log(at, Place::Pair(index))?;
                }
                (offsets.clone(), CommitHow::Explicit)
            }
        };
        if let Err(failure) = self.send_commit(client, offsets, how, out) {
            out.fail(&self.clients[client].name, failure);
        }
        Ok(())
    }

    /// Commits the positions if auto-commit is on.
    pub(super) fn auto_commit(&mut self, client: usize, out: &mut Trace) {
        let settings = &self.clients[client].settings;
        if !settings.flag(Key::EnableAutoCommit) {
            return;
        }
        let next = self.now + settings.millis(Key::AutoCommitIntervalMs);
        let consumer = self.clients[client].consumer_mut();
        consumer.next_auto_commit = next;
        let offsets = consumer.positions();
        if !offsets.is_empty() {
            // The client only logs a failed auto-commit.
            let _ = self.send_commit(client, offsets, CommitHow::Auto, out);
        }
    }

    fn send_commit(&mut self, client: usize, offsets: Offsets, how: CommitHow, out: &mut Trace) -> Result<(), Failure> {
        let consumer = self.clients[client].consumer();
        // An empty commit never leaves the client, so it cannot fail.
        if !offsets.is_empty()
            && (consumer.join_refused || !self.membership(consumer).ok_or(Failure::NOT_A_MEMBER)?.synced)
        {
            return Err(Failure::REBALANCING);
        }
        let group = self.open_group(&consumer.group.clone());
        self.groups[group].store(offsets, &self.clients[client].name, how, out);
        Ok(())
    }
}
