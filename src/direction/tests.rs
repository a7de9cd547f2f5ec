use super::*;
use crate::scene::{Frame, Scene, View};
use crate::text::Catalogue;
use crate::timeline::Session;
use std::sync::Arc;

/// Steps 1 to 9.
const STEPS: [&str; 9] = [
    "topic orders",
    "produce orders A B",
    "consumer mail topic=orders group.id=notify auto.offset.reset=earliest enable.auto.commit=false max.poll.records=1",
    "poll mail",
    "process mail",
    "crash mail",
    "wait 45s",
    "restart mail",
    "poll mail",
];

/// Each direction stands under its step.
fn script(directions: &[(usize, &str)]) -> String {
    let under =
        |step| directions.iter().filter(move |(own, _)| *own == step).map(|(_, it)| format!("# figure: {it}\n"));
    let steps = (1..).zip(STEPS).flat_map(|(step, line)| [format!("{line}\n")].into_iter().chain(under(step)));
    under(0).chain(steps).collect()
}

fn read(directions: &[(usize, &str)]) -> (Timeline, Directions) {
    let timeline = Timeline::new(&script(directions)).unwrap();
    let directions = Directions::of(&timeline);
    assert_eq!(directions.mistakes, []);
    (timeline, directions)
}

fn frame(directions: &[(usize, &str)], step: usize) -> Frame {
    let (timeline, directions) = read(directions);
    let (view, moments) = (View { directions: Arc::new(directions), ..View::of_width(680) }, timeline.moments(step));
    Scene::default().frame(&timeline, step, moments.last().unwrap(), &view, &Catalogue::english())
}

fn texts(frame: &Frame) -> String {
    frame.stacked().flat_map(|(_, shape)| &shape.texts).map(|line| &*line.text).collect::<Vec<_>>().join("\n")
}

fn places(frame: &Frame) -> Vec<String> {
    frame.places.iter().map(|drawn| drawn.name()).collect()
}

#[test]
fn directions_change_no_world_and_other_comments_stay_comments() {
    let (directed, _) = read(&[(0, "hide mail"), (5, "instead = commit mail"), (6, "start")]);
    assert_eq!(directed.world_after(9), read(&[]).0.world_after(9));
    let timeline = Timeline::new("# Figure: 3 in the post\ntopic t # figures: none\n").unwrap();
    assert_eq!(Directions::of(&timeline), Directions::default());
}

#[test]
fn a_figure_stops_after_its_set_up_and_joins_lines() {
    let stops = |directions| {
        let (timeline, directions) = read(directions);
        directions.stops(&timeline, 9)
    };
    assert_eq!(stops(&[]), [3, 4, 5, 6, 7, 8, 9]);
    assert_eq!(stops(&[(5, "start"), (9, "together 3")]), [5, 6, 9]);
}

#[test]
fn a_live_figure_goes_through_the_same_stops_both_ways() {
    let (timeline, directions) = read(&[(5, "start"), (9, "together 3")]);
    let mut session = Session::default();
    session.open(timeline.source(), 0);
    let mut walk = |go: fn(&Directions, &mut Session)| {
        [(); 4].map(|()| {
            go(&directions, &mut session);
            session.step()
        })
    };
    assert_eq!(walk(Directions::step_on), [5, 6, 9, 9]);
    assert_eq!(walk(Directions::step_back), [6, 5, 5, 5]);
}

#[test]
fn lines_that_play_as_one_show_all_that_they_carry() {
    let tags = |directions| frame(directions, 5).shapes.iter().filter(|shape| shape.is("tag")).count();
    assert_eq!([tags(&[]), tags(&[(5, "together 2")])], [1, 2]);
}

#[test]
fn a_sequence_leaves_out_what_comes_before_its_start() {
    let has_set_up = |directions| texts(&frame(directions, 6)).contains("topic orders");
    assert_eq!([has_set_up(&[(0, "sequence")]), has_set_up(&[(0, "sequence"), (4, "start")])], [true, false]);
}

