//! The fields of a batch's or a record's line (Kafka's `DumpLogSegments`, from 0.10 on).
//!
//! They are read with all spaces taken out, so it does not matter where a line was wrapped.

use crate::sim::kafka::log::HIGHEST_FILL;

/// All fields come within this many letters. Only keys and payloads are longer.
const LONGEST: usize = 700;

#[derive(Default)]
pub struct Fields {
    /// Up to the headers, after which the text is the application's.
    own: String,
    rest: String,
}

impl Fields {
    pub fn add(&mut self, line: &str) {
        let mut text = std::mem::take(&mut self.own) + &self.rest;
        let room = LONGEST.saturating_sub(text.len());
        text.extend(line.chars().filter(|letter| !letter.is_whitespace()).take(room));
        let cut = ["headerKeys:", "key:", "payload:"].iter().filter_map(|label| text.find(label)).min();
        self.rest = text.split_off(cut.unwrap_or(text.len()));
        self.own = text;
    }

    fn after(&self, label: &str) -> Option<&str> {
        self.own.split_once(label).map(|(_, value)| value)
    }

    /// Only if another field follows, as a line may be cut inside a number. No label begins with a sign.
    pub fn number(&self, label: &str) -> Option<i64> {
        let value = self.after(label)?;
        let length = value.find(|letter: char| !letter.is_ascii_digit() && letter != '-');
        let (digits, rest) = value.split_at(length.or((!self.rest.is_empty()).then_some(value.len()))?);
        digits.parse().ok().filter(|_| rest.chars().next().is_none_or(|next| next.is_ascii_alphabetic()))
    }

    pub fn offset(&self, label: &str) -> Option<i64> {
        self.number(label).filter(|offset| (0..HIGHEST_FILL).contains(offset))
    }

    pub fn flag(&self, label: &str) -> Option<bool> {
        let value = self.after(label)?;
        [("true", true), ("false", false)].into_iter().find(|(word, _)| value.starts_with(word)).map(|(_, flag)| flag)
    }

    pub fn time(&self) -> Option<i64> {
        self.number("CreateTime:").or_else(|| self.number("LogAppendTime:")).filter(|time| *time > 0)
    }

    /// Whether a marker commits. Its line has no headers, key or payload before that.
    pub fn commits(&self) -> Option<bool> {
        let verdict = self.rest.strip_prefix("headerKeys:[]endTxnMarker:")?;
        [("COMMIT", true), ("ABORT", false)]
            .into_iter()
            .find(|(word, _)| verdict.starts_with(word))
            .map(|(_, commits)| commits)
    }

    /// Versions that print no batch have the batch's fields on the record's line.
    pub fn is_marker(&self) -> bool {
        self.commits().is_some() || (self.flag("isTransactional:"), self.number("sequence:")) == (Some(true), Some(-1))
    }

    pub fn has_contents(&self) -> bool {
        self.rest.contains("key:") || self.rest.contains("payload:")
    }

    /// The bytes of a record's key and value together.
    pub fn content_bytes(&self) -> usize {
        let sizes = ["keySize:", "keysize:", "valueSize:", "valuesize:", "payloadsize:"];
        sizes.iter().filter_map(|label| usize::try_from(self.number(label)?).ok()).fold(0, usize::saturating_add)
    }

    /// Whether a batch's line has come to its end. The last two fields have changed places between versions.
    pub fn ends_batch(&self) -> bool {
        self.flag("isvalid:").is_some() && self.after("crc:").is_some_and(|crc| !crc.is_empty())
    }

    pub fn ends_record(&self, is_marker: bool) -> bool {
        let is_prefix = |whole: &str| self.rest.len() > "headerKeys:[]".len() && whole.starts_with(&self.rest);
        match self.rest.split_once("coordinatorEpoch:") {
            Some((_, epoch)) => !epoch.is_empty(),
            None if is_marker
                || self.is_marker()
                || self.rest.contains("endTxnMarker")
                || is_prefix("headerKeys:[]endTxnMarker") =>
            {
                false
            }
            None => self.rest.contains(']') || self.has_contents(),
        }
    }
}
