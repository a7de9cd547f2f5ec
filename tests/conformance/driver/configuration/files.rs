//! Spreads Spring's properties over files, profiles and variables, in the spellings that people use.

use super::case::Configuration;
use fastrand::Rng;
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Property {
    /// In Spring's usual form, with dashes.
    pub name: String,
    /// Kafka's name, if `name` is a map of those.
    pub raw: Option<&'static str>,
    pub value: String,
    pub is_required: bool,
}

/// The words of each key, and its value.
type Document = BTreeMap<Vec<String>, String>;

/// A file and the profiles of a document in it. The first two count under every profile.
const PLACES: [(&str, &str); 9] = [
    ("application.yml", ""),
    ("application.properties", ""),
    ("application.yml", "prod"),
    ("application.yml", "!prod"),
    ("application.properties", "prod & eu"),
    ("application.yml", "dev | eu"),
    ("application-prod.yml", ""),
    ("application-eu.properties", ""),
    ("application-default.yml", ""),
];

/// Keys that choose profiles.
const ACTIVATIONS: [&[(&str, &str)]; 7] = [
    &[],
    &[("active", "prod")],
    &[("active", "eu,prod")],
    &[("active", "${STAGE:prod}"), ("include", "eu")],
    &[("active", "live"), ("group.live", "prod,eu")],
    &[("default", "prod")],
    &[("include", "dev")],
];

fn camel_case(word: &str) -> String {
    let capital = |part: &str| part[..1].to_uppercase() + &part[1..];
    word.split('-').enumerate().map(|(index, part)| if index == 0 { part.into() } else { capital(part) }).collect()
}

/// `style` is the same for a whole document, as YAML may not have one key in two spellings.
fn words(Property { name, raw, .. }: &Property, style: usize) -> Vec<String> {
    let spell = |word: &str| match style % 4 {
        _ if word.ends_with("-0") => word.into(),
        0 => camel_case(word),
        1 => word.replace('-', "_"),
        _ => word.into(),
    };
    let raw = raw.map(|raw| if style.is_multiple_of(3) { format!("[{raw}]") } else { raw.into() });
    name.split('.').map(spell).chain(raw).collect()
}

fn variable(Property { name, raw, .. }: &Property, rng: &mut Rng) -> String {
    let dash = if rng.bool() { "" } else { "_" };
    let name = raw.map_or(name.clone(), |raw| format!("{name}.{raw}"));
    name.to_uppercase().replace('.', "_").replace('-', dash)
}

fn as_properties(document: &Document) -> String {
    document.iter().map(|(words, value)| format!("{}={value}\n", words.join(".").replace(".[", "["))).collect()
}

/// The first `joined` words of each key stay on one line.
fn as_yaml(document: &Document, joined: usize, rng: &mut Rng) -> String {
    let (mut text, mut open) = (String::new(), Vec::new());
    for (words, value) in document {
        let (head, rest) = words.split_at(joined.min(words.len() - 1));
        let path: Vec<_> = [head.join(".")].into_iter().chain(rest.iter().cloned()).collect();
        let shared = path.iter().zip(&open).take_while(|(word, other)| word == other).count();
        for (depth, word) in path.iter().enumerate().skip(shared) {
            let word = if word.starts_with('[') { format!("\"{word}\"") } else { word.clone() };
            text += &format!("{}{word}:{}", "  ".repeat(depth), if depth + 1 < path.len() { "\n" } else { " " });
        }
        text +=
            &if value.starts_with('!') || rng.u8(..6) == 0 { format!("\"{value}\"\n") } else { format!("{value}\n") };
        open = path;
    }
    if rng.u8(..80) == 0 {
        text += &format!("{}\n", text.lines().last().unwrap_or_default());
    }
    text
}

fn key(name: &str) -> Vec<String> {
    name.split('.').map(String::from).collect()
}

pub fn spread(properties: &[Property], rng: &mut Rng, given: &mut Configuration) {
    let mut documents = vec![Document::new(); PLACES.len()];
    let styles = PLACES.map(|_| rng.usize(..12));
    let (main, is_layered) = (rng.usize(..2), rng.u8(..3) > 0);
    for (index, property) in properties.iter().enumerate() {
        let place = if property.is_required || !is_layered || rng.bool() { main } else { rng.usize(..PLACES.len()) };
        let mut value = property.value.clone();
        match rng.u8(..20) {
            // A variable cannot spell a dash in a map's key.
            0 | 1 if !property.is_required && !property.raw.is_some_and(|raw| raw.contains('-')) => {
                given.variables.insert(variable(property, rng), value);
                continue;
            }
            2 => value = format!("${{UNSET:{value}}}"),
            3 if !value.contains('$') => {
                given.variables.insert(format!("VALUE_{index}"), value);
                value = format!(
                    "${{{}:unused}}",
                    if rng.bool() { format!("VALUE_{index}") } else { format!("value.{index}") }
                );
            }
            4 => {
                documents[main].insert(key(&format!("app.value{index}")), value);
                value = format!("${{app.value{index}}}");
            }
            _ => {}
        }
        documents[place].insert(words(property, styles[place]), value);
    }
    if is_layered {
        for (name, value) in ACTIVATIONS[rng.usize(..ACTIVATIONS.len())] {
            documents[main].insert(key(&format!("spring.profiles.{name}")), value.to_string());
        }
        given.profiles = (rng.u8(..4) == 0).then(|| ["prod,eu", "dev", "eu"][rng.usize(..3)].into());
    }
    for ((name, profiles), mut document) in
        PLACES.into_iter().zip(documents).filter(|(_, document)| !document.is_empty())
    {
        document.extend((!profiles.is_empty()).then(|| (key("spring.config.activate.on-profile"), profiles.into())));
        let (divider, text) = match name.ends_with(".yml") {
            true => ("---\n", as_yaml(&document, rng.usize(1..=2), rng)),
            false => ("#---\n", as_properties(&document)),
        };
        let file = given.files.entry(name.into()).or_default();
        *file += &format!("{}{text}", if file.is_empty() { "" } else { divider });
    }
}
