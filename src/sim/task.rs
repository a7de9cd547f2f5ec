//! The commands whose work their line does not bound: `run`, `wait` and `step`. Each goes turn by turn, on a budget.

use super::apps::{AppCommand, Run, Stepping};
use super::timers::Passage;
use super::{Cause, Command, Instant, Place, Refusal, Trace, World};
use crate::limits::WORK;
use crate::limits::work::{self, Budget};

/// How far such a command has come.
pub(super) enum Task {
    Run(Run),
    Wait(Passage),
    Step(Stepping),
}

impl Task {
    /// In thousandths.
    pub fn progress(&self, now: Instant) -> usize {
        match self {
            Task::Run(run) => run.progress(now),
            Task::Wait(passage) => passage.progress(now),
            Task::Step(stepping) => stepping.progress(),
        }
    }
}

impl World {
    /// Whether `command` is a task of more than one turn, and so can be refused when it is half done.
    pub fn may_take_long(&self, command: &Command) -> bool {
        match command {
            Command::App(AppCommand::Run { .. }) => true,
            Command::App(AppCommand::Step { count, to, .. }) => count.is_some_and(|count| count > 1) || to.is_some(),
            Command::Wait { duration } => self.next_timer().is_some_and(|due| due - self.now <= *duration),
            _ => false,
        }
    }

    /// `None` for any other command.
    pub(super) fn plan_task(&self, command: &Command, out: &mut Trace) -> Result<Option<Task>, Refusal> {
        Ok(Some(match command {
            Command::App(AppCommand::Run { duration }) => Task::Run(self.plan_run(*duration, out)?),
            Command::App(AppCommand::Step { service, count, to, thread }) => {
                Task::Step(self.plan_steps(service, *count, *to, *thread)?)
            }
            Command::Wait { duration } => Task::Wait(self.plan_wait(*duration, out)?),
            _ => return Ok(None),
        }))
    }

    /// A refusal leaves it half done.
    pub(super) fn carry_out(&mut self, mut task: Task, out: &mut Trace) -> Result<(), Refusal> {
        self.take_turns(&mut task, &mut Budget::new(WORK), u64::MAX, out).map(|_| ())
    }

    /// Takes turns for about `piece` units of work, and says whether the task is done.
    pub(super) fn take_turns(
        &mut self,
        task: &mut Task,
        budget: &mut Budget,
        piece: u64,
        out: &mut Trace,
    ) -> Result<bool, Refusal> {
        let start = work::spent();
        budget.cover(|| {
            while work::spent() - start < piece {
                let is_done = match task {
                    Task::Run(run) => self.run_turn_within_limit(run, out)?,
                    Task::Wait(passage) => self.wait_turn(passage, out),
                    Task::Step(stepping) => self.step_turn(stepping, out)?,
                };
                if is_done {
                    return Ok(true);
                } else if work::is_over_budget() {
                    return Err(Cause::other("refusal.too-much-work", &"", &"").at(Place::Word(0)));
                }
            }
            Ok(false)
        })
    }
}
