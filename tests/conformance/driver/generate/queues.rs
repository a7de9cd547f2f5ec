//! Queues on Artemis, on ActiveMQ Classic, and on IBM MQ within the rules that it shares with Artemis: one writer at
//! a time per queue, so that puts and commits come in one order, no MQDISC in the middle of a unit of work, and no
//! crash of the queue manager during one.

mod settings;
mod subscriptions;

use super::{Draft, Move};

const WORK: &[(u32, Move)] = &[
    (5, Draft::queue_put),
    (10, Draft::queue_get),
    (1, Draft::queue_browse),
    (3, Draft::queue_process),
    (2, |draft| draft.end_any_work(true)),
    (5, |draft| draft.end_any_work(false)),
    (2, Draft::fail_repeatedly),
    (1, Draft::call_out_of_place),
    (2, Draft::restart_program),
];

const TIME: &[(u32, Move)] = &[(3, Draft::queue_wait), (1, Draft::alter_redelivery)];
const RESTARTS: &[(u32, Move)] = &[(1, Draft::restart_manager)];

const QUEUES: [&str; 2] = ["Q", "R"];
const PROGRAMS: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Copy, Default, PartialEq)]
enum Product {
    #[default]
    IbmMq,
    Artemis,
    Classic,
}

#[derive(Clone, Default)]
struct Program {
    /// `mqi`, or its JMS session's mode.
    mode: &'static str,
    listens: bool,
    /// The queues and topics to which it has sent since its last commit, and whether it sent persistently.
    open_sends: Vec<&'static str>,
    sends_persistently: bool,
}

#[derive(Default)]
pub struct Queues {
    product: Product,
    programs: [Program; PROGRAMS.len()],
    subscriptions: Vec<subscriptions::Subscription>,
    /// In percent, how many sends name a priority, an expiry and a delivery mode.
    options: [u32; 3],
    publishes_persistently: Option<bool>,
}

pub fn write(draft: &mut Draft) {
    draft.queues.product = draft.pick(&[Product::IbmMq, Product::Artemis, Product::Classic]);
    draft.queues.options = [(); 3].map(|()| draft.pick(&[0, 25, 50]));
    draft.open_queues();
    let (topics, restarts) = (draft.pick(&[0, 0, 1, 2]), draft.pick(&[0, 1]));
    draft.play(&[(WORK, 2), (TIME, 2), (RESTARTS, restarts), (subscriptions::MOVES, topics)]);
}

impl Draft {
    fn any_program(&mut self) -> usize {
        self.pick(&[0, 0, 0, 1, 1, 2])
    }

    fn queue_put(&mut self) {
        let queue = self.word("Q Q Q R");
        self.send_to("put", queue);
    }

    /// Classic keeps no order between the persistent and the other messages of one transaction or subscription.
    fn send_to(&mut self, verb: &str, target: &'static str) {
        let is_writing = |program: &Program| program.open_sends.contains(&target);
        let writer = self.queues.programs.iter().position(is_writing).filter(|_| self.queues.product == Product::IbmMq);
        let mut by = writer.or(Some(self.any_program()).filter(|_| self.percent(40)));
        let [priority, expiry, mode] = self.queues.options;
        let mut options = self.settings(&[(priority, "priority", "0 4 7 9"), (expiry, "expiry", "1s 5s 30s 1m")]);
        let mut persistent = self.percent(mode).then(|| self.percent(30));
        if self.queues.product == Product::Classic && verb == "publish" {
            let mode = *self.queues.publishes_persistently.get_or_insert(persistent != Some(false));
            let agrees = |program: &Program| program.open_sends.is_empty() || program.sends_persistently == mode;
            (persistent, by) = (Some(mode), by.filter(|index| agrees(&self.queues.programs[*index])));
        }
        if let Some(index) = by {
            let program = &mut self.queues.programs[index];
            if self.queues.product == Product::Classic && !program.open_sends.is_empty() {
                persistent = Some(program.sends_persistently);
            }
            program.sends_persistently = persistent != Some(false);
            program.open_sends.extend(matches!(program.mode, "mqi" | "transacted").then_some(target));
            options += &format!(" by={}", PROGRAMS[index]);
        }
        options.extend(persistent.map(|persistent| format!(" persistent={persistent}")));
        let values: Vec<_> = (0..self.rng.usize(1..=3)).map(|_| self.value()).collect();
        self.say(format!("{verb} {target} {}{options}", values.join(" ")));
    }

