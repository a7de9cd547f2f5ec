//! What the picture promises, for every step of every figure, starter scene and lesson.

use super::*;
use crate::lesson;
use crate::timeline::Moment;
use std::path::Path;

/// What a figure's sentence and buttons take under its picture, at 680 px.
const DOCK: i32 = 150;

fn files(folder: &str, ending: &str) -> Vec<(String, String)> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let read = |path: &Path| (path.display().to_string(), std::fs::read_to_string(path).unwrap());
    let mut files: Vec<_> =
        paths.filter(|path| path.to_string_lossy().ends_with(ending)).map(|path| read(&path)).collect();
    files.sort();
    files
}

/// Each part's script, and the goal's.
fn lessons() -> Vec<(String, String)> {
    let lessons = files("lessons", ".md")
        .into_iter()
        .filter_map(|(name, text)| Some((name, lesson::read(&text, None, &Catalogue::english()).ok()?)));
    let scripts = lessons.flat_map(|(name, lesson)| {
        let figures = lesson.beats.into_iter().map(|beat| beat.figure).chain(lesson.goal.map(|goal| goal.figure));
        figures.enumerate().map(move |(index, figure)| (format!("{name} part {}", index + 1), figure.script))
    });
    let scripts: Vec<_> = scripts.collect();
    assert!(scripts.len() > 100, "{}", scripts.len());
    scripts
}

fn frames(script: &str, view: &View, words: &Catalogue, first: usize) -> Vec<(usize, Moment, Frame)> {
    let (timeline, mut scene) = (Timeline::new(script).unwrap(), Scene::default());
    let steps = first.min(timeline.len())..=timeline.len();
    // Of a long run, its beginning and its end.
    let moments = steps.flat_map(|step| {
        let mut moments = timeline.moments(step);
        moments.drain(2.min(moments.len() - 1)..moments.len() - 1);
        moments.into_iter().map(move |moment| (step, moment))
    });
    moments.map(|(step, moment)| (step, moment.clone(), scene.frame(&timeline, step, &moment, view, words))).collect()
}

#[test]
fn a_figure_is_low_keeps_still_and_has_no_overprint() {
    let mut heights = Vec::new();
    let more = std::env::var("MORE_FIGURES").unwrap_or_default();
    for (name, script) in ["tests/figures", "scenes", &more].into_iter().flat_map(|folder| files(folder, ".lab")) {
        for (width, language) in [(678, "en"), (678, "ko"), (356, "en")] {
            let frames = frames(&script, &View::of_width(width), &Catalogue::of(language).unwrap(), 0);
            let (_, _, last) = frames.last().unwrap();
            for (step, _, frame) in &frames {
                let at = format!("{name} at step {step}, {width} px, {language}");
                assert_eq!(invariants::overprint(frame), None, "{at}");
                invariants::shapes_are_distinct_and_inside(frame);
                assert_eq!(frame.height, last.height, "{at}");
                for drawn in &frame.places {
                    let later = last.places.iter().find(|other| other.place.id == drawn.place.id);
                    assert!(later.is_none_or(|later| later.area == drawn.area), "{} moves in {at}", drawn.place.name);
                }
            }
            assert!(width < 678 || last.height + DOCK <= 640, "{name} is {} px tall", last.height);
            heights.extend((width == 678 && name.contains("figures")).then_some(last.height + DOCK));
        }
    }
    heights.sort_unstable();
    assert!(heights.len() > 12 && heights[heights.len() / 2] < 480, "{heights:?}");
}

#[test]
fn every_scene_and_lesson_fits_a_small_laptop() {
    let playground = Room { width: 915, height: Some(455), has_buttons: true };
    let lesson = Room { width: 825, height: Some(455), has_buttons: false };
    let scenes = files("scenes", ".lab").into_iter().map(|(name, script)| (name, script, playground, 0));
    let mut too_tall = Vec::new();
    for (name, script, room, first) in
        scenes.chain(lessons().into_iter().map(|(name, script)| (name, script, lesson, usize::MAX)))
    {
        for (step, _, frame) in frames(&script, &View { room, ..View::default() }, &Catalogue::english(), first) {
            assert_eq!(invariants::overprint(&frame), None, "{name} at step {step}");
            too_tall
                .extend((Some(frame.height * frame.scale / 100) > room.height).then(|| (name.clone(), frame.height)));
        }
    }
    too_tall.dedup();
    assert_eq!(too_tall, []);
}

const MAIL: &str =
    "topic t\nproduce t A B\nconsumer c topic=t group.id=g auto.offset.reset=earliest enable.auto.commit=false\npoll c";

/// The labels on the wires, each with its class.
fn tags(script: &str) -> Vec<String> {
    let shapes = scene(script).shapes.into_iter().filter(|shape| shape.is("tag") && !shape.is("passing"));
    shapes.map(|tag| format!("{}: {}", tag.texts[0].text, tag.class.trim_start_matches("tag "))).collect()
}

