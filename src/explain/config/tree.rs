//! Spring's properties: relaxed names, one value for each, and placeholders.

use super::{Document, Entry, Flaw, Origin, Remark, Setting, keys};
use crate::explain::paste::squeeze;
use std::cell::Cell;
use std::collections::HashMap;

/// Placeholders may refer to each other, even in a circle.
const MOST_LOOKUPS: usize = 100;
const LONGEST_VALUE: usize = 4096;

#[derive(Clone)]
pub struct Property {
    /// Its name between the dots, as written. What stands in brackets is one element.
    elements: Vec<String>,
    squeezed: Vec<String>,
    pub key: String,
    value: String,
    pub origin: Origin,
    is_variable: bool,
    pub is_used: Cell<bool>,
}

#[derive(Clone, Default)]
pub struct Tree {
    properties: Vec<Property>,
    by_name: HashMap<String, usize>,
}

pub fn is_variable(key: &str) -> bool {
    key.len() > 1 && key.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

pub fn is_springs(key: &str) -> bool {
    key.starts_with("spring.") && !["spring.json.", "spring.deserializer."].iter().any(|start| key.starts_with(start))
        || variable_in(key).is_some_and(|name| name.starts_with("SPRING_"))
}

/// Compose and Kubernetes nest their variables in YAML.
fn variable_in(key: &str) -> Option<&str> {
    key.rsplit('.').next().filter(|name| is_variable(name) && (name.len() == key.len() || name.starts_with("SPRING_")))
}

/// People paste just the part under `spring:` or `kafka:`. Says whether these documents were such a part.
pub fn add_missing_root(documents: &mut [Document]) -> bool {
    const ROOTS: [(&str, &str); 5] = [
        ("kafka.", "spring."),
        ("cloud.stream.", "spring."),
        ("consumer.", "spring.kafka."),
        ("producer.", "spring.kafka."),
        ("listener.", "spring.kafka."),
    ];
    let mut entries: Vec<_> = documents.iter_mut().flat_map(|document| &mut document.entries).collect();
    as_variables(&mut entries);
    let root = entries.iter().find_map(|entry| ROOTS.iter().find(|(start, _)| entry.key.starts_with(start)));
    let Some((_, root)) = root.filter(|_| !entries.iter().any(|entry| is_springs(&entry.key))) else { return false };
    entries.iter_mut().for_each(|entry| entry.key.insert_str(0, root));
    true
}

/// `- SPRING_X=value` in Compose, and `- name: SPRING_X` above `value:` in Kubernetes.
fn as_variables(entries: &mut [&mut Entry]) {
    for index in 0..entries.len() {
        let Entry { key, value, .. } = entries[index].clone();
        let named = key.strip_suffix(".name").filter(|_| is_variable(&value));
        if let Some((name, value)) = value.split_once('=').filter(|(name, _)| key.ends_with(']') && is_variable(name)) {
            (entries[index].key, entries[index].value) = (name.into(), value.into());
        } else if let Some(next) =
            entries.get_mut(index + 1).filter(|next| named.is_some() && next.key.strip_suffix(".value") == named)
        {
            next.key = value;
        }
    }
}

fn elements(key: &str) -> Vec<String> {
    let (mut elements, mut in_brackets) = (vec![String::new()], false);
    for letter in key.chars() {
        match (letter, in_brackets) {
            ('[', false) | (']', true) | ('.', false) => {
                in_brackets = letter == '[';
                elements.push(String::new());
            }
            _ => elements.last_mut().into_iter().for_each(|last| last.push(letter)),
        }
    }
    elements.retain(|element| !element.is_empty());
    elements
}

fn squeeze_all(names: &[impl AsRef<str>]) -> Vec<String> {
    names.iter().map(|name| squeeze(name.as_ref())).collect()
}

impl Property {
    /// What follows `path`. In a variable, `_` may stand for a dash as well as a dot.
    pub fn below(&self, path: &[&str]) -> Option<&[String]> {
        self.below_squeezed(&squeeze_all(path))
    }

    fn below_squeezed(&self, path: &[String]) -> Option<&[String]> {
        let mut own = self.squeezed.iter();
        for wanted in path {
            let mut left = wanted.strip_prefix(own.next()?.as_str())?;
            while !left.is_empty() {
                left = left.strip_prefix(own.next().filter(|_| self.is_variable)?.as_str())?;
            }
        }
        Some(&self.elements[self.elements.len() - own.len()..])
    }

    /// The same value under the last `count` elements of its name.
    pub fn shortened(&self, count: usize) -> Property {
        let from = self.elements.len() - count;
        Property { elements: self.elements[from..].into(), squeezed: self.squeezed[from..].into(), ..self.clone() }
    }

    pub fn remark(&self, flaw: Flaw) -> Remark {
        Remark { key: self.key.clone(), origin: self.origin.clone(), flaw }
    }
}

/// `a.b-c` and `A_BC` are one name. In `a.b.c` the dots count, as it may be a key of a map.
fn canonical(elements: &[String], is_variable: bool) -> String {
    let is_raw = |element: &String| element.ends_with("properties") || element == "configuration";
    let (typed, raw) = elements.split_at(elements.iter().position(is_raw).map_or(elements.len(), |map| map + 1));
    let raw = raw.iter().map(|element| if is_variable { element.to_lowercase() } else { element.clone() });
    typed.iter().map(|element| squeeze(element)).chain(raw).collect::<Vec<_>>().join(".")
}

impl Tree {
    /// A later value replaces an earlier one.
    pub fn add(&mut self, file: &str, entry: &Entry) {
        let variable = variable_in(&entry.key);
        let key = variable.unwrap_or(&entry.key);
        let mut elements = elements(&variable.map_or(key.into(), |name| name.to_lowercase().replace('_', ".")));
        let index = elements.last().and_then(|last| last.parse::<usize>().ok()).filter(|_| key.ends_with(']'));
        elements.truncate(elements.len() - usize::from(index.is_some()));
        let known = self.by_name.get(&canonical(&elements, variable.is_some())).copied();
        if let Some(list) = known.filter(|_| index > Some(0)) {
            return self.properties[list].value.extend([",", &entry.value]);
        }
        let key = if index.is_some() { key.rsplit_once('[').map_or(key, |(list, _)| list) } else { key };
        let origin = Origin::Line(file.into(), entry.line);
        let value = entry.value.clone();
        self.put(Property {
            squeezed: squeeze_all(&elements),
            elements,
            key: key.into(),
            value,
            origin,
            is_variable: variable.is_some(),
            is_used: false.into(),
        });
    }

    pub fn put(&mut self, property: Property) {
        let (name, next) = (canonical(&property.elements, property.is_variable), self.properties.len());
        match *self.by_name.entry(name).or_insert(next) {
            index if index == next => self.properties.push(property),
            index => self.properties[index] = property,
        }
    }

    /// The properties below `path`, each with the rest of its name. Variables come last, as they win.
    pub fn below(&self, path: &[&str]) -> Vec<(&Property, &[String])> {
        let path = squeeze_all(path);
        let mut found: Vec<_> =
            self.properties.iter().filter_map(|property| Some((property, property.below_squeezed(&path)?))).collect();
        found.sort_by_key(|(property, _)| property.is_variable);
        found
    }

    /// The property at `path` itself, under the name of the setting that it gives. It then counts as used.
    pub fn take(&self, path: &[&str], name: &str) -> Option<Setting> {
        let mut found = self.below(path).into_iter().filter(|(_, rest)| rest.is_empty());
        let (property, _) = found.by_ref().inspect(|(property, _)| property.is_used.set(true)).last()?;
        Some(self.setting(property, name)).filter(|setting| setting.value.as_deref() != Some(""))
    }

    pub fn text(&self, path: &[&str], remarks: &mut Vec<Remark>) -> Option<String> {
        let setting = self.take(path, "")?;
        remarks.extend(setting.flaw.clone().map(|flaw| setting.remark(flaw)));
        setting.value
    }

    /// The settings in a map of Kafka's own names, which Spring passes on as they are.
    pub fn raw(&self, path: &[&str]) -> Vec<Setting> {
        let found = self.below(path).into_iter().inspect(|(property, _)| property.is_used.set(true));
        let named = found
            .map(|(property, rest)| (property, rest.join(".")))
            .filter(|(_, name)| !name.is_empty() && !keys::is_unread(name));
        named.map(|(property, name)| self.setting(property, &name)).collect()
    }

    fn setting(&self, property: &Property, name: &str) -> Setting {
        let (value, flaw) = match self.resolve(&property.value, &mut MOST_LOOKUPS.clone()) {
            // An annotation evaluates the expression, and with it makes a new name at each start.
            Ok(value) if value.contains("#{") && value.contains("randomUUID") => (None, Some("random.uuid".into())),
            Ok(value) => (Some(value.trim().into()), None),
            Err(missing) => (None, Some(missing)),
        };
        let (key, origin) = (property.key.clone(), property.origin.clone());
        Setting { name: name.into(), value, key, origin, flaw: flaw.map(Flaw::Unresolved) }
    }

    /// Fills in `${name}` and `${name:default}`. An error is the name that has no value.
    fn resolve(&self, mut text: &str, lookups: &mut usize) -> Result<String, String> {
        let mut resolved = String::new();
        while let Some((before, open)) = text.split_once("${") {
            let mut depth = 1;
            let closes = |letter| {
                depth += i32::from(letter == '{') - i32::from(letter == '}');
                depth == 0
            };
            let Some((inside, after)) = open.split_once(closes) else { break };
            let (name, default) =
                inside.split_once(':').map_or((inside, None), |(name, default)| (name, Some(default)));
            let missing = || name.chars().take(80).collect::<String>();
            *lookups = lookups.checked_sub(1).ok_or_else(missing)?;
            let spellings = [elements(name), elements(&name.replace('_', "."))];
            let known = spellings.iter().find_map(|elements| self.by_name.get(&canonical(elements, false)));
            // A name that is made of a secret or a host would carry it into the script.
            let is_private = keys::is_secret(name) || squeeze(name).contains("hostname");
            let value = known
                .map(|index| &*self.properties[*index].value)
                .or(default)
                .filter(|_| !is_private)
                .ok_or_else(missing)?;
            resolved.extend([before, &self.resolve(value, lookups)?]);
            if resolved.len() > LONGEST_VALUE {
                return Err(missing());
            }
            text = after;
        }
        Ok(resolved + text)
    }
}
