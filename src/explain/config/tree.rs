//! Spring's properties: relaxed names, one value for each, and placeholders.

use super::{Entry, Flaw, Origin, Remark, Setting, keys, placeholders};
use crate::explain::paste::squeeze;
use std::collections::{HashMap, HashSet};

#[derive(Clone)]
pub struct Property {
    /// Its name between the dots, as written. What stands in brackets is one element.
    elements: Vec<String>,
    squeezed: Vec<String>,
    pub key: String,
    value: String,
    pub origin: Origin,
    pub is_variable: bool,
}

#[derive(Clone, Default)]
pub struct Tree {
    properties: Vec<Property>,
    by_name: HashMap<String, usize>,
}

pub fn is_variable(key: &str) -> bool {
    // Kubernetes allows a dash, which a binding's name needs.
    let is_sign = |byte| byte == b'_' || (byte == b'-' && key.starts_with("SPRING_"));
    key.len() > 1 && key.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || is_sign(byte))
}

pub fn is_springs(key: &str) -> bool {
    key.starts_with("spring.") && !["spring.json.", "spring.deserializer."].iter().any(|start| key.starts_with(start))
        || variable_in(key).is_some_and(|name| name.starts_with("SPRING_"))
}

/// Compose and Kubernetes nest their variables in YAML.
fn variable_in(key: &str) -> Option<&str> {
    key.rsplit('.').next().filter(|name| is_variable(name) && (name.len() == key.len() || name.starts_with("SPRING_")))
}

/// `- SPRING_X=value` in Compose, and `- name: SPRING_X` above `value:` in Kubernetes.
pub fn find_variables(entries: &mut [Entry]) {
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

    /// The same value under another name. Its key stays as it was written.
    pub fn renamed(&self, name: &str) -> Property {
        let elements = elements(name);
        Property { squeezed: squeeze_all(&elements), elements, ..self.clone() }
    }

    pub fn name(&self) -> String {
        self.elements.join(".")
    }

    /// The key and the value, as they were written.
    pub fn pair(&self) -> (&str, &str) {
        (&self.key, &self.value)
    }

    pub fn remark(&self, flaw: Flaw) -> Remark {
        Remark::new(&self.key, &self.value, &self.origin, flaw)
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
        });
    }

    pub fn put(&mut self, property: Property) {
        let (name, next) = (canonical(&property.elements, property.is_variable), self.properties.len());
        match *self.by_name.entry(name).or_insert(next) {
            index if index == next => self.properties.push(property),
            // The name stays as a file spells it, which tells where its words end.
            index => {
                let old = &mut self.properties[index];
                (old.key, old.value, old.origin) = (property.key, property.value, property.origin);
            }
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Property) -> bool) {
        if !self.properties.iter().all(&keep) {
            std::mem::take(self).properties.into_iter().filter(keep).for_each(|property| self.put(property));
        }
    }

    pub fn put_if_absent(&mut self, property: Property) {
        if !self.by_name.contains_key(&canonical(&property.elements, property.is_variable)) {
            self.put(property);
        }
    }

    /// The names that placeholders ask for, squeezed.
    pub fn referred(&self) -> HashSet<String> {
        let names = self.properties.iter().flat_map(|property| property.value.split("${").skip(1));
        names.filter_map(|rest| rest.split([':', '}']).next()).map(squeeze).collect()
    }

    /// The properties below `path`, each with the rest of its name. Variables come last, as they win.
    pub fn below(&self, path: &[&str]) -> Vec<(&Property, &[String])> {
        let path = squeeze_all(path);
        let mut found: Vec<_> =
            self.properties.iter().filter_map(|property| Some((property, property.below_squeezed(&path)?))).collect();
        found.sort_by_key(|(property, _)| property.is_variable);
        found
    }

    /// The property at `path` itself, under the name of the setting that it gives.
    pub fn take(&self, path: &[&str], name: &str) -> Option<Setting> {
        let (property, _) = self.below(path).into_iter().rfind(|(_, rest)| rest.is_empty())?;
        Some(self.setting(property, name))
    }

    /// The value at `path`, if it is known and not empty.
    pub fn text(&self, path: &[&str]) -> Option<String> {
        self.take(path, "")?.value.filter(|value| !value.is_empty())
    }

    /// The one under `path`. A prefix from a variable, as is usual, still turns transactions on.
    pub fn transaction_prefix(&self, path: &[&str]) -> Option<String> {
        let prefix = self.take(&[path, &["transaction-id-prefix"]].concat(), "transactional.id")?;
        Some(prefix.value.unwrap_or("?".into())).filter(|prefix| !prefix.is_empty())
    }

    /// The settings in a map of Kafka's own names, which Spring passes on as they are.
    pub fn raw(&self, path: &[&str]) -> Vec<Setting> {
        // Spring finds a map's entries in a variable only if the dashes of its path are left out, not turned into `_`.
        let is_found = |(property, rest): &(&Property, &[String])| property.elements.len() == path.len() + rest.len();
        let named = self.below(path).into_iter().filter(is_found).map(|(property, rest)| (property, rest.join(".")));
        let read = named.filter(|(_, name)| !name.is_empty() && !keys::is_unread(name));
        read.map(|(property, name)| self.setting(property, &name)).collect()
    }

    fn setting(&self, property: &Property, name: &str) -> Setting {
        let (key, origin) = (property.key.clone(), property.origin.clone());
        let setting = Setting { name: name.into(), value: None, key, origin, flaw: None };
        match placeholders::resolve(&property.value, &|name| self.look_up(name)) {
            Ok(value) => placeholders::checked(Setting { value: Some(value.trim().into()), ..setting }),
            Err(missing) => setting.flawed(Flaw::Unresolved(missing)),
        }
    }

    /// The values that take something from a variable which is not known to hold a name.
    pub fn borrowed_values(&self) -> Vec<String> {
        let of_names = |name: &str| self.look_up(name).filter(|_| placeholders::holds_a_name(name));
        let borrowed = |property: &Property| {
            let value = placeholders::resolve(&property.value, &|name| self.look_up(name)).ok()?;
            (placeholders::resolve(&property.value, &of_names).as_ref() != Ok(&value)).then_some(value)
        };
        self.properties.iter().filter(|property| property.value.contains("${")).filter_map(borrowed).collect()
    }

    /// A variable has `_` for a dot, and `_` or nothing for a dash.
    fn look_up(&self, name: &str) -> Option<&str> {
        let find =
            |name: &str| self.by_name.get(&canonical(&elements(name), false)).map(|index| &self.properties[*index]);
        let variable = find(&name.replace(['_', '-'], ".")).filter(|property| property.is_variable);
        Some(&variable.or_else(|| find(name))?.value)
    }
}
