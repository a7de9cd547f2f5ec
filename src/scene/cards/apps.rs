//! Where services and databases come into a scene.

use crate::scene::{Action, Deed, Emphasis, Panel, Pick, Stage};
use crate::sim::apps::{AppEvent, Service};
use crate::sim::{Event, Name};

impl Stage<'_> {
    pub(in crate::scene) fn apps_panels(&self, width: i32) -> Vec<Panel> {
        if self.world.services().is_empty() { Vec::new() } else { vec![self.flow(width)] }
    }

    pub(super) fn apps_cards(&self, width: i32) -> Vec<Panel> {
        let services = self.world.services().iter().map(|service| self.service(service, width));
        services.chain(self.world.databases().iter().map(|database| self.database(database, width))).collect()
    }

    /// For the toolbar. Once there is a flow view, they are among its buttons.
    pub(in crate::scene) fn apps_actions(&self) -> Vec<Action> {
        if self.world.services().is_empty() { self.app_parts(Emphasis::Plain) } else { Vec::new() }
    }

    fn app_parts(&self, emphasis: Emphasis) -> Vec<Action> {
        let has_input = !self.world.topics().is_empty() || !self.world.queues().is_empty();
        let has_database = !self.world.databases().is_empty();
        vec![
            self.only_if(has_input, "blocked.no-topic", self.ask("do.add-service", "service", None)).with(emphasis),
            self.only_if(has_input, "blocked.no-topic", self.ask("do.add-source", "source", None)).tucked(),
            self.ask("do.add-database", "database", None).tucked(),
            self.only_if(has_database, "blocked.no-database", self.ask("do.add-relay", "relay", None)).tucked(),
        ]
    }

    pub(super) fn flow_actions(&self) -> Vec<Action> {
        let run = |label, duration: &str| self.action(label, Deed::Run(format!("run {duration}")));
        let runs = vec![
            run("do.run-second", "1s"),
            run("do.run-ten", "10s").suggested_if(true),
            run("do.run-minute", "1m"),
            self.ask("do.run-form", "run", None),
        ];
        [runs, self.app_parts(Emphasis::Tucked)].concat()
    }

    /// Beside services, a topic's log is drawn only when it has been opened, or a person's own command has touched it.
    pub(in crate::scene) fn shows_log(&self, topic: &Name) -> bool {
        let is_opened = match &self.view.selected {
            Some(Pick::Topic(opened)) => opened == topic,
            Some(Pick::Cell(at, _)) => at.topic == *topic,
            _ => false,
        };
        let is_by_hand =
            !matches!(self.events.first(), Some(Event::App(event)) if !matches!(event, AppEvent::Replayed { .. }));
        let touches = |event: &Event| matches!(event, Event::Appended { at, .. } | Event::StartMoved { at, .. } if at.topic == *topic);
        let has_own_reader =
            self.world.groups().iter().flat_map(|group| self.world.consumers_of(&group.name)).any(
                |(client, consumer)| consumer.topics.contains(topic) && self.world.owner_of(&client.name).is_none(),
            );
        // One service on one topic leaves room for the log.
        let is_small = self.world.services().iter().filter(|service| Service::reads(service)).count() <= 1
            && self.world.topics().iter().map(|topic| topic.logs.len()).sum::<usize>() <= 3;
        self.world.services().is_empty()
            || is_small
            || is_opened
            || has_own_reader
            || (is_by_hand && self.events.iter().any(touches))
    }
}
