//! The flow view: services, topics, queues and databases joined by arrows. A topic opens into its log.

mod graph;
mod route;

use crate::scene::shape::{fit, rounded, text_width};
use crate::scene::{Drawing, Id, Inspection, Note, Panel, Pick, Shape, Stage, Table};
use crate::sim::apps::database::Status;
use crate::sim::apps::{AppEvent, Duty, Hop, Service, What};
use crate::sim::log::Body;
use crate::sim::{Event, Identity, Instant, Kind, Name, Offset};
use crate::text::{Tone, show_value};
use graph::{Graph, NODE_HEIGHT, Node};
use std::collections::HashSet;

/// A longer path is cut in the middle.
const LONGEST_PATH: usize = 60;

pub(super) fn node_id(kind: Kind, name: &Name) -> Id {
    Id::of("node", &[&(kind as u32), name])
}

impl Stage<'_> {
    pub(super) fn flow(&self, width: i32) -> Panel {
        let (graph, followed) = (Graph::of(self.world, width), self.followed());
        let path: Vec<&Hop> = followed.iter().flat_map(|fact| self.world.ledger().path_of(fact)).collect();
        let legs: Vec<_> = path.iter().filter_map(|hop| self.leg(&graph, hop)).collect();
        let mut shapes = Vec::new();
        for (index, (from, to, dead_letters)) in graph.edges.iter().enumerate() {
            let class = match (legs.contains(&(*from, *to)), dead_letters) {
                (true, _) => "link traced",
                (false, true) => "link dead",
                (false, false) => "link",
            };
            shapes.push(route::link(&graph, index, class));
        }
        shapes.extend(graph.nodes.iter().map(|node| self.node(node, graph.node_width)));
        shapes.extend(graph.nodes.iter().filter_map(|node| self.loss_cover(node, graph.node_width)));
        shapes.extend(self.tokens(&graph));
        let clock = self.words.say("flow.clock", &[&self.words.duration(self.world.now() - Instant(0))]);
        let mut panel = self.panel(
            Kind::Flow,
            &self.words.get("flow.title").into(),
            &[clock],
            Drawing { width, height: graph.height, shapes },
        );
        panel.id = Id::of("flow", &[]);
        panel.caption = Some(Note::new(self.words.get("flow.hint"), Tone::Plain));
        panel.actions = self.flow_actions();
        for topic in
            self.world.topics().iter().filter(|topic| {
                self.is_dead_letter_topic(&topic.name) && !self.world.dead_letters(&topic.name).is_empty()
            })
        {
            let replay = self.run("do.replay", "replay", &topic.name, "");
            panel.notes.push(Note {
                action: Some(replay),
                ..Note::new(self.words.say("flow.dead-letters", &[&topic.name]), Tone::Warning)
            });
        }
        panel.inspection = followed.as_ref().filter(|_| !path.is_empty()).map(|fact| self.path(fact, &path));
        panel
    }

    pub(in crate::scene) fn flow_table(&self) -> Table {
        /// No name is cut at this width.
        const ROOM: i32 = 2000;
        let graph = Graph::of(self.world, ROOM);
        let row = |(index, node): (usize, &Node)| {
            let onward = graph.edges.iter().filter(|(from, ..)| *from == index);
            let targets: Vec<_> = onward.map(|(_, to, _)| &*graph.nodes[*to].name).collect();
            let state = self.node(node, ROOM).texts.pop().unwrap_or_default().text;
            vec![node.name.to_string(), self.words.kind(node.kind), state, targets.join(", ")]
        };
        let columns = ["field.name", "table.kind", "inspect.state", "table.feeds"];
        self.text_table(String::new(), &columns, graph.nodes.iter().enumerate().map(row).collect())
    }

    fn is_dead_letter_topic(&self, topic: &Name) -> bool {
        self.world
            .services()
            .iter()
            .any(|service| service.inputs().iter().any(|input| service.dead_letters_of(input).as_ref() == Some(topic)))
    }

    /// The event that is selected, in the flow, a table or a log.
    fn followed(&self) -> Option<Identity> {
        match self.view.selected.as_ref()? {
            Pick::Fact(event) => Some(event.clone()),
            Pick::Cell(at, offset) => Some(self.world.ledger().written(at, *offset)?.identity()),
            _ => None,
        }
    }

    fn path(&self, event: &Identity, hops: &[&Hop]) -> Inspection {
        let words = self.words;
        let headers = hops.iter().take(1).flat_map(|hop| &hop.job.fact.headers);
        let mut rows: Vec<_> = headers.map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let told: Vec<_> =
            hops.iter().filter(|hop| !matches!(hop.what, What::Drafted | What::Written | What::Marked)).collect();
        for (place, hop) in told.iter().enumerate() {
            if place < LONGEST_PATH / 2 || place + LONGEST_PATH / 2 >= told.len() {
                rows.push((words.duration(hop.time - Instant(0)), words.tell_hop(hop, self.world)));
            } else if place == LONGEST_PATH / 2 {
                rows.push(("…".into(), words.say("database.more", &[&(told.len() - LONGEST_PATH)])));
            }
        }
        Inspection { title: words.say("flow.path", &[&show_value(Some(&event.value))]), rows }
    }

    /// The nodes between which a hop moves its event.
    fn leg(&self, graph: &Graph, hop: &Hop) -> Option<(usize, usize)> {
        let service = self.world.service(&hop.service)?;
        let own = graph.find(&[Kind::Service], &service.name)?;
        let database = || graph.find(&[Kind::Database], service.database.as_ref()?);
        match &hop.what {
            What::Sent(target) | What::DeadLettered(target) => Some((own, graph.find(Kind::DESTINATIONS, target)?)),
            What::Buffered(topic) if self.has_landed(service, topic, hop) => {
                Some((own, graph.find(&[Kind::Topic], topic)?))
            }
            What::Received(input) => Some((graph.find(Kind::DESTINATIONS, input)?, own)),
            What::Claimed => Some((database()?, own)),
            What::Happened(_) => Some((own, database()?)),
            What::Applied if service.stores_effect() => Some((own, database()?)),
            _ => None,
        }
    }

    /// Whether what a hop left in a buffer has reached `topic` since.
    fn has_landed(&self, service: &Service, topic: &Name, hop: &Hop) -> bool {
        const RECENT: i64 = 200;
        let value = &hop.job.fact.value;
        let logs = self.world.topic(topic).into_iter().flat_map(|topic| &topic.logs);
        let mut recent = logs.flat_map(|log| log.read_from(Offset(log.log_end().0 - RECENT)));
        recent.any(|batch| matches!(&batch.body, Body::Data(record) if record.value == *value))
            && self.world.buffered_by(service).iter().all(|record| record.value != *value)
    }

    /// Lies over the node of a service that has lost events, so that a lesson can hide it as a forecast.
    fn loss_cover(&self, node: &Node, width: i32) -> Option<Shape> {
        let service =
            self.world.service(&node.name).filter(|service| node.kind == Kind::Service && service.is_running())?;
        let count = Some(self.losses_of(service).len()).filter(|count| *count > 0)?;
        let detail = self.words.say(if service.reads() { "flow.lost" } else { "flow.unpublished" }, &[&count]);
        let cover = Shape::new(Id::of("loss", &[&node.name]), "node wrong foretold", node.x, node.y);
        Some(labelled(cover.outline(rounded(width, NODE_HEIGHT, 16)), &node.name, &detail, width))
    }

    /// On each node, the last event that has just come to it.
    fn tokens(&self, graph: &Graph) -> Vec<Shape> {
        let mut arrivals: Vec<(usize, usize, &Hop)> = Vec::new();
        for event in self.events {
            if let Event::App(AppEvent::Hop(hop)) = event
                && let Some((from, to)) = self.leg(graph, hop)
            {
                arrivals.retain(|(_, other, _)| *other != to);
                arrivals.push((from, to, hop));
            }
        }
        let token = |(from, to, hop): (usize, usize, &Hop)| {
            let (from, to, name) = (&graph.nodes[from], &graph.nodes[to], hop.job.fact.name());
            let value = fit(&show_value(Some(&name)), 11, 60);
            let width = (text_width(&value, 11) + 14).max(24);
            let id = Id::of("token", &[&node_id(to.kind, &to.name).0, &name, &hop.time.0]);
            let shape = Shape::new(id, "token", to.x + graph.node_width / 2 - width / 2 - 4, to.y - NODE_HEIGHT / 2);
            let shape = shape
                .outline(rounded(width, 24, 12))
                .text("label", 4, value)
                .from(Some(node_id(from.kind, &from.name)));
            shape.selects(
                Pick::Fact(hop.job.fact.event.clone()),
                self.words.say("flow.token", &[&name, &to.name]),
                &self.view.selected,
            )
        };
        arrivals.into_iter().map(token).collect()
    }

    fn node(&self, node: &Node, width: i32) -> Shape {
        let (words, name, half) = (self.words, &node.name, width / 2);
        let (class, outline, detail) = match node.kind {
            Kind::Service => {
                let (class, detail) = self.service_state(name);
                (class, rounded(width, NODE_HEIGHT, 16), detail)
            }
            Kind::Database => {
                let pending = self
                    .world
                    .database(name)
                    .filter(|database| !database.outbox.is_empty())
                    .map(|database| database.count(Status::Pending));
                let drum = format!("M-{half} -17a{half} 6 0 0 1 {0} 0v34a{half} 6 0 0 1 -{0} 0z", 2 * half);
                (
                    "node store",
                    drum,
                    pending.map_or_else(|| words.kind(Kind::Database), |count| format!("PENDING {count}")),
                )
            }
            Kind::Queue => {
                let depth = self.world.queue(name).map_or(0, |queue| self.world.depth(queue));
                ("node store", format!("M-{half} -23h{0}M-{half} 23h{0}", 2 * half), words.say("fact.depth", &[&depth]))
            }
            _ => {
                let logs = self.world.topic(name).map_or(&[][..], |topic| &topic.logs);
                let offsets: i64 = logs.iter().map(|log| log.end() - log.start()).sum();
                (
                    "node log",
                    rounded(width, NODE_HEIGHT, 3),
                    words.count("flow.offsets", offsets.min(2) as usize, &[&offsets]),
                )
            }
        };
        let shape = Shape::new(node_id(node.kind, name), class, node.x, node.y).outline(outline);
        let shape = labelled(shape, name, &detail, width);
        if node.kind == Kind::Topic {
            shape.selects(Pick::Topic(name.clone()), words.say("flow.open", &[name]), &self.view.selected)
        } else {
            shape
        }
    }

    /// A service's class, and the line under its name.
    fn service_state(&self, name: &Name) -> (&'static str, String) {
        let Some(service) = self.world.service(name) else { return ("node", String::new()) };
        if let Some((badge, tone)) = self.service_badge(service) {
            return (if tone == Tone::Warning { "node app held-up" } else { "node app down" }, self.words.get(badge));
        }
        let repeated: HashSet<_> = self.world.repeats(service).into_iter().collect();
        if !repeated.is_empty() && service.reads() {
            return ("node app wrong", self.words.say("flow.twice", &[&repeated.len()]));
        }
        let phantoms = self.audit(service).phantoms.len();
        if phantoms > 0 {
            return ("node app wrong", self.words.say("flow.phantoms", &[&phantoms]));
        }
        let detail = match &service.duty {
            Duty::Consumer { group, .. } | Duty::ShareConsumer { group, .. } => {
                let topics = service.inputs().iter().filter_map(|topic| self.world.topic(topic));
                let lags = topics.flat_map(|topic| &topic.logs).filter_map(|log| match self.world.group(group) {
                    Some(group) => Some(log.end() - group.committed(&log.at)?),
                    None => self.world.share_lag(group, log),
                });
                lags.reduce(i64::saturating_add)
                    .map_or_else(|| self.words.get("lag.no-commit"), |lag| self.words.say("lag.total", &[&lag]))
            }
            _ => service
                .threads
                .iter()
                .find_map(|thread| thread.next_step())
                .map_or_else(|| self.words.get("flow.idle"), |step| format!("▸ {}", step.name())),
        };
        ("node app", detail)
    }
}

fn labelled(node: Shape, name: &str, detail: &str, width: i32) -> Shape {
    node.text("heading", -1, fit(name, 13, width - 10)).text("quiet", 14, fit(detail, 11, width - 10))
}
