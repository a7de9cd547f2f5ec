//! Text as it comes in: from bytes, with one spelling for each letter, and with plain line breaks.

use super::words::split_comment;

/// What a decoder leaves in place of bytes that are not text.
pub const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// Reads UTF-8, or the UTF-16 with a byte order mark that Windows tools write. Says whether some bytes were neither.
/// The page leaves this to the browser: see `web/read-text.js`.
#[cfg(not(target_arch = "wasm32"))]
pub fn decode(bytes: &[u8]) -> (String, bool) {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    (text.into(), has_errors)
}

#[cfg(not(target_arch = "wasm32"))]
fn compose(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}

#[cfg(target_arch = "wasm32")]
fn compose(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFC").into()
}

/// Takes off a byte order mark, makes every line break a line feed, and joins the letters that macOS writes apart.
pub fn normalise(text: &str) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    if text.is_ascii() { text } else { compose(&text) }
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Script,
    /// Markdown, in which `#` begins a heading and not a comment.
    Lesson,
}

/// The line and column of the first bytes that could not be decoded, outside comments.
pub fn first_undecoded(text: &str, kind: FileKind) -> Option<(usize, usize)> {
    text.split('\n').zip(1..).find_map(|(line, number)| {
        let code = if kind == FileKind::Script { split_comment(line).0.raw } else { line };
        Some((number, code.chars().position(|letter| letter == UNDECODED)? + 1))
    })
}
