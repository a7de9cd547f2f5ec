//! Values as Spring Boot's binder reads them (`DurationStyle`, `DataSize` and its lenient enums).

use super::Wanted;
use crate::explain::paste::squeeze;
use crate::script::quantity::scaled;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Text,
    Whole,
    Positive,
    Decimal,
    Duration,
    PositiveDuration,
    Size,
    Flag,
    /// Words with spaces between them, as a script spells them.
    Choice(&'static str),
    /// One of Java's primitives, which an empty value cannot leave unset.
    Primitive(&'static Type),
}

impl Type {
    /// The value as Kafka or a script spells it.
    pub fn read(self, text: &str) -> Result<String, Wanted> {
        let whole = || text.parse::<i32>().map(i64::from).map_err(|_| Wanted::NUMBER);
        let duration = || duration(text).ok_or(Wanted::Said("explain.wanted.duration"));
        let positive = |number: i64| Some(number).filter(|_| number > 0).ok_or(Wanted::Said("explain.wanted.positive"));
        let number = match self {
            Type::Text => return Ok(text.into()),
            Type::Primitive(kind) => return kind.read(text),
            Type::Flag => return flag(text).map(|is| is.to_string()).ok_or(Wanted::OneOf("true false")),
            Type::Choice(words) => {
                let word = words.split(' ').find(|word| squeeze(word) == squeeze(text));
                return word.map(String::from).ok_or(Wanted::OneOf(words));
            }
            Type::Decimal => {
                scaled(text, 1_000_000).ok_or(Wanted::Said("explain.wanted.decimal"))?;
                let trimmed = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text };
                return Ok(trimmed.into());
            }
            Type::Whole => whole()?,
            Type::Positive => positive(whole()?)?,
            Type::Duration => duration()?,
            Type::PositiveDuration => positive(duration()?)?,
            Type::Size => size(text).ok_or(Wanted::Said("explain.wanted.size"))?,
        };
        Ok(number.to_string())
    }
}

fn flag(text: &str) -> Option<bool> {
    match &*text.to_lowercase() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

fn with_unit(text: &str) -> Option<(i64, &str)> {
    let (number, unit) = text.split_at(text.find(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(text.len()));
    Some((number.parse().ok()?, unit))
}

fn duration(text: &str) -> Option<i64> {
    let text = text.to_ascii_lowercase();
    if let Some(iso) = text.strip_prefix('p') {
        return iso_duration(iso);
    }
    let (number, unit) = with_unit(&text)?;
    match unit {
        "ns" => Some(number / 1_000_000),
        "us" => Some(number / 1000),
        _ => {
            let units = [("", 1), ("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000), ("d", 86_400_000)];
            number.checked_mul(units.iter().find(|(name, _)| *name == unit)?.1)
        }
    }
}

/// What follows the P, in lower case. Only seconds may have a fraction.
fn iso_duration(text: &str) -> Option<i64> {
    let (days, mut time) = text.split_once('t').unwrap_or((text, ""));
    let whole = |number: &str, unit: i64| i64::from(number.parse::<u32>().ok()?).checked_mul(unit);
    let mut millis = if days.is_empty() { 0 } else { whole(days.strip_suffix('d')?, 86_400_000)? };
    for (letter, unit) in [('h', 3_600_000), ('m', 60_000), ('s', 1000)] {
        if let Some((number, rest)) = time.split_once(letter) {
            millis += if letter == 's' { scaled(number, 1_000_000_000)? / 1_000_000 } else { whole(number, unit)? };
            time = rest;
        }
    }
    (time.is_empty() && text.ends_with(['d', 'h', 'm', 's'])).then_some(millis)
}

fn size(text: &str) -> Option<i64> {
    let text = text.replace(' ', "");
    let (number, unit) = with_unit(&text)?;
    let power = ["B", "KB", "MB", "GB", "TB"].iter().position(|name| *name == unit).or(unit.is_empty().then_some(0))?;
    number.checked_mul(1 << (10 * power))
}

#[test]
fn durations_and_sizes_are_springs() {
    for (text, millis) in
        [("250", 250), ("2S", 2000), ("+5m", 300_000), ("PT1.5S", 1500), ("P1DT1H", 90_000_000), ("2000us", 2)]
    {
        assert_eq!(duration(text), Some(millis), "{text}");
    }
    for text in ["1.5s", "5 s", "5min", "1m30s", "P", "PT", "P1M", "PT1.5M", ""] {
        assert_eq!(duration(text), None, "{text}");
    }
    assert_eq!(["16KB", "7", "1MB", "1kb", "1.5MB"].map(size), [Some(16_384), Some(7), Some(1 << 20), None, None]);
}