#[test]
fn a_commit_travels_hangs_or_stops_on_its_way() {
    assert_eq!(tags(&format!("{MAIL}\ncommit c")), ["commit 2: of-commits"]);
    assert_eq!(tags(&format!("{MAIL}\nfail-commit c\ncommit-async c")), ["✕ commit 2: of-commits fails"]);
    let delayed = format!("{MAIL}\ndelay-commit c 2s\ncommit-async c");
    assert_eq!(tags(&format!("{delayed}\nwait 1s")), ["… commit 2: of-commits hangs"]);
    assert_eq!(tags(&format!("{delayed}\nwait 2s")), ["commit 2: of-commits"]);
    assert_eq!(tags("queue Q\nconnection c\nput Q A\nget c Q\nrollback c"), ["rollback A: of-rollback"]);
}

#[test]
fn the_committed_offset_moves_only_once_the_commit_has_come() {
    let log = named(&format!("{MAIL}\ncommit c"), Kind::Topic, "t");
    assert!(log.shapes.iter().filter(|shape| shape.is("committed")).all(|shape| shape.delay >= 200));
}

#[test]
fn a_crash_wipes_the_process_with_its_tie_and_leaves_the_rest() {
    let worked = format!("{MAIL}\nprocess c 1");
    let (before, after) = (scene(&worked), scene(&format!("{worked}\ncrash c")));
    let count = |frame: &Frame, class| frame.stacked().filter(|(_, shape)| shape.is(class)).count();
    assert_eq!(["tie", "copy", "hatching", "stored", "effect"].map(|class| count(&before, class)), [1, 1, 0, 2, 1]);
    assert_eq!(["tie", "copy", "hatching", "stored", "effect"].map(|class| count(&after, class)), [0, 0, 1, 2, 1]);
}

#[test]
fn a_process_shows_its_own_library_s_code_and_a_crash_strikes_the_call_to_come() {
    let service = "topic t\nproduce t A\nservice c topic=t auto.offset.reset=earliest";
    for (script, struck) in [
        (format!("{MAIL}\nprocess c"), "consumer.commitSync();"),
        (format!("{MAIL}\ncommit c"), "process(r);"),
        (MAIL.replace("group.id", "client=librdkafka group.id") + "\nprocess c", "rd_kafka_commit(rk, NULL, 0);"),
        ("queue Q\nconnection c\nput Q A\nget c Q\nprocess c".into(), "MQCMIT(hConn, &cc, &rc);"),
        ("queue Q\nconnection c session=client\nput Q A\nget c Q\nprocess c".into(), "r.acknowledge();"),
        (format!("{service}\nstep c"), "  sendMail(r); }"),
        (format!("{service} framework=spring\nstep c to=commit"), "consumer.commitSync(); // container"),
    ] {
        let frame = scene(&format!("{script}\ncrash c"));
        let lines: Vec<_> = frame.places.iter().flat_map(|drawn| texts(drawn, "start line struck")).collect();
        assert_eq!(lines, [struck], "{script}");
    }
}

#[test]
fn nine_partitions_are_nine_rows_with_a_total_until_they_are_opened() {
    let script = std::fs::read_to_string("tests/figures/nine-markers.lab").unwrap();
    let log =
        |view: &View| scene_in(&script, view).places.into_iter().find(|drawn| &*drawn.place.name == "deletes").unwrap();
    let brief = log(&View::of_width(880));
    assert_eq!(texts(&brief, "end row-lag"), ["1"; 9]);
    assert_eq!(texts(&brief, "end total-lag"), ["deleter: total lag 9 (9 markers)"]);
    let wide = log(&View::of_width(1400));
    assert_eq!(texts(&wide, "total-lag"), ["9", "total lag", "deleter", "9 markers", "0 records to read"]);
    assert_eq!(texts(&log(&View { opened: Some(brief.place.id), ..View::of_width(880) }), "lag").len(), 18);
}

#[test]
fn a_log_and_a_queue_stand_side_by_side() {
    let frame = scene_in(&std::fs::read_to_string("scenes/queue.lab").unwrap(), &View::of_width(680));
    let [log, queue] =
        [Kind::Topic, Kind::Queue].map(|kind| frame.places.iter().find(|drawn| drawn.place.kind == kind).unwrap().area);
    assert!(log.y == queue.y && log.right() < queue.x, "{log:?} {queue:?}");
}

