//! Advice to change a setting is searched before it is given.

use super::*;
use crate::explain::fix::Outcome;
use crate::explain::{Finding, Search};

const BOOT: &str = "spring.kafka.consumer.group-id=billing\nspring.kafka.consumer.isolation-level=read_committed\n";
const ASYNC_ACKS: &str = "spring.kafka.listener.ack-mode=manual\nspring.kafka.listener.async-acks=true\n";
const EARLIEST: &str = "spring.kafka.consumer.auto-offset-reset=earliest\n";

fn marker_lag() -> String {
    table("billing t 0 2 3 1 c /h c") + &findings::dump(findings::COMMITTED) + "\n"
}

fn finding(explanation: &Explanation, code: &str) -> Finding {
    let found = explanation.findings.iter().find(|finding| finding.code == code);
    found.unwrap_or_else(|| panic!("no {code} in {:?}", explanation.findings)).clone()
}

fn searched(text: &str, code: &str) -> Finding {
    let mut explanation = of(text);
    explanation.search_fixes(&WORDS);
    finding(&explanation, code)
}

#[test]
fn fix_tx_offsets_is_never_advised_with_async_acks() {
    for (paste, code) in [
        (format!("{BOOT}{EARLIEST}{ASYNC_ACKS}"), "leaves-markers"),
        (format!("{}{BOOT}{ASYNC_ACKS}", marker_lag()), "lag-is-marker"),
    ] {
        let (unsearched, searched) = (finding(&of(&paste), code), searched(&paste, code));
        for finding in [&unsearched, &searched] {
            assert!(finding.advice[0].starts_with("Do not turn on fixTxOffsets"), "{finding:?}");
            assert!(!finding.advice.concat().contains("setFixTxOffsets"), "{finding:?}");
        }
        assert!(searched.advice[0].contains("The failure search finds a loss"), "{searched:?}");
    }
}

#[test]
fn a_manual_offset_store_is_left_off() {
    let paste = marker_lag() + "group.id=billing\nauto.offset.reset=earliest\nenable.auto.offset.store=false\n";
    let (unsearched, searched) = (finding(&of(&paste), "lag-is-marker"), searched(&paste, "lag-is-marker"));
    assert!(unsearched.advice[0].starts_with("Leave enable.auto.offset.store off"), "{unsearched:?}");
    assert!(searched.advice[0].contains("The failure search finds a loss"), "{searched:?}");
    // Without a configuration, the store may be off as well.
    assert!(finding(&of(&marker_lag()), "lag-is-marker").advice.concat().contains("is false, leave it so"));
}

#[test]
fn a_harmless_fix_is_given_and_says_so() {
    let binding = "spring.cloud.stream.bindings.a-in-0.destination=t\n";
    for (paste, code, advice) in [
        (BOOT.to_string(), "leaves-markers", "setFixTxOffsets(true)"),
        (marker_lag() + BOOT + EARLIEST, "lag-is-marker", "setFixTxOffsets(true)"),
        (binding.into(), "anonymous-group", "Give the binding a group"),
        (binding.replace("-in-", "-out-"), "binder-acks", "required-acks=all"),
    ] {
        let finding = searched(&paste, code);
        assert_eq!(finding.fixes[0].outcome, Outcome::BreaksNothing, "{finding:?}");
        assert!(finding.advice[0].contains(advice) && finding.advice[0].ends_with("breaks nothing."), "{finding:?}");
    }
}

#[test]
fn moving_a_key_is_a_change_too() {
    let finding = searched("spring.kafka.producer.retries=5\nspring.kafka.acks=0\n", "misplaced-key");
    assert_eq!(finding.fixes[0].outcome, Outcome::Loses, "{finding:?}");
    assert!(finding.advice[0].starts_with("Do not set acks=0."), "{finding:?}");
}

#[test]
fn advice_that_was_not_searched_says_so_and_none_is_shown_during_a_search() {
    let assumption = "only if the listener has finished each record when it returns";
    for (paste, ending) in
        [(marker_lag(), "configuration that could be searched."), (marker_lag() + BOOT, "was not run.")]
    {
        let advice = finding(&of(&paste), "lag-is-marker").advice.remove(0);
        assert!(advice.contains(assumption) && advice.ends_with(ending), "{advice}");
    }
    let mut explanation = of(BOOT);
    explanation.judge_fixes(&|_| Search::Pending, &WORDS);
    assert!(!finding(&explanation, "leaves-markers").advice[0].contains("FixTxOffsets"));
}

#[test]
fn a_fix_says_what_it_breaks_and_claims_nothing_where_the_search_cannot_tell() {
    for (before, after, outcome) in [
        (["holds", "holds"], ["holds", "fails"], Outcome::Breaks),
        (["holds", "fails"], ["fails", "fails"], Outcome::Loses),
        (["fails", "fails"], ["fails", "fails"], Outcome::Undecided),
        (["holds", "fails"], ["not-finished", "fails"], Outcome::Undecided),
        (["fails", "fails"], ["holds", "fails"], Outcome::BreaksNothing),
    ] {
        let report = |script: &str| {
            let [lost, repeat] = if script.contains("fixTxOffsets") { after } else { before };
            let properties = [("nothing-lost", lost), ("no-repeat", repeat)].map(
                |(property, answer)| json!({ "property": property, "answer": answer, "title": "", "sentence": "" }),
            );
            Search::Done(serde_json::from_value(json!(properties)).unwrap())
        };
        let mut explanation = of(BOOT);
        explanation.judge_fixes(&report, &WORDS);
        assert_eq!(finding(&explanation, "leaves-markers").fixes[0].outcome, outcome, "{before:?} {after:?}");
    }
}
