//! A group's state, and what it adds to its members' cards.

use crate::scene::{Note, Panel, Stage};
use crate::sim::Name;
use crate::sim::reading::Consumer;
use crate::sim::timers::Timer;
use crate::text::Tone;

impl Stage<'_> {
    pub(super) fn group_cards(&self, _width: i32) -> Vec<Panel> {
        Vec::new()
    }

    pub(super) fn membership_badge(&self, consumer: &Consumer) -> Option<Note> {
        let (key, tone) = match self.world.membership(consumer) {
            None if consumer.seat.generation.is_some() => ("state.thrown-out", Tone::Bad),
            None => ("state.not-joined", Tone::Plain),
            Some(_) if consumer.is_joining() => ("state.joining", Tone::Warning),
            Some(_) if self.world.group(&consumer.group)?.is_rebalancing() => ("state.must-rejoin", Tone::Warning),
            Some(_) if consumer.claims.is_empty() => ("state.idle", Tone::Plain),
            Some(_) => return None,
        };
        Some(Note::new(self.words.get(key), tone))
    }

    /// Who the group is waiting for, and on one of its cards what it has repeated and lost.
    pub(super) fn group_notes(&self, name: &Name, consumer: &Consumer) -> Vec<Note> {
        let Some(group) = self.world.group(&consumer.group) else { return Vec::new() };
        let holds_up = group.absent().any(|member| Some(member.id) == consumer.seat.member);
        let mut notes = self.timer_notes(&|timer| match timer {
            Timer::Session { consumer, .. } => consumer == name && self.is_of_crashed_member(timer),
            Timer::PollInterval { consumer } => consumer == name && holds_up,
            _ => false,
        });
        let repeater = self.world.ledger().effects(&group.name).find(|effect| effect.time > 1).map(|effect| &effect.by);
        if repeater.or(self.world.consumers_of(&group.name).next().map(|(client, _)| &client.name)) == Some(name) {
            notes.extend(self.damage_notes(&group.name));
        }
        if group.members.len() > 1 && !consumer.claims.is_empty() {
            let partitions = self.words.list(&mut consumer.claims.keys().map(ToString::to_string));
            notes.push(Note::new(self.words.say("note.assigned", &[&partitions]), Tone::Plain));
        }
        notes
    }
}
