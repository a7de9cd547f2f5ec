//! The Java program that holds the real brokers, as a child process.

use crate::Result;
use serde::Deserialize;
use serde_json::Value;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

/// Where `conformance.mk` puts the classes and the list of libraries.
pub const WORK: &str = "target/conformance";

/// What could be seen from outside while a script was replayed.
#[derive(Clone, Deserialize)]
pub struct Replay {
    /// The answers after each command.
    pub steps: Vec<Vec<Answer>>,
    /// Why the brokers could not play the command after the last step.
    pub stopped: Option<String>,
}

#[derive(Clone, Deserialize, PartialEq)]
pub struct Answer {
    pub query: Vec<Value>,
    pub answer: Vec<Value>,
}

pub struct Brokers {
    java: Child,
    data: PathBuf,
}

impl Brokers {
    pub fn start() -> Result<Brokers> {
        let libraries = fs::read_to_string(format!("{WORK}/libraries"))
            .map_err(|error| format!("{WORK}/libraries: {error}. Run `make conformance-quick` first"))?;
        let data = PathBuf::from(format!("{WORK}/data-{}", std::process::id()));
        fs::create_dir_all(&data)?;
        let java = Command::new("java")
            .args(["-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"])
            .arg("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
            .arg(format!("-Djava.io.tmpdir={}", data.canonicalize()?.display()))
            .args(["-cp", &format!("{WORK}/classes:{}", libraries.trim()), "offsetlab.Main"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(format!("{WORK}/brokers.log"))?)
            .spawn()
            .map_err(|error| format!("java: {error}"))?;
        Ok(Brokers { java, data })
    }

    /// Takes the output of `offsetlab commands`.
    pub fn replay(&mut self, commands: &Value) -> Result<Replay> {
        let (Some(input), Some(output)) = (&mut self.java.stdin, &mut self.java.stdout) else { unreachable!() };
        let mut line = String::new();
        if input.write_all(format!("{commands}\n").as_bytes()).is_err()
            || BufReader::new(output).read_line(&mut line)? == 0
        {
            let log = fs::read_to_string(format!("{WORK}/brokers.log"))?;
            let tail: Vec<_> = log.lines().skip(log.lines().count().saturating_sub(25)).collect();
            return Err(format!("the brokers stopped. {WORK}/brokers.log ends:\n{}", tail.join("\n")).into());
        }
        Ok(serde_json::from_str(&line)?)
    }
}

impl Drop for Brokers {
    fn drop(&mut self) {
        // Waiting closes its input, at which it exits.
        let _ = self.java.wait();
        let _ = fs::remove_dir_all(&self.data);
    }
}
