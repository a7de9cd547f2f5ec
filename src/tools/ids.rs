//! Ids that Kafka draws at random. Here they are the same in every run.

use crate::sim::kafka::groups::Member;

pub const HOST: &str = "/127.0.0.1";

const HEX: &[u8] = b"0123456789abcdef";
const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// `pattern` with a letter of `alphabet` for each `x`.
fn draw(seed: &str, pattern: &str, alphabet: &[u8]) -> String {
    let step =
        |state: u64, input: u8| (state ^ u64::from(input)).wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    let mut state = seed.bytes().fold(0, step);
    let fill = |letter| {
        state = step(state, 0);
        if letter == 'x' { char::from(alphabet[(state >> 40) as usize % alphabet.len()]) } else { letter }
    };
    pattern.chars().map(fill).collect()
}

/// Kafka's own `Uuid`: 16 bytes in base 64.
pub fn uuid(seed: &str) -> String {
    draw(seed, "xxxxxxxxxxxxxxxxxxxxxg", BASE64)
}

/// A consumer's `client.id` is its name.
pub fn member_id(member: &Member) -> String {
    let seed = format!("{}{}", member.consumer, member.id.0);
    if !member.has_named_id {
        return uuid(&seed);
    }
    let prefix = member.instance.as_ref().unwrap_or(&member.client_id);
    format!("{prefix}-{}", draw(&seed, "xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx", HEX))
}