#[test]
fn a_callout_at_a_queue_rings_the_queue_and_not_its_outside_work() {
    let script = "queue Q\nput Q A\nconnection app\nget app Q\nprocess app\n# figure: callout Q = Here\n";
    let timeline = Timeline::new(script).unwrap();
    let view = View { directions: Arc::new(Directions::of(&timeline)), ..View::of_width(680) };
    let drawn = Scene::default().frame(&timeline, 5, &timeline.moments(5)[0], &view, &Catalogue::english());
    let ring = drawn.shapes.iter().find(|shape| shape.is("ring")).unwrap().bounds().unwrap();
    assert!(ring.holds(drawn.places.iter().find(|place| place.name() == "queue Q").unwrap().area.inset(1, 1)));
}

#[test]
fn places_are_shown_hidden_named_and_dimmed() {
    assert_eq!(places(&frame(&[], 5)), ["topic orders", "consumer mail", "Work done notify"]);
    assert_eq!(places(&frame(&[(0, "show orders")], 5)), ["topic orders"]);
    assert_eq!(places(&frame(&[(0, "hide orders"), (0, "effect = Paid")], 5)), ["consumer mail", "Paid notify"]);
    let is_dimmed = |step| {
        let frame = frame(&[(4, "focus mail"), (6, "focus")], step);
        frame.places.iter().map(|drawn| drawn.shapes.iter().any(|shape| shape.is("dimmed"))).collect::<Vec<_>>()
    };
    assert_eq!([is_dimmed(5), is_dimmed(6)], [[true, false, true], [false; 3]]);
}

#[test]
fn the_authors_code_takes_the_place_of_the_usual() {
    let drawn = texts(&frame(&[(0, "code mail poll = fetch();"), (0, "code mail process = pay();")], 5));
    assert!(drawn.contains("fetch();\n") && drawn.contains("pay();") && !drawn.contains("consumer.poll"), "{drawn}");
}

#[test]
fn a_callout_rings_its_cell_at_its_step_and_covers_no_text() {
    let directions = [(5, "callout cell orders/0 1 = Still to come")];
    let drawn = frame(&directions, 5);
    let area = |class| drawn.shapes.iter().find(|shape| shape.is(class)).unwrap().bounds().unwrap();
    let others = drawn.stacked().filter(|(_, shape)| !shape.is("callout"));
    let words: Vec<_> =
        others.flat_map(|(_, it)| it.texts.iter().map(|text| (&*text.text, it.area_of(text)))).collect();
    assert!(words.iter().any(|(text, place)| *text == "B" && area("ring").holds(*place)));
    assert!(words.iter().all(|(_, place)| !area("callout").overlaps(*place)));
    assert!(!texts(&frame(&directions, 6)).contains("Still to come"));
}

#[test]
fn two_variants_keep_in_step_and_each_has_its_own_world() {
    let directions = [(0, "variant = Work"), (0, "variant = Commit"), (5, "instead = commit mail")];
    let (_, Directions { second: Some(second), .. }) = read(&directions) else { panic!("there is no second") };
    assert_eq!(prediction::ask(&second.moment_for(9).world, "show lost notify").unwrap().answer, "A");
    let names = places(&frame(&directions, 9));
    assert_eq!([&names[0], &names[3]], ["Work: topic orders", "Commit: topic orders"]);
    let (_, skipping) = read(&[(5, "instead =")]);
    assert_eq!([4, 5, 6].map(|step| skipping.second.as_ref().unwrap().step_for(step)), [4, 4, 5]);
}

#[test]
fn the_simulator_settles_a_prediction_and_no_forecast_gives_it_away() {
    let directions = [(5, "predict polled mail = What comes next?"), (5, "option B"), (5, "option A = A again")];
    let prediction = read(&directions).1.prediction.unwrap();
    assert_eq!((prediction.right, prediction.revealed_at), (Some(1), 9));
    assert_eq!(prediction.verdict(Some(0), &Catalogue::english()), "Not quite. The answer: (b) A again");
    assert!(texts(&frame(&[], 5)).contains("If it crashes") && !texts(&frame(&directions, 5)).contains("crash"));
}

