//! A tinted button must lead somewhere.

use crate::scene::{Deed, Emphasis, Panel, Stage};
use crate::sim::client::Client;
use crate::sim::{Command, Event, Name, World};

impl Stage<'_> {
    /// Whether a poll would bring records, commit, or change where the consumer stands. It is tried on a copy.
    pub(super) fn poll_would_help(&self, name: &Name) -> bool {
        let mut after = self.world.clone();
        let Ok(events) = after.apply(&Command::Poll { consumer: name.clone() }) else { return false };
        let standing = |world: &World| {
            let reader = world
                .consumer(name)
                .map(|it| (it.seat.clone(), it.claims.clone(), it.answers.len(), it.in_hand().len()));
            (reader, world.share_consumer(name).map(|it| (it.member, it.marks.iter().any(|mark| mark.in_hand))))
        };
        standing(&after) != standing(self.world) || events.iter().any(|event| matches!(event, Event::Committed { .. }))
    }
}

/// Where no call of a running client would help, the way on is the first thing that its card waits for.
pub(super) fn suggest_skipping(client: &Client, card: &mut Panel) {
    if client.is_running() && card.actions.iter().all(|action| action.emphasis != Emphasis::Suggested) {
        let mut skips = card.notes.iter_mut().filter_map(|note| note.action.as_mut());
        if let Some(skip) = skips.find(|skip| matches!(skip.deed, Deed::Run(_))) {
            skip.emphasis = Emphasis::Suggested;
        }
    }
}
