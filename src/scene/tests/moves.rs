//! What the buttons do, one after another.

use super::*;

fn starter(name: &str) -> String {
    std::fs::read_to_string(format!("scenes/{name}.lab")).unwrap()
}

fn buttons(drawn: &Drawn) -> impl Iterator<Item = &Action> {
    drawn.place.actions.iter().chain(drawn.place.notes.iter().filter_map(|note| note.action.as_ref()))
}

/// Presses the first button of a place that is `wanted`, and gives its label.
fn press_if(script: &mut String, kind: Kind, name: &str, wanted: impl Fn(&Action) -> bool) -> Option<String> {
    let action = buttons(&named(script, kind, name)).find(|action| wanted(action))?.clone();
    let Intent::Run(lines) = action.intent else { panic!("{action:?}") };
    *script = format!("{}\n{lines}", script.trim_end());
    Some(action.label)
}

fn press(script: &mut String, kind: Kind, name: &str, label: &str) {
    press_if(script, kind, name, |action| action.label == label).unwrap();
}

fn press_tinted(script: &mut String, kind: Kind, name: &str) -> Option<String> {
    press_if(script, kind, name, |action| action.emphasis == Emphasis::Suggested)
}

/// Presses a place's tinted button until it has none.
fn follow(script: &mut String, kind: Kind, name: &str) -> Vec<String> {
    let labels: Vec<_> = std::iter::from_fn(|| press_tinted(script, kind, name)).take(40).collect();
    assert!(labels.len() < 40, "{script}");
    labels
}

#[test]
fn the_tinted_button_leads_out_of_a_crash() {
    let crash = "enable.auto.commit=false\nproduce t A\npoll c\ncrash c";
    assert_eq!(
        follow(&mut format!("{READER} {crash}"), Kind::Consumer, "c"),
        ["Restart", "Poll", "Skip ahead", "Poll", "Process", "Commit"]
    );
    for settings in ["group.protocol=consumer", "client=librdkafka", "group.instance.id=i"] {
        let mut script = format!("{READER} {settings} {crash}");
        follow(&mut script, Kind::Consumer, "c");
        assert!(crate::run(&format!("{script}\nexpect effects g = A")).passed(), "{script}");
    }
}

#[test]
fn no_place_of_a_starter_scene_suggests_the_same_for_ever() {
    for entry in std::fs::read_dir("scenes").unwrap() {
        let script = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let is_reader = |drawn: &&Drawn| Kind::WORKERS.contains(&drawn.place.kind);
        for drawn in scene(&script).places.iter().filter(is_reader) {
            follow(&mut script.clone(), drawn.place.kind, &drawn.place.name);
        }
    }
}

#[test]
fn the_tinted_buttons_of_markers_reach_lag_1_and_then_clear_it() {
    let mut script = starter("markers").split("\n\n").next().unwrap().to_string();
    assert_eq!(press_tinted(&mut script, Kind::Producer, "shop").unwrap(), "Commit");
    let mut lags = Vec::new();
    while press_tinted(&mut script, Kind::Consumer, "mail").is_some() && lags.len() < 10 {
        lags.push(texts(&named(&script, Kind::Topic, "orders"), "lag").join(" "));
    }
    assert!(lags.ends_with(&["lag 1 only a marker lag 1 only a marker".into(), "lag 0 lag 0".into()]), "{lags:?}");
}

#[test]
fn skipping_ahead_lets_services_run() {
    let mut script =
        starter("search-index").split("traffic cdc every=250ms").next().unwrap().replace("run 3m", "run 5s");
    script += "alter-service deleter fixTxOffsets=true";
    press(&mut script, Kind::Monitor, "Burrow: deleter", "Skip ahead");
    assert!(crate::run(&format!("{script}\nexpect total-lag deleter = 0")).passed(), "{script}");
    for name in ["search-index", "settlement"] {
        let timeline = Timeline::new(&starter(name)).unwrap();
        let (_, timers) = books::books(&timeline.moments(timeline.len()).pop().unwrap(), &Catalogue::english());
        assert!(!timers.is_empty());
        for skip in timers.iter().filter_map(|note| note.action.as_ref()) {
            assert!(!matches!(&skip.intent, Intent::Run(line) if line.starts_with("wait")), "{skip:?}");
        }
    }
}

#[test]
fn a_record_above_the_high_watermark_can_be_selected() {
    let script = "brokers 2\ntopic t replication.factor=2\nproducer p acks=1\nstall-broker 2\nproduce t A by=p";
    let at = TopicPartition { topic: "t".into(), partition: crate::sim::Partition(0) };
    let view = View { selected: Some(Pick::Cell(at, Offset(0))), ..roomy() };
    let rows = scene_in(script, &view).inspections.remove(0).rows;
    assert!(rows[0].1 == "A" && rows.iter().any(|(_, value)| value.contains("high watermark")), "{rows:?}");
}

#[test]
fn an_expired_commit_is_not_one_that_was_never_made() {
    let script = starter("retention");
    let lag = texts(&named(script.split("restart").next().unwrap(), Kind::Topic, "orders"), "lag");
    assert_eq!(lag, ["lag unknown", "its commit has expired"]);
}

#[test]
fn a_new_record_does_not_take_the_name_of_one_that_vanished() {
    let mut script = "brokers 2\ntopic t replication.factor=2\nproducer p acks=1\nstall-broker 2\nproduce t A by=p\n\
        crash-broker 1\nresume-broker 2\nwait 20s\nexpect vanished t/0 = A"
        .to_string();
    assert!(crate::run(&script).passed());
    press(&mut script, Kind::Producer, "p", "Produce");
    assert!(script.ends_with("produce t B by=p"), "{script}");
}

#[test]
fn a_new_compacted_topic_can_be_compacted_by_clicks() {
    let mut script = "topic t cleanup.policy=compact".to_string();
    (0..5).for_each(|_| press(&mut script, Kind::Topic, "t", "Produce"));
    press(&mut script, Kind::Topic, "t", "Run compaction");
    assert!(told(&script).1.contains("there is none yet"));
    press_tinted(&mut script, Kind::Topic, "t").unwrap();
    press(&mut script, Kind::Topic, "t", "Run compaction");
    assert_eq!(texts(&named(&script, Kind::Topic, "t"), "cell"), ["D", "k1", "E", "k2", "F", "k1"]);
}

#[test]
fn a_second_get_says_what_became_of_the_first_message() {
    let why = |between: &str| told(&format!("queue Q\nconnection c\nput Q A B\nget c Q\n{between}\nget c Q")).1;
    assert!(why("").starts_with("A is left unprocessed."));
    assert!(!why("process c").contains("unprocessed") && !why("rollback c").contains("unprocessed"));
}

#[test]
fn a_share_group_counts_what_it_has_archived() {
    let counts = texts(&named(&starter("share-poison"), Kind::ShareGroup, "jobs"), "share-count");
    assert_eq!(counts[2..], ["2 acknowledged", "1 archived"]);
}
