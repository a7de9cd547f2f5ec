use super::*;

/// The line and the cause.
fn refusal(script: &str) -> (usize, String) {
    let refusal = crate::run(script).refusal.expect("a refusal");
    (refusal.line, refusal.cause)
}

#[test]
fn the_manual_has_every_figure() {
    let page = std::fs::read_to_string("docs/limits.md").unwrap().replace(',', "");
    let figures = [SCRIPT_BYTES, STEPS, PARTITIONS, LIST_ITEMS, RECORDS, RUN_STEPS, YEARS as usize, LINK_BYTES];
    let rows = page.lines().skip_while(|line| !line.starts_with("|---")).skip(1).take_while(|line| !line.is_empty());
    let stated = rows.map(|row| row.split('|').nth(2).unwrap().split_whitespace().next().unwrap().parse().unwrap());
    assert_eq!(stated.collect::<Vec<usize>>(), figures);
}

#[test]
fn a_script_is_refused_at_the_line_that_passes_its_size() {
    let full = format!("topic t\n#{}\n", "주".repeat((SCRIPT_BYTES - 10) / 3));
    let full = full.clone() + &"#".repeat(SCRIPT_BYTES - full.len());
    assert_eq!(crate::script::check_size(&full), Ok(()));
    assert_eq!(crate::script::check_size(&(full + "#")).unwrap_err().line, 3);
}

#[test]
fn too_many_steps_are_refused_before_any_is_read() {
    let full = format!("offsetlab 1\n# Notes\n\n{}", "nonsense\n".repeat(STEPS));
    assert_eq!(crate::script::check_size(&full), Ok(()));
    assert_eq!(refusal(&(full + "wait 1")), (STEPS + 4, "A script can have 1000000 steps.".into()));
}

#[test]
fn a_list_in_a_line_has_an_end() {
    let list = |item: fn(usize) -> String| (0..=LIST_ITEMS).map(item).collect::<String>();
    for line in [
        format!("consumer c group.id=g topic={}t", list(|n| format!("t{n},"))),
        format!("commit c{}", list(|n| format!(" t/{n}=0"))),
        format!("produce t A{}", list(|n| format!(" header.h{n}=v"))),
    ] {
        assert_eq!(refusal(&line), (1, "A line can list 2000 topics, offsets or headers.".into()));
    }
}

#[test]
fn partitions_count_across_topics() {
    let script = format!("topic a partitions={}\ntopic b\ntopic c", PARTITIONS - 1);
    assert_eq!(refusal(&script), (3, "A scenario can have 2000 partitions in all.".into()));
}

#[test]
fn what_is_bound_to_make_too_many_records_is_refused_unstarted() {
    let too_many = "A scenario can have 3000000 records and messages in all.".to_string();
    let traffic = "topic t\nsource s to=t\ntraffic s every=1s burst=10000";
    assert_eq!(refusal(&format!("{traffic}\nrun 17m")), (4, too_many.clone()));
    assert!(crate::run(&format!("{traffic} count=3\nrun 17m\nexpect end t/0 = 3")).passed());
    let subscribers: String = (0..101).map(|n| format!("subscribe c s{n} topic=news\n")).collect();
    let script = format!("connection c\n{subscribers}publish news{}", " A".repeat(RECORDS / 100));
    assert_eq!(refusal(&script), (103, too_many));
}

#[test]
fn filled_offsets_are_no_records() {
    assert!(crate::run("topic t\nfill t/0=9000000000\nproduce t A\nexpect end t/0 = 9000000001").passed());
}

#[test]
fn a_run_whose_traffic_alone_is_too_much_is_refused_unstarted() {
    let timeline = crate::timeline::Timeline::new("topic t\nsource s to=t\ntraffic s every=50ms").unwrap();
    let run = crate::sim::Command::App(crate::sim::apps::AppCommand::Run { duration: crate::sim::Millis::DAY });
    let refusal = timeline.world_after(3).begin_task(&run).err().unwrap();
    assert_eq!(refusal.cause, crate::sim::Cause::other("refusal.run-too-long", &RUN_STEPS, &""));
}
