//! What a topic says of leaders and replicas, and the elections that it offers.

use crate::scene::{Action, Intent, Note, Stage};
use crate::script::spell_partition;
use crate::sim::kafka::cluster::Election;
use crate::sim::kafka::log::{Log, Topic};
use crate::sim::timers::{AlarmKind, Timer};
use crate::text::Tone;
use std::sync::Arc;

const CHECKS: [AlarmKind; 3] = [AlarmKind::IsrCheck, AlarmKind::PreferredElection, AlarmKind::UncleanElection];

impl Stage<'_> {
    pub(super) fn replica_notes(&self, topic: &Topic, shown: &[Arc<Log>]) -> Vec<Note> {
        let (words, mut notes) = (self.words, Vec::new());
        for log in shown {
            let vanished = self.world.ledger().vanished(&log.at);
            if !vanished.is_empty() {
                let again = self.world.ledger().written_again(&topic.name);
                let (back, gone): (Vec<_>, _) = vanished.into_iter().partition(|item| again.contains(&item.value));
                for (key, items, tone) in
                    [("note.vanished", gone, Tone::Bad), ("note.written-again", back, Tone::Plain)]
                {
                    notes.extend(
                        (!items.is_empty()).then(|| Note::new(words.say(key, &[&log.at, &words.items(&items)]), tone)),
                    );
                }
            }
            if !log.is_online() {
                let can_elect = log.why_no_election(Election::Unclean, self.world.kafka().cluster()).is_none();
                let elect = Intent::Run(format!("elect {} unclean", spell_partition(&log.at)));
                let action = can_elect.then(|| self.action("do.elect-unclean", elect));
                notes.push(Note { action, ..Note::new(words.say("note.offline", &[&log.at]), Tone::Bad) });
            } else if !log.accepts_acks_all(&topic.settings) {
                notes.push(Note::new(words.say("note.under-minimum", &[&log.at]), Tone::Warning));
            }
        }
        notes.extend(self.timer_notes(
            &|timer| matches!(timer, Timer::Chore(check) if check.name == topic.name && CHECKS.contains(&check.kind)),
        ));
        notes
    }

    pub(super) fn election_actions(&self, topic: &Topic) -> Option<Action> {
        let has_followers = topic.logs[0].replicas.all.len() > 1;
        has_followers.then(|| self.ask("do.elect", "elect", Some(&topic.name)).tucked())
    }
}
