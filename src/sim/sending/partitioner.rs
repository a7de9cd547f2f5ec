//! Which partition a key goes to (Kafka's `BuiltInPartitioner`, and the partitioners of librdkafka).

use crate::sim::collections::VecMap;
use crate::sim::settings::{Key, Settings};
use crate::sim::{Name, Partition, ProducerId, Route};

/// What a partitioner knows of a record.
pub(super) struct Parcel<'a> {
    pub topic: &'a Name,
    pub partitions: u32,
    pub explicit: Option<Partition>,
    pub key: Option<&'a Name>,
    pub bytes: i64,
}

/// The part of a producer that picks partitions and signs batches.
#[derive(Clone, Debug, PartialEq)]
pub struct Sender {
    /// `None` without idempotence.
    pub id: Option<ProducerId>,
    /// Per topic: where keyless records go, as the number of draws so far, and how many bytes have gone there.
    sticky: VecMap<Name, (u32, i64)>,
}

impl Default for Sender {
    fn default() -> Self {
        Sender::new(Some(ProducerId(0)))
    }
}

impl Sender {
    pub fn new(id: Option<ProducerId>) -> Sender {
        Sender { id, sticky: VecMap::default() }
    }

    pub(super) fn route(&mut self, producer: &str, settings: &Settings, parcel: &Parcel) -> (Partition, Route) {
        let Parcel { topic, partitions, explicit, key, bytes } = *parcel;
        match (explicit, hashed(settings, key, partitions)) {
            _ if partitions == 1 => (Partition(0), Route::Only),
            (Some(partition), _) => (partition, Route::Explicit),
            (None, Some(partition)) => (partition, Route::Key),
            (None, None) => {
                (self.stick(producer, topic, partitions, bytes, settings.number(Key::BatchSize)), Route::Sticky)
            }
        }
    }

    /// Stays on one partition until `batch_size` bytes have gone to it, then draws again.
    /// The draw is seeded by the producer's name, so a script always gives the same picture.
    pub(super) fn stick(
        &mut self,
        producer: &str,
        topic: &Name,
        partitions: u32,
        bytes: i64,
        batch_size: i64,
    ) -> Partition {
        let (draws, sent) = self.sticky.entry(topic);
        if *draws == 0 || *sent >= batch_size {
            (*draws, *sent) = (*draws + 1, 0);
        }
        *sent += bytes;
        partition_for_key(&format!("{producer} {topic} {draws}"), partitions)
    }
}

/// Where the client's hash sends a record, or `None` if it draws a partition at random.
pub(super) fn hashed(settings: &Settings, key: Option<&Name>, partitions: u32) -> Option<Partition> {
    let partitioner = if settings.is_librdkafka() { settings.word(Key::Partitioner) } else { "murmur2_random" };
    let text = key.map_or("", |key| key);
    let hash = match partitioner {
        "random" => return None,
        "consistent_random" if text.is_empty() => return None,
        "murmur2_random" | "fnv1a_random" if key.is_none() => return None,
        "consistent" | "consistent_random" => crc32(text.as_bytes()),
        "fnv1a" | "fnv1a_random" => fnv1a(text.as_bytes()),
        _ => return Some(partition_for_key(text, partitions)),
    };
    Some(Partition(hash % partitions))
}

fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| crc >> 1 ^ (0xedb8_8320 * (crc & 1));
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

/// librdkafka takes the absolute value, to agree with the Go client Sarama.
fn fnv1a(bytes: &[u8]) -> u32 {
    let hash = bytes.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (hash as i32).unsigned_abs()
}

pub(super) fn partition_for_key(key: &str, partitions: u32) -> Partition {
    Partition((murmur2(key.as_bytes()) & 0x7fff_ffff) % partitions)
}

/// 32-bit MurmurHash2 with Kafka's seed.
fn murmur2(bytes: &[u8]) -> u32 {
    const M: u32 = 0x5bd1_e995;
    let little_endian = |chunk: &[u8]| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    let mut hash = 0x9747_b28c ^ bytes.len() as u32;
    for chunk in bytes.chunks(4) {
        hash = if chunk.len() == 4 {
            let word = little_endian(chunk).wrapping_mul(M);
            hash.wrapping_mul(M) ^ (word ^ word >> 24).wrapping_mul(M)
        } else {
            (hash ^ little_endian(chunk)).wrapping_mul(M)
        };
    }
    hash = (hash ^ hash >> 13).wrapping_mul(M);
    hash ^ hash >> 15
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_are_those_of_the_java_client() {
        for (key, hash, of_nine) in [
            ("", 275646681, 0),
            ("a", -1563381124, 4),
            ("21", -973932308, 3),
            ("abc", 479470107, 3),
            ("foobar", -790332482, 0),
            ("a-little-bit-long-string", -985981536, 2),
            ("order-1", 1221710326, 7),
            ("주문-A", -457575787, 1),
        ] {
            assert_eq!(murmur2(key.as_bytes()) as i32, hash, "{key}");
            assert_eq!(partition_for_key(key, 9), Partition(of_nine), "{key}");
        }
    }

    #[test]
    fn keyless_records_move_on_only_after_batch_size_bytes() {
        let (mut sender, topic) = (Sender::default(), Name::from("orders"));
        let picks: Vec<_> = (0..30).map(|_| sender.stick("shop", &topic, 9, 70, 200)).collect();
        assert!(picks.chunks(3).all(|run| run.iter().all(|partition| *partition == run[0])));
        assert!(picks.iter().any(|partition| *partition != picks[0]));
    }
}
