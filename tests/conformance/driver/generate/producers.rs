//! Named producers and their transactions. Most calls come in a sensible order, and some do not.

use super::{Draft, Move};

pub const MOVES: &[(u32, Move)] = &[
    (16, Draft::advance_producer),
    (2, Draft::misuse_producer),
    (1, Draft::stop_producer),
    (3, Draft::restart_producer),
    (1, Draft::add_producer),
    (1, Draft::wait),
];

const MOST_PRODUCERS: usize = 3;

const SETTINGS: &[(u32, &str, &str)] =
    &[(40, "transaction.timeout.ms", "5s 10s 30s 15m"), (30, "batch.size", "0 100 200")];

pub struct Producer {
    name: String,
    running: bool,
    transactional: bool,
    begun: bool,
}

impl Draft {
    pub(super) fn add_producer(&mut self) {
        if self.producers.len() == MOST_PRODUCERS {
            return;
        }
        let name = format!("p{}", self.producers.len() + 1);
        let id = self.settings(&[(85, "transactional.id", "x y z")]);
        let line = format!("producer {name}{id}");
        match self.rng.u32(..100) {
            0..30 if id.is_empty() => self.say(line + " enable.idempotence=false"),
            0..2 => {
                self.say(line + " enable.idempotence=false");
                self.say(format!("restart {name} enable.idempotence=true"));
            }
            2..4 if !id.is_empty() => {
                self.say(line + " transaction.timeout.ms=16m");
                self.say(format!("restart {name} transaction.timeout.ms=1m"));
            }
            _ => {
                let settings = self.settings(SETTINGS);
                self.say(line + &settings);
            }
        }
        self.producers.push(Producer { name, running: true, transactional: !id.is_empty(), begun: false });
    }

    fn producer(&mut self, running: bool) -> Option<usize> {
        self.pick_index(self.producers.iter().map(|producer| producer.running == running).collect())
    }

    fn advance_producer(&mut self) {
        let Some(index) = self.producer(true) else { return };
        let verbs = match self.producers[index] {
            Producer { transactional: false, .. } => "produce",
            Producer { begun: false, .. } => "begin",
            _ => "produce produce produce produce produce send-offsets send-offsets commit commit abort",
        };
        self.call_producer(index, verbs);
    }

    fn misuse_producer(&mut self) {
        if let Some(index) = self.producer(true) {
            self.call_producer(index, "begin produce send-offsets commit abort");
        }
    }

    fn call_producer(&mut self, index: usize, verbs: &str) {
        let name = self.producers[index].name.clone();
        match self.word(verbs) {
            "produce" => self.produce(Some(&name)),
            "send-offsets" => {
                let Some(reader) = self.running_consumer() else { return };
                // A consumer has no offsets to send before it has polled.
                if self.percent(60) {
                    self.say(format!("poll {reader}"));
                }
                self.say(format!("send-offsets {name} {reader}"));
            }
            verb => {
                self.producers[index].begun = verb == "begin";
                self.say(format!("{verb} {name}"));
            }
        }
    }

    fn stop_producer(&mut self) {
        let Some(index) = self.producer(true) else { return };
        (self.producers[index].running, self.producers[index].begun) = (false, false);
        let verb = self.word("crash close");
        self.say(format!("{verb} {}", self.producers[index].name));
    }

    fn restart_producer(&mut self) {
        let Some(index) = self.producer(false) else { return };
        self.producers[index].running = true;
        let chance = if self.producers[index].transactional { 20 } else { 0 };
        let changes = self.settings(&[(chance, "transactional.id", "x y z"), (10, "transaction.timeout.ms", "10s")]);
        self.say(format!("restart {}{changes}", self.producers[index].name));
    }
}
