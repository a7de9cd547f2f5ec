//! A broker. What it holds is drawn with each topic, as rows of replicas.

use super::{Content, Note, Place};
use crate::scene::{Emphasis, Intent, Stage};
use crate::sim::kafka::cluster::{BrokerCall, BrokerId, BrokerLife};
use crate::sim::timers::{AlarmKind, Timer};
use crate::sim::{Kind, Life, Name};
use crate::text::Tone;

impl Stage<'_> {
    /// The one broker of a script that never mentions it has no place.
    pub(super) fn broker_places(&self) -> Vec<Place> {
        let cluster = self.world.kafka().cluster();
        cluster.ids().filter(|_| cluster.is_mentioned()).map(|broker| self.broker_place(broker)).collect()
    }

    fn broker_place(&self, broker: BrokerId) -> Place {
        let life = self.world.kafka().cluster().life(broker);
        let logs = self.world.topics().iter().flat_map(|topic| &topic.logs);
        let held: Vec<_> = logs.filter_map(|log| Some((&**log, log.replicas.on(broker)?))).collect();
        let led = held.iter().filter(|(log, _)| log.replicas.leader == Some(broker)).count();
        let facts = vec![self.words.count("fact.replicas-held", held.len(), &[&held.len(), &led])];
        let name: Name = format!("#{broker}").into();
        let mut place = self.place(Kind::Broker, &name, facts, Content::Nothing);
        place.summary = place.facts.concat();
        place.life = match life {
            BrokerLife::Running | BrokerLife::Stalled => Life::Running,
            BrokerLife::Down { clean: true } => Life::Closed,
            BrokerLife::Crashed { .. } | BrokerLife::Down { .. } => Life::Crashed,
        };
        place.badge = self.broker_state(life);
        place.notes = self.timer_notes(&|timer| {
            matches!(timer, Timer::Alarm(alarm) if alarm.kind == AlarmKind::BrokerSession && alarm.id == broker.0)
        });
        let button = |call: BrokerCall, label, verb| {
            let intent = match call.obstacle(life) {
                Some(why) => Intent::Blocked(self.words.say(why, &[&broker])),
                None => Intent::Run(format!("{verb} {broker}")),
            };
            self.action(label, intent)
        };
        place.actions = match life {
            BrokerLife::Running | BrokerLife::Stalled => vec![
                button(BrokerCall::Stop, "do.stop-broker", "stop-broker"),
                match life {
                    BrokerLife::Stalled => button(BrokerCall::Resume, "do.resume-broker", "resume-broker"),
                    _ => button(BrokerCall::Stall, "do.stall-broker", "stall-broker"),
                },
                button(BrokerCall::Crash, "do.crash", "crash-broker").with(Emphasis::Danger),
            ],
            _ => vec![button(BrokerCall::Start, "do.start-broker", "start-broker")],
        };
        place.actions.push(button(BrokerCall::LoseDisk, "do.lose-disk", "lose-disk").with(Emphasis::Danger));
        place
    }

    pub fn broker_state(&self, life: BrokerLife) -> Option<Note> {
        let (key, tone) = match life {
            BrokerLife::Running => return None,
            BrokerLife::Stalled => ("state.stalled", Tone::Warning),
            BrokerLife::Crashed { restarts: true, .. } => ("state.registering", Tone::Warning),
            BrokerLife::Crashed { .. } | BrokerLife::Down { clean: false } => ("state.crashed", Tone::Bad),
            BrokerLife::Down { clean: true } => ("state.broker-stopped", Tone::Plain),
        };
        Some(Note::new(self.words.get(key), tone))
    }
}
