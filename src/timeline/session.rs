//! A person's work: a timeline, their place in it, and the way back.

use super::{Moment, Timeline};
use crate::script::{self, Mistake};
use std::sync::Arc;

const UNDO_DEPTH: usize = 100;

#[derive(Clone, Default)]
struct Version {
    timeline: Arc<Timeline>,
    step: usize,
    /// Text that does not run yet. The timeline is then the last one that did.
    draft: Option<(String, Mistake)>,
}

pub struct Session {
    now: Version,
    moments: Vec<Arc<Moment>>,
    beat: usize,
    undo: Vec<Version>,
    redo: Vec<Version>,
    /// A run of keystrokes is undone as one.
    typing: bool,
    /// Whether the last move went one moment forwards, so that its motion is worth showing.
    advanced: bool,
}

impl Default for Session {
    fn default() -> Self {
        let (now, undo, redo) = Default::default();
        let mut session = Session { now, moments: Vec::new(), beat: 0, undo, redo, typing: false, advanced: false };
        session.go(0);
        session
    }
}

impl Session {
    pub fn timeline(&self) -> &Timeline {
        &self.now.timeline
    }

    pub fn step(&self) -> usize {
        self.now.step
    }

    /// Which of the step's moments is shown, from 0, and how many it has.
    pub fn beat(&self) -> (usize, usize) {
        (self.beat, self.moments.len())
    }

    pub fn moment(&self) -> &Arc<Moment> {
        &self.moments[self.beat]
    }

    pub fn has_advanced(&self) -> bool {
        self.advanced
    }

    pub fn draft(&self) -> Option<&(String, Mistake)> {
        self.now.draft.as_ref()
    }

    /// What the editor holds.
    pub fn text(&self) -> &str {
        self.draft().map_or(self.timeline().source(), |(text, _)| text)
    }

    pub fn is_mid_step(&self) -> bool {
        self.beat + 1 < self.moments.len()
    }

    pub fn is_at_end(&self) -> bool {
        self.step() == self.timeline().len() && !self.is_mid_step()
    }

    /// Goes to the end of step `number`, or of the last step.
    pub fn go(&mut self, number: usize) {
        self.now.step = number.min(self.timeline().len());
        self.moments = self.timeline().moments(self.step()).into_iter().map(Arc::new).collect();
        (self.beat, self.advanced) = (self.moments.len() - 1, false);
    }

    fn enter(&mut self, number: usize) {
        self.go(number);
        (self.beat, self.advanced) = (0, true);
    }

    pub fn next(&mut self) {
        if self.is_mid_step() {
            (self.beat, self.advanced) = (self.beat + 1, true);
        } else if !self.is_at_end() {
            self.enter(self.step() + 1);
        }
    }

    pub fn back(&mut self) {
        match self.beat {
            0 => self.go(self.step().saturating_sub(1)),
            beat => (self.beat, self.advanced) = (beat - 1, false),
        }
    }

    /// Adds `lines` after the current step and says how many later steps that left behind.
    /// A refusal comes with the text to which its place refers.
    pub fn act(&mut self, lines: &str) -> Result<usize, (String, Mistake)> {
        if let Some(draft) = self.draft() {
            return Err(draft.clone());
        }
        let source = self.timeline().source_up_to(self.step()) + &script::normalise(lines.trim_end()) + "\n";
        let timeline = self.timeline().edited(&source).map_err(|mistake| (source, mistake))?;
        let left_behind = self.timeline().len() - self.step();
        let added = timeline.len() > self.step();
        self.remember();
        self.now.timeline = Arc::new(timeline);
        if added {
            self.enter(usize::MAX)
        } else {
            self.go(usize::MAX)
        }
        Ok(left_behind)
    }

