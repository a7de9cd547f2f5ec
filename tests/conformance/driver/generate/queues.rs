//! Queues, within the rules that IBM MQ and Artemis share: one writer at a time per queue, so that
//! puts and commits come in one order, and no `close` in the middle of a unit of work.

use super::{Draft, Move};

pub const MOVES: &[(u32, Move)] = &[
    (5, Draft::put),
    (8, Draft::get),
    (2, Draft::browse),
    (4, |draft| draft.with_connection("process")),
    (3, |draft| draft.with_connection("commit")),
    (3, |draft| draft.with_connection("rollback")),
    (1, Draft::stop_connection),
];

const QUEUES: [&str; 2] = ["Q", "R"];
const CONNECTIONS: [&str; 3] = ["x", "y", "z"];

#[derive(Default)]
pub struct Queues {
    /// Per queue, the connection that has uncommitted puts on it.
    writers: [Option<&'static str>; QUEUES.len()],
}

impl Draft {
    pub(super) fn open_queues(&mut self) {
        self.lines.extend(QUEUES.map(|name| format!("queue {name}")));
        self.lines.extend(CONNECTIONS.map(|name| format!("connection {name}")));
    }

    fn queue(&mut self) -> usize {
        self.pick(&[0, 0, 0, 1])
    }

    fn put(&mut self) {
        let queue = self.queue();
        let anyone = Some(self.pick(&CONNECTIONS)).filter(|_| self.percent(50));
        let by = self.queues.writers[queue].or(anyone);
        self.queues.writers[queue] = by;
        let values: Vec<_> = (0..self.rng.usize(1..=3)).map(|_| self.value()).collect();
        let by = by.map(|by| format!(" by={by}")).unwrap_or_default();
        self.say(format!("put {} {}{by}", QUEUES[queue], values.join(" ")));
    }

    fn get(&mut self) {
        let (name, queue) = (self.pick(&CONNECTIONS), QUEUES[self.queue()]);
        let syncpoint = self.settings(&[(20, "syncpoint", "false")]);
        self.say(format!("get {name} {queue}{syncpoint}"));
    }

    /// JMS leaves open whether a browser sees later changes, so each pass runs without a break.
    fn browse(&mut self) {
        let (name, queue) = (self.pick(&CONNECTIONS), QUEUES[self.queue()]);
        self.say(format!("browse {name} {queue} first"));
        (0..self.rng.usize(..3)).for_each(|_| self.say(format!("browse {name} {queue}")));
    }

    fn with_connection(&mut self, verb: &str) {
        let name = self.pick(&CONNECTIONS);
        self.call_connection(verb, name);
    }

    fn call_connection(&mut self, verb: &str, name: &str) {
        if verb != "process" {
            self.queues.writers = self.queues.writers.map(|writer| writer.filter(|writer| *writer != name));
        }
        self.say(format!("{verb} {name}"));
    }

    fn stop_connection(&mut self) {
        let name = self.pick(&CONNECTIONS);
        let verbs: &[&str] = self.pick(&[&["crash"][..], &["crash"], &["commit", "close"], &["rollback", "close"]]);
        verbs.iter().chain(&["restart"]).for_each(|verb| self.call_connection(verb, name));
    }
}

pub fn write(draft: &mut Draft) {
    draft.open_queues();
    draft.play(&[(MOVES, 1)]);
}
