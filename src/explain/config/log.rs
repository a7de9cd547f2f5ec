//! The block that a Java client logs when it starts (Kafka's `AbstractConfig.logAll`).

use super::{Client, NoVerdict, Origin, Role, Setting, Setup, framework};
use crate::explain::account::Account;
use crate::explain::boundary::{LOG_HEADING, log_heading, starts_a_part};
use crate::explain::paste::{Line, extent, is_logged, is_topic};

/// A log of many restarts repeats its blocks.
const MOST_CLIENTS: usize = 200;
const MOST_SETTINGS: usize = 500;
/// How many other lines may stand between two settings.
const MOST_BETWEEN: usize = 4;

#[derive(Default)]
pub struct Log {
    setup: Setup,
    shows_spring: bool,
    /// One that is not modelled, and that a line of the log shows.
    framework: Option<&'static str>,
}

/// `\tmax.poll.records = 500`, after whatever the logger has put first. With how many words that is.
fn setting(text: &str) -> Option<(usize, &str, &str)> {
    let (before, value) = text.split_once(" = ").or_else(|| Some((text.trim_end().strip_suffix(" =")?, "")))?;
    let name = before.split_whitespace().last()?;
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.');
    (is_plain && (name.contains('.') || matches!(name, "acks" | "retries")))
        .then(|| (before.split_whitespace().count() - 1, name, value))
}

/// Without the marks of Java's `toString`.
pub fn plain_value(value: &str) -> Option<String> {
    let value = value.trim();
    let value = value
        .strip_prefix('[')
        .and_then(|list| list.strip_suffix(']'))
        .map_or(value.into(), |list| list.replace(", ", ","));
    (value != "null").then(|| value.replace("class ", ""))
}

impl Log {
    pub fn read(&mut self, lines: &[Line], account: &mut Account) -> Option<usize> {
        let text = &*lines[0].text;
        // Spring Boot's own layout has three dashes before the thread.
        let marks = ["ntainer#", "KafkaMessageListenerContainer", "o.s.k.", " --- ["];
        self.shows_spring |= is_logged(text) && marks.iter().any(|mark| text.contains(mark));
        if self.framework.is_none() && is_logged(text) {
            // Kafka Streams marks its own clients, and may run beside others.
            self.framework = framework::in_log(text).filter(|name| *name != framework::STREAMS);
        }
        if self.read_remark(text) {
            account.read(lines[0].alone(), "explain.read.log-remark", &[]);
            return Some(1);
        }
        let (class, first) = log_heading(lines)?;
        let (settings, taken) = block(lines, first, account);
        let role = [("Consumer", Role::Consumer), ("Producer", Role::Producer)]
            .into_iter()
            .find(|(name, _)| class.ends_with(name));
        let span = extent(&lines[..taken]);
        match role {
            Some(_) if settings.is_empty() => account.problem(span, "explain.problem.no-settings", &[]),
            Some(_) if self.setup.clients.len() >= MOST_CLIENTS => account.ignore(span, "explain.ignored.many-clients"),
            Some((name, role)) => {
                account.read(span, "explain.read.log", &[&name]);
                let obstacle =
                    settings.iter().find_map(|(_, value, _)| framework::in_log(value)).map(NoVerdict::Framework);
                let mut client = Client { is_logged: true, obstacle, ..Client::new(role) };
                for (name, value, line) in
                    settings.into_iter().filter(|(name, ..)| role.has(name) && !super::keys::is_unread(name))
                {
                    let origin = Origin::Line(account.file.clone(), line);
                    client.set(
                        Setting { name: name.into(), value: plain_value(&value), key: name.into(), origin, flaw: None },
                        &mut self.setup.remarks,
                    );
                }
                self.setup.file = account.file.clone();
                self.setup.clients.push(client);
            }
            None => account.ignore(span, "explain.ignored.other-client"),
        }
        Some(taken)
    }

    /// The client's version, and the topics of a group.
    fn read_remark(&mut self, text: &str) -> bool {
        if let Some((_, version)) = text.split_once("Kafka version") {
            let version = version.trim_start_matches([' ', ':']).split_whitespace().next().unwrap_or_default();
            let is_version = version.starts_with(|letter: char| letter.is_ascii_digit()) && version.len() < 30;
            self.setup.version = self.setup.version.take().or(is_version.then(|| version.into()));
            return is_version;
        }
        let Some((lead, topics)) = text.split_once("Subscribed to topic(s): ") else { return false };
        let group = lead.split_once("groupId=").and_then(|(_, rest)| rest.split(']').next());
        for client in
            self.setup.clients.iter_mut().filter(|client| client.role == Role::Consumer && client.group() == group)
        {
            client.topics =
                topics.split(',').map(str::trim).filter(|topic| is_topic(topic)).take(100).map(String::from).collect();
        }
        true
    }

    pub fn finish(mut self) -> Option<Setup> {
        for client in &mut self.setup.clients {
            client.obstacle = client.obstacle.take().or(self.framework.map(NoVerdict::Framework));
        }
        // Spring turns auto-commit off. With it on, this is more likely a client that the application made itself.
        for client in self.setup.clients.iter_mut().filter(|client| client.role == Role::Consumer) {
            client.is_spring =
                self.shows_spring && client.obstacle.is_none() && client.value("enable.auto.commit") == Some("false");
        }
        (!self.setup.clients.is_empty()).then_some(Setup { kind: "client-config-log", ..self.setup })
    }
}

/// Each name with its value and line. The names come in alphabetical order, which tells where a block ends.
fn block<'a>(lines: &'a [Line], first: usize, account: &mut Account) -> (Vec<(&'a str, String, usize)>, usize) {
    let (mut settings, mut taken) = (Vec::<(&str, String, usize)>::new(), first);
    let mut own_lead = None;
    // In a JSON log the block is one message, and its lines share their number.
    let is_one_message = lines.get(first).is_some_and(|line| line.number == lines[0].number);
    for (index, line) in lines.iter().enumerate().skip(first) {
        if settings.len() >= MOST_SETTINGS || is_one_message && line.number != lines[0].number {
            break;
        }
        // Another message may name a setting too. It has more words before it, or names one that has been given.
        let is_own = |(lead, name, _): &(usize, &str, &str)| {
            *lead <= *own_lead.get_or_insert(*lead) && !settings.iter().any(|(known, ..)| known == name)
        };
        let Some((_, name, value)) = setting(&line.text).filter(is_own) else {
            if index - taken >= MOST_BETWEEN || starts_a_part(&lines[index..]) {
                break;
            }
            continue;
        };
        let between = &lines[taken..index];
        if line.text.contains(LOG_HEADING)
            || (!between.is_empty() && settings.last().is_some_and(|(last, ..)| *last >= name))
        {
            break;
        }
        for other in between.iter().filter(|other| !other.is_blank()) {
            match settings.last_mut().filter(|_| !between.iter().any(|line| is_logged(&line.text) || line.is_blank())) {
                Some((_, wrapped, _)) if wrapped.len() + lines[taken - 1].text.len() > 60 => *wrapped += &other.text,
                _ => account.ignore(other.alone(), "explain.ignored.other"),
            }
        }
        settings.push((name, value.into(), line.number));
        taken = index + 1;
    }
    (settings, taken)
}
