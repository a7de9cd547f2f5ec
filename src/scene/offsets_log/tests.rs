use super::*;
use crate::scene::{Pick, Scene, View};
use crate::text::Catalogue;

const READER: &str = "topic t\nconsumer c topic=t group.id=billing enable.auto.commit=false\npoll c\n";

fn panel(script: &str, view: &View) -> Option<Panel> {
    let timeline = Timeline::new(script).unwrap();
    let view = View { offsets_open: requests_for_offsets(&timeline, timeline.len()) > 0, ..view.clone() };
    let scene = Scene::new(&timeline.moments(timeline.len()).pop().unwrap(), &view, &Catalogue::english());
    scene.panels.into_iter().find(|panel| &*panel.name == OFFSETS_TOPIC)
}

fn cells(panel: &Panel) -> Vec<String> {
    let cells = panel.drawing.shapes.iter().filter(|shape| shape.class.starts_with("cell"));
    cells.map(|cell| format!("{} {}", cell.class, cell.texts[0].text)).collect()
}

#[test]
fn it_is_closed_until_a_step_asks_and_then_stays_open() {
    let view = View { width: 1000, ..View::default() };
    assert_eq!(panel(&format!("{READER}commit c t/0=1"), &view), None);
    let script = format!(
        "{READER}commit c t/0=1\nshow offsets-log billing\ncommit c t/0=2\nproducer p transactional.id=x
        begin p\nsend-offsets p c\nabort p\nbegin p\nsend-offsets p c"
    );
    assert_eq!(
        cells(&panel(&script, &view).unwrap()),
        ["cell superseded 1", "cell current 2", "cell aborted 0", "cell marker abort ✕", "cell open 0"]
    );
}

#[test]
fn a_long_row_shows_its_end_or_the_selected_entry() {
    let commits: String = (0..300).map(|offset| format!("commit c t/0={offset}\n")).collect();
    let script = format!("{READER}{commits}roll-offsets billing");
    let view = View { width: 370, ..View::default() };
    let end = panel(&script, &view).unwrap();
    assert_eq!(cells(&end).len(), 4);
    assert_eq!(cells(&end)[3], "cell current 299");
    assert!(end.drawing.shapes.iter().all(|shape| (0..=end.drawing.width).contains(&shape.x)));
    let (at, place) = (place_of(Partition(9)), crate::sim::Offset(70));
    let view = View { focus: Some((at.clone(), place)), selected: Some(Pick::Cell(at, place)), ..view };
    let picked = panel(&script, &view).unwrap();
    assert!(cells(&picked).contains(&"cell superseded selected 70".into()));
    assert_eq!(picked.inspection.unwrap().title, "billing commits 70 for t/0");
}
