//! `run`: whose turn it is while the clock moves.

use super::{AppEvent, Runner};
use crate::limits::RUN_STEPS;
use crate::limits::work::{self, Cost};
use crate::sim::timers::Passage;
use crate::sim::{Cause, Event, Instant, Millis, Place, Refusal, Trace, World};

/// A run is shown in about this many stretches.
const STRETCHES: i64 = 8;

/// What can happen next.
#[derive(Clone, Copy)]
enum Turn {
    Step(Runner),
    Traffic(usize),
}

/// How far a run has come.
pub(in crate::sim) struct Run {
    since: Instant,
    until: Instant,
    steps: usize,
    last: Option<Runner>,
    /// How many events the beats so far hold.
    shown: usize,
    next_beat: Instant,
    /// Opens each beat.
    running: AppEvent,
    /// While the clock moves to the next turn, which counts as one step.
    passage: Option<Passage>,
}

impl Run {
    /// Thousandths of the way to its end or to the limit, whichever is nearer.
    pub fn progress(&self, now: Instant) -> usize {
        let by_time = (now - self.since).0 * 1000 / (self.until - self.since).0.max(1);
        (by_time as usize).max(self.steps * 1000 / RUN_STEPS)
    }

    fn has_room_within(&self, steps: usize) -> bool {
        self.steps < steps || self.passage.is_some()
    }
}

impl World {
    /// The earliest turn. Of those due together, `last` goes on, and then the order of definition holds.
    fn next_turn(&self, last: Option<Runner>) -> Option<(Instant, Turn)> {
        let mut turns = Vec::new();
        for (index, service) in self.services().iter().enumerate() {
            turns.extend(
                service.traffic.as_ref().map(|traffic| (traffic.next.max(self.now), true, Turn::Traffic(index))),
            );
            for (runner, due) in self.ready_threads(index).filter(|_| !service.paused) {
                turns.extend(due.map(|due| (due.max(self.now), Some(runner) != last, Turn::Step(runner))));
            }
        }
        turns.into_iter().min_by_key(|(due, waits, _)| (*due, *waits)).map(|(due, _, turn)| (due, turn))
    }

    pub(super) fn ready_threads(&self, service: usize) -> impl Iterator<Item = (Runner, Option<Instant>)> {
        let threads = self.services()[service].threads.iter().enumerate();
        work::each(Cost::Look, threads)
            .filter(|(_, thread)| !thread.is_blocked() && !thread.plan.is_empty())
            .map(move |(thread, state)| (Runner { service, thread }, state.due))
    }

    pub(in crate::sim) fn plan_run(&self, duration: Millis, out: &mut Trace) -> Result<Run, Refusal> {
        let until = self.later_by(duration)?;
        if self.traffic_until(until).0 > RUN_STEPS { Err(too_long()) } else { Ok(self.open_run(until, out)) }
    }

    /// How many bursts are certain to come, and how many requests in them.
    pub(in crate::sim) fn traffic_until(&self, until: Instant) -> (usize, usize) {
        let (mut bursts, mut requests) = (0i64, 0i64);
        for traffic in self.services().iter().filter_map(|service| service.traffic.as_ref()) {
            let (first, burst) = (traffic.next.max(self.now), i64::from(traffic.burst));
            let due = if first > until { 0 } else { ((until - first).0 / traffic.every.0).saturating_add(1) };
            let asked = due.saturating_mul(burst).min(traffic.count.unwrap_or(u32::MAX).into());
            (bursts, requests) = (bursts + asked / burst, requests + asked);
        }
        let size = |number: i64| number.try_into().unwrap_or(usize::MAX);
        (size(bursts), size(requests))
    }

    fn open_run(&self, until: Instant, out: &mut Trace) -> Run {
        let (shown, running) = (out.len(), AppEvent::Running { since: self.now, hops: self.ledger().hop_count() });
        out.emit(running.clone());
        // The run has stops of its own, in place of those at each marker.
        out.hush(true);
        Run { since: self.now, until, steps: 0, last: None, shown, next_beat: self.now, running, passage: None }
    }

    /// Says whether it got there with the steps and the budget that were left.
    pub(in crate::sim) fn run_until(&mut self, until: Instant, steps_left: &mut usize, out: &mut Trace) -> bool {
        let (mut run, mut is_there) = (self.open_run(until, out), false);
        while !is_there && run.has_room_within(*steps_left) && !work::is_over_budget() {
            is_there = self.run_turn(&mut run, out);
        }
        *steps_left -= run.steps;
        is_there
    }

    pub(in crate::sim) fn run_turn_within_limit(&mut self, run: &mut Run, out: &mut Trace) -> Result<bool, Refusal> {
        if run.has_room_within(RUN_STEPS) { Ok(self.run_turn(run, out)) } else { Err(too_long()) }
    }

    /// Says whether the run is over.
    fn run_turn(&mut self, run: &mut Run, out: &mut Trace) -> bool {
        if let Some(passage) = &mut run.passage {
            if self.wait_turn(passage, out) {
                run.passage = None;
            }
            return false;
        }
        run.steps += 1;
        match self.next_turn(run.last) {
            Some((due, Turn::Traffic(service))) if due == self.now => self.generate(service),
            Some((due, Turn::Step(runner))) if due == self.now => {
                self.take_step(runner, out);
                run.last = Some(runner);
            }
            _ if self.now == run.until => {
                out.drop_last_beat_unless(is_news);
                return true;
            }
            next => {
                if self.now >= run.next_beat {
                    if out.since(run.shown).iter().any(is_news) {
                        out.hush(false);
                        out.beat(self);
                        out.hush(true);
                        out.emit(run.running.clone());
                        run.next_beat = self.now + Millis((run.until - run.since).0 / STRETCHES);
                    }
                    run.shown = out.len();
                }
                let moments = next.map(|(due, _)| due).into_iter().chain(self.next_timer());
                run.passage = Some(self.passage_to(moments.fold(run.until, Instant::min)));
                run.last = None;
            }
        }
        false
    }
}

fn too_long() -> Refusal {
    Cause::other("refusal.run-too-long", &RUN_STEPS, &"").at(Place::Word(0))
}

/// Whether a run should stop to show it.
fn is_news(event: &Event) -> bool {
    matches!(event, Event::App(AppEvent::Hop(_) | AppEvent::Changed { .. }) | Event::Monitor(_))
}
