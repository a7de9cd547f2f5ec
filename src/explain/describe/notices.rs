//! What stands around the tables: commands, warnings, and the top of a page of Kafbat UI.

use super::{Reader, State};
use crate::explain::account::Account;
use crate::explain::paste::{Line, extent, is_name, option, pipes_into, squeeze};

pub fn state_named(word: &str) -> Option<State> {
    Some(match &*squeeze(word) {
        "stable" => State::Stable,
        "empty" => State::Empty,
        "preparingrebalance" | "completingrebalance" | "awaitingsync" | "assigning" | "reconciling" => {
            State::Rebalancing
        }
        "dead" => State::Missing,
        _ => return None,
    })
}

/// Kafka's `ConsumerGroupCommand.shouldPrintMemberState`, and its error since 4.0.
pub fn of_group(text: &str) -> Option<(&str, State)> {
    const QUOTES: [char; 4] = ['\'', '`', '‘', '’'];
    const ENDINGS: [(&str, State); 4] = [
        (" has no active members", State::Empty),
        (" is rebalancing", State::Rebalancing),
        // Up to 0.10.1 the tool could not tell the two apart.
        (" does not exist or is rebalancing", State::Rebalancing),
        (" does not exist", State::Missing),
    ];
    let (name, state) = match text.split_once("GroupIdNotFoundException: Group ") {
        Some((_, rest)) => (rest.rsplit_once(" not found")?.0, State::Missing),
        None => {
            let (_, rest) = text.split_once("Consumer group ")?;
            ENDINGS.iter().find_map(|(ending, state)| {
                Some((rest.split_once(ending)?.0.strip_prefix(QUOTES)?.strip_suffix(QUOTES)?, *state))
            })?
        }
    };
    is_name(name).then_some((name, state))
}

/// A line of `kafka-topics --describe`: the topic, and how many partitions it has at least.
pub fn of_topic(text: &str) -> Option<(&str, u32)> {
    let rest = text.trim_start().strip_prefix("Topic:")?;
    let after = |label| rest.split_once(label)?.1.split_whitespace().next()?.parse::<u16>().ok().map(u32::from);
    let partitions = after("PartitionCount:").or_else(|| Some(after("Partition:")? + 1))?;
    rest.split_whitespace().next().filter(|name| is_name(name)).map(|name| (name, partitions))
}

fn unescape(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let byte = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(byte.unwrap_or(b'%'));
        bytes.extend(piece.bytes().skip(if byte.is_some() { 2 } else { 0 }));
    }
    crate::script::normalise(&String::from_utf8_lossy(&bytes))
}

fn in_address(text: &str) -> Option<String> {
    let (_, name) = text.split_once("/ui/clusters/")?.1.split_once("/consumer-groups/")?;
    Some(unescape(name.trim().split(['?', '/', '\'']).next()?))
}

/// The partition of a line of `kafka-topics --describe`, if it has no leader. Old versions print -1.
fn without_leader(text: &str) -> Option<u32> {
    let after = |label| text.split_once(label)?.1.split_whitespace().next();
    matches!(after("Leader:")?, "none" | "-1").then(|| after("Partition:")?.parse().ok())?
}

impl Reader {
    /// A command ends the table before it, and may name the group of the next.
    pub fn command(&mut self, command: &str) {
        if command.contains("--") || command.contains("/ui/clusters/") {
            self.apply_notice();
            self.group = option(command, "--group")
                .map(String::from)
                .or_else(|| in_address(command))
                .filter(|name| is_name(name));
            (self.layout, self.topic) = (None, None);
        }
        if command.contains("--") || command.contains('|') {
            self.is_filtered = pipes_into(command, &["head", "tail"]);
        }
        (self.has_rows, self.has_flaw) = (false, false);
    }

    pub(super) fn read_notice(&mut self, lines: &[Line], account: &mut Account) -> Option<usize> {
        let line = &lines[0];
        // A long name makes the notice wrap.
        let joined = lines
            .get(1)
            .filter(|_| line.text.contains("Consumer group '"))
            .map(|next| format!("{}{}", line.text, next.text));
        let whole = of_group(&line.text).map(|found| (found, 1));
        if let Some(((name, state), taken)) = whole.or_else(|| of_group(joined.as_deref()?).map(|found| (found, 2))) {
            self.apply_notice();
            (self.group, self.notice) = (Some(name.into()), Some((name.into(), state, extent(&lines[..taken]))));
            return Some(taken);
        }
        if let Some((name, partitions)) = of_topic(&line.text) {
            let known = self.topics.entry(name.into()).or_default();
            *known = partitions.max(*known);
            self.leaderless.extend(without_leader(&line.text).map(|partition| (name.into(), partition)));
            account.read(line.alone(), "explain.read.topics", &[]);
            return Some(1);
        }
        if let Some(name) = in_address(&line.text).filter(|name| is_name(name)) {
            self.group = Some(name);
            return Some(1);
        }
        self.read_page_top(lines)
    }

    /// "Consumers", the group's name, "State" and its value, each on a line of its own.
    fn read_page_top(&mut self, lines: &[Line]) -> Option<usize> {
        let beside = lines[0].text.trim().strip_prefix("Consumers")?.trim_start_matches([' ', '/']);
        let mut below = lines.iter().enumerate().take(12).skip(1).map(|(index, line)| (index, line.text.trim()));
        let mut next = || below.find(|(_, text)| !matches!(*text, "" | "/" | "Export CSV"));
        let name = if beside.is_empty() { next()?.1 } else { beside };
        next().filter(|(_, text)| *text == "State" && is_name(name))?;
        let (last, state) = next()?;
        self.apply_notice();
        self.group = Some(name.into());
        self.notice = state_named(state).map(|state| (name.into(), state, extent(&lines[..=last])));
        Some(last + 1)
    }
}