#[test]
fn clicks_on_a_consumer_move_nothing() {
    let words = Catalogue::english();
    for width in [374, 915] {
        let view = View { room: Room { width, height: Some(540), has_buttons: true }, ..View::default() };
        let mut script = MAIL.replace("\npoll c", "\nconsumer d topic=t group.id=h auto.offset.reset=earliest");
        let (mut scene, mut areas) = (Scene::default(), Vec::new());
        for line in [
            "",
            "produce t C",
            "poll d",
            "process d",
            "poll c",
            "process c",
            "crash c",
            "restart c",
            "poll c",
            "wait 45s",
            "poll c",
            "process c",
            "commit c",
        ] {
            script += &format!("\n{line}");
            let timeline = Timeline::new(&script).unwrap();
            let frame =
                scene.frame(&timeline, timeline.len(), &timeline.moments(timeline.len()).pop().unwrap(), &view, &words);
            areas.push(frame.places.iter().map(|drawn| drawn.area).collect::<Vec<_>>());
            assert_eq!(areas[areas.len() - 1], areas[0], "{line} at {width} px");
        }
    }
}

#[test]
fn the_sequence_shows_a_retried_commit_going_back() {
    let script = std::fs::read_to_string("tests/figures/retried-commit.lab").unwrap();
    let frame = scene_in(&script, &View { as_sequence: true, ..View::of_width(680) });
    let of = |wanted: &dyn Fn(&Shape) -> bool| {
        frame.shapes.iter().filter(|it| wanted(it)).flat_map(|it| &it.texts).map(|it| &*it.text).collect::<Vec<_>>()
    };
    assert_eq!(of(&|shape| shape.is("of-commits")), ["✕ commit 2", "commit 4", "retry: commit 2"]);
    assert_eq!(of(&|shape| shape.texts.iter().any(|text| text.font == Font::Value)), ["4", "↓ 2"]);
    assert_eq!(invariants::overprint(&frame), None);
}

#[test]
fn a_narrow_sequence_names_a_party_that_has_no_line() {
    let script =
        "topic t\nproducer a\nproducer b\nproducer c\nproduce t A by=a\ncrash a\nproduce t B by=b\nproduce t C by=c";
    let frame = scene_in(script, &View { as_sequence: true, ..View::of_width(330) });
    let texts: Vec<_> = frame.shapes.iter().flat_map(|shape| &shape.texts).map(|text| &*text.text).collect();
    assert!(texts.contains(&"a: ✕ crashed") && texts.iter().any(|text| text.starts_with("a → ")), "{texts:?}");
}

#[test]
fn a_copy_that_was_rolled_back_is_called_stale() {
    let drawn = named("queue Q\nconnection c\nput Q A\nget c Q\nrollback c", Kind::Connection, "c");
    assert!(texts(&drawn, "").contains(&"stale copy".into()), "{:?}", texts(&drawn, ""));
}

#[test]
fn a_selection_names_the_lines_that_made_it() {
    let timeline = Timeline::new(&format!("# a comment\n{MAIL}\nproduce t C\nqueue Q\nput Q X\ncommit c")).unwrap();
    let frame = scene(timeline.source());
    let picks = frame.stacked().filter_map(|(_, shape)| {
        if let Some((Intent::Select(Some(pick)), label)) = &shape.click { Some((pick, label)) } else { None }
    });
    let lines: BTreeMap<_, _> = picks.map(|(pick, label)| (&**label, pick.lines(&timeline, timeline.len()))).collect();
    let of = |label| lines[label].clone();
    assert_eq!(
        [of("t/0 offset 1: B"), of("t/0 offset 2: C"), of("On Q: X"), of("Show all of c")],
        [vec![3], vec![6], vec![8], vec![4, 5, 9]]
    );
}

#[test]
fn a_headline_gives_the_consequence() {
    for (figure, headline) in [
        ("mailed-twice", "B is mailed twice by mail."),
        ("nine-markers", "deleter has processed everything, and its lag is still 9."),
        ("five-readers", "E1 reaches billing, audit, search, loyalty and alerts."),
        ("never-sent", "A is final in checkout, and still not published."),
    ] {
        assert_eq!(told(&std::fs::read_to_string(format!("tests/figures/{figure}.lab")).unwrap()).0, headline);
    }
}

#[test]
fn producers_that_differ_in_acks_look_different() {
    let subtitle =
        |acks| texts(&named(&format!("topic t\nproducer p acks={acks}"), Kind::Producer, "p"), "start").join(" ");
    assert!(subtitle("all").contains("acks=all") && subtitle("1").contains("acks=1"));
}

#[test]
fn a_browse_cursor_stays_in_view() {
    let script = format!("queue Q\nconnection c\nput Q 1 2 3 4 5 6 7 8 9 10 11 12 13 14{}", "\nbrowse c Q".repeat(11));
    let frame = scene_in(&script, &View::of_width(390));
    assert_eq!(
        (texts(&frame.places[0], "cursor"), texts(&frame.places[0], "cell").pop()),
        (vec!["▲ c".into()], Some("11".into()))
    );
}
