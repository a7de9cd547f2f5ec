//! Where a script comes from.

use crate::script;
use std::io::{self, Read};

/// A script and the name to call it by.
pub struct Input {
    pub name: String,
    /// With line feeds only.
    pub source: String,
}

impl Input {
    /// Reads a file, or standard input for `-`.
    pub fn read(argument: &str) -> Result<Input, String> {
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
        Ok(Input { name: name.into(), source: script::normalise(&text) })
    }
}
