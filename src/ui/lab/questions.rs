//! What a lab can tell and read without changing. Each error is a sentence.

use super::Lab;
use crate::limits::SCRIPT_BYTES;
use crate::link::Link;
use crate::script::FileKind;
use crate::sim::World;
use crate::text::Narration;
use crate::timeline::{Address, Played, Question, Step};
use crate::ui::browser::read_text;
use leptos::prelude::*;
use std::fmt::Display;
use web_sys::File;

impl Lab {
    /// The last script that ran.
    pub fn script(self) -> String {
        self.session.read().timeline().source().into()
    }

    /// What may be stored of the editor's text, while it does not run.
    pub fn draft(self) -> Option<String> {
        self.session.with(|session| session.unplayed().map(|_| session.storable_text()))
    }

    pub fn address(self) -> Address {
        self.session.read().address()
    }

    pub fn step(self) -> usize {
        self.session.read().step()
    }

    pub fn steps(self) -> usize {
        self.session.read().timeline().len()
    }

    pub(in crate::ui) fn narration(self) -> Narration {
        let (directions, session) = (self.directions.get(), self.session.read());
        directions.narrate(session.timeline(), session.address(), session.moment(), &self.words())
    }

    pub fn sentence(self) -> String {
        untrack(|| self.narration()).sentence
    }

    /// The step at which the author has the figure open.
    pub fn opening(self) -> Option<usize> {
        self.directions.read().opening()
    }

    /// What is wrong with the first direction that is left out.
    pub fn misdirection(self) -> Option<String> {
        Some(self.words().spell_complaint(self.directions.read().mistakes.first()?, self.timeline.read().source()))
    }

    pub fn say(self, key: &str, values: &[&dyn Display]) -> String {
        self.words().say(key, values)
    }

    pub fn read_link(self, url: &str) -> Result<Link, String> {
        Link::read(url).map_err(|problem| self.words().get(problem.key()))
    }

    pub async fn read_script(self, file: &File) -> Result<String, String> {
        let (name, words) = (file.name(), self.words());
        if file.size() > SCRIPT_BYTES as f64 {
            return Err(words.say("file.too-large", &[&name, &(SCRIPT_BYTES / 1_000_000)]));
        }
        let text = read_text(file).await.map_err(|_| words.say("file.unreadable", &[&name]))?;
        words.decoded(&name, &String::from(text), FileKind::Script)
    }

    /// Why the editor's text does not run.
    pub fn refusal(self) -> Option<String> {
        self.session.read().draft().map(|(text, mistake)| self.words().spell_complaint(mistake, text))
    }

    /// Answers a `show` line without adding a step, since a question should not fork the timeline.
    pub fn ask(self, line: &str) -> Result<Question, String> {
        let (mut world, line) = (World::clone(&self.moment().world), &crate::script::normalise(line));
        match Step::all(line).and_then(|steps| steps[0].play(&mut world)) {
            Ok(Played::Asked(question)) => Ok(question),
            Ok(Played::Acted(_)) => unreachable!("the line begins with show"),
            Err(mistake) => Err(self.words().spell_complaint(&mistake, line)),
        }
    }

    /// Plays a lesson's goal on a copy of the whole script.
    pub fn judge(self, test: &str) -> Result<Vec<String>, String> {
        crate::lesson::judge(&self.session.read_untracked(), test, &self.words())
    }

    /// The link that opens this step in the page at `base`.
    pub fn link(self, base: &str, language: String) -> Result<String, String> {
        let session = self.session.read();
        let link = Link { script: session.timeline().source().into(), step: session.address(), language };
        link.url(base).map_err(|problem| self.words().get(problem.key()))
    }
}
