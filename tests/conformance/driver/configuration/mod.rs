//! Holds the reader of configuration to Spring Boot, Cloud Stream's binder, the Java client and librdkafka.
//! See docs/configuration.md.

mod case;
mod files;
mod generate;
mod keys;

use crate::Result;
use crate::brokers::WORK;
use case::{Answer, Case, RECORDING};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::path::Path;
use std::process::{Child, Command, Stdio};

const TABLES: &str = "src/explain/config/tables";

pub fn java(scratch: &Path, class: &str) -> Result<Command> {
    let libraries = fs::read_to_string(format!("{WORK}/spring-libraries"))?;
    let mut java = Command::new("java");
    java.args(["-Xmx2g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:+ExitOnOutOfMemoryError"])
        .arg("-Dlogging.config=tests/conformance/spring/logback.xml")
        .arg("-Dlogback.configurationFile=tests/conformance/spring/logback.xml")
        .arg(format!("-Djava.io.tmpdir={}", scratch.canonicalize()?.display()))
        .args(["-cp", &format!("{WORK}/spring-classes:{}", libraries.trim()), &format!("offsetlab.spring.{class}")]);
    Ok(java)
}

fn librdkafka() -> Command {
    let mut python = Command::new("librdkafka-python");
    python.args(["-B", "tests/conformance/librdkafka/configuration.py"]);
    python
}

/// A child that answers each line of its input with one line.
pub struct Program {
    child: Child,
    log: String,
}

impl Program {
    pub fn start(mut command: Command, name: &str) -> Result<Program> {
        let log = format!("{WORK}/{name}.log");
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(&log)?).spawn()?;
        Ok(Program { child, log })
    }

    pub fn ask<T: DeserializeOwned>(&mut self, given: &impl Serialize) -> Result<T> {
        let (Some(input), Some(output)) = (&mut self.child.stdin, &mut self.child.stdout) else { unreachable!() };
        let mut line = String::new();
        input.write_all((serde_json::to_string(given)? + "\n").as_bytes())?;
        if BufReader::new(output).read_line(&mut line)? == 0 {
            return Err(format!("no answer about {}; see {}", serde_json::to_string(given)?, self.log).into());
        }
        Ok(serde_json::from_str(&line)?)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Waiting closes its input, at which it exits.
        let _ = self.child.wait();
    }
}

/// Compares the reader's table of a client's settings with the client's own, or writes it.
fn check_table(mut program: Command, name: &str, records: bool) -> Result<()> {
    let (path, real) = (format!("{TABLES}/{name}.txt"), program.arg("table").stdin(Stdio::null()).output()?);
    match () {
        _ if !real.status.success() => Err(String::from_utf8_lossy(&real.stderr).into()),
        _ if records => Ok(fs::write(path, real.stdout)?),
        _ if fs::read(&path)? != real.stdout => Err(format!("{path} is not what the client says").into()),
        _ => Ok(()),
    }
}

/// With `records`, also replaces the recording and the tables.
pub fn run(seeds: Range<u64>, records: bool) -> Result<()> {
    let scratch = Path::new(WORK).join(format!("data-configuration-{}", std::process::id()));
    fs::create_dir_all(&scratch)?;
    let outcome = compare(seeds, records, &scratch);
    fs::remove_dir_all(scratch)?;
    outcome
}

fn compare(seeds: Range<u64>, records: bool, scratch: &Path) -> Result<()> {
    check_table(java(scratch, "Main")?, "java", records)?;
    check_table(librdkafka(), "librdkafka", records)?;
    let offsetlab = std::env::current_exe()?.with_file_name("..").join("offsetlab");
    let (mut java, mut librdkafka) = (
        Program::start(java(scratch, "Main")?, "configuration-java")?,
        Program::start(librdkafka(), "configuration-librdkafka")?,
    );
    let earlier = if records { Vec::new() } else { case::recorded()? };
    let (mut lines, mut counts, mut failures) = (String::new(), BTreeMap::<String, [usize; 2]>::new(), 0);
    for seed in seeds {
        let given = generate::configuration(seed);
        let answer = if given.kind == "librdkafka" { &mut librdkafka } else { &mut java }.ask(&given)?;
        let case = Case { seed, given, answer };
        counts.entry(case.given.kind.clone()).or_default()[usize::from(matches!(case.answer, Answer::Error(_)))] += 1;
        let is_outdated = |old: &Case| match (&old.answer, &case.answer) {
            (Answer::Error(_), Answer::Error(_)) => false,
            (then, now) => old.given == case.given && then != now,
        };
        let outdated = earlier.iter().any(is_outdated).then(|| format!("seed {seed}: {RECORDING} has another answer"));
        if let Some(text) = case.disagreement(&offsetlab, &scratch.join("files")).or(outdated) {
            println!("{text}");
            failures += 1;
        }
        lines += &(serde_json::to_string(&case)? + "\n");
    }
    if records {
        fs::write(RECORDING, lines)?;
    }
    for (kind, [started, refused]) in counts {
        println!("{kind}: {started} configurations start and {refused} do not");
    }
    if failures == 0 { Ok(()) } else { Err(format!("{failures} configurations are read wrongly").into()) }
}
