//! The tables of Kafbat UI 1.5's pages for consumer groups and topics. It counts a lag that it cannot work out as 0.

use super::consumer_groups::{Reading, coordinator, readings};
use super::ids::{HOST, member_id};
use super::table::{Table, Width};
use super::{Output, Request};
use crate::sim::World;
use crate::sim::kafka::groups::Group;
use crate::sim::kafka::log::Topic;

/// A space more than the cells need keeps headings of several words apart.
fn column<Row>(table: &mut Table<Row>, heading: &str, cell: &dyn Fn(&Row) -> String) {
    table.column(&format!("{heading} "), Width::Longest(0), cell);
}

fn page(path: &str, name: &str) -> Output {
    let escape = |byte: u8| match byte {
        b'-' | b'_' | b'.' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    Output::of(&[&format!(
        "http://localhost:8080/ui/clusters/local/{path}{}",
        name.bytes().map(escape).collect::<String>()
    )])
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub fn pages<'a>(world: &'a World, request: &'a Request) -> impl Iterator<Item = Output> + 'a {
    let groups: Vec<_> = world.groups().iter().filter(|group| group.is_on_broker()).collect();
    let list = (!groups.is_empty()).then(|| consumers(world, &groups, request));
    let details = groups.into_iter().map(|group| details(world, group, request));
    list.into_iter().chain(details).chain(world.topics().iter().map(|topic| overview(topic, request)))
}

/// By topic and number.
fn sorted<'a>(world: &'a World, group: &'a Group) -> Vec<Reading<'a>> {
    let mut rows: Vec<Reading> = Vec::new();
    for row in readings(world, group) {
        rows.insert(rows.partition_point(|other| other.at < row.at), row);
    }
    rows
}

fn consumers(world: &World, groups: &[&Group], request: &Request) -> Output {
    let (mut output, mut table) = (page("consumer-groups", ""), Table::new(groups, request));
    column(&mut table, "Group ID", &|group| group.name.to_string());
    column(&mut table, "Num Of Members", &|group| group.members.len().to_string());
    column(&mut table, "Num Of Topics", &|group| {
        sorted(world, group).chunk_by(|a, b| a.at.topic == b.at.topic).count().to_string()
    });
    column(&mut table, "Consumer Lag", &|group| {
        readings(world, group).iter().filter_map(Reading::lag).fold(0, i64::wrapping_add).to_string()
    });
    column(&mut table, "Coordinator", &|group| coordinator(world, group).to_string());
    column(&mut table, "State", &|group| {
        let state = match group.state() {
            "Stable" => "STABLE",
            "Empty" => "EMPTY",
            "PreparingRebalance" => "PREPARING_REBALANCE",
            "CompletingRebalance" => "COMPLETING_REBALANCE",
            _ => "UNKNOWN",
        };
        state.into()
    });
    table.print(&mut output);
    output
}

fn details(world: &World, group: &Group, request: &Request) -> Output {
    let (mut output, rows) = (page("consumer-groups/", &group.name), sorted(world, group));
    let mut table = Table::new(&rows, request);
    // The page gets the two offsets only where there is a commit.
    let end = |row: &Reading| row.committed.map(|_| row.end.unwrap_or_default());
    column(&mut table, "Topic", &|row| row.at.topic.to_string());
    column(&mut table, "Partition", &|row| row.at.partition.0.to_string());
    column(&mut table, "Consumer ID", &|row| or_blank(row.owner.map(member_id)));
    column(&mut table, "Host", &|row| or_blank(row.owner.map(|_| HOST)));
    column(&mut table, "Consumer Lag", &|row| row.lag().unwrap_or(0).to_string());
    column(&mut table, "Current Offset", &|row| or_blank(row.committed));
    column(&mut table, "End offset", &|row| or_blank(end(row)));
    table.print(&mut output);
    output
}

fn overview(topic: &Topic, request: &Request) -> Output {
    let (mut output, mut table) = (page("all-topics/", &topic.name), Table::new(&topic.logs, request));
    column(&mut table, "Partition ID", &|log| log.at.partition.0.to_string());
    column(&mut table, "Replicas", &|log| {
        log.replicas.all.iter().map(|replica| replica.broker.to_string()).collect::<Vec<_>>().join(",")
    });
    column(&mut table, "First Offset", &|log| log.start().to_string());
    column(&mut table, "Next Offset", &|log| log.end().to_string());
    // A plain subtraction, which counts markers and gaps as messages.
    column(&mut table, "Message Count", &|log| (log.end() - log.start()).to_string());
    table.print(&mut output);
    output
}
