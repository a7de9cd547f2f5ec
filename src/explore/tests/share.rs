//! Share groups, read by services and by hand.

use super::*;

const GROUP: &str = "topic t\ndatabase db\nshare-group jobs share.auto.offset.reset=earliest";
const SMALL: &str = "records=2 max-faults=1";

/// Nothing is lost, no repeat, order kept, lag reaches zero.
fn answers(script: &str, options: &str) -> [Answer; 4] {
    let report = verdicts(script, options);
    [NothingLost, NoRepeat, OrderKept, LagReachesZero].map(|property| answer(&report, property).unwrap())
}

fn loops_of(script: &str) -> Vec<String> {
    let designs = Scene::read(script).unwrap().designs();
    let lines = designs.iter().flat_map(|design| design.script.lines());
    lines.filter(|line| line.starts_with("service") || line.starts_with("share-group")).map(String::from).collect()
}

#[test]
fn a_share_service_is_judged_by_when_it_acknowledges() {
    for (settings, faults, expected) in [
        ("", "none", [Holds, Holds, Holds, Holds]),
        ("", "crash", [Holds, Fails, Fails, Holds]),
        ("", "stall", [Holds, Fails, Fails, Holds]),
        ("commit=before-work", "crash", [Fails, Holds, Holds, Holds]),
        ("commit=before-work", "stall", [Holds, Holds, Holds, Holds]),
        ("threads=1", "crash", [Fails, Fails, Fails, Holds]),
        ("commit=finally", "exception", [Fails, Holds, Holds, Holds]),
        ("on-error=retry", "exception", [Holds, Holds, Fails, Holds]),
        ("on-error=retry", "poison", [Fails, Holds, Holds, Holds]),
        ("dead-letter=true", "poison", [Holds, Holds, Holds, Holds]),
        ("database=db effect=total processed-events=same", "crash,stall", [Holds, Holds, Holds, Holds]),
        // Two members need no fault to change the order, nor does work that outlasts a lock to repeat.
        ("concurrency=2", "none", [Holds, Holds, Fails, Holds]),
        ("work=20s", "none", [Holds, Fails, Fails, Holds]),
    ] {
        let script = format!("{GROUP}\nservice s topic=t share-group=jobs {settings}");
        assert_eq!(answers(&script, &format!("{SMALL} faults={faults}")), expected, "{settings} with {faults}");
    }
}

#[test]
fn crashes_alone_can_use_up_the_deliveries() {
    let script = |limit| format!("{GROUP} share.delivery.count.limit={limit}\nservice s topic=t share-group=jobs");
    let options = "records=1 max-faults=2 faults=crash";
    assert_eq!(answers(&script(2), options)[0], Fails);
    let report = verdicts(&script(3), options);
    assert_eq!(answer(&report, NothingLost), Some(Holds));
    assert!(report.left_out.iter().any(|sentence| sentence.contains("after 3 deliveries")), "{:?}", report.left_out);
}

#[test]
fn a_group_at_latest_loses_records_only_until_its_start_is_stored() {
    let fresh = "topic t\nproduce t old\nservice s topic=t share-group=jobs";
    let options = "records=1 max-faults=1 faults=crash";
    assert_eq!(answers(fresh, "records=1 faults=none")[0], Holds);
    assert_eq!(answers(fresh, options)[0], Fails);
    assert_eq!(answers(&format!("{fresh}\nrun 1s\nproduce t X\nrun 1s"), options)[0], Holds);
    let by_hand = "topic t\nshare-consumer c topic=t group.id=jobs\npoll c";
    assert_eq!(answers(by_hand, options)[0], Fails);
    assert_eq!(answers(&format!("{by_hand}\nproduce t X\npoll c\nprocess c\ncommit c"), options)[0], Holds);
}

#[test]
fn a_share_consumer_s_loop_has_its_habits() {
    const EXPLICIT: &str = "share.acknowledgement.mode=explicit";
    for (mode, turns, options) in [
        ("", "", "commit=auto"),
        ("", "process c;poll c", "commit=auto"),
        ("", "process c;commit c;commit c;poll c", "commit=after-batch"),
        ("", "commit c;process c", "commit=before-work"),
        ("", "process c 1;poll c", "commit=before-work"),
        (EXPLICIT, "accept c;commit c", "commit=before-work"),
        (EXPLICIT, "process c 1;accept c A;commit c", "commit=after-record"),
        (EXPLICIT, "process c 1;accept c A;release c B;commit c", "commit=after-batch on-error=retry"),
        (EXPLICIT, "reject c A;release c B;poll c", "commit=auto on-error=ignore"),
        (EXPLICIT, "process c;reject c;commit c", "commit=after-batch"),
    ] {
        let turns = turns.replace(';', "\n");
        let script = format!("{GROUP}\nshare-consumer c topic=t group.id=jobs {mode}\nproduce t A B\npoll c\n{turns}");
        let expected = words(&format!("service c topic=t share-group=jobs {mode} {options}")).join(" ");
        assert_eq!(loops_of(&script)[1..], [expected], "{turns}");
    }
}

#[test]
fn the_starter_scenes_lose_what_is_archived_unprocessed() {
    let scene = |name| std::fs::read_to_string(format!("scenes/{name}.lab")).unwrap();
    assert!(loops_of(&scene("share-poison"))[0].contains("share.delivery.count.limit=3"));
    for name in ["share", "share-poison"] {
        let report = verdicts(&scene(name), "");
        let found: Vec<_> = report.properties.iter().map(|finding| (finding.property, finding.answer)).collect();
        assert_eq!(found, [(NothingLost, Fails), (NoRepeat, Fails), (OrderKept, Fails), (LagReachesZero, Holds)]);
        assert!(report.left_out.iter().all(|sentence| !sentence.contains("loop")), "{:?}", report.left_out);
        let played = crate::run(&format!("{}\nshow lost jobs", failure(&report, NothingLost).script));
        assert_ne!(played.steps.last().unwrap().answer.as_deref(), Some("none"), "{name}");
    }
}
