//! Changes a script by whole commands. They come from the table of verbs, so a new verb is fuzzed too.

use crate::script::complete::{offers, setting_offers};
use crate::script::verbs::{Field, Form, QUERIES, Shape, VERBS, Verb};
use crate::script::words::quote;
use crate::script::{Statement, parse};
use crate::sim::settings::{Domain, Key};
use crate::sim::{Kind, World};
use fastrand::Rng;

const NAMES: &[&str] = &["a", "b", "c", "g", "t", "주문", "\"<i> &\""];
const VALUES: &[&str] = &["A", "B", "C", "1", "e1", "\"\"", "null"];
const DURATIONS: &[&str] = &["0", "1", "5", "100", "1s", "6s", "31s", "46s", "61s", "6m", "2h", "8d", "365d"];

pub fn script(text: &str, seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let mut lines: Vec<String> = text.lines().filter(|line| !line.starts_with('#')).map(String::from).collect();
    let place = if rng.u8(..3) == 0 { lines.len() } else { rng.usize(..=lines.len()) };
    let other = rng.choice(&lines).cloned().unwrap_or_default();
    match (rng.u8(..10), lines.get_mut(place)) {
        (0, Some(_)) => _ = lines.remove(place),
        (1, Some(_)) => lines.truncate(place + 1),
        (2, _) => lines.insert(place, other),
        (3 | 4, Some(line)) => {
            let verb = VERBS.iter().find(|verb| line.split(' ').next() == Some(verb.name));
            *line = format!("{line} {}", verb.map(|verb| setting(verb, rng)).unwrap_or_default());
        }
        _ => {
            let mut world = World::default();
            lines[..place].iter().for_each(|line| _ = play(&mut world, line));
            // Most verbs have nothing to act on in a given world.
            let new: Vec<_> = (0..rng.u8(1..4))
                .filter_map(|_| (0..20).find_map(|_| command(&world, rng).filter(|line| play(&mut world, line))))
                .collect();
            lines.splice(place..place, new);
        }
    }
    lines.join("\n")
}

/// Whether the world accepted it. A line that panics is kept, so that the target finds it and it is saved.
fn play(world: &mut World, line: &str) -> bool {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let accepted = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        parse(line).ok().and_then(|mut lines| lines.pop()).is_some_and(|line| match line.statement {
            Statement::Do(command) => world.apply(&command).is_ok(),
            Statement::Show(query) | Statement::Expect(query, _) => world.ask(&query).is_ok(),
        })
    }));
    std::panic::set_hook(hook);
    accepted.unwrap_or(true)
}

fn command(world: &World, rng: &mut Rng) -> Option<String> {
    let (table, prefix) = if rng.u8(..8) == 0 { (QUERIES, "show ") } else { (VERBS, "") };
    let verb = rng.choice(table.iter().collect::<Vec<_>>())?;
    let mut words = vec![format!("{prefix}{}", verb.name)];
    for field in verb.fields {
        if field.required || rng.u8(..3) == 0 {
            words.push(argument(field, world, rng)?);
        }
    }
    words.extend((0..rng.u8(..3)).map(|_| setting(verb, rng)));
    Some(words.join(" ").trim_end().into())
}

fn argument(field: &Field, world: &World, rng: &mut Rng) -> Option<String> {
    Some(match field.form {
        Form::Word => value(field.shape, world, rng)?,
        Form::Words => (0..rng.u8(1..5)).filter_map(|_| value(field.shape, world, rng)).collect::<Vec<_>>().join(" "),
        Form::Option => format!("{}={}", field.name, value(field.shape, world, rng)?),
        Form::Headers => format!("header.h={}", pick(VALUES, rng)),
        Form::Offsets => format!("{}={}", value(Shape::Partition, world, rng)?, whole(0, i64::MAX, rng)),
    })
}

fn value(shape: Shape, world: &World, rng: &mut Rng) -> Option<String> {
    Some(match shape {
        Shape::NewName(_) => pick(NAMES, rng),
        Shape::Group if rng.bool() => pick(NAMES, rng),
        // A name of another kind has to be refused, or else to work.
        Shape::Name(_) if rng.u8(..6) == 0 => quote(&rng.choice(world.names(Kind::ALL))?),
        Shape::Text | Shape::TextOrNull => pick(VALUES, rng),
        Shape::Whole { min, max } => whole(min, max, rng),
        Shape::Target(_) if rng.bool() => whole(0, i64::MAX, rng),
        Shape::Amount => pick(&["100", "-12.5", "5000000000", "2,500", "1e400"], rng),
        Shape::Duration => duration(0, i64::MAX, rng),
        _ => rng.choice(offers(shape, world))?,
    })
}

fn setting(verb: &Verb, rng: &mut Rng) -> String {
    let keys: Vec<Key> = verb.owners.iter().flat_map(|owner| owner.keys()).collect();
    let Some(key) = rng.choice(keys) else { return String::new() };
    let value = match key.spec().domain {
        _ if verb.can_unset() && rng.u8(..4) == 0 => "null".into(),
        Domain::Whole { min, max } if rng.bool() => whole(min, max, rng),
        Domain::Duration { min, max } if rng.bool() => duration(min, max, rng),
        _ => rng.choice(setting_offers(key)).unwrap_or_default(),
    };
    format!("{}={value}", key.spec().name)
}

fn whole(min: i64, max: i64, rng: &mut Rng) -> String {
    match rng.u8(..10) {
        0 => min,
        1 => max,
        2 => rng.i64(0..200).clamp(min, max),
        _ => rng.i64(0..5).clamp(min, max),
    }
    .to_string()
}

fn duration(min: i64, max: i64, rng: &mut Rng) -> String {
    if rng.u8(..4) == 0 { whole(min, max, rng) } else { pick(DURATIONS, rng) }
}

fn pick(words: &[&str], rng: &mut Rng) -> String {
    words[rng.usize(..words.len())].into()
}

#[test]
fn mutations_grow_scripts_that_the_world_accepts() {
    let grown = (0..150).fold(String::from("topic t"), |text, seed| {
        Some(script(&text, seed)).filter(|new| new.len() > text.len()).unwrap_or(text)
    });
    let mut world = World::default();
    assert!(grown.lines().filter(|line| play(&mut world, line)).count() > 50, "{grown}");
}
