//! Buffers, lost acknowledgements, retries and resends, with and without idempotence and transactions.

use super::{Draft, Move, Theme, consumers, topics};

const MOVES: &[(u32, Move)] = &[
    (14, Draft::send),
    (4, |draft| draft.call_sender("produce")),
    (4, |draft| draft.call_sender("flush")),
    (5, Draft::lose_acks),
    (2, |draft| draft.call_sender("resend")),
    (5, Draft::turn_transaction),
    (1, |draft| draft.call_sender("begin commit abort send send-offsets")),
    (9, Draft::wait_for_sends),
    (1, Draft::stop_sender),
    (3, Draft::restart_sender),
];

/// No time-out is longer than a minute, and a delivery time-out that is given allows for the other two.
const SETTINGS: &[(u32, &str, &str)] = &[
    (55, "linger.ms", "0 1 100 1s 5s"),
    (45, "batch.size", "0 90 100 130 200"),
    (50, "request.timeout.ms", "1s 5s 5s"),
    (45, "delivery.timeout.ms", "35s 40s 1m"),
    (30, "retries", "1 1 2 5"),
    (25, "max.in.flight.requests.per.connection", "1 2 5"),
];

const WITHOUT_IDEMPOTENCE: &[&str] = &[
    "enable.idempotence=false",
    "enable.idempotence=false acks=all",
    "acks=1",
    "acks=0",
    "enable.idempotence=false acks=-1",
];

/// Each keeps a producer from starting, until the change beside it.
const IMPOSSIBLE: &[(&str, &str)] = &[
    ("enable.idempotence=true acks=1", "acks=all"),
    ("enable.idempotence=true retries=0", "enable.idempotence=false"),
    ("max.in.flight.requests.per.connection=6", "enable.idempotence=false"),
    ("acks=1 max.in.flight.requests.per.connection=6", "max.in.flight.requests.per.connection=5 retries=0"),
    ("delivery.timeout.ms=30004", "delivery.timeout.ms=30005"),
    ("linger.ms=1s request.timeout.ms=2s delivery.timeout.ms=2s", "delivery.timeout.ms=3s"),
];

#[derive(Default)]
pub struct State {
    senders: Vec<Sender>,
}

struct Sender {
    name: String,
    running: bool,
    transactional: bool,
    begun: bool,
}

pub fn write(draft: &mut Draft) {
    draft.theme = draft.pick(&[Theme::Logs, Theme::Compaction, Theme::Everything, Theme::Everything]);
    (0..draft.rng.usize(1..=2)).for_each(|_| draft.add_topic());
    (0..draft.rng.usize(1..=2)).for_each(|_| draft.add_sender());
    draft.add_consumer();
    let cleaning = if draft.theme == Theme::Everything { 0 } else { 2 };
    draft.play(&[(MOVES, 8), (topics::MOVES, 1), (topics::CLEANING, cleaning), (consumers::MOVES, 1)]);
}

impl Draft {
    fn add_sender(&mut self) {
        let name = format!("s{}", self.sending.senders.len() + 1);
        let kind = self.rng.u32(..100);
        let settings = self.settings(SETTINGS);
        match kind {
            0..35 => {
                let id = self.settings(&[(100, "transactional.id", "x y"), (50, "transaction.timeout.ms", "10s 15m")]);
                self.say(format!("producer {name}{id}{settings}"));
            }
            35..60 => self.say(format!("producer {name}{settings}")),
            60..85 => {
                let more = self.pick(WITHOUT_IDEMPOTENCE);
                self.say(format!("producer {name} {more}{settings}"));
            }
            85..90 => self.say(format!("producer {name} retries=0 request.timeout.ms=5s")),
            _ => {
                let (wrong, mended) = self.pick(IMPOSSIBLE);
                self.say(format!("producer {name} {wrong}"));
                self.say(format!("restart {name} {mended}"));
            }
        }
        self.sending.senders.push(Sender { name, running: true, transactional: kind < 35, begun: false });
    }

    fn sender(&mut self, running: bool) -> Option<usize> {
        self.pick_index(self.sending.senders.iter().map(|sender| sender.running == running).collect())
    }

    fn call_sender(&mut self, verbs: &str) {
        if let Some(index) = self.sender(true) {
            self.call_sender_at(index, verbs);
        }
    }

    fn call_sender_at(&mut self, index: usize, verbs: &str) {
        let name = self.sending.senders[index].name.clone();
        match self.word(verbs) {
            verb @ ("produce" | "send") => {
                self.produce(Some(&name));
                let line = self.lines.pop().unwrap_or_default();
                self.say(line.replacen("produce", verb, 1));
            }
            "send-offsets" => {
                let Some(reader) = self.running_consumer() else { return };
                self.say(format!("poll {reader}"));
                self.say(format!("send-offsets {name} {reader}"));
            }
            verb => {
                if matches!(verb, "begin" | "commit" | "abort") {
                    self.sending.senders[index].begun = verb == "begin";
                }
                self.say(format!("{verb} {name}"));
            }
        }
    }

    fn send(&mut self) {
        let Some(index) = self.sender(true) else { return };
        if let Sender { transactional: true, begun: false, .. } = self.sending.senders[index] {
            self.call_sender_at(index, "begin");
        }
        self.call_sender_at(index, "send");
    }

    fn turn_transaction(&mut self) {
        let Some(index) = self.sender(true) else { return };
        match self.sending.senders[index] {
            Sender { transactional: false, .. } => {}
            Sender { begun: false, .. } => self.call_sender_at(index, "begin"),
            _ => self.call_sender_at(index, "commit commit abort abort send-offsets"),
        }
    }

    fn lose_acks(&mut self) {
        let Some(index) = self.sender(true) else { return };
        let count = self.pick(&["", "", "", " 2", " 3", " 9"]);
        self.say(format!("lose-ack {}{count}", self.sending.senders[index].name));
    }

    /// Many of these end exactly on a linger, a time-out or a back-off, or a millisecond off.
    fn wait_for_sends(&mut self) {
        let duration = self.word("1 4 5 99 100 200 1s 1001 1101 5s 5001 5101 11s 30s 30001 30101 31s 35s 1m 2m");
        self.say(format!("wait {duration}"));
    }

    fn stop_sender(&mut self) {
        let Some(index) = self.sender(true) else { return };
        let sender = &mut self.sending.senders[index];
        (sender.running, sender.begun) = (false, false);
        let (name, verb) = (sender.name.clone(), self.word("crash close"));
        self.say(format!("{verb} {name}"));
        if verb == "close" {
            // By then every batch has expired and every request has timed out, so the close has returned.
            self.say("wait 3m");
        }
    }

    fn restart_sender(&mut self) {
        let Some(index) = self.sender(false) else { return };
        self.sending.senders[index].running = true;
        self.say(format!("restart {}", self.sending.senders[index].name));
    }
}
