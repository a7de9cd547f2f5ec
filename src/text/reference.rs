//! The script reference in each language, which a test writes from the verb table.

use super::help::Entry;
use super::{Catalogue, LANGUAGES};
use crate::script::verbs::{QUERIES, VERBS};
use crate::sim::clients::share::NOT_FOR_SHARE_CONSUMERS;
use crate::sim::settings::{Key, Owner};
use std::fs;

/// In the order of the names in `reference.owners`.
pub const OWNERS: [Owner; 14] = [
    Owner::Topic,
    Owner::Broker,
    Owner::Producer,
    Owner::Consumer,
    Owner::ShareGroup,
    Owner::ShareConsumer,
    Owner::QueueManager,
    Owner::Queue,
    Owner::Connection,
    Owner::Message,
    Owner::Service,
    Owner::Source,
    Owner::Relay,
    Owner::Monitor,
];

fn page(words: &Catalogue, docs: &str) -> String {
    let section = |title: String, column: &str, rows: Vec<Entry>| {
        let row = |entry: &Entry| format!("| `{}` | {} |\n", entry.usage.replace('|', "\\|"), entry.meaning);
        let head = format!("| {} | {} |\n|---|---|", words.get(column), words.get("reference.meaning"));
        format!("\n## {title}\n\n{head}\n{}", rows.iter().map(row).collect::<String>())
    };
    let mut page = format!("# {}\n\n{}\n", words.get("reference.title"), words.say("reference.about", &[&docs]));
    page += &section(words.get("reference.commands"), "reference.command", words.help(""));
    page += &section(words.get("reference.queries"), "reference.query", words.help("show").split_off(2));
    let names = words.get("reference.owners");
    assert_eq!(names.split(", ").count(), OWNERS.len());
    for (owner, name) in OWNERS.into_iter().zip(names.split(", ")) {
        let is_taken = |key: &Key| owner != Owner::ShareConsumer || !NOT_FOR_SHARE_CONSUMERS.contains(key);
        let settings: Vec<_> = owner.keys().filter(is_taken).map(|key| words.setting_help(key)).collect();
        let ignored: Vec<_> = owner.ignored().map(|name| format!("`{name}`")).collect();
        if !settings.is_empty() {
            page += &section(words.say("reference.settings", &[&name]), "reference.setting", settings);
        }
        if !ignored.is_empty() {
            page += &format!("\n{}\n", words.say("reference.ignored", &[&ignored.join(", ")]));
        }
    }
    page
}

/// `UPDATE_DOCS=1` rewrites the pages.
#[test]
fn the_reference_pages_are_the_verb_table() {
    for (language, source) in LANGUAGES {
        let (file, docs) = match *language {
            "en" => ("docs/reference.md".into(), ""),
            _ => (format!("pages/{language}/reference.md"), "../../docs/"),
        };
        let page = page(&Catalogue::parse(source), docs);
        assert!(VERBS.iter().chain(QUERIES.iter()).all(|verb| page.contains(&format!("| `{}", verb.name))));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&file, &page).unwrap();
        }
        assert!(
            fs::read_to_string(&file).unwrap() == page,
            "{file} is out of date: run UPDATE_DOCS=1 cargo test reference"
        );
    }
}
