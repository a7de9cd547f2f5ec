//! Which partition a key goes to (Kafka's `BuiltInPartitioner`, and the partitioners of librdkafka).

use crate::sim::settings::{Partitioner, Setting, Settings};
use crate::sim::{Name, Partition};

/// Where the client's hash sends a record, or `None` if it draws a partition at random.
pub(super) fn hashed(settings: &Settings, key: Option<&Name>, partitions: u32) -> Option<Partition> {
    let partitioner =
        if settings.is_librdkafka() { settings.get(Setting::Partitioner) } else { Partitioner::Murmur2Random };
    let text = key.map_or("", |key| key);
    let hash = match partitioner {
        Partitioner::Random => return None,
        Partitioner::ConsistentRandom if text.is_empty() => return None,
        Partitioner::Murmur2Random | Partitioner::Fnv1aRandom if key.is_none() => return None,
        Partitioner::Consistent | Partitioner::ConsistentRandom => crc32(text.as_bytes()),
        Partitioner::Fnv1a | Partitioner::Fnv1aRandom => fnv1a(text.as_bytes()),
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

pub fn partition_for_key(key: &str, partitions: u32) -> Partition {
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
    fn librdkafkas_hashes_give_their_published_check_values() {
        assert_eq!(crc32(b"123456789"), 0xcbf4_3926);
        assert_eq!(fnv1a(b"foobar"), 0xbf9c_f968_u32.wrapping_neg());
    }
}
