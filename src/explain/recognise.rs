//! Hands each stretch of a paste to the reader that knows it.

use super::account::Account;
use super::facts::Facts;
use super::paste::{Line, extent, is_prompt};
use super::undecoded::Undecoded;
use super::{config, describe, dump, probes};

#[derive(Default)]
pub struct Readers {
    tables: describe::Reader,
    dumps: dump::Reader,
    probes: probes::Reader,
    configs: config::Reader,
    undecoded: Undecoded,
}

impl Readers {
    /// Reads one input.
    pub fn read(&mut self, mut lines: &[Line], account: &mut Account) {
        self.undecoded.note(&account.file, lines);
        while !lines.is_empty() {
            lines = &lines[self.read_some(lines, account).clamp(1, lines.len())..];
        }
        self.tables.end_input(account);
        self.dumps.end_input(account);
        self.probes.end_input();
        self.configs.end_input();
    }

    /// Each reader gives the number of lines that it has taken, or `None` if the first is not for it.
    fn read_some(&mut self, lines: &[Line], account: &mut Account) -> usize {
        if lines[0].is_blank() {
            return 1;
        }
        let taken = (self.dumps.read(lines, account))
            .or_else(|| self.command(lines, account))
            .or_else(|| self.probes.read(&lines[0], account))
            .or_else(|| self.configs.read_log(lines, account))
            .or_else(|| self.tables.read(lines, account))
            .or_else(|| self.configs.read_file(lines, account));
        taken.unwrap_or_else(|| {
            self.tables.pass_over(&lines[0], account);
            1
        })
    }

    fn command(&mut self, lines: &[Line], account: &mut Account) -> Option<usize> {
        let text = lines[0].text.trim();
        if !is_prompt(text.strip_prefix("# ").unwrap_or(text)) {
            return None;
        }
        let goes_on = |line: &&Line| line.text.trim_end().ends_with(['\\', '^', '`']) && !line.text.contains("```");
        let lines = &lines[..lines.len().min(lines.iter().take(20).take_while(goes_on).count() + 1)];
        let command: Vec<_> =
            lines.iter().map(|line| line.text.trim_end().trim_end_matches(['\\', '^', '`'])).collect();
        let command = command.join(" ");
        self.tables.command(&command);
        self.dumps.command(&command, account);
        self.probes.command(&command);
        self.configs.command(text);
        account.ignore(extent(lines), "explain.ignored.prompt");
        Some(lines.len())
    }

    pub fn finish(mut self, profiles: Option<&str>, account: &mut Account) -> Facts {
        let mut setups = self.configs.finish(profiles, account);
        self.undecoded.sift_tables(&mut self.tables.describes, &mut self.tables.topics);
        self.undecoded.sift_dumps(&mut self.dumps.dumps);
        self.undecoded.sift_setups(&mut setups);
        self.undecoded.report(account);
        Facts::gather(self.tables, self.dumps.dumps, self.probes, setups, account)
    }
}
