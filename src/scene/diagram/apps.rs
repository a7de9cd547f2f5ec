//! The toolbar's buttons for services.

use crate::scene::{Action, Intent, Stage};

impl Stage<'_> {
    pub fn apps_additions(&self) -> Vec<Action> {
        let has_input = !self.world.topics().is_empty() || !self.world.queues().is_empty();
        let has_database = !self.world.databases().is_empty();
        vec![
            self.only_if(has_input, "blocked.no-topic", self.ask("do.add-service", "service", None)),
            self.only_if(has_input, "blocked.no-topic", self.ask("do.add-source", "source", None)),
            self.ask("do.add-database", "database", None),
            self.only_if(has_database, "blocked.no-database", self.ask("do.add-relay", "relay", None)),
        ]
    }

    pub fn run_actions(&self) -> Vec<Action> {
        if self.world.services().is_empty() {
            return Vec::new();
        }
        let run = |label, duration: &str| self.action(label, Intent::Run(format!("run {duration}")));
        vec![
            run("do.run-second", "1s"),
            run("do.run-ten", "10s").suggested_if(true),
            run("do.run-minute", "1m"),
            self.ask("do.run-form", "run", None),
        ]
    }
}
