//! Buttons. Whatever changes the world does so by adding a line to the script.

use super::form::Request;
use super::{Pick, Stage};
use crate::script::words::quote;
use crate::sim::{Instant, Name, Offset, TopicPartition};

#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    Run(String),
    Ask(Request),
    Select(Option<Pick>),
    Focus(TopicPartition, Offset),
    /// Opens or closes `__consumer_offsets`.
    ShowOffsets(bool),
    /// Moves to the first step at which the clock has reached this.
    GoTo(Instant),
    /// It cannot act, for this reason.
    Blocked(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Emphasis {
    #[default]
    Plain,
    /// The obvious next click.
    Suggested,
    Danger,
    /// Shown only on request.
    Tucked,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub label: String,
    pub intent: Intent,
    pub emphasis: Emphasis,
}

/// What can be done to the world as a whole.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Toolbar {
    pub additions: Vec<Action>,
    pub clock: Vec<Action>,
}

impl Action {
    pub fn with(self, emphasis: Emphasis) -> Action {
        Action { emphasis, ..self }
    }

    pub fn tucked(self) -> Action {
        self.with(Emphasis::Tucked)
    }

    pub fn suggested_if(self, suggested: bool) -> Action {
        if suggested { self.with(Emphasis::Suggested) } else { self }
    }
}

impl Stage<'_> {
    pub fn action(&self, label: &str, intent: Intent) -> Action {
        Action { label: self.words.get(label), intent, emphasis: Emphasis::Plain }
    }

    /// A button that runs `VERB SUBJECT REST`.
    pub fn run(&self, label: &str, verb: &str, subject: &Name, rest: &str) -> Action {
        self.action(label, Intent::Run(format!("{verb} {} {rest}", quote(subject)).trim_end().into()))
    }

    /// A button that opens the form for `verb`.
    pub fn ask(&self, label: &str, verb: &'static str, subject: Option<&Name>) -> Action {
        self.action(label, Intent::Ask(Request { verb, subject: subject.cloned() }))
    }

    /// Blocks `action` with the catalogue's `reason` unless `possible`.
    pub fn only_if(&self, possible: bool, reason: &str, action: Action) -> Action {
        if possible { action } else { Action { intent: Intent::Blocked(self.words.get(reason)), ..action } }
    }

    pub fn toolbar(&self) -> Toolbar {
        let has_topic = !self.world.topics().is_empty();
        let kafka = vec![
            self.ask("do.add-topic", "topic", None),
            self.only_if(has_topic, "blocked.no-topic", self.ask("do.add-consumer", "consumer", None)),
            self.only_if(has_topic, "blocked.no-topic", self.ask("do.add-group", "consumer:group", None)),
            self.ask("do.add-producer", "producer", None),
            self.ask("do.brokers", "brokers", None),
        ];
        Toolbar {
            additions: [kafka, self.queue_additions(), self.apps_additions(), self.monitor_additions()].concat(),
            clock: [self.run_actions(), vec![self.ask("do.wait", "wait", None)]].concat(),
        }
    }
}
