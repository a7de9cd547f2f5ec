//! What two of the suggested commands print: the console consumer, and `kafka-transactions describe-producers`.
//!
//! Neither names its partition, so that is taken from the command above it.

use super::account::Account;
use super::describe::{PartitionName, number};
use super::paste::{Line, option, squeeze};
use std::collections::BTreeMap;

const PRODUCERS_HEADING: &str =
    "produceridproducerepochlatestcoordinatorepochlastsequencelasttimestampcurrenttransactionstartoffset";

/// A producer as a partition's leader knows it.
pub struct Producer {
    pub at: Option<PartitionName>,
    pub id: i64,
    /// Where its open transaction began, if it has one.
    pub open_since: Option<i64>,
}

#[derive(Default)]
pub struct Reader {
    /// For each offset that the console consumer was started at, whether it was handed a record from there.
    pub handed: BTreeMap<(PartitionName, i64), bool>,
    pub producers: Vec<Producer>,
    at: Option<PartitionName>,
    offset: Option<i64>,
    is_in_producers: bool,
}

fn is_producers_heading(text: &str) -> bool {
    text.contains("ProducerId") && squeeze(text) == PRODUCERS_HEADING
}

/// `Some(None)` if the console consumer says that it was handed nothing.
fn printed_offset(text: &str) -> Option<Option<i64>> {
    match text.trim() {
        "Processed a total of 0 messages" => Some(None),
        text => number(text.strip_prefix("Offset:")?).map(Some),
    }
}

pub fn starts(text: &str) -> bool {
    is_producers_heading(text) || printed_offset(text).is_some()
}

impl Reader {
    pub fn command(&mut self, command: &str) {
        if command.contains("--") {
            let partition = option(command, "--partition").and_then(|partition| partition.parse().ok());
            self.at = option(command, "--topic").map(String::from).zip(partition);
            self.offset = option(command, "--offset").and_then(number);
        }
        self.is_in_producers = false;
    }

    pub fn read(&mut self, line: &Line, account: &mut Account) -> Option<usize> {
        if let Some(printed) = printed_offset(&line.text) {
            let Some((at, offset)) = self.at.clone().zip(self.offset) else {
                account.problem(line.alone(), "explain.problem.no-command", &[]);
                return Some(1);
            };
            self.handed.entry((at, offset)).or_insert(printed == Some(offset));
            account.read(line.alone(), "explain.read.console", &[]);
            return Some(1);
        }
        if is_producers_heading(&line.text) {
            self.is_in_producers = true;
        } else {
            let producer = self.is_in_producers.then(|| self.producer(&line.text)).flatten();
            self.is_in_producers = producer.is_some();
            self.producers.push(producer?);
        }
        account.read(line.alone(), "explain.read.producers", &[]);
        Some(1)
    }

    fn producer(&self, text: &str) -> Option<Producer> {
        let [id, _, _, _, _, start] = text.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let open_since = if start == "None" { None } else { Some(number(start).filter(|start| *start >= 0)?) };
        Some(Producer { at: self.at.clone(), id: number(id)?, open_since })
    }

    pub fn end_input(&mut self) {
        (self.at, self.offset, self.is_in_producers) = (None, None, false);
    }
}
