//! A script that has been run, with snapshots from which any step is quickly reached.

mod session;
mod step;

pub use session::Session;
pub use step::{Played, Question, Step};

use crate::script::{self, Mistake, Statement};
use crate::sim::{Command, Instant, World};
use std::sync::Arc;

/// Reaching a step replays at most this many others.
const SNAPSHOT_EVERY: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    /// With line feeds only.
    source: String,
    steps: Vec<Arc<Step>>,
    /// The world before steps 1, 33, 65 and so on.
    snapshots: Vec<Arc<World>>,
}

impl Default for Timeline {
    fn default() -> Self {
        Timeline { source: String::new(), steps: Vec::new(), snapshots: vec![Arc::default()] }
    }
}

impl Timeline {
    pub fn new(source: &str) -> Result<Timeline, Mistake> {
        Timeline::default().edited(source)
    }

    /// The timeline of another script. The steps with which both begin are not run again.
    pub fn edited(&self, source: &str) -> Result<Timeline, Mistake> {
        let source = script::normalise(source);
        // Undo keeps many timelines, so they share the steps that they have in common.
        let keep = |(index, step): (usize, Step)| {
            self.steps
                .get(index)
                .filter(|old| old.line == step.line && old.text == step.text)
                .cloned()
                .unwrap_or_else(|| Arc::new(step))
        };
        let steps: Vec<_> = Step::all(&source)?.into_iter().enumerate().map(keep).collect();
        let shared = steps.iter().zip(&self.steps).take_while(|(new, old)| new.code() == old.code()).count();
        let mut snapshots = self.snapshots[..=shared / SNAPSHOT_EVERY].to_vec();
        let mut world = self.world_after(shared);
        for (index, step) in steps.iter().enumerate().skip(shared) {
            step.play(&mut world)?;
            if (index + 1) % SNAPSHOT_EVERY == 0 {
                snapshots.push(Arc::new(world.clone()));
            }
        }
        Ok(Timeline { source, steps, snapshots })
    }

    /// The whole lines that a fork at step `number` keeps.
    pub fn source_up_to(&self, number: usize) -> String {
        let kept = match (self.step(number), self.step(number + 1)) {
            (_, None) => usize::MAX,
            (Some(last), _) => last.line,
            (None, Some(first)) => first.line - 1,
        };
        self.source.lines().take(kept).flat_map(|line| [line, "\n"]).collect()
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Steps count from 1. Step 0 is the empty world.
    pub fn step(&self, number: usize) -> Option<&Step> {
        self.steps.get(number.checked_sub(1)?).map(Arc::as_ref)
    }

    /// The last step on or above `line`.
    pub fn step_at_line(&self, line: usize) -> usize {
        self.steps.partition_point(|step| step.line <= line)
    }

    /// The first step after which the clock has reached `time`, or else the last.
    pub fn step_at_time(&self, time: Instant) -> usize {
        let (mut first, mut last) = (0, self.len());
        while first < last {
            let middle = first.midpoint(last);
            if self.world_after(middle).now() < time { first = middle + 1 } else { last = middle }
        }
        first
    }

    pub fn world_after(&self, number: usize) -> World {
        let number = number.min(self.len());
        let snapshot = number / SNAPSHOT_EVERY;
        let mut world = World::clone(&self.snapshots[snapshot]);
        for step in &self.steps[snapshot * SNAPSHOT_EVERY..number] {
            if let Statement::Do(command) = &step.statement {
                // These steps have all been accepted once, and the world is deterministic.
                let _ = world.apply(command);
            }
        }
        world
    }

    /// Up to `count` steps that end with step `last`, each as a single moment.
    pub fn recent(&self, last: usize, count: usize) -> Vec<(&Step, Moment)> {
        let skipped = last.saturating_sub(count);
        let mut world = Arc::new(self.world_after(skipped));
        self.steps[skipped..last].iter().filter_map(|step| Some((&**step, step.moment(&mut world).ok()?))).collect()
    }

    /// The moments of step `number`. There is at least one, and the last is the finished step.
    pub fn moments(&self, number: usize) -> Vec<Moment> {
        let before = Arc::new(self.world_after(number.saturating_sub(1)));
        let still = |played| vec![Moment { before: before.clone(), world: before.clone(), played }];
        let Some(step) = self.step(number) else { return still(Played::Acted(Vec::new())) };
        let Statement::Do(command) = &step.statement else {
            return still(step.play(&mut World::clone(&before)).unwrap_or(Played::Acted(Vec::new())));
        };
        beats(before, command)
    }
}

/// One stop inside a step.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub before: Arc<World>,
    pub world: Arc<World>,
    pub played: Played,
}

fn beats(mut before: Arc<World>, command: &Command) -> Vec<Moment> {
    let beats = before.beats(command).unwrap_or_default().into_iter().map(|beat| {
        let world = Arc::new(beat.world);
        Moment { before: std::mem::replace(&mut before, world.clone()), world, played: Played::Acted(beat.events) }
    });
    beats.collect()
}
