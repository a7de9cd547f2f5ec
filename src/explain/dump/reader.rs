//! The lines of a dump, one segment file after the other.

use super::Dump;
use super::segment::Segment;
use crate::explain::account::Account;
use crate::explain::boundary::{DumpLine, dump_line, starts_a_part};
use crate::explain::describe::PartitionName;
use crate::explain::paste::{Line, extent, is_name, pipes_into};
use crate::sim::kafka::log::HIGHEST_FILL;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Reader {
    pub dumps: BTreeMap<Option<PartitionName>, Dump>,
    segment: Segment,
    /// Whether the last command may take lines off the end of its output.
    is_filtered: bool,
}

/// `…/orders-3/00000000000000000040.log`. A folder that is being deleted or moved has more after the number.
fn place(path: &str) -> Option<PartitionName> {
    let folder = path.rsplit(['/', '\\']).filter(|name| !name.is_empty()).nth(1)?;
    let is_moved = ["-delete", "-future", "-stray"].iter().any(|suffix| folder.ends_with(suffix));
    let (topic, partition) = if is_moved { folder.rsplit_once('.')?.0 } else { folder }.rsplit_once('-')?;
    Some((topic.into(), u32::try_from(partition.parse::<i32>().ok()?).ok()?)).filter(|_| is_name(topic))
}

impl Reader {
    pub fn command(&mut self, command: &str, account: &mut Account) {
        if command.contains("--") || command.contains('|') {
            self.end_segment(account);
            self.is_filtered = pipes_into(command, &["head"]);
        }
    }

    pub fn end_input(&mut self, account: &mut Account) {
        self.end_segment(account);
        self.is_filtered = false;
    }

    pub fn read(&mut self, lines: &[Line], account: &mut Account) -> Option<usize> {
        let Some((kind, text)) = dump_line(&lines[0].text) else {
            // The tool's own report of gaps, which the offsets show as well.
            let is_report =
                ["is followed by", "Non-consecutive offsets in"].iter().any(|words| lines[0].text.contains(words));
            return self
                .segment
                .lines
                .as_mut()
                .filter(|_| is_report)
                .map(|[_, last]| *last = lines[0].number.max(*last))
                .map(|()| 1);
        };
        let taken = match kind {
            DumpLine::File => self.begin_file(text, lines, account),
            _ if self.segment.is_index => 1,
            DumpLine::Start => self.begin_at(text, &lines[0], account),
            DumpLine::Batch => self.segment.read_batch(text, lines, account),
            DumpLine::Record => self.segment.read_record(text, lines, account),
        };
        let [first, last] = extent(&lines[..taken]);
        self.segment.lines = Some([self.segment.lines.map_or(first, |[from, _]| from.min(first)), last]);
        Some(taken)
    }

    fn begin_file(&mut self, text: &str, lines: &[Line], account: &mut Account) -> usize {
        self.end_segment(account);
        let (mut path, mut taken) = (text["Dumping ".len()..].trim().to_string(), 1);
        let is_whole = |path: &str| {
            [".log", "index", ".snapshot", ".checkpoint", ".deleted"].iter().any(|end| path.ends_with(end))
        };
        while !is_whole(&path) && taken < lines.len().min(4) && !starts_a_part(&lines[taken..]) {
            path += lines[taken].text.trim();
            taken += 1;
        }
        self.segment.has_path = true;
        (self.segment.at, self.segment.is_index) =
            (place(&path), path.ends_with("index") || path.ends_with(".snapshot"));
        taken
    }

    fn begin_at(&mut self, text: &str, line: &Line, account: &mut Account) -> usize {
        if self.segment.batches > 0 {
            self.end_segment(account);
        }
        self.segment.has_start = true;
        match text
            .split(':')
            .nth(1)
            .and_then(|offset| offset.trim().parse().ok())
            .filter(|base| (0..HIGHEST_FILL).contains(base))
        {
            Some(base) => (self.segment.next, self.segment.dump.end) = (Some((0, base)), base),
            None => account.problem(line.alone(), "explain.problem.field", &[&"starting offset"]),
        }
        1
    }

    fn end_segment(&mut self, account: &mut Account) {
        self.segment.end_batch();
        self.segment.dump.is_cut = self.is_filtered || self.segment.looks_cut();
        let Segment { at, dump, lines: Some(lines), is_index, batches, next, .. } = std::mem::take(&mut self.segment)
        else {
            return;
        };
        if is_index || (batches == 0 && next.is_none()) {
            return account.ignore(lines, "explain.ignored.index");
        }
        let name = at.as_ref().map_or("?".into(), |(topic, partition)| format!("{topic}/{partition}"));
        account.read(lines, "explain.read.dump", &[&name, &batches]);
        match self.dumps.get_mut(&at) {
            Some(known) => known.absorb(dump),
            None => _ = self.dumps.insert(at, Dump { file: account.file.clone(), ..dump }),
        }
    }
}
