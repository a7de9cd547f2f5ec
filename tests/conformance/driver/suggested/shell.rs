//! A shell that has Kafka's tools on its path, and the broker of `Incidents.java` to run them against.

use crate::Result;
use crate::brokers::WORK;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

/// Each script of Kafka's `bin/` that is used, and the class that it starts.
const TOOLS: [(&str, &str); 6] = [
    ("kafka-console-consumer.sh", "consumer.ConsoleConsumer"),
    ("kafka-console-producer.sh", "ConsoleProducer"),
    ("kafka-consumer-groups.sh", "consumer.group.ConsumerGroupCommand"),
    ("kafka-dump-log.sh", "DumpLogSegments"),
    ("kafka-topics.sh", "TopicCommand"),
    ("kafka-transactions.sh", "TransactionsCommand"),
];
const JAVA_OPTIONS: [&str; 3] =
    ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"];

pub struct Shell {
    broker: Child,
    folder: PathBuf,
    address: String,
    data: String,
}

impl Shell {
    pub fn start() -> Result<Shell> {
        let libraries = fs::read_to_string(format!("{WORK}/libraries"))?;
        let folder = fs::canonicalize(WORK)?.join(format!("incidents-{}", std::process::id()));
        fs::create_dir_all(&folder)?;
        for (name, class) in TOOLS {
            let (options, libraries) = (JAVA_OPTIONS.join(" "), libraries.trim());
            let script =
                format!("#!/bin/sh\nexec java {options} -cp '{libraries}' org.apache.kafka.tools.{class} \"$@\"\n");
            fs::write(folder.join(name), script)?;
            fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755))?;
        }
        let log = format!("{WORK}/incidents.log");
        let mut broker = Command::new("java")
            .args(JAVA_OPTIONS)
            .arg(format!("-Djava.io.tmpdir={}", folder.display()))
            .args(["-cp", &format!("{}:{WORK}/classes", libraries.trim()), "offsetlab.Incidents"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(&log)?)
            .spawn()?;
        let mut lines = BufReader::new(broker.stdout.take().ok_or("no pipe")?).lines();
        let mut line = || lines.next().and_then(|line| line.ok()).ok_or(format!("the broker did not start. See {log}"));
        Ok(Shell { address: line()?, data: line()?, broker, folder })
    }

    /// What a terminal shows, with the usual folder and address in place of this run's.
    pub fn run(&self, command: &str) -> Result<String> {
        let output = Command::new("sh")
            .args(["-c", &format!("exec 2>&1; {command}")])
            .env("PATH", format!("{}:{}", self.folder.display(), std::env::var("PATH")?))
            .envs([("BROKER", &self.address), ("DATA_DIR", &self.data)])
            .output()?;
        let text = String::from_utf8(output.stdout)?;
        Ok(text.replace(&self.data, "/var/lib/kafka/data").replace(&self.address, "localhost:9092"))
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        // Waiting closes its input, at which it exits.
        let _ = self.broker.wait();
        let _ = fs::remove_dir_all(&self.folder);
    }
}