#[test]
fn a_question_names_its_variant_and_the_other_gives_nothing_away() {
    let variants = [(0, "variant = Work"), (0, "variant = Commit"), (5, "instead = commit mail")];
    let asking = [&variants[..], &[(6, "predict duplicated notify = Which?")]].concat();
    assert_eq!([&variants[..], &asking].map(|it| texts(&frame(it, 5)).contains("A is lost")), [true, false]);
    assert!(read(&asking).1.prediction.unwrap().verdict(None, &Catalogue::english()).starts_with("Work: "));
}

#[test]
fn a_mistake_has_its_place_and_cause() {
    for (step, direction, place, cause) in [
        (0, "hide order", (1, 16), "Nothing in the picture is called order"),
        (0, "titel = A", (1, 11), "no direction titel"),
        (0, "caption = A", (1, 11), "there is none"),
        (2, "callout cell orders/0 2 = A", (3, 19), "After step 2 there is no cell orders/0 2"),
        (4, "callout committed notify orders/0 = A", (5, 19), "there is no committed notify"),
        (2, "together 3", (3, 11), "not that many steps"),
        (0, "effect nobody = A", (1, 18), "No group or queue is called nobody"),
        (0, "code orders = a();", (1, 16), "No client or service is called orders"),
        (5, "instead = commit nobody", (6, 28), "nobody"),
        (5, "predict duplicated nobody = A?", (6, 30), "nobody"),
        (9, "predict polled mail = A?", (10, 11), "later step"),
        (5, "option A", (6, 11), "no question"),
        (0, "variant = A", (1, 11), "no second variant"),
    ] {
        let source = script(&[(step, direction)]);
        let mistakes = Directions::of(&Timeline::new(&source).unwrap()).mistakes;
        let complaint = Catalogue::english().complain(mistakes.first().expect(direction), &source);
        assert_eq!((complaint.line, complaint.column), place, "{direction}");
        assert!(complaint.cause.contains(cause), "{direction}: {}", complaint.cause);
    }
}

#[test]
fn whatever_the_form_offers_can_be_added_and_taken_out() {
    let (timeline, _) = read(&[]);
    for verb in
        ["title", "caption", "start", "together", "show", "hide", "focus", "callout", "effect", "code", "predict"]
    {
        let subjects = form::subjects(verb, &timeline, 5).unwrap_or(vec![String::new()]);
        assert!(!subjects.is_empty(), "{verb}");
        for subject in subjects {
            let direction = form::spell("", verb, &subject, "a = \"b\" # c");
            let added = form::with_added(&timeline, 5, verb, &direction, &Catalogue::english()).expect(&direction);
            let added = Timeline::new(&added).unwrap();
            assert_eq!(Directions::of(&added).mistakes, [], "{direction}");
            let [(line, step, _)] = form::listed(&added)[..] else { panic!("{direction} is not listed once") };
            assert_eq!((step, form::without(&added, line)), (form::has_step(verb).then_some(5), script(&[])));
        }
    }
}

#[test]
fn the_form_replaces_a_title_or_a_caption_and_refuses_a_mistake() {
    let (timeline, _) = read(&[(0, "title = Old"), (4, "caption = Kept"), (5, "caption = Old")]);
    let add =
        |verb, text| form::with_added(&timeline, 5, verb, &form::spell("", verb, "", text), &Catalogue::english());
    assert_eq!(add("title", "New"), Ok(script(&[(0, "title = New"), (4, "caption = Kept"), (5, "caption = Old")])));
    assert_eq!(add("caption", "New"), Ok(script(&[(0, "title = Old"), (4, "caption = Kept"), (5, "caption = New")])));
    assert!(add("caption", " ").unwrap_err().contains("Write the words"));
    assert!(add("instead", "comit mail").unwrap_err().contains("commit"));
}
