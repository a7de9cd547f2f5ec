use crate::scene::{Deed, Panel, Scene, View};
use crate::sim::{Instant, Kind, Offset, Partition, TopicPartition};
use crate::text::Catalogue;
use crate::timeline::Timeline;

const READER: &str =
    "topic t partitions=2\nconsumer c topic=t group.id=g max.poll.interval.ms=1d\npoll c\ncommit c t/0=0 t/1=0\n";

fn panel(script: &str, kind: Kind, focus: Option<(TopicPartition, Offset)>) -> Option<Panel> {
    let timeline = Timeline::new(&format!("{READER}{script}")).unwrap();
    let view = View { width: 1000, focus, ..View::default() };
    let scene = Scene::new(&timeline.moments(timeline.len()).pop().unwrap(), &view, &Catalogue::english());
    scene.panels.into_iter().find(|panel| panel.kind == kind)
}

#[test]
fn the_chart_shows_only_on_request_and_then_has_the_past() {
    let past = "wait 10s\nproduce t A B C partition=0\nwait 10s\ncommit c t/0=2\nwait 10s";
    assert_eq!(panel(past, Kind::Chart, None), None);
    let shapes = panel(&format!("{past}\nchart"), Kind::Chart, None).unwrap().drawing.shapes;
    let tick = |text: &str| shapes.iter().find(|shape| shape.texts.iter().any(|own| own.text == text)).unwrap();
    let ([x10, x20, x30], [y1, y3]) =
        (["10s", "20s", "30s"].map(|time| tick(time).x), ["1", "3"].map(|lag| tick(lag).y));
    let line = shapes.iter().find(|shape| shape.class == "series series-0").unwrap();
    assert!(line.outline.ends_with(&format!("H{x10}V{y3}H{x20}V{y1}H{x30}")), "{}", line.outline);
    let strip = shapes.iter().find(|shape| shape.x == x20 && shape.click.is_some()).unwrap();
    assert_eq!(strip.click.as_ref().unwrap().0, Deed::GoTo(Instant(20_000)));
}

#[test]
fn a_longer_run_draws_no_more() {
    let round = |offset| format!("produce t A partition=0\nwait 11s\ncommit c t/0={offset}\nwait 1s\n");
    let script =
        format!("burrow intervals=1\nalert x group=g total-lag=0\n{}", (1..3000).map(round).collect::<String>());
    let shapes = panel(&script, Kind::Chart, None).unwrap().drawing.shapes;
    assert!(shapes.len() < 100 && shapes.iter().map(|shape| shape.outline.len()).sum::<usize>() < 20_000);
}

#[test]
fn the_card_shows_the_worst_partition_unless_another_is_chosen() {
    let script = "burrow\nproduce t A partition=1\nwait 2m";
    assert!(panel(script, Kind::Monitor, None).unwrap().caption.unwrap().text.starts_with("STOP"));
    let first = (TopicPartition { topic: "t".into(), partition: Partition(0) }, Offset(0));
    assert!(panel(script, Kind::Monitor, Some(first)).unwrap().caption.unwrap().text.starts_with("OK"));
}
