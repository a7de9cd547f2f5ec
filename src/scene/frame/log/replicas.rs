//! A row per replica under the leader's log: what each broker has, and where it stands.

use super::window::Window;
use crate::scene::diagram::cell_id;
use crate::scene::shape::{Drawing, rounded};
use crate::scene::{Font, Id, Layer, Shape, Stage};
use crate::sim::Offset;
use crate::sim::kafka::cluster::BrokerLife;
use crate::sim::kafka::log::{Body, Log, Rank, Replica};
use crate::text::spell_value;

const CROWN: &str = "M-6 4v-8l3 4 3-5 3 5 3-4v8z";
const DIAMOND: &str = "M0 -5l5 5-5 5-5-5z";

/// The class and outline that stand for a replica's rank, and the catalogue key of its name.
fn rank_sign(log: &Log, replica: &Replica) -> (&'static str, String, &'static str) {
    match replica.rank {
        _ if log.replicas.leader == Some(replica.broker) => ("rank leader", CROWN.into(), "replica.leader"),
        Rank::InSync => ("rank in-sync", rounded(10, 10, 5), "replica.in-sync"),
        Rank::Eligible => ("rank eligible", DIAMOND.into(), "replica.eligible"),
        Rank::Out => ("rank out", rounded(10, 10, 5), "replica.out"),
    }
}

impl Stage<'_> {
    pub fn longest_replica(log: &Log) -> Offset {
        log.replicas.all.iter().map(|replica| replica.log(log).log_end()).fold(log.log_end(), Ord::max)
    }

    /// While the only broker runs, its replica is just the log.
    pub fn shows_replicas(&self, log: &Log) -> bool {
        self.world.kafka().cluster().size() > 1 || !log.is_online()
    }

    pub(super) fn replica_rows(&self, log: &Log, window: &Window, drawing: &mut Drawing) {
        if !self.shows_replicas(log) {
            return;
        }
        let top = drawing.height - 4;
        for replica in &log.replicas.all {
            self.replica_heading(log, replica, window, drawing.height + 9, &mut drawing.shapes);
            drawing.height += window.measures.replica;
            self.replica_cells(log, replica, window, drawing.height - 12, &mut drawing.shapes);
        }
        if window.has_boundary(log.end()) && !window.measures.is_narrow && log.is_online() {
            let line = Shape::new(Id::of("watermark", &[&log.at]), "watermark", window.boundary(log.end()), top);
            drawing.shapes.push(line.outline(format!("M0 0v{}", drawing.height - top - 4)).layer(Layer::Middle));
        }
    }

    pub(super) fn replica_state(&self, log: &Log, replica: &Replica) -> String {
        let (words, broker, (.., rank)) = (self.words, replica.broker, rank_sign(log, replica));
        let mut state = vec![words.get(rank)];
        let life = self.world.kafka().cluster().life(broker);
        state.extend(
            self.broker_state(life)
                .filter(|_| !(life == BrokerLife::Stalled && replica.keeps_up()))
                .map(|note| note.text),
        );
        state.push(words.say("scene.end", &[&replica.log(log).log_end()]));
        state.join(" · ")
    }

    fn replica_heading(&self, log: &Log, replica: &Replica, window: &Window, y: i32, shapes: &mut Vec<Shape>) {
        let (words, broker) = (self.words, replica.broker);
        let (class, sign, _) = rank_sign(log, replica);
        let id = |role| Id::of(role, &[&log.at, &broker]);
        let name = words.say("replica.name", &[&broker]);
        let x = if window.measures.is_narrow { 28 + Font::Quiet.width(&name) } else { window.aside };
        shapes.extend([
            Shape::new(id("rank"), class, 7, y).outline(sign),
            Shape::new(id("replica"), "start", 19, y).text(Font::Quiet, 4, name),
            Shape::new(id("replica-state"), "start", x, y).text(
                Font::Quiet,
                4,
                Font::Quiet.fit(&self.replica_state(log, replica), window.width - x),
            ),
        ]);
    }

    fn replica_cells(&self, log: &Log, replica: &Replica, window: &Window, y: i32, shapes: &mut Vec<Shape>) {
        let own = replica.log(log);
        let shared_to = own.agrees_until(log);
        let id = |role, offset: Offset| Id::of(role, &[&log.at, &replica.broker, &offset]);
        let is_down = !self.world.kafka().cluster().runs(replica.broker);
        for offset in (window.first.max(replica.start(log)).0..window.limit().min(own.log_end()).0).map(Offset) {
            let text = match own.batch(offset).map(|batch| &batch.body) {
                Some(Body::Data(record)) => {
                    self.short(&spell_value(record.value.as_deref()), Font::Label, window.measures.cell - 6)
                }
                Some(_) => "·".into(),
                None if own.is_unseen(offset) => "?".into(),
                None => continue,
            };
            let mut outline = rounded(window.measures.cell, 18, 4);
            let mut cell = Shape::new(id("copy", offset), "replica", window.middle(offset), y);
            if offset >= shared_to {
                // The leader's log has something else here, or nothing.
                cell.class += " astray";
                outline += &format!("M{} 8L{} -8", 1 - window.measures.cell / 2, window.measures.cell / 2 - 1);
            } else if is_down {
                cell.class += " asleep";
            }
            shapes.push(cell.outline(outline).text(Font::Label, 4, text).from(Some(cell_id(&log.at, offset))));
        }
        let is_on_watermark = own.log_end() == log.end() && log.is_online() && !window.measures.is_narrow;
        if window.has_boundary(own.log_end()) && !is_on_watermark {
            let end = Shape::new(id("replica-end", Offset(0)), "flag", window.boundary(own.log_end()), y);
            shapes.push(end.outline("M0 -9v18"));
        }
    }
}
