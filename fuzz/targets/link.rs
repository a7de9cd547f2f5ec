//! The link decoder.

use crate::limits::LINK_BYTES;
use crate::link::Link;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;

pub fn check(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    // The checksum turns nearly every changed link away, so two of these get a right one.
    let body = text.split_once('#').map_or(&*text, |(_, fragment)| fragment);
    let body = body.rsplit_once('.').map_or(body, |(body, _)| body);
    for url in [text.to_string(), sealed(body), sealed(&format!("v1.en.1.{}", BASE64.encode(bytes)))] {
        if let Ok(link) = Link::read(&url) {
            assert!(link.script.len() <= LINK_BYTES);
            assert_eq!(Link::read(&link.url("https://example.org/").unwrap()), Ok(link));
        }
    }
}

fn sealed(body: &str) -> String {
    format!("#{body}.{:08x}", miniz_oxide::mz_adler32_oxide(miniz_oxide::MZ_ADLER32_INIT, body.as_bytes()))
}