    fn readable_queue(&mut self) -> &'static str {
        self.word(match self.queues.product {
            Product::IbmMq => "Q Q Q R",
            Product::Artemis => "Q Q Q Q Q Q Q Q R R R DLQ ExpiryQueue",
            Product::Classic => "Q Q Q Q Q Q Q Q R R R ActiveMQ.DLQ",
        })
    }

    fn queue_get(&mut self) {
        let (program, queue) = (self.any_program(), self.readable_queue());
        let is_mqi = self.queues.programs[program].mode == "mqi";
        let syncpoint = self.settings(&[(if is_mqi { 20 } else { 0 }, "syncpoint", "false")]);
        self.say(format!("get {} {queue}{syncpoint}", PROGRAMS[program]));
    }

    /// JMS leaves open whether a browser sees later changes, so each pass runs without a break.
    fn queue_browse(&mut self) {
        let (name, queue) = (self.pick(&PROGRAMS), self.readable_queue());
        self.say(format!("browse {name} {queue} first"));
        (0..self.rng.usize(..4)).for_each(|_| self.say(format!("browse {name} {queue}")));
    }

    fn queue_process(&mut self) {
        let name = PROGRAMS[self.any_program()];
        self.say(format!("process {name}"));
    }

    fn end_any_work(&mut self, succeeds: bool) {
        let program = self.any_program();
        if self.queues.programs[program].listens && self.percent(30) {
            self.say(format!("{} {}", if succeeds { "return" } else { "throw" }, PROGRAMS[program]));
        } else {
            self.end_work(program, succeeds);
        }
    }

    /// Whatever settles the program's messages.
    fn end_work(&mut self, index: usize, succeeds: bool) {
        let program = &mut self.queues.programs[index];
        let verbs = match program.mode {
            "mqi" | "transacted" => ["rollback", "commit"],
            "auto" if program.listens => ["throw", "return"],
            _ => ["recover", "acknowledge"],
        };
        program.open_sends.clear();
        self.say(format!("{} {}", verbs[usize::from(succeeds)], PROGRAMS[index]));
    }

    fn fail_repeatedly(&mut self) {
        let (program, queue) = (self.any_program(), self.readable_queue());
        for _ in 0..self.pick(&[1, 2, 2, 3, 3, 10]) {
            self.say(format!("get {} {queue}", PROGRAMS[program]));
            self.end_work(program, false);
            if self.queues.product == Product::Classic && self.percent(80) {
                self.say("wait 1s");
            }
        }
    }

    fn call_out_of_place(&mut self) {
        let program = self.any_program();
        let verb = match self.queues.programs[program].mode {
            "mqi" => return,
            "transacted" => self.word("acknowledge recover"),
            _ => self.word("commit rollback acknowledge recover"),
        };
        self.say(format!("{verb} {}", PROGRAMS[program]));
    }

    fn queue_wait(&mut self) {
        let duration = self.word("1ms 999ms 1s 1s 1s 4s 5s 25s 30s 2m");
        self.say(format!("wait {duration}"));
    }

    fn restart_program(&mut self) {
        let (program, crashes) = (self.any_program(), self.percent(55));
        if !crashes && self.queues.programs[program].mode == "mqi" {
            let succeeds = self.percent(50);
            self.end_work(program, succeeds);
        }
        self.reconnect(program, crashes);
    }

    fn reconnect(&mut self, program: usize, crashes: bool) {
        self.say(format!("{} {}", if crashes { "crash" } else { "close" }, PROGRAMS[program]));
        self.queues.programs[program].open_sends.clear();
        self.queues.subscriptions.retain(|subscription| subscription.outlasts(program));
        self.say(format!("restart {}", PROGRAMS[program]));
    }

    fn restart_manager(&mut self) {
        let crashes = self.percent(50);
        if crashes && self.queues.product == Product::IbmMq {
            (0..PROGRAMS.len()).for_each(|program| self.end_work(program, program != 0));
        }
        self.say(if crashes { "crash-queue-manager" } else { "stop-queue-manager" });
        for _ in 0..self.rng.usize(..3) {
            self.pick::<Move>(&[Draft::queue_put, Draft::queue_get, Draft::queue_process, Draft::queue_wait])(self);
        }
        self.say("start-queue-manager");
        if self.percent(30) {
            self.end_any_work(true);
        }
        for program in 0..PROGRAMS.len() {
            let crashes = self.percent(20);
            self.reconnect(program, crashes);
        }
    }
}
