//! One configuration, what the real software made of it, and whether `offsetlab explain` agrees.
//!
//! `tests/configuration.rs` uses this file too, to hold the reader to the recorded answers.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

/// A line of JSON for each [`Case`].
pub const RECORDING: &str = "tests/conformance/configurations.jsonl";

/// `Configuration.java` describes the fields.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Configuration {
    /// `boot`, `stream`, `java` or `librdkafka`.
    pub kind: String,
    pub files: BTreeMap<String, String>,
    pub variables: BTreeMap<String, String>,
    pub profiles: Option<String>,
    pub code: Vec<String>,
    pub topic: String,
    pub counts_deliveries: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// The settings of each, by the name of its binding or else by its role.
    Clients(BTreeMap<String, BTreeMap<String, String>>),
    /// Why it did not start.
    Error(String),
}

#[derive(Serialize, Deserialize)]
pub struct Case {
    pub seed: u64,
    pub given: Configuration,
    pub answer: Answer,
}

pub fn recorded() -> Result<Vec<Case>, Box<dyn Error>> {
    fs::read_to_string(RECORDING)?.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

impl Configuration {
    /// The variables are one more file.
    fn pastes(&self) -> BTreeMap<String, String> {
        let mut files = self.files.clone();
        let variables: String = self.variables.iter().map(|(name, value)| format!("{name}={value}\n")).collect();
        files.extend((!variables.is_empty()).then(|| ("environment".into(), variables)));
        files
    }

    /// The `clients` of `offsetlab explain --json` that have this library.
    fn explain(&self, offsetlab: &Path, folder: &Path) -> Result<Vec<Value>, Box<dyn Error>> {
        fs::create_dir_all(folder)?;
        let mut command = Command::new(offsetlab);
        command
            .args(["explain", "--json", "--no-search"])
            .args(self.profiles.iter().map(|list| format!("--profile={list}")));
        for (name, text) in self.pastes() {
            fs::write(folder.join(&name), text)?;
            command.arg(folder.join(name));
        }
        let output = command.output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        let mut whole: Value = serde_json::from_slice(&output.stdout)?;
        let library = if self.kind == "librdkafka" { "librdkafka" } else { "java" };
        let clients: Vec<Value> = serde_json::from_value(whole["clients"].take())?;
        Ok(clients.into_iter().filter(|client| client["library"] == library).collect())
    }
}

fn name_of(client: &Value) -> &str {
    client["binding"].as_str().or(client["role"].as_str()).unwrap_or_default()
}

impl Case {
    /// The differences, followed by the configuration. `folder` is for its files.
    pub fn disagreement(&self, offsetlab: &Path, folder: &Path) -> Option<String> {
        let differences = match self.given.explain(offsetlab, folder) {
            Ok(clients) => self.differences(&clients),
            Err(error) => vec![format!("not explained: {error}")],
        };
        let Case { seed, given, .. } = self;
        let files: String = given.pastes().iter().map(|(name, text)| format!("# {name}\n{text}")).collect();
        let heading = format!("seed {seed}, {}, profiles {:?}", given.kind, given.profiles);
        (!differences.is_empty()).then(|| format!("{heading}\n  {}\n{files}", differences.join("\n  ")))
    }

    fn differences(&self, clients: &[Value]) -> Vec<String> {
        let real = match &self.answer {
            Answer::Clients(real) => real,
            Answer::Error(_) if !clients.is_empty() && clients.iter().all(|client| client["starts"] == false) => {
                return Vec::new();
            }
            Answer::Error(error) => return vec![format!("really it does not start: {error}")],
        };
        let invented = clients.iter().map(name_of).filter(|name| !real.contains_key(*name));
        let mut differences: Vec<_> = invented.map(|name| format!("really there is no {name}")).collect();
        for (name, settings) in real {
            match clients.iter().find(|client| name_of(client) == name) {
                None => differences.push(format!("{name} was not found")),
                Some(client) if client["starts"] != true => differences.push(format!("really {name} starts")),
                Some(client) => differences.extend(settings.iter().filter_map(|(setting, real)| {
                    let ours = &client["settings"][setting];
                    let ours = ours.as_str().map_or_else(|| ours.to_string(), String::from);
                    (ours != *real).then(|| format!("{name}: {setting} is really {real}, and not {ours}"))
                })),
            }
        }
        differences
    }
}
