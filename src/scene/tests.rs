mod commits;
mod forecast;
mod forms;
mod monitors;
mod moves;
mod picture;
mod reading;
mod services;

use super::form::Form;
use super::*;
use crate::properties::{config, invariants, script, timeline};
use crate::text::Tone;
use crate::timeline::{Session, Timeline};
use proptest::prelude::*;

const READER: &str = "topic t\nconsumer c topic=t group.id=g auto.offset.reset=earliest";

fn scene_in(script: &str, view: &View) -> Frame {
    let timeline = Timeline::new(script).unwrap();
    let moment = timeline.moments(timeline.len()).pop().unwrap();
    Scene::default().frame(&timeline, timeline.len(), &moment, view, &Catalogue::english())
}

/// The playground, with room for every detail.
fn roomy() -> View {
    View { room: Room { width: 1000, height: Some(5000), has_buttons: true }, ..View::default() }
}

fn scene(script: &str) -> Frame {
    scene_in(script, &roomy())
}

fn texts(drawn: &Drawn, class: &str) -> Vec<String> {
    let shapes = drawn.shapes.iter().filter(|shape| shape.class.starts_with(class));
    shapes.flat_map(|shape| &shape.texts).map(|text| text.text.clone()).collect()
}

fn named(script: &str, kind: Kind, name: &str) -> Drawn {
    scene(script).places.into_iter().find(|drawn| drawn.place.kind == kind && *drawn.place.name == *name).unwrap()
}

/// The caption of the client that was made last.
fn last_caption(script: &str) -> String {
    let client = scene(script).places.into_iter().rfind(|drawn| Kind::CLIENTS.contains(&drawn.place.kind));
    client.unwrap().place.caption.unwrap().text
}

fn notes(drawn: &Drawn) -> Vec<(&str, Tone)> {
    drawn.place.notes.iter().map(|note| (&*note.text, note.tone)).collect()
}

fn offers(frame: &Frame) -> impl Iterator<Item = &Action> {
    let notes = frame.places.iter().flat_map(|drawn| &drawn.place.notes).filter_map(|note| note.action.as_ref());
    let toolbar = frame.toolbar.additions.iter().chain(&frame.toolbar.clock);
    frame.places.iter().flat_map(|drawn| &drawn.place.actions).chain(toolbar).chain(notes)
}

/// The last step's sentence and the line under it.
fn told(script: &str) -> (String, String) {
    let timeline = Timeline::new(script).unwrap();
    let told = Catalogue::english().narrate(&timeline.moments(timeline.len()).pop().unwrap());
    (told.sentence, told.why)
}

#[test]
fn the_forecast_is_what_a_crash_then_does() {
    let manual = format!("{READER} enable.auto.commit=false max.poll.records=3\nproduce t A B C D\npoll c");
    for (script, forecast) in [
        (manual.clone(), "nothing is repeated or lost."),
        (format!("{manual}\nprocess c 2"), "A and B are processed again. Nothing is lost."),
        (format!("{manual}\nprocess c\npoll c\nprocess c"), "A, B, C and D are processed again. Nothing is lost."),
        (format!("{manual}\nprocess c 1\ncommit c"), "B and C are lost."),
        (format!("{manual}\nprocess c\ncommit c t/0=2"), "C is processed again. Nothing is lost."),
        ("topic t\nconsumer c topic=t group.id=g\npoll c\nproduce t A B\npoll c\nprocess c 1".into(), "B is lost."),
        ("queue Q\nconnection c\nput Q A B\nget c Q\nprocess c".into(), "A is processed again. Nothing is lost."),
        ("queue Q\nconnection c\nput Q A B\nget c Q syncpoint=false".into(), "A is lost."),
    ] {
        assert_eq!(last_caption(&script), format!("If it crashes now: {forecast}"), "{script}");
    }
}

#[test]
fn a_crash_is_not_blamed_for_what_comes_again_anyway() {
    for script in [
        &format!("{READER}\nproduce t A\npoll c\nprocess c\ncrash c\nrestart c"),
        "queue Q\nconnection x\nconnection viewer\nput Q A B\nget x Q\nprocess x\nrollback x\nalter-queue Q get=disabled",
    ] {
        assert_eq!(last_caption(script), "Crash or no crash: A is processed again.");
    }
}

#[test]
fn lag_is_broken_down() {
    let scene = scene_in(
        "topic t cleanup.policy=compact,delete segment.bytes=150 min.cleanable.dirty.ratio=0
        reset g t to=0
        produce t A B C key=k
        produce t D E key=j
        clean t
        delete-records t/0 1
        producer p transactional.id=x
        begin p
        produce t F key=k by=p
        abort p
        begin p
        produce t G key=k by=p",
        &View::of_width(1400),
    );
    let lag = texts(&scene.places[0], "lag").join(" ");
    assert_eq!(lag, "lag 8 3 records + 1 marker + 1 aborted + 1 open + 1 gap + 1 deleted");
}