    /// Replaces the script. One that does not run is kept as a draft, and plays up to its mistake.
    pub fn open(&mut self, text: &str, step: usize) {
        if !self.text().is_empty() {
            self.remember();
        }
        self.now = Version::default();
        self.take(text);
        if let Some((draft, mistake)) = self.draft() {
            let above: Vec<_> = draft.split('\n').take(mistake.line - 1).collect();
            self.now.timeline = Arc::new(Timeline::new(&above.join("\n")).unwrap_or_default());
        }
        self.go(step);
    }

    /// Takes the editor's text and shows the step at the caret's line.
    pub fn edit(&mut self, text: &str, line: usize) {
        if !self.typing {
            self.remember();
        }
        self.typing = true;
        self.take(text);
        self.go_to_line(line);
    }

    pub fn go_to_line(&mut self, line: usize) {
        if self.draft().is_none() {
            self.go(self.timeline().step_at_line(line));
        }
    }

    fn take(&mut self, text: &str) {
        self.now.draft = match self.timeline().edited(text) {
            Ok(timeline) => {
                self.now.timeline = Arc::new(timeline);
                None
            }
            Err(mistake) => Some((script::normalise(text), mistake)),
        };
    }

    fn remember(&mut self) {
        if self.undo.len() == UNDO_DEPTH {
            self.undo.remove(0);
        }
        self.undo.push(self.now.clone());
        self.redo.clear();
        self.typing = false;
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(version) = self.undo.pop() {
            let left = self.restore(version);
            self.redo.push(left);
        }
    }

    pub fn redo(&mut self) {
        if let Some(version) = self.redo.pop() {
            let left = self.restore(version);
            self.undo.push(left);
        }
    }

    fn restore(&mut self, version: Version) -> Version {
        let left = std::mem::replace(&mut self.now, version);
        self.typing = false;
        self.go(self.step());
        left
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCRIPT: &str = "# Intro\ntopic t partitions=2\nproducer p transactional.id=x\nbegin p\n\
        produce t A partition=0 by=p\nproduce t B partition=1 by=p # second\ncommit p\n# Outro";

    fn at_step(step: usize) -> Session {
        let mut session = Session::default();
        session.open(SCRIPT, step);
        session
    }

    #[test]
    fn acting_at_the_end_keeps_every_line() {
        let mut session = at_step(6);
        assert_eq!(session.act("begin p"), Ok(0));
        assert_eq!(session.text(), format!("{SCRIPT}\nbegin p\n"));
    }

    #[test]
    fn acting_in_the_past_forks_and_can_be_undone() {
        let mut session = at_step(5);
        assert_eq!(session.act("abort p"), Ok(1));
        assert!(session.text().ends_with("by=p # second\nabort p\n"));
        session.undo();
        assert_eq!((session.text(), session.step(), session.can_undo()), (SCRIPT, 5, false));
        session.redo();
        assert!(session.text().ends_with("abort p\n"));
    }

    #[test]
    fn a_refused_action_changes_nothing() {
        let mut session = at_step(3);
        let (_, mistake) = session.act("begin q").unwrap_err();
        assert_eq!((mistake.line, session.text(), session.step(), session.can_undo()), (5, SCRIPT, 3, false));
    }

    #[test]
    fn a_draft_is_kept_until_it_runs() {
        let mut session = at_step(6);
        session.edit("topic t\nprod", 2);
        assert!(session.act("begin p").is_err());
        assert_eq!((session.text(), session.timeline().len()), ("topic t\nprod", 6));
        session.edit("topic t\nproduce t A", 2);
        assert_eq!((session.draft(), session.step()), (None, 2));
        session.undo();
        assert_eq!(session.text(), SCRIPT);
    }

    #[test]
    fn a_commit_stops_at_the_decision_and_at_each_marker() {
        let mut session = at_step(5);
        let mut ends = Vec::new();
        while !session.is_at_end() {
            session.next();
            ends.push(session.moment().world.topics()[0].logs.iter().map(|log| log.end().0).collect::<Vec<_>>());
        }
        assert_eq!(ends, [[1, 1], [2, 1], [2, 2]]);
        session.back();
        assert_eq!((session.step(), session.beat()), (6, (1, 3)));
    }
}
