//! The tables of `kafka-consumer-groups`, the old offset checker and Kafbat UI, and the topics of `kafka-topics`.

mod cells;
mod header;
mod notices;
mod rows;
mod wrapped;

use super::account::{Account, Lines};
use super::paste::{Line, extent, is_logged};
use header::{Layout, Sort};
use rows::Entry;
use std::collections::{BTreeMap, BTreeSet};

pub use cells::number;

/// Stands for a topic whose name the paste does not give.
pub const SOME_TOPIC: &str = "my-topic";
pub const SOME_GROUP: &str = "my-group";

/// A topic and a partition.
pub type PartitionName = (String, u32);

/// The groups at one moment.
#[derive(Debug, Default)]
pub struct Describe {
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "only the command line's JSON has it"))]
    pub file: String,
    pub groups: BTreeMap<String, Group>,
    pub wrap_width: Option<usize>,
    lines: Option<Lines>,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub rows: BTreeMap<PartitionName, Row>,
    pub state: Option<State>,
    /// By member id.
    pub members: BTreeMap<String, Member>,
    /// How many members the coordinator counts.
    pub size: Option<usize>,
    /// A filter such as `grep` has been at its table, or one of the rows could not be read.
    pub may_lack_rows: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub committed: Option<i64>,
    pub end: Option<i64>,
    pub owner: Owner,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    /// The row has no such cell.
    Unknown,
    Nobody,
    Member(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Member {
    pub client: String,
    pub is_idle: bool,
    /// Its row ends in its id, which may then be the start of several.
    pub is_cut: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Stable,
    Empty,
    Rebalancing,
    Missing,
}

impl Row {
    pub fn lag(&self) -> Option<i64> {
        Some(self.end? - self.committed?)
    }

    pub fn member(&self) -> Option<&String> {
        if let Owner::Member(id) = &self.owner { Some(id) } else { None }
    }
}

impl Group {
    #[cfg(not(target_arch = "wasm32"))]
    pub fn known_lag(&self) -> i64 {
        total(self.rows.values().filter_map(Row::lag))
    }

    /// A negative lag does not make up for a positive one.
    pub fn backlog(&self) -> i64 {
        total(self.rows.values().filter_map(Row::lag).map(|lag| lag.max(0)))
    }

    pub fn shows_owners(&self) -> bool {
        self.rows.values().all(|row| row.owner != Owner::Unknown)
    }

    /// Whether every member that has a partition can be counted in the rows.
    fn shows_all_owners(&self) -> bool {
        let has_predecessor = |(topic, partition): &PartitionName| {
            *partition == 0 || self.rows.contains_key(&(topic.clone(), partition - 1))
        };
        !self.rows.is_empty()
            && !self.may_lack_rows
            && self.shows_owners()
            && self.rows.keys().all(has_predecessor)
            && !self.members.values().any(|member| member.is_cut)
    }

    /// Newer tools give a member without partitions no row, so only their count may tell of it.
    pub fn idle_members(&self) -> usize {
        let unlisted =
            self.size.filter(|_| self.shows_all_owners()).map_or(0, |size| size.saturating_sub(self.members.len()));
        self.members.values().filter(|member| member.is_idle).count() + unlisted
    }
}

#[derive(Default)]
pub struct Reader {
    pub describes: Vec<Describe>,
    pub topics: BTreeMap<String, u32>,
    pub leaderless: BTreeSet<PartitionName>,
    current: Describe,
    layout: Option<Layout>,
    /// Whether the present table has given a row.
    has_rows: bool,
    /// The group and partition of its last row.
    last_row: Option<(String, PartitionName)>,
    /// Whether the last command filters its output.
    is_filtered: bool,
    /// Whether a line of the present table could not be read.
    has_flaw: bool,
    /// For tables without these columns.
    group: Option<String>,
    topic: Option<String>,
    /// The topics that Kafbat UI lists for each group. One that is not expanded has no rows.
    listed: BTreeSet<(String, String)>,
    /// What a notice said of a group. It belongs to the rows that follow, which may begin a later moment.
    notice: Option<(String, State, Lines)>,
}

/// A sum that cannot overflow.
pub fn total(numbers: impl IntoIterator<Item = i64>) -> i64 {
    numbers.into_iter().fold(0, i64::saturating_add)
}

pub fn starts(lines: &[Line]) -> bool {
    notices::of_group(&lines[0].text).is_some()
        || notices::of_topic(&lines[0].text).is_some()
        || Layout::read(lines).is_some()
}

impl Reader {
    pub fn read(&mut self, lines: &[Line], account: &mut Account) -> Option<usize> {
        if let Some(taken) = self.read_notice(lines, account) {
            return Some(taken);
        }
        if let Some((layout, taken)) = Layout::read(lines) {
            match layout.sort {
                Sort::Other => account.ignore(extent(&lines[..taken]), "explain.ignored.table"),
                _ if !self.has_rows => self.cover(extent(&lines[..taken])),
                _ => {}
            }
            (self.layout, self.has_rows, self.has_flaw) = (Some(layout), false, false);
            return Some(taken);
        }
        let (entry, taken) = self.read_row(lines, account)?;
        self.take(entry, extent(&lines[..taken]), account);
        Some(taken)
    }

    fn read_row(&mut self, lines: &[Line], account: &mut Account) -> Option<(Entry, usize)> {
        let Some(layout) = &self.layout else {
            let entry =
                Layout::guesses().iter().find_map(|layout| layout.entry(&lines[0].text).ok().filter(Entry::adds_up))?;
            account.assume_of(lines[0].alone(), "explain.assumed.columns", &[]);
            return Some((entry, 1));
        };
        if let Some((entry, taken, width)) = wrapped::row(layout, lines) {
            self.current.wrap_width = self.current.wrap_width.or(width);
            return Some((entry, taken));
        }
        layout.entry(&lines[0].text).ok().filter(|_| layout.wrap.is_none()).map(|entry| (entry, 1))
    }

    /// Accounts for a line that no reader has taken.
    pub fn pass_over(&mut self, line: &Line, account: &mut Account) {
        let numbers = line.text.split([' ', '\t', ',', ';', '|']).filter(|cell| cells::is_number(cell)).count();
        match &self.layout {
            Some(layout) if layout.sort == Sort::Other && numbers > 0 => {
                account.ignore(line.alone(), "explain.ignored.table")
            }
            Some(layout) if layout.may_be_row(&line.text, numbers) && !is_logged(&line.text) => {
                match layout.entry(&line.text) {
                    Err(flaw) if layout.wrap.is_none() => account.problem(line.alone(), flaw.key, &[&flaw.detail]),
                    _ => account.problem(line.alone(), "explain.problem.wrapped", &[]),
                }
                // It may have been a row of the group before it, or of the one after.
                let before = self.last_row.as_ref().filter(|_| self.has_rows);
                if let Some(group) = before.and_then(|(name, _)| self.current.groups.get_mut(name)) {
                    group.may_lack_rows = true;
                }
                self.has_flaw = true;
            }
            _ => account.ignore(line.alone(), "explain.ignored.other"),
        }
    }

    fn take(&mut self, entry: Entry, lines: Lines, account: &mut Account) {
        if let Entry::Topic(topic) = entry {
            self.layout = self.layout.take().map(Layout::of_topics);
            let group = self.group.as_deref().unwrap_or(SOME_GROUP);
            self.listed.extend(topic.clone().map(|topic| (group.into(), topic)));
            self.topic = topic.or(self.topic.take());
            return;
        }
        let name = entry.group().or(self.group.as_deref()).map(String::from).unwrap_or_else(|| {
            account.assume_of(lines, "explain.assumed.group", &[&SOME_GROUP]);
            SOME_GROUP.into()
        });
        match entry {
            Entry::Partition { topic, partition, row, member, .. } => {
                let topic = topic.or(self.topic.clone()).unwrap_or_else(|| {
                    account.assume_of(lines, "explain.assumed.topic", &[&SOME_TOPIC]);
                    SOME_TOPIC.into()
                });
                let at = (topic, partition);
                let last_row = self.last_row.replace((name.clone(), at.clone()));
                // Without a heading, or after other rows, the same row again is the same partition at a later time.
                let is_next = self.layout.is_some() && self.has_rows && last_row == self.last_row;
                match self.current.groups.get(&name).and_then(|group| group.rows.get(&at)) {
                    Some(known) if *known == row && is_next => {
                        return account.ignore(lines, "explain.ignored.twice");
                    }
                    Some(_) => self.end_moment(account),
                    None => {}
                }
                let group = self.current.groups.entry(name.clone()).or_default();
                group.may_lack_rows |= self.is_filtered || self.has_flaw || self.layout.is_none();
                group.members.extend(row.member().map(|id| (id.clone(), member)));
                group.rows.insert(at, row);
            }
            Entry::Member { id, member, .. } => {
                _ = self.current.groups.entry(name.clone()).or_default().members.insert(id, member)
            }
            Entry::State { state, size, .. } => {
                let group = self.current.groups.entry(name.clone()).or_default();
                (group.state, group.size) = (state.or(group.state), Some(size));
            }
            Entry::Topic(_) => {}
        }
        if self.notice.as_ref().is_some_and(|(about, ..)| *about == name) {
            self.apply_notice();
        }
        self.has_rows = true;
        self.cover(lines);
    }

    fn apply_notice(&mut self) {
        if let Some((name, state, lines)) = self.notice.take() {
            self.current.groups.entry(name).or_default().state = Some(state);
            self.cover(lines);
        }
    }

    fn cover(&mut self, [first, last]: Lines) {
        self.current.lines =
            Some(self.current.lines.map_or([first, last], |[from, to]| [from.min(first), to.max(last)]));
    }

    fn end_moment(&mut self, account: &mut Account) {
        let mut describe = Describe { file: account.file.clone(), ..std::mem::take(&mut self.current) };
        let Some(lines) = describe.lines else { return };
        if describe.groups.is_empty() {
            return account.problem(lines, "explain.problem.no-rows", &[]);
        }
        for (name, group) in &mut describe.groups {
            let mut topics = self.listed.range((name.clone(), String::new())..).take_while(|(its, _)| its == name);
            let has_rows =
                |topic: &String| group.rows.range((topic.clone(), 0)..=(topic.clone(), u32::MAX)).next().is_some();
            group.may_lack_rows |= !topics.all(|(_, topic)| has_rows(topic));
        }
        let rows: usize = describe.groups.values().map(|group| group.rows.len()).sum();
        account.read(lines, "explain.read.describe", &[&describe.groups.len(), &rows]);
        if let Some(width) = describe.wrap_width {
            account.assume_of(lines, "explain.assumed.wrapped", &[&width]);
        }
        self.describes.push(describe);
    }

    pub fn end_input(&mut self, account: &mut Account) {
        self.apply_notice();
        self.end_moment(account);
        (self.layout, self.group, self.topic, self.has_rows) = (None, None, None, false);
        (self.is_filtered, self.has_flaw, self.listed) = Default::default();
    }
}
