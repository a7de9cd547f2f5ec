//! A scenario in the fragment of a URL: `v1.LANGUAGE.STEP.SCRIPT.CHECKSUM`. See `docs/sharing.md`.

mod deflate;
mod dictionary;
#[cfg(target_arch = "wasm32")]
pub mod qr;

use crate::limits::LINK_BYTES;
use crate::timeline::Address;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use miniz_oxide::inflate::TINFLStatus;

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub script: String,
    pub step: Address,
    /// A language code such as `en`. It may be one that only a later release has.
    pub language: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Problem {
    NoScript,
    CutOff,
    Damaged,
    Newer,
    TooLarge,
}

impl Problem {
    /// Its sentence in a catalogue.
    pub fn key(self) -> &'static str {
        match self {
            Problem::NoScript => "link.no-script",
            Problem::CutOff => "link.cut-off",
            Problem::Damaged => "link.damaged",
            Problem::Newer => "link.newer",
            Problem::TooLarge => "link.too-large",
        }
    }
}

impl Link {
    /// The link that opens this in the page at `base`.
    pub fn url(&self, base: &str) -> Result<String, Problem> {
        if self.script.len() > LINK_BYTES {
            return Err(Problem::TooLarge);
        }
        let script = BASE64.encode(deflate::pack(self.script.as_bytes()));
        let body = format!("v1.{}.{}.{script}", self.language, self.step);
        let page = base.split_once('#').map_or(base, |(page, _)| page);
        Ok(format!("{page}#{body}.{:08x}", checksum(&body)))
    }

    /// Reads a URL, or its fragment from the `#` on.
    pub fn read(url: &str) -> Result<Link, Problem> {
        // Mail wraps long lines, and prose puts brackets and full stops after a link.
        let mut fragment = String::from(url.split_once('#').map_or("", |(_, fragment)| fragment));
        fragment.retain(|letter| !letter.is_ascii_whitespace());
        let fragment = fragment.trim_end_matches(|letter: char| letter.is_ascii_punctuation());
        let fields: Vec<_> = fragment.split('.').collect();
        match (fields[0].strip_prefix('v').map(str::parse::<usize>), &fields[1..]) {
            (Some(Ok(2..)), [_, ..]) => Err(Problem::Newer),
            (Some(Ok(1)), &[language, step, script, sum]) if sum.len() >= 8 => {
                if sum != format!("{:08x}", checksum(&fragment[..fragment.len() - sum.len() - 1])) {
                    return Err(Problem::Damaged);
                }
                let step = step.parse().map_err(|_| Problem::Damaged)?;
                Ok(Link { script: unpack(script)?, step, language: language.into() })
            }
            (Some(Ok(1)), rest) if rest.len() <= 4 => Err(Problem::CutOff),
            (_, []) if fragment == "v" => Err(Problem::CutOff),
            (_, []) => Err(Problem::NoScript),
            _ => Err(Problem::Damaged),
        }
    }
}

pub fn is_url(text: &str) -> bool {
    let scheme = text.trim_start().split_once("://").map_or("", |(scheme, _)| scheme);
    ["https", "http", "file"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
}

/// Adler-32.
fn checksum(text: &str) -> u32 {
    miniz_oxide::mz_adler32_oxide(miniz_oxide::MZ_ADLER32_INIT, text.as_bytes())
}

fn unpack(field: &str) -> Result<String, Problem> {
    let packed = BASE64.decode(field).map_err(|_| Problem::Damaged)?;
    match deflate::unpack(&packed, LINK_BYTES) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| Problem::Damaged),
        Err(TINFLStatus::HasMoreOutput) => Err(Problem::TooLarge),
        Err(_) => Err(Problem::Damaged),
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
