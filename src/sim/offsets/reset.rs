//! Resetting a group's offsets.

use super::Commit;
use crate::sim::{CommitHow, Failure, Kind, Name, Place, Refusal, Target, Trace, World};

impl World {
    /// `kafka-consumer-groups --reset-offsets --execute`, which clamps to the log.
    pub(in crate::sim) fn reset(
        &mut self,
        name: &Name,
        topic: &Name,
        to: Target,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        self.check_free(name, &[Kind::Queue, Kind::ShareGroup], Place::Word(0))?;
        let topic = self.find_topic(topic, Place::Word(1))?;
        let group = self.open_group(name);
        if !self.groups[group].members.is_empty() {
            out.fail(name, Failure::GROUP_NOT_EMPTY);
            return Ok(());
        }
        let offsets = self.topics[topic].logs.iter().map(|log| match to {
            Target::Edge(edge) => (log.at.clone(), log.edge(edge, false)),
            Target::Offset(offset) => (log.at.clone(), offset.max(log.start()).min(log.end())),
        });
        self.store_commits(name, Commit::plain(&offsets.collect()), name, CommitHow::Reset, out);
        Ok(())
    }
}
