use super::*;
use crate::tools::Request;

pub fn codes(text: &str) -> String {
    of(text).findings.iter().map(|finding| finding.code).collect::<Vec<_>>().join(" ")
}

/// What `kafka-dump-log` prints of the topic `t` after `script`.
pub fn dump(script: &str) -> String {
    let timeline =
        crate::timeline::Timeline::new(&format!("producer p transactional.id=x\n{}", script.replace("; ", "\n")))
            .unwrap();
    Request { tool: 1, ..Request::default() }
        .run(&timeline.world_after(timeline.len()))
        .0
        .into_iter()
        .map(|output| output.text)
        .collect()
}

pub const COMMITTED: &str = "topic t; begin p; produce t A B by=p; commit p";

#[test]
fn a_table_gives_its_findings_worst_first() {
    for (rows, expected) in [
        ("g t 0 5 5 0 c /h c", "caught-up"),
        ("g t 0 5 6 1 c /h c; g t 1 7 8 1 c /h c", "lag-one"),
        ("g t 0 5 6 1 c /h c; g t 1 8 8 0 c /h c", "lag-one-in-part"),
        ("g t 0 - 340 - c /h c", "no-commit"),
        ("g t 0 9 5 -4 c /h c", "negative"),
        ("g t 0 9 - - c /h c", "no-end"),
        ("g t 0 0 900 900 c /h c; g t 1 0 20 20 c /h c", "behind hot-partition"),
        ("g t 0 0 900 900 c /h c; g t 1 0 800 800 c /h c", "behind"),
        ("g t 0 5 5 0 c /h c; g old 0 5 5 0 - - -", "unowned caught-up"),
        ("g t 0 5 5 0 c /h c; g - - - - - d /h d", "idle-members caught-up"),
        ("g t 0 5 50 45 - - -; h t 0 50 50 0 c /h c", "no-owners behind caught-up"),
    ] {
        assert_eq!(codes(&table(rows)), expected, "{rows}");
    }
    assert_eq!(codes(&sample("01-describe-lag-one.txt")), "no-members lag-one");
    assert_eq!(codes(&sample("02-describe-old-rebalancing.txt")), "rebalancing behind waiting-members");
}

#[test]
fn two_tables_show_whether_a_group_moves() {
    let first = table("g t 0 100 150 50 c /h c; g t 1 100 150 50 c /h c");
    for (rows, expected) in [
        ("g t 0 100 160 60 c /h c; g t 1 100 160 60 c /h c", "not-moving behind"),
        ("g t 0 100 160 60 c /h c; g t 1 160 160 0 c /h c", "stuck-partitions behind"),
        ("g t 0 110 190 80 c /h c; g t 1 110 190 80 c /h c", "falling-behind behind"),
        ("g t 0 120 170 50 c /h c; g t 1 120 170 50 c /h c", "behind keeping-pace"),
        ("g t 0 90 160 70 c /h c; g t 1 90 160 70 c /h c", "rewound behind"),
    ] {
        assert_eq!(codes(&(first.clone() + &table(rows))), expected, "{rows}");
        assert_eq!(codes(&(table(rows) + &first)), expected, "newest first: {rows}");
    }
}

#[test]
fn lag_one_is_left_open_until_a_dump_decides_it() {
    let rows = table("g t 0 2 3 1 consumer-g-1-x /h consumer-g-1");
    let open = of(&rows).findings.remove(0);
    assert!(
        open.likely.is_empty() && open.commands[0].contains("/t-0/*.log") && open.commands[0].contains(">= 2 "),
        "{open:?}"
    );
    assert_eq!(codes(&(rows.clone() + &dump("topic t; produce t A B C"))), "lag-is-record");
    // This is what the command leaves of the dump.
    let is_wanted = |line: &&str| {
        ["Dumping", "starting offset", "lastOffset: 2 ", "| offset: 2 "].iter().any(|wanted| line.contains(wanted))
    };
    let marker = rows + &dump(COMMITTED).lines().filter(is_wanted).collect::<Vec<_>>().join("\n");
    assert_eq!(codes(&marker), "lag-is-marker");
    assert_eq!(ask(&of(&marker), &["log t/0", "position g-1 t/0", "lag g t/0"]), ["1:0@1 2:[commit]", "3", "1"]);
    for (config, fix) in [
        ("spring.kafka.consumer.group-id=g", "a ContainerCustomizer"),
        ("spring.cloud.stream.bindings.a-in-0.group=g", "ListenerContainerCustomizer"),
        ("group.id=g\nenable.auto.commit=false", "commitSync()"),
        ("group.id=g\nenable.auto.offset.store=true", "librdkafka"),
    ] {
        let findings = of(&format!("{marker}\n\n{config}")).findings;
        let advice = &findings.iter().find(|finding| finding.code == "lag-is-marker").unwrap().advice;
        assert!(advice.len() == 2 && advice[0].contains(fix), "{config}: {advice:?}");
    }
}

#[test]
fn a_dump_shows_what_holds_a_group_back() {
    let text = sample("06-dump-log-transactions.txt") + &table("g loom-orders-v2 3 43 48 5 c /h c");
    let explanation = of(&text);
    assert_eq!(codes(&text), "open-transaction behind lag-contents aborted");
    assert!(explanation.findings[0].likely.contains("holds up g"));
    let queries =
        ["lso loom-orders-v2/3", "end loom-orders-v2/3", "position g-1 loom-orders-v2/3", "log loom-orders-v2/3"];
    assert_eq!(
        ask(&explanation, &queries),
        ["45", "48", "45", "40:3@40 41:3@41 42:[commit] 43:3@43 44:[abort] 45:3@45 46:3@46 47:[commit]"]
    );
    let aborted = dump(&format!("{COMMITTED}; begin p; produce t C by=p; abort p"));
    assert_eq!(codes(&(aborted + &table("g t 0 2 5 3 c /h c"))), "behind lag-is-no-record aborted");
}

#[test]
fn a_gap_is_told_from_lines_that_were_left_out() {
    let compacted = dump(
        "topic t cleanup.policy=compact segment.bytes=300; produce t A key=a; produce t B C key=b; produce t D E key=c; clean t",
    );
    assert_eq!((part(&compacted)["gaps"].clone(), codes(&compacted)), (json!([[1, 1]]), "gaps".into()));
    let whole = dump("topic t; produce t A B C");
    let cut: Vec<_> = whole.lines().filter(|line| !line.contains("ffset: 1 ")).collect();
    assert_eq!(part(&cut.join("\n"))["gaps"], json!([]));
}

#[test]
fn without_records_a_marker_has_no_verdict() {
    let text: Vec<_> = sample("06-dump-log-transactions.txt")
        .lines()
        .filter(|line| !line.starts_with('|'))
        .map(String::from)
        .collect();
    let part = part(&text.join("\n"));
    let fields = ["data_offsets", "unknown_markers", "commit_markers", "last_stable_offset", "read_committed_sees"]
        .map(|field| part[field].clone());
    assert_eq!(json!(fields), json!([[40, 41, 43, 45, 46], [42, 44, 47], [], 45, null]));
    assert_eq!(codes(&text.join("\n")), "open-transaction no-records");
}
