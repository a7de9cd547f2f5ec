//! The forecast takes short cuts. A slow, plain recovery has to end as its place says.
//!
//! The recoveries here are made of script commands and queries, and the forecast is read from the place's sentences.

mod by_hand;
mod claims;
mod designs;
mod drain;
mod services;

use super::{statement, timeline};
use crate::scene::{Place, Scene, View};
use crate::script::{Statement, spell_answer};
use crate::sim::World;
use crate::text::Catalogue;

/// A place lists no more than six.
const VALUES: [&str; 6] = ["A", "B", "C", "D", "E", "F"];

/// The words of a query's answer. A refused query has none.
fn ask(world: &World, query: &str) -> Vec<String> {
    let Statement::Show(query) = statement(&format!("show {query}")) else { unreachable!() };
    let answer = world.ask(&query).map_or(String::new(), |answer| spell_answer(&answer));
    answer.split_whitespace().filter(|word| *word != "none").map(String::from).collect()
}

/// Whether `g` had processed `value` and has done so again, and whether it has newly lost it.
fn repeated_and_lost(before: &World, after: &World, value: &str) -> [bool; 2] {
    let counts = |query| [before, after].map(|world| ask(world, query).iter().filter(|it| *it == value).count());
    let ([done, done_after], [lost, lost_after]) = (counts("effects g"), counts("lost g"));
    [done > 0 && done_after > done, lost_after > lost]
}

/// The lines of `turns`, which `;` joins, with a new value for each `$` for as long as they last.
fn with_values(turns: &[String]) -> Vec<String> {
    let mut values = VALUES.iter();
    let fill = |line: &str| Some(if line.contains('$') { line.replace('$', values.next()?) } else { line.into() });
    turns.iter().flat_map(|turn| turn.split(';')).filter_map(fill).collect()
}

/// The world after `script`, and its places.
fn shown(script: &[String]) -> (World, Vec<Place>) {
    let timeline = timeline(script);
    let moment = timeline.moments(timeline.len()).pop().unwrap();
    let scene = Scene::default().frame(&timeline, timeline.len(), &moment, &View::of_width(600), &Catalogue::english());
    (timeline.world_after(timeline.len()), scene.places.into_iter().map(|drawn| drawn.place).collect())
}
