//! Where a script comes from.

use crate::limits::SCRIPT_BYTES;
use crate::link::{Link, is_url};
use crate::script::{self, FileKind};
use crate::text::Catalogue;
use std::fs::File;
use std::io::{self, Read};

/// A script and the name to call it by.
pub(super) struct Input {
    pub name: String,
    /// With line feeds only.
    pub source: String,
    /// The link that held the script, if one did.
    pub link: Option<Link>,
}

/// Stops one byte past the limit, since the input may have no end.
fn read_some(from: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(SCRIPT_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

impl Input {
    /// Reads a link, a file, or standard input for `-`. The last two may hold a link too.
    pub fn read(argument: &str) -> Result<Input, String> {
        Input::read_as(argument, FileKind::Script)
    }

    pub fn read_as(argument: &str, kind: FileKind) -> Result<Input, String> {
        if is_url(argument) || argument.starts_with("#v") {
            return Input::from_link(argument);
        }
        let (name, bytes) = if argument == "-" {
            ("<stdin>", read_some(io::stdin()))
        } else {
            (argument, File::open(argument).and_then(read_some))
        };
        let bytes = bytes.map_err(|error| format!("cannot read {name}: {error}"))?;
        if bytes.len() > SCRIPT_BYTES {
            return Err(Catalogue::english().say("file.too-large", &[&name, &(SCRIPT_BYTES / 1_000_000)]));
        }
        let (text, has_errors) = script::decode(&bytes);
        let source = script::normalise(&text);
        if has_errors && let Some((line, column)) = script::first_undecoded(&source, kind) {
            return Err(format!("{name}:{line}:{column}: this is not UTF-8 text. Save the file as UTF-8."));
        }
        if is_url(&source) { Input::from_link(&source) } else { Ok(Input { name: name.into(), source, link: None }) }
    }

    fn from_link(url: &str) -> Result<Input, String> {
        let link = Link::read(url).map_err(|problem| Catalogue::english().get(problem.key()))?;
        Ok(Input { name: "<link>".into(), source: script::normalise(&link.script), link: Some(link) })
    }
}
