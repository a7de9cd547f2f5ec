//! Where a script comes from.

use crate::link::Link;
use crate::script;
use crate::text::Catalogue;
use std::io::{self, Read};

/// A script and the name to call it by.
pub struct Input {
    pub name: String,
    /// With line feeds only.
    pub source: String,
    /// The link that held the script, if one did.
    pub link: Option<Link>,
}

pub fn is_url(text: &str) -> bool {
    let scheme = text.trim_start().split_once("://").map_or("", |(scheme, _)| scheme);
    ["https", "http", "file"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
}

impl Input {
    /// Reads a link, a file, or standard input for `-`. The last two may hold a link too.
    pub fn read(argument: &str) -> Result<Input, String> {
        if is_url(argument) || argument.starts_with("#v") {
            return Input::from_link(argument);
        }
        let (name, bytes) = if argument == "-" {
            let mut bytes = Vec::new();
            ("<stdin>", io::stdin().read_to_end(&mut bytes).map(|_| bytes))
        } else {
            (argument, std::fs::read(argument))
        };
        let bytes = bytes.map_err(|error| format!("cannot read {name}: {error}"))?;
        let text = script::decode(&bytes).map_err(|(line, column)| {
            format!("{name}:{line}:{column}: this is not UTF-8 text. Save the script as UTF-8.")
        })?;
        let source = script::normalise(&text);
        if is_url(&source) { Input::from_link(&source) } else { Ok(Input { name: name.into(), source, link: None }) }
    }

    fn from_link(url: &str) -> Result<Input, String> {
        let link = Link::read(url).map_err(|problem| Catalogue::english().get(problem.key()))?;
        Ok(Input { name: "<link>".into(), source: script::normalise(&link.script), link: Some(link) })
    }
}
