use super::*;
use crate::sim::Partition;
use crate::sim::kafka::offsets::OFFSETS_TOPIC;

const READER: &str = "topic t\nconsumer c topic=t group.id=billing enable.auto.commit=false\npoll c\n";

fn commits(script: &str, view: &View) -> Option<Drawn> {
    scene_in(script, view).places.into_iter().find(|drawn| &*drawn.place.name == OFFSETS_TOPIC)
}

fn cells(drawn: &Drawn) -> Vec<String> {
    let cells = drawn.shapes.iter().filter(|shape| shape.class.starts_with("cell"));
    cells.map(|cell| format!("{} {}", cell.class, cell.texts[0].text)).collect()
}

#[test]
fn it_is_closed_until_a_step_asks_and_then_stays_open() {
    let view = View::of_width(1000);
    assert_eq!(commits(&format!("{READER}commit c t/0=1"), &view), None);
    let script = format!(
        "{READER}commit c t/0=1\nshow offsets-log billing\ncommit c t/0=2\nproducer p transactional.id=x
        begin p\nsend-offsets p c\nabort p\nbegin p\nsend-offsets p c"
    );
    assert_eq!(
        cells(&commits(&script, &view).unwrap()),
        ["cell superseded 1", "cell current 2", "cell aborted 0", "cell marker abort ✕", "cell open 0"]
    );
}

#[test]
fn a_long_row_shows_its_end_or_the_selected_entry() {
    let lines: String = (0..300).map(|offset| format!("commit c t/0={offset}\n")).collect();
    let script = format!("{READER}{lines}roll-offsets billing");
    let view = View::of_width(390);
    let end = commits(&script, &view).unwrap();
    assert_eq!(cells(&end).len(), 4);
    assert_eq!(cells(&end)[3], "cell current 299");
    assert!(end.shapes.iter().all(|shape| (0..=390).contains(&shape.x)));
    let (at, place) = (TopicPartition { topic: OFFSETS_TOPIC.into(), partition: Partition(9) }, Offset(70));
    let view = View { focus: Some((at.clone(), place)), selected: Some(Pick::Cell(at, place)), ..view };
    let picked = commits(&script, &view).unwrap();
    assert!(cells(&picked).contains(&"cell superseded selected 70".into()));
    assert_eq!(scene_in(&script, &view).inspections[0].title, "billing commits 70 for t/0");
}
