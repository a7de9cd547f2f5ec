//! From a file's bytes to text with plain line breaks.

/// Reads UTF-8, or the UTF-16 with a byte order mark that Windows tools write.
/// An error gives the line and column of the first thing that is neither.
pub fn decode(bytes: &[u8]) -> Result<String, (usize, usize)> {
    let (text, whole) = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => {
            let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            (valid.into(), valid.len() == bytes.len())
        }
    };
    if whole {
        return Ok(text);
    }
    let text = normalise(&text);
    Err((text.split('\n').count(), text.chars().rev().take_while(|letter| *letter != '\n').count() + 1))
}

/// The text up to the first error, and whether that is all of it.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
    let whole = text.encode_utf16().count() * 2 == bytes.len();
    (text, whole)
}

/// Takes off a byte order mark and makes every line break a line feed.
pub fn normalise(text: &str) -> String {
    let mut after_return = false;
    let unified = text.strip_prefix('\u{feff}').unwrap_or(text).chars().filter_map(|letter| {
        let joined = std::mem::replace(&mut after_return, letter == '\r') && letter == '\n';
        (!joined).then_some(if letter == '\r' { '\n' } else { letter })
    });
    unified.collect()
}
