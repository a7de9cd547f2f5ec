use super::*;
use serde_json::Value;

/// Commits 10 s apart from 0, each an offset with its stored lag, in which -1 is unknown.
fn window(entries: &[(i64, i64)]) -> Vec<Stored> {
    let stored = |(&(offset, lag), index): (&(i64, i64), i64)| Stored {
        offset: Offset(offset),
        time: Instant(index * 10_000),
        lag: (lag >= 0).then_some(lag),
    };
    entries.iter().zip(0..).map(stored).collect()
}

#[test]
fn the_first_rule_that_matches_decides() {
    type Commits = &'static [(i64, i64)];
    let cases: &[(Commits, i64, Rule)] = &[
        (&[], 0, Rule::NoCommits),
        (&[(7, 3), (40, 0)], 0, Rule::NoLag),
        (&[(7, 3), (38, 3)], 2, Rule::NoLag),
        (&[(7, 0), (4, 3)], 0, Rule::Rewound),
        (&[(7, 2), (4, 5), (6, 3)], 0, Rule::Rewound),
        (&[(7, 2), (4, 5), (7, 2)], 0, Rule::Shrinking),
        (&[(7, 2), (4, 5), (8, 6), (1, 13)], 0, Rule::NotShrinking),
        (&[(7, 0), (7, 9)], 0, Rule::CaughtUp),
        (&[(7, 2), (7, 9)], 2, Rule::CaughtUp),
        (&[(7, 3), (7, 9)], 2, Rule::Stalled),
        (&[(7, 1)], 0, Rule::Stalled),
        (&[(7, 1), (9, 1), (11, 1)], 0, Rule::NotShrinking),
        (&[(7, 4), (9, -1), (11, 4)], 0, Rule::NotShrinking),
        (&[(7, 4), (9, -1), (11, 3)], 0, Rule::Shrinking),
        (&[(7, 4), (9, 3), (11, 29)], 0, Rule::Shrinking),
    ];
    for &(entries, allowed_lag, rule) in cases {
        let (commits, lag) = (window(entries), entries.last().map_or(0, |(offset, _)| 40 - offset));
        let now = commits.last().map_or(Instant(0), |last| last.time);
        assert_eq!(judge(&commits, &[Offset(40)], lag, allowed_lag, now), rule, "{entries:?}");
    }
}

#[test]
fn a_stop_takes_a_whole_second_of_silence_too_many_and_no_recent_end_reached() {
    let commits = window(&[(3, 0), (6, 0), (8, 0)]);
    let rule = |ends: [i64; 2], allowed_lag, now| judge(&commits, &ends.map(Offset), 4, allowed_lag, Instant(now));
    assert_eq!(rule([9, 12], 0, 40_999), Rule::CaughtUp);
    assert_eq!(rule([9, 12], 0, 41_000), Rule::Stopped);
    assert_eq!(rule([8, 12], 0, 41_000), Rule::CaughtUp);
    assert_eq!(rule([9, 12], 3, 41_000), Rule::Stopped);
    assert_eq!(rule([9, 12], 4, 41_000), Rule::NoLag);
}

#[test]
#[ignore = "needs BURROW_CASES, the path of a file of cases"]
fn burrow_cases_from_a_file() {
    let path = std::env::var("BURROW_CASES").expect("BURROW_CASES is not set");
    let text = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let file: Value = serde_json::from_str(&text).unwrap();
    let cases = file["cases"].as_array().filter(|cases| !cases.is_empty()).expect("the file has no cases");
    let number = |value: &Value| value.as_i64().unwrap();
    for case in cases {
        let list = |field: &str| case[field].as_array().unwrap().iter();
        let stored = |(index, offset)| Stored {
            offset: Offset(number(offset)),
            time: Instant(number(&case["timestamps_ms"][index])),
            lag: case["lags"][index].as_i64(),
        };
        let commits: Vec<_> = list("offsets").enumerate().map(stored).collect();
        let ends: Vec<_> = list("broker_offsets").map(|end| Offset(number(end))).collect();
        let now = Instant(number(&case["now_s"]) * 1000);
        let rule = judge(&commits, &ends, number(&case["current_lag"]), number(&case["allowed_lag"]), now);
        assert_eq!(rule.status().name(), case["expected"], "{}: {rule:?}", case["id"]);
    }
    println!("{} cases pass", cases.len());
}
