//! What the arrow keys do in a place.

use super::{Drawn, Intent, Pick};
use crate::sim::kafka::offsets::OFFSETS_TOPIC;
use crate::sim::{Kind, World};

impl Drawn {
    /// For a key that moves `along` a row, or `across` to another. `selected` may lie in any place.
    pub fn after_arrow(&self, along: i64, across: i64, selected: Option<&Pick>, world: &World) -> Option<Intent> {
        let clicks = self.shapes.iter().filter_map(|shape| Some((shape, &shape.click.as_ref()?.0)));
        let clickable = clicks.filter(|(_, intent)| !matches!(intent, Intent::Select(Some(Pick::Place(..)))));
        if matches!(self.place.kind, Kind::Topic | Kind::Queue) {
            let is_here = |pick: &&Pick| match pick {
                Pick::Cell(at, _) => at.topic == self.place.name && self.place.kind == Kind::Topic,
                Pick::Message(queue, _) => *queue == self.place.name && self.place.kind == Kind::Queue,
                _ => false,
            };
            let Some(selected) = selected.filter(is_here) else {
                let first =
                    clickable.map(|(_, intent)| intent).find(|intent| matches!(intent, Intent::Select(_))).cloned();
                return first.or_else(|| Some(Intent::Select(Some(self.place.pick()))));
            };
            let moved = match &*self.place.name {
                OFFSETS_TOPIC => selected.moved_among_commits(along, across, world),
                _ => None,
            };
            let moved = moved.or_else(|| selected.moved(along, across, world));
            return moved.filter(|moved| moved != selected).map(|moved| Intent::Select(Some(moved)));
        }
        // Elsewhere they go through the things to click, in order. An event may be drawn in several rows.
        let (mut intents, mut current) = (Vec::new(), None);
        for (shape, intent) in clickable {
            if !intents.contains(&intent) {
                if shape.is("selected") || shape.is("shown") {
                    current = Some(intents.len());
                }
                intents.push(intent);
            }
        }
        // A chart's stops all lie before the moment that is shown.
        let current = current.or((self.place.kind == Kind::Chart).then_some(intents.len()));
        let next = current.map_or(Some(0), |index| index.checked_add_signed((along + across) as isize))?;
        intents.get(next).map(|intent| (*intent).clone())
    }
}
