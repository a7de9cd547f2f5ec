//! Subscriptions to one topic.

use super::{Draft, Move, PROGRAMS};

pub const MOVES: &[(u32, Move)] = &[
    (3, Draft::add_subscription),
    (6, |draft| draft.send_to("publish", "prices")),
    (10, Draft::read_subscription),
    (1, Draft::end_subscription),
];

#[derive(Clone)]
pub struct Subscription {
    name: &'static str,
    owner: usize,
    durable: bool,
}

impl Subscription {
    pub fn outlasts(&self, program: usize) -> bool {
        self.durable || self.owner != program
    }
}

impl Draft {
    /// One that is already there is resumed.
    fn add_subscription(&mut self) {
        let name = self.word("S T U");
        if self.queues.subscriptions.iter().all(|known| known.name != name) {
            let (owner, durable) = (self.any_program(), self.percent(50));
            self.queues.subscriptions.push(Subscription { name, owner, durable });
        }
        let known = self.queues.subscriptions.iter().find(|known| known.name == name).cloned();
        if let Some(Subscription { owner, durable, .. }) = known {
            self.say(format!("subscribe {} {name} topic=prices durable={durable}", PROGRAMS[owner]));
        }
    }

    fn read_subscription(&mut self) {
        match self.rng.choice(self.queues.subscriptions.clone()) {
            Some(Subscription { name, owner, .. }) => self.say(format!("get {} {name}", PROGRAMS[owner])),
            None => self.add_subscription(),
        }
    }

    fn end_subscription(&mut self) {
        let Some(Subscription { name, owner, .. }) = self.rng.choice(self.queues.subscriptions.clone()) else { return };
        let succeeds = self.percent(50);
        self.end_work(owner, succeeds);
        self.say(format!("unsubscribe {} {name}", PROGRAMS[owner]));
        self.queues.subscriptions.retain(|known| known.name != name);
    }
}
