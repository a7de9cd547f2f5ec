//! What a log stores, and its size on disk (uncompressed record batch format 2).

use crate::sim::{Epoch, Instant, Name, Offset, ProducerId, TxnId, Verdict};
use std::sync::Arc;

const BATCH_HEADER_BYTES: i64 = 61;
const MARKER_KEY_BYTES: usize = 4;
const MARKER_VALUE_BYTES: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub key: Option<Name>,
    /// `None` is a tombstone.
    pub value: Option<Name>,
    pub headers: Vec<(Name, Name)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Data(Arc<Record>),
    Marker(Verdict),
    /// The header that compaction leaves where the broker still needs the batch's offset or producer.
    Emptied {
        was_marker: bool,
    },
}

/// The idempotent or transactional producer of a batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Writer {
    pub id: ProducerId,
    pub epoch: Epoch,
    pub txn: Option<TxnId>,
}

/// A batch of one record.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub offset: Offset,
    pub time: Instant,
    pub body: Body,
    pub writer: Option<Writer>,
    /// From when the cleaner may remove this tombstone or marker.
    pub delete_horizon: Option<Instant>,
}

impl Batch {
    pub fn txn(&self) -> Option<TxnId> {
        self.writer?.txn
    }

    pub fn is_control(&self) -> bool {
        matches!(self.body, Body::Marker(_) | Body::Emptied { was_marker: true })
    }

    /// Follows Kafka's `DefaultRecord.sizeOfBodyInBytes`.
    pub fn bytes(&self) -> i64 {
        let text = |text: &Name| field_bytes(Some(text.len()));
        let fields = match &self.body {
            Body::Emptied { .. } => return BATCH_HEADER_BYTES,
            Body::Marker(_) => field_bytes(Some(MARKER_KEY_BYTES)) + field_bytes(Some(MARKER_VALUE_BYTES)) + 1,
            Body::Data(record) => {
                field_bytes(record.key.as_deref().map(str::len))
                    + field_bytes(record.value.as_deref().map(str::len))
                    + varint_bytes(record.headers.len() as i64)
                    + record.headers.iter().map(|(name, value)| text(name) + text(value)).sum::<i64>()
            }
        };
        // A stamped batch counts its record's time from the horizon, so stamping can make it grow.
        let time_delta = self.delete_horizon.map_or(0, |horizon| (self.time - horizon).0);
        let attributes_and_offset_delta = 2;
        let body = attributes_and_offset_delta + varint_bytes(time_delta) + fields;
        BATCH_HEADER_BYTES + varint_bytes(body) + body
    }
}

fn field_bytes(length: Option<usize>) -> i64 {
    length.map_or(1, |length| varint_bytes(length as i64) + length as i64)
}

fn varint_bytes(number: i64) -> i64 {
    let zigzag = ((number << 1) ^ (number >> 63)) as u64;
    i64::from((64 - zigzag.leading_zeros()).div_ceil(7).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes(body: Body) -> i64 {
        Batch { offset: Offset(0), time: Instant(0), body, writer: None, delete_horizon: None }.bytes()
    }

    fn data(key: Option<&str>, value: Option<&str>, headers: &[(&str, &str)]) -> i64 {
        let headers = headers.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        bytes(Body::Data(Arc::new(Record { key: key.map(Name::from), value: value.map(Name::from), headers })))
    }

    #[test]
    fn sizes_are_those_of_kafkas_own_batches() {
        assert_eq!(data(Some("k"), Some("v"), &[]), 70);
        assert_eq!(data(Some("k"), Some("v"), &[("id", "abc")]), 77);
        assert_eq!(data(None, Some("hello"), &[]), 73);
        assert_eq!(data(Some("12345678"), None, &[]), 76);
        assert_eq!(data(Some("12345678"), Some(&"x".repeat(100)), &[]), 178);
        assert_eq!(bytes(Body::Marker(Verdict::Commit)), 78);
    }
}