#[test]
fn only_a_window_of_a_long_log_is_laid_out() {
    let values = |count: usize| format!("{READER}\nproduce t{}\npoll c\nprocess c", " v".repeat(count));
    let shapes = |frame: Frame| frame.stacked().count();
    assert_eq!(shapes(scene(&values(20_000))), shapes(scene(&values(2000))));
    let at = TopicPartition { topic: "t".into(), partition: crate::sim::Partition(0) };
    let focused = scene_in(&values(2000), &View { focus: Some((at, Offset(1234))), ..roomy() });
    assert!(texts(&focused.places[0], "number").contains(&"1234".to_string()));
}

#[test]
fn a_cell_stays_put_while_its_copy_comes_out_of_it() {
    let (before, after) = (scene(&format!("{READER}\nproduce t A")), scene(&format!("{READER}\nproduce t A\npoll c")));
    let find = |drawn: &Drawn, class| drawn.shapes.iter().find(|shape| shape.class == class).cloned().unwrap();
    let cell = find(&before.places[0], "cell stored");
    assert_eq!(find(&after.places[0], "cell stored"), cell);
    assert_eq!(find(&after.places[1], "cell copy").origin, Some(cell.id));
}

#[test]
fn typed_values_reach_the_script_as_text() {
    let world = Timeline::new("topic t").unwrap().world_after(1);
    let request = form::Request { verb: "produce", subject: Some("t".into()) };
    let mut form = Form::new(&request, &world, &Catalogue::english()).unwrap();
    for (name, typed) in [("value", "a=b #1 \"x y\" null"), ("key", "two words"), ("header", "h=1=2 empty")] {
        form.inputs.iter_mut().find(|input| input.name == name).unwrap().value = typed.into();
    }
    assert_eq!(form.lines(), r##"produce t "a=b" "#1" "x y" null key="two words" header.h="1=2" header.empty="""##);
}

#[test]
fn a_fault_is_for_one_value() {
    let world = Timeline::new("topic t\nservice s topic=t").unwrap().world_after(2);
    let request = form::Request { verb: "fault", subject: Some("s".into()) };
    let form = Form::new(&request, &world, &Catalogue::english()).unwrap();
    assert_eq!(form.inputs.iter().find(|input| input.name == "value").unwrap().label, "Value");
}

proptest! {
    #![proptest_config(config(80))]

    #[test]
    fn shapes_have_their_own_ids_and_stay_inside(script in script(), width in 320..1600, language in 0..crate::text::LANGUAGES.len()) {
        let (timeline, words) = (timeline(&script), Catalogue::parse(crate::text::LANGUAGES[language].1));
        let (mut scene, mut view) = (Scene::default(), View::of_width(width));
        (view.room.has_buttons, view.as_sequence) = (width % 2 == 0, width % 7 == 0);
        for (step, moment) in (0..=timeline.len()).step_by(3).flat_map(|step| timeline.moments(step).into_iter().map(move |it| (step, it))) {
            let frame = scene.frame(&timeline, step, &moment, &view, &words);
            invariants::shapes_are_distinct_and_inside(&frame);
            for (_, shape) in frame.stacked() {
                if let Some((Intent::Select(pick), _)) = &shape.click {
                    view.selected = pick.clone();
                }
            }
            view.opened = frame.places.get(step % 8).map(|drawn| drawn.place.id);
            for table in frame.places.iter().flat_map(|drawn| drawn.tables(&moment, &frame.windows, &words)) {
                prop_assert!(table.columns.is_empty() || table.rows.iter().all(|row| row.len() == table.columns.len()), "{table:?}");
            }
            books::books(&moment, &words);
        }
    }

    /// A button that is not blocked must work, and so must its form as it opens.
    #[test]
    fn no_click_is_refused(script in script(), place in any::<prop::sample::Index>()) {
        let (mut session, words) = (Session::default(), Catalogue::english());
        let timeline = timeline(&script);
        session.open(timeline.source(), place.index(timeline.len() + 1));
        let moment = session.moment().clone();
        let frame = Scene::default().frame(&timeline, session.step(), &moment, &roomy(), &words);
        for action in offers(&frame) {
            let lines = match &action.intent {
                Intent::Run(line) => line.clone(),
                Intent::Ask(request) => {
                    let mut form = Form::new(request, &moment.world, &words).unwrap();
                    prop_assert!(form.inputs.iter().all(|input| input.prominence == form::Prominence::Hidden || !input.offers.is_empty()), "{form:?}");
                    if request.verb.starts_with("alter") {
                        let offer = form.inputs[1].offers[0].clone();
                        form.inputs[1].toggle(&offer);
                    }
                    form.lines()
                }
                _ => continue,
            };
            prop_assert!(session.act(&lines).is_ok(), "{lines}");
            session.undo();
        }
    }
}
