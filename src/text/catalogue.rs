//! A language's sentences. The format is described at the top of `locales/en/core.txt`.

use super::particles::choose_particle;
use std::collections::BTreeMap;
use std::fmt::Display;

pub struct Catalogue {
    entries: BTreeMap<String, Entry>,
}

struct Entry {
    /// The names of the placeholders, in the order in which the code passes their values.
    parameters: String,
    text: String,
}

impl Entry {
    fn place_of(&self, parameter: &str) -> Option<usize> {
        self.parameters.split(',').position(|name| name.trim() == parameter)
    }
}

pub type Values<'a> = &'a [&'a dyn Display];

impl Catalogue {
    pub fn parse(source: &str) -> Catalogue {
        let mut entries = BTreeMap::new();
        for (head, text) in source.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('='))
        {
            let (key, parameters) = head.trim().trim_end_matches(')').split_once('(').unwrap_or((head.trim(), ""));
            entries.insert(key.into(), Entry { parameters: parameters.into(), text: text.trim().into() });
        }
        Catalogue { entries }
    }

    pub fn of(language: &str) -> Option<Catalogue> {
        super::LANGUAGES.iter().find(|(code, _)| *code == language).map(|(_, source)| Catalogue::parse(source))
    }

    pub fn english() -> Catalogue {
        Catalogue::parse(super::LANGUAGES[0].1)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    pub fn get(&self, key: &str) -> String {
        self.say(key, &[])
    }

    /// The sentence `key`, filled in. Values are never searched for placeholders.
    pub fn say(&self, key: &str, values: Values) -> String {
        debug_assert!(self.has(key), "the catalogue has no {key}");
        let Some(entry) = self.entries.get(key) else { return key.into() };
        // So that no caller can make "1 lines".
        let count = entry.place_of("count").and_then(|index| values.get(index));
        let singular =
            count.filter(|count| count.to_string() == "1").and_then(|_| self.entries.get(&format!("{key}.one")));
        let entry = singular.unwrap_or(entry);
        let (mut sentence, mut rest) = (String::new(), entry.text.as_str());
        while let Some((before, (placeholder, after))) =
            rest.split_once('{').and_then(|(before, open)| Some((before, open.split_once('}')?)))
        {
            sentence += before;
            match entry.place_of(placeholder).and_then(|index| values.get(index)) {
                Some(value) => sentence += &value.to_string(),
                None => {
                    debug_assert!(placeholder.contains('/'), "{key} has no value for {placeholder}");
                    sentence += choose_particle(&sentence, placeholder);
                }
            }
            rest = after;
        }
        sentence + rest
    }

    /// Like [`Catalogue::say`], but takes the `.one` form, where the language has it, if `count` is 1.
    pub fn count(&self, key: &str, count: usize, values: Values) -> String {
        let singular = format!("{key}.one");
        self.say(if count == 1 && self.has(&singular) { &singular } else { key }, values)
    }

    /// Each key with its placeholders' names.
    #[cfg(test)]
    pub fn signatures(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        self.entries.iter().map(|(key, entry)| (key.as_str(), entry.parameters.as_str(), entry.text.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_looks_like_a_placeholder_stays_text() {
        let catalogue = Catalogue::parse("# a = b\nsaid(who, what) = {what}, said {who}.\nsaid.one(who) = {who} = 1");
        assert_eq!(catalogue.count("said", 2, &[&"{what}", &"{who}"]), "{who}, said {what}.");
        assert_eq!(catalogue.count("said", 1, &[&"x"]), "x = 1");
        assert!(!catalogue.has("# a"));
    }
}
