use crate::scene::log::rank_sign;
use crate::scene::{Action, Deed, Drawing, Emphasis, Id, Note, Panel, Shape, Stage, fit};
use crate::sim::cluster::{BrokerCall, BrokerId, Life};
use crate::sim::log::{Log, Replica};
use crate::sim::timers::{AlarmKind, Timer};
use crate::sim::{Kind, Name};
use crate::text::Tone;

const MOST_LISTED: usize = 6;
const LINE_HEIGHT: i32 = 20;

impl Stage<'_> {
    /// The one broker of a script that never mentions it has no card.
    pub(super) fn broker_cards(&self, width: i32) -> Vec<Panel> {
        let cluster = self.world.cluster();
        cluster.ids().filter(|_| cluster.is_mentioned()).map(|broker| self.broker_card(broker, width)).collect()
    }

    fn broker_card(&self, broker: BrokerId, width: i32) -> Panel {
        let life = self.world.cluster().life(broker);
        let logs = self.world.topics().iter().flat_map(|topic| &topic.logs);
        let held: Vec<_> = logs.filter_map(|log| Some((&**log, log.replicas.on(broker)?))).collect();
        let led = held.iter().filter(|(log, _)| log.replicas.leader == Some(broker)).count();
        let facts = [self.words.count("fact.replicas-held", held.len(), &[&held.len(), &led])];
        let name: Name = format!("#{broker}").into();
        let mut card = self.panel(Kind::Broker, &name, &facts, self.held_replicas(&held, width));
        card.badge = self.broker_state(life);
        card.notes = self.timer_notes(&|timer| {
            matches!(timer, Timer::Alarm(alarm) if alarm.kind == AlarmKind::BrokerSession && alarm.id == broker.0)
        });
        let button = |call: BrokerCall, label, verb| {
            let deed = match call.obstacle(life) {
                Some(why) => Deed::Blocked(self.words.say(why, &[&broker])),
                None => Deed::Run(format!("{verb} {broker}")),
            };
            self.action(label, deed)
        };
        card.actions = match life {
            Life::Running | Life::Stalled => vec![
                button(BrokerCall::Stop, "do.stop-broker", "stop-broker"),
                match life {
                    Life::Stalled => button(BrokerCall::Resume, "do.resume-broker", "resume-broker"),
                    _ => button(BrokerCall::Stall, "do.stall-broker", "stall-broker"),
                },
                button(BrokerCall::Crash, "do.crash", "crash-broker").with(Emphasis::Danger),
            ],
            _ => vec![button(BrokerCall::Start, "do.start-broker", "start-broker")],
        };
        card.actions.push(button(BrokerCall::LoseDisk, "do.lose-disk", "lose-disk").with(Emphasis::Danger));
        card
    }

    /// A line for each of the first few.
    fn held_replicas(&self, held: &[(&Log, &Replica)], width: i32) -> Drawing {
        let mut drawing = Drawing { width, ..Drawing::default() };
        for (log, replica) in held.iter().take(MOST_LISTED) {
            let (class, sign, rank) = rank_sign(log, replica);
            let (id, y) = (|role| Id::of(role, &[&log.at, &replica.broker]), drawing.height + LINE_HEIGHT / 2);
            drawing.shapes.extend([
                Shape::new(id("held-rank"), class, 7, y).outline(sign),
                Shape::new(id("held"), "start", 19, y).text("name", 4, fit(&log.at.to_string(), 13, width - 110)),
                Shape::new(id("held-state"), "end", width, y).text("quiet", 4, self.words.get(rank)),
            ]);
            drawing.height += LINE_HEIGHT;
        }
        drawing.height += 8;
        drawing
    }

    pub(in crate::scene) fn broker_state(&self, life: Life) -> Option<Note> {
        let (key, tone) = match life {
            Life::Running => return None,
            Life::Stalled => ("state.stalled", Tone::Warning),
            Life::Crashed { restarts: true, .. } => ("state.registering", Tone::Warning),
            Life::Crashed { .. } | Life::Down { clean: false } => ("state.crashed", Tone::Bad),
            Life::Down { clean: true } => ("state.broker-stopped", Tone::Plain),
        };
        Some(Note::new(self.words.get(key), tone))
    }

    /// For the toolbar. Otherwise the way to more brokers is among a topic's further buttons.
    pub(in crate::scene) fn cluster_actions(&self) -> Vec<Action> {
        let is_blank = self.world.topics().is_empty() && self.world.queues().is_empty();
        (is_blank || self.world.cluster().is_mentioned())
            .then(|| self.ask("do.brokers", "brokers", None))
            .into_iter()
            .collect()
    }
}
