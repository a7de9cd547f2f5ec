//! A language's sentences. The format is described at the top of `locales/en/core.txt`.

use super::particles::choose_particle;
use std::borrow::Cow;
use std::fmt::Display;

#[derive(Default)]
pub struct Catalogue {
    entries: Vec<Entry>,
    /// Gives the lines for a key that was left out of the first download, with those of its `.one`, `.why` and `.hint`.
    rest: Option<Lookup>,
}

pub type Lookup = Box<dyn Fn(&str) -> String + Send + Sync>;

#[derive(Clone)]
struct Entry {
    key: String,
    /// The names of the placeholders, in the order in which the code passes their values.
    parameters: String,
    text: String,
}

pub type Values<'a> = &'a [&'a dyn Display];

impl Catalogue {
    pub fn parse(source: &str) -> Catalogue {
        let mut entries: Vec<Entry> = Vec::new();
        for line in source.lines().filter(|line| !line.starts_with('#')) {
            let Some((head, text)) = line.split_once('=') else { continue };
            let (key, parameters) = head.trim().trim_end_matches(')').split_once('(').unwrap_or((head.trim(), ""));
            let place = entries.partition_point(|entry| entry.key.as_str() < key);
            entries.insert(place, Entry { key: key.into(), parameters: parameters.into(), text: text.trim().into() });
        }
        Catalogue { entries, rest: None }
    }

    pub fn with_rest(self, rest: Option<Lookup>) -> Catalogue {
        Catalogue { rest, ..self }
    }

    pub fn of(language: &str) -> Option<Catalogue> {
        super::LANGUAGES.iter().find(|(code, _)| *code == language).map(|(_, source)| Catalogue::parse(source))
    }

    pub fn english() -> Catalogue {
        Catalogue::parse(super::LANGUAGES[0].1)
    }

    fn entry(&self, key: &str) -> Option<Cow<'_, Entry>> {
        self.own(key).map(Cow::Borrowed).or_else(|| {
            let stem = [".one", ".why", ".hint"].iter().find_map(|suffix| key.strip_suffix(suffix)).unwrap_or(key);
            let rest = self.rest.as_ref().filter(|_| self.own(stem).is_none())?;
            Catalogue::parse(&rest(stem)).own(key).cloned().map(Cow::Owned)
        })
    }

    fn own(&self, key: &str) -> Option<&Entry> {
        self.entries
            .get(self.entries.partition_point(|entry| entry.key.as_str() < key))
            .filter(|entry| entry.key == key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    pub fn get(&self, key: &str) -> String {
        self.say(key, &[])
    }

    /// The sentence `key`, filled in. Values are never searched for placeholders.
    pub fn say(&self, key: &str, values: Values) -> String {
        debug_assert!(self.has(key), "the catalogue has no {key}");
        let Some(entry) = self.entry(key) else { return key.into() };
        let (mut sentence, mut rest) = (String::new(), entry.text.as_str());
        while let Some((before, (placeholder, after))) =
            rest.split_once('{').and_then(|(before, open)| Some((before, open.split_once('}')?)))
        {
            sentence += before;
            let index = entry.parameters.split(',').position(|name| name.trim() == placeholder);
            match index.and_then(|index| values.get(index)) {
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
        self.entries.iter().map(|entry| (entry.key.as_str(), entry.parameters.as_str(), entry.text.as_str()))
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

    #[test]
    fn the_rest_is_asked_only_for_what_the_first_part_cannot_know() {
        let rest = |stem: &str| if stem == "late" { "late = many\nlate.one = one".into() } else { panic!("{stem}") };
        let catalogue = Catalogue::parse("early = here").with_rest(Some(Box::new(rest)));
        assert_eq!([catalogue.count("early", 1, &[]), catalogue.count("late", 1, &[])], ["here", "one"]);
    }
}
