use super::*;
use crate::sim::{Instant, Partition};

const READER: &str =
    "topic t partitions=2\nconsumer c topic=t group.id=g max.poll.interval.ms=1d\npoll c\ncommit c t/0=0 t/1=0\n";

fn monitor(script: &str, kind: Kind, focus: Option<(TopicPartition, Offset)>) -> Option<Drawn> {
    scene_in(&format!("{READER}{script}"), &View { focus, ..roomy() })
        .places
        .into_iter()
        .find(|drawn| drawn.place.kind == kind)
}

#[test]
fn the_chart_shows_only_on_request_and_then_has_the_past() {
    let past = "wait 10s\nproduce t A B C partition=0\nwait 10s\ncommit c t/0=2\nwait 10s";
    assert_eq!(monitor(past, Kind::Chart, None), None);
    let shapes = monitor(&format!("{past}\nchart"), Kind::Chart, None).unwrap().shapes;
    let tick = |text: &str| shapes.iter().find(|shape| shape.texts.iter().any(|own| own.text == text)).unwrap();
    let line = shapes.iter().find(|shape| shape.class == "series series-0").unwrap();
    let ([x10, x20, x30], [y1, y3]) =
        (["10s", "20s", "30s"].map(|time| tick(time).x - line.x), ["1", "3"].map(|lag| tick(lag).y - line.y));
    assert!(line.outline.ends_with(&format!("H{x10}V{y3}H{x20}V{y1}H{x30}")), "{}", line.outline);
    let strip = shapes.iter().find(|shape| shape.x == line.x + x20 && shape.click.is_some()).unwrap();
    assert_eq!(strip.click.as_ref().unwrap().0, Intent::GoTo(Instant(20_000)));
}

#[test]
fn a_longer_run_draws_no_more() {
    let round = |offset| format!("produce t A partition=0\nwait 11s\ncommit c t/0={offset}\nwait 1s\n");
    let script =
        format!("burrow intervals=1\nalert x group=g total-lag=0\n{}", (1..3000).map(round).collect::<String>());
    let shapes = monitor(&script, Kind::Chart, None).unwrap().shapes;
    assert!(shapes.len() < 100 && shapes.iter().map(|shape| shape.outline.len()).sum::<usize>() < 20_000);
}

#[test]
fn the_place_shows_the_worst_partition_unless_another_is_chosen() {
    let script = "burrow\nproduce t A partition=1\nwait 2m";
    assert!(monitor(script, Kind::Monitor, None).unwrap().place.caption.unwrap().text.starts_with("STOP"));
    let first = (TopicPartition { topic: "t".into(), partition: Partition(0) }, Offset(0));
    assert!(monitor(script, Kind::Monitor, Some(first)).unwrap().place.caption.unwrap().text.starts_with("OK"));
}
