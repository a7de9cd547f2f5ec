//! Changes to the script. Each is begun, and then worked on piece by piece, or cancelled.

use super::{Session, Version};
use crate::script::{self, Mistake};
use crate::timeline::build::Build;
use std::sync::Arc;

pub(super) struct Job {
    pub build: Build,
    pub purpose: Purpose,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// After this step.
    Act(usize),
    /// At this step.
    Open(usize),
    /// With the caret on this line.
    Edit(usize),
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// With how many later steps that left behind.
    Acted(usize),
    /// An action changed nothing. It comes with the text to which the mistake's place refers.
    Refused(String, Mistake),
    /// The script is replaced, if only by a draft.
    Replaced,
}

impl Session {
    /// Begins to add `lines` after the current step, unless there is a draft.
    pub fn begin_act(&mut self, lines: &str) -> Result<(), (String, Mistake)> {
        self.cancel();
        if let Some(draft) = self.draft() {
            return Err(draft.clone());
        }
        let source = self.timeline().source_up_to(self.step()) + &script::normalise(lines.trim_end()) + "\n";
        self.begin(&source, Purpose::Act(self.step()));
        Ok(())
    }

    /// Begins to replace the script. One that does not run is kept as a draft, and plays up to its mistake.
    pub fn begin_open(&mut self, text: &str, step: usize) {
        self.cancel();
        if !self.text().is_empty() {
            self.remember();
        }
        self.now = Version::default();
        self.go(0);
        self.begin(text, Purpose::Open(step));
    }

    /// Begins to take the editor's text, to show the step at the caret's line.
    pub fn begin_edit(&mut self, text: &str, line: usize) {
        self.cancel();
        if self.typing != Some(line) {
            self.remember();
        }
        (self.typing, self.now.draft) = (Some(line), None);
        self.begin(text, Purpose::Edit(line));
    }

    fn begin(&mut self, source: &str, purpose: Purpose) {
        self.job = Some(Job { build: Build::new(source, matches!(purpose, Purpose::Open(_))), purpose });
    }

    /// In thousandths, while there is work left.
    pub fn progress(&self) -> Option<usize> {
        self.job.as_ref().map(|job| job.build.progress())
    }

    /// Does a piece of what has been begun. The last piece gives the outcome.
    pub fn work(&mut self) -> Option<Outcome> {
        if self.job.as_mut()?.build.advance(&self.now.timeline) { self.conclude() } else { None }
    }

    /// An action then changes nothing, and a new text stays as a draft.
    pub fn cancel(&mut self) -> Option<Outcome> {
        self.job.as_mut()?.build.give_up();
        self.conclude()
    }

    fn conclude(&mut self) -> Option<Outcome> {
        let Job { mut build, purpose } = self.job.take()?;
        if !build.costly.is_empty() {
            self.costly = build.costly.drain(..).map(Arc::new).collect();
        }
        let (timeline, draft) = build.finish();
        match (purpose, draft) {
            (Purpose::Act(_), Some((source, mistake))) => return Some(Outcome::Refused(source, mistake)),
            (Purpose::Act(after), None) => {
                let (left_behind, added) = (self.timeline().len() - after, timeline.len() > after);
                self.remember();
                self.now.timeline = Arc::new(timeline);
                self.go(usize::MAX);
                if added {
                    (self.beat, self.advanced) = (0, true);
                }
                return Some(Outcome::Acted(left_behind));
            }
            (Purpose::Open(step), draft) => {
                (self.now.timeline, self.now.draft) = (Arc::new(timeline), draft);
                self.go(step);
            }
            (Purpose::Edit(_), draft @ Some(_)) => self.now.draft = draft,
            (Purpose::Edit(line), None) => {
                self.now.timeline = Arc::new(timeline);
                self.go_to_line(line);
                self.typing = Some(line);
            }
        }
        Some(Outcome::Replaced)
    }
}

#[cfg(test)]
impl Session {
    /// Does all that is left.
    pub fn finish(&mut self) -> Option<Outcome> {
        while !self.job.as_mut()?.build.advance(&self.now.timeline) {}
        self.conclude()
    }

    /// Acts at once, and says how many later steps that left behind.
    pub fn act(&mut self, lines: &str) -> Result<usize, (String, Mistake)> {
        self.begin_act(lines)?;
        match self.finish() {
            Some(Outcome::Refused(source, mistake)) => Err((source, mistake)),
            Some(Outcome::Acted(left_behind)) => Ok(left_behind),
            _ => unreachable!("an action was begun"),
        }
    }

    /// Opens at once.
    pub fn open(&mut self, text: &str, step: usize) {
        self.begin_open(text, step);
        self.finish();
    }
}
