use super::*;

#[test]
fn of_two_commits_in_one_wait_the_first_is_told_as_overwritten() {
    let (sentence, why) = told(&format!(
        "{READER} enable.auto.commit=false max.poll.records=1\nproduce t A B\npoll c\nprocess c\ndelay-commit c 2s\n\
        commit-async c\npoll c\nprocess c\ndelay-commit c 2s\ncommit-async c\nwait 2s"
    ));
    assert_eq!(sentence, "Within 2 s: c's commit arrives, and g has now committed 2 for t/0.");
    assert_eq!(why, "c's earlier commit, 1 for t/0, arrives first and is overwritten.");
}

#[test]
fn a_repeat_after_a_seek_is_not_blamed_on_a_restart() {
    let why = told(&format!("{READER}\nproduce t A\npoll c\nprocess c\ncommit c\nseek c t/0 0\npoll c")).1;
    assert!(why.contains("its position was set back"), "{why}");
}

#[test]
fn what_a_jump_passes_over_is_not_drawn_as_fetched() {
    let fetched = |rest: &str| {
        let log = named(&format!("{READER} enable.auto.commit=false\npoll c\nproduce t A B\n{rest}"), Kind::Topic, "t");
        log.shapes.iter().find(|shape| shape.class == "bar fetched").unwrap().stretch
    };
    assert_eq!([fetched("poll c"), fetched("seek c t/0 2")], [Some(104), Some(0)]);
}

#[test]
fn after_a_rollback_the_next_move_is_another_get() {
    let next = |rest: &str| {
        let drawn = named(&format!("queue Q\nconnection c\nput Q A\nget c Q\n{rest}"), Kind::Connection, "c");
        drawn.place.actions.into_iter().find(|action| action.emphasis == Emphasis::Suggested).unwrap().label
    };
    assert_eq!([next(""), next("rollback c"), next("commit c")], ["Process", "Get", "Process"]);
}

#[test]
fn segments_show_what_retention_goes_by() {
    let labels = |script: &str| texts(&named(script, Kind::Topic, "t"), "segment-label");
    assert_eq!(
        labels("topic t segment.ms=3d\nproduce t A\nwait 2d\nproduce t B\nwait 2d\nproduce t C"),
        ["closed · 2 days", "active"]
    );
    assert_eq!(labels("topic t\nproduce t A"), [""; 0]);
}

#[test]
fn each_kind_of_place_reads_as_tables() {
    let (words, mut text) = (Catalogue::english(), String::new());
    for name in ["tour", "settlement", "burrow", "cooperative", "replicas", "share", "offsets-log"] {
        let script = std::fs::read_to_string(format!("scenes/{name}.lab")).unwrap();
        let timeline =
            Timeline::new(if name == "tour" { script.split("\n\n").next().unwrap() } else { &script }).unwrap();
        let moment = timeline.moments(timeline.len()).pop().unwrap();
        let scene = Scene::default().frame(&timeline, timeline.len(), &moment, &roomy(), &words);
        for drawn in &scene.places {
            text += &format!("# {name}: {} {}\n", drawn.place.kind_name, drawn.place.name);
            for Table { title, columns, rows } in drawn.tables(&moment, &scene.windows, &words) {
                let lines = [vec![title], columns].into_iter().chain(rows).map(|cells| cells.join(" | "));
                lines.filter(|line| !line.is_empty()).for_each(|line| text += &format!("{}\n", line.trim_end()));
            }
        }
    }
    insta::assert_snapshot!("tables", text);
}
