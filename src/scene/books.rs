//! The ledger as tables, with the timers that are running.

use super::{Inspection, Note, Stage, View};
use crate::sim::Kind;
use crate::sim::ledger::Item;
use crate::text::{Catalogue, show_value};
use crate::timeline::Moment;

/// One table per group and queue, and a note per timer.
pub fn books(moment: &Moment, words: &Catalogue) -> (Vec<Inspection>, Vec<Note>) {
    let view = View::default();
    let stage = Stage::new(moment, &view, words);
    let (world, ledger) = (stage.world, stage.world.ledger());
    let mut tables = Vec::new();
    for kind in Kind::LEDGERS {
        for name in world.names(&[*kind]) {
            let forecast = stage.forecast(&name, world.readers_of(&name));
            let processed: Vec<_> = ledger.effects(&name).map(|effect| effect.item.clone()).collect();
            let rows = [
                ("books.processed", &processed),
                ("books.duplicated", &ledger.duplicated(&name)),
                ("books.lost", &ledger.lost(&name)),
                ("books.would-repeat", &forecast.repeated),
                ("books.would-lose", &forecast.lost),
                ("books.anyway", &forecast.repeated_anyway),
            ];
            let rows = rows.iter().map(|(term, items)| (words.get(term), tally(items, words))).collect();
            tables.push(Inspection { title: words.say("books.title", &[&name, &words.kind(*kind)]), rows });
        }
    }
    (tables, stage.timer_notes(&|_| true))
}

/// The latest values, after a count if there are more.
fn tally(items: &[Item], words: &Catalogue) -> String {
    const LATEST: usize = 30;
    let latest = items[items.len().saturating_sub(LATEST)..].iter().map(|item| show_value(item.value.as_deref()));
    let values = latest.collect::<Vec<_>>().join(" ");
    match items.len() {
        0 => words.get("inspect.none"),
        1..=LATEST => values,
        total => words.say("books.latest", &[&total, &values]),
    }
}
