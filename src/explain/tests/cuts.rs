//! Nothing is concluded from what a paste lacks.

use super::findings::{COMMITTED, codes, dump};
use super::*;

const STATE: &str = "GROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\ng h:9092 (1) range Stable 2\n";
const PRODUCERS: &str = "ProducerId\tProducerEpoch\tLatestCoordinatorEpoch\tLastSequence\tLastTimestamp\t\
                         CurrentTransactionStartOffset\n";

fn case(name: &str) -> String {
    std::fs::read_to_string(format!("tests/partial-pastes/{name}")).unwrap()
}

fn keep(text: &str, wanted: &dyn Fn(&str) -> bool) -> String {
    text.lines().filter(|line| wanted(line)).map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_table_without_its_owner_column_says_nothing_of_members() {
    assert_eq!(codes(&case("cut-columns.txt")), "owners-unknown caught-up");
    for rows in [table("g t 0 5 5 0; g t 1 5 5 0"), "GROUP TOPIC PARTITION CURRENT-OFFSET LAG\ng t 0 5 0\n".into()] {
        assert_eq!(codes(&rows), "owners-unknown caught-up", "{rows}");
        assert_eq!(codes(&(rows.clone() + STATE)), "caught-up", "{rows}");
        assert_eq!(ask(&of(&(rows + STATE)), &["members g"]), ["g-1 g-2"]);
    }
    assert_eq!(codes(&table("g t 0 5 5 0 c /h c; g t 1 5 5 0")), "caught-up");
    // Two ids that are cut to the same start are not one member and an idle one.
    assert_eq!(codes(&(table("g t 0 5 5 0 consum; g t 1 5 5 0 consum") + STATE)), "caught-up");
    assert_eq!(codes(&(table("g t 0 5 5 0 c /h c; g t 1 5 5 0 c /h c") + STATE)), "idle-members caught-up");
}

#[test]
fn a_table_that_may_lack_rows_says_nothing_of_the_whole() {
    let piped = |rows| format!("$ kafka-consumer-groups.sh --describe --group g | head -3\n{}", table(rows));
    let kafbat = |more: &str| case("kafbat-live.txt").replace("3950", "3957").replace("4100", "4181") + more;
    let described = |rows| format!("Topic: t PartitionCount: 3\n{}", table(rows));
    for (paste, expected) in [
        (table("g t 1 5 5 0 c /h c"), "caught-up-in-part"),
        (table("g t 1 5 5 0 c /h c") + STATE, "caught-up-in-part"),
        (piped("g t 0 5 5 0 c /h c"), "caught-up-in-part"),
        (described("g t 0 5 5 0 c /h c"), "caught-up-in-part"),
        ("g t 0 5 5 0 c /h c".into(), "caught-up-in-part"),
        (table("g t 0 5 5 0 c /h c; g t 1 5 900 8"), "caught-up-in-part"),
        (kafbat(""), "caught-up"),
        (kafbat("not-expanded\t900\n"), "caught-up-in-part"),
        (piped("g t 0 5 6 1 c /h c"), "lag-one-in-part"),
        (piped("g t 0 5 5 0 - - -"), "no-owners-shown caught-up-in-part"),
        (described("g t 0 0 900 900 c /h c; g t 1 0 20 20 c /h c"), "behind"),
    ] {
        assert_eq!(codes(&paste), expected, "{paste}");
    }
    assert_eq!(of(&piped("g t 0 5 9 4 c /h c")).findings[0].title, "g is at least 4 offsets behind.");
}

#[test]
fn a_transaction_is_not_called_open_where_its_marker_may_have_been_cut() {
    let paste = case("grep-hides-marker-table.txt") + &case("grep-hides-marker-dump.txt");
    assert_eq!(codes(&paste), "transaction-unknown lag-contents");
    assert_eq!(ask(&of(&paste), &["lso orders/0"]), ["3"]);
    let alone = part(&case("grep-hides-marker-dump.txt"));
    assert_eq!(
        json!([alone["open_offsets"], alone["undecided_offsets"], alone["last_stable_offset"]]),
        json!([[], [2], null])
    );

    let whole = dump(&format!("{COMMITTED}; produce t C"));
    let before_marker = keep(&whole, &|line| !line.contains("ffset: 2 ") && !line.contains("ffset: 3 "));
    for (paste, expected) in [
        (keep(&whole, &|line| !line.contains("ffset: 2 ")), "transaction-unknown"),
        (format!("$ kafka-dump-log.sh --files x | head -6\n{before_marker}"), "transaction-unknown"),
        (before_marker.clone() + "baseOffset: 2 lastOffset: 2 cou", "transaction-unknown"),
        (before_marker.clone() + &table("g t 0 4 4 0 c /h c"), "transaction-unknown caught-up"),
        (before_marker.clone() + &whole, "plain-log"),
        (before_marker, "open-transaction"),
    ] {
        assert_eq!(codes(&paste), expected, "{paste}");
    }
}

#[test]
fn a_marker_beyond_missing_lines_may_be_of_another_transaction() {
    let whole = dump(&format!("{COMMITTED}; begin p; produce t C by=p; abort p"));
    let cut = keep(&whole, &|line| !line.contains("ffset: 2 ") && !line.contains("ffset: 3 "));
    assert_eq!(json!([part(&cut)["aborted_offsets"], part(&cut)["undecided_offsets"]]), json!([[], [0, 1]]));
}

#[test]
fn a_part_of_a_log_is_not_called_plain() {
    let whole = dump("topic t; produce t A B C");
    assert_eq!(codes(&whole), "plain-log");
    assert_eq!(codes(&keep(&whole, &|line| !line.contains("ffset: 1 "))), "partial-dump");
    assert_eq!(
        codes(&keep(&dump(COMMITTED), &|line| line.contains("| offset: 0") || line.contains("| offset: 1"))),
        "partial-dump"
    );
}

#[test]
fn the_leader_settles_what_a_dump_leaves_open() {
    let paste = case("grep-hides-marker-dump.txt") + PRODUCERS;
    assert_eq!(codes(&format!("{paste}3\t1\t0\t0\t1798611953131\tNone")), "transaction-ended");
    for start in ["2", "1"] {
        let explanation = of(&format!("{paste}3\t1\t0\t0\t1798611953131\t{start}"));
        assert!(explanation.findings[0].title.ends_with(&format!("of orders/0 at {start}.")));
        assert_eq!(ask(&explanation, &["lso orders/0"]), [start]);
    }
}

#[test]
fn the_console_consumer_tells_a_record_by_the_offset_that_it_prints() {
    let rows = table("g t 0 2 3 1 c /h c");
    let command = format!("$ {}\n", of(&rows).findings[0].commands[1]);
    for (output, expected) in [
        ("Offset:2\nProcessed a total of 1 messages", "lag-is-record"),
        ("Offset:3\nProcessed a total of 1 messages", "lag-not-handed"),
        ("Processed a total of 0 messages", "lag-not-handed"),
    ] {
        assert_eq!(codes(&format!("{rows}{command}{output}")), expected, "{output}");
    }
    assert_eq!(of(&(rows + "Offset:2")).notes.problems[0].key, "explain.problem.no-command");
}

#[test]
fn kafbat_uis_offsets_count_and_its_cached_lag_does_not() {
    let text = case("kafbat-live.txt");
    for text in [text.clone(), text.replace('\t', " ")] {
        let rows = part(&text)["partitions"].clone();
        assert_eq!(json!([rows[0]["lag"], rows[1]["lag"]]), json!([81, 7]));
    }
    let uncommitted = text.replace("12\t3950\t3957", "0\t\t");
    for text in [uncommitted.clone(), uncommitted.replace('\t', " ")] {
        assert_eq!(codes(&text), "behind no-commit", "{text}");
    }
    assert_eq!(part(&text.replace("\t12\t", "\tN/A\t").replace('\t', " "))["partitions"][1]["lag"], 7);
}

#[test]
fn a_commit_that_stands_still_before_a_backlog_is_not_moving() {
    assert_eq!(codes(&case("group-stops.txt")), "not-moving behind");
    assert_eq!(codes(&case("three-tables.txt")), "not-moving behind");
    let one_of_two =
        table("g t 0 100 100 0 c /h c; g t 1 7 90 83 c /h c") + &table("g t 0 100 150 50 c /h c; g t 1 95 95 0 c /h c");
    assert_eq!(codes(&one_of_two), "stuck-partitions behind");
    assert_eq!(
        codes("g t 0 100 900 800 c /h c\ng t 0 500 900 400 c /h c\ng t 0 500 900 400 c /h c"),
        "not-moving behind"
    );
}

#[test]
fn every_table_counts_in_whatever_order() {
    for (readings, expected) in [
        ([(100, 900), (500, 910), (500, 920)], "not-moving behind"),
        ([(100, 900), (100, 910), (500, 920)], "behind catching-up"),
        ([(500, 900), (100, 910), (800, 920)], "rewound behind"),
        ([(100, 200), (150, 900), (300, 920)], "uneven behind"),
        ([(100, 200), (150, 900), (250, 1000)], "falling-behind behind"),
    ] {
        let tables =
            readings.map(|(committed, end)| table(&format!("g t 0 {committed} {end} {} c /h c", end - committed)));
        for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0], [0, 2, 1], [2, 0, 1], [1, 0, 2]] {
            assert_eq!(codes(&order.map(|index| &*tables[index]).concat()), expected, "{readings:?} in {order:?}");
        }
    }
}

#[test]
fn one_dump_of_a_marker_stands_for_the_partitions_like_it() {
    let explanation = of(&(table("g t 0 2 3 1 c /h c; g t 1 7 8 1 c /h c; g t 2 1 2 1 c /h c") + &dump(COMMITTED)));
    assert_eq!(ask(&explanation, &["polled g-1", "total-lag g", "position g-1 t/1"]), ["none", "3", "8"]);
}
