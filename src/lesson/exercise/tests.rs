use super::draft::{Draft, checks};
use super::*;
use crate::timeline::Timeline;

const EXERCISE: &str = "# exercise: task = Finish <b>the</b> job.
topic t
consumer c topic=t group.id=g auto.offset.reset=earliest enable.auto.commit=false
produce t A B
poll c
# exercise: solution
process c
commit c
# exercise: goal
expect effects g = A B # Both are done
expect total-lag g = 0
";

fn problem(source: &str) -> (usize, String) {
    let Problem { line, cause, .. } = read(source, &Catalogue::english()).unwrap_err();
    (line, cause)
}

#[test]
fn it_opens_before_its_solution_and_is_a_script_that_passes() {
    let goal = read(EXERCISE, &Catalogue::english()).unwrap().goal.unwrap();
    assert!(goal.figure.script.ends_with("poll c\n") && !goal.figure.script.contains('#'));
    assert_eq!(goal.solution.figure.lines, ["process c", "commit c"]);
    assert_eq!(serde_json::to_string(&goal.prose).unwrap(), r#"[["p",{},"Finish <b>the</b> job."]]"#);
    assert_eq!(goal.checks[0], [Node::Text("Both are done".into())]);
    assert!(crate::run(EXERCISE).passed());
}

#[test]
fn it_reads_the_same_as_people_type_and_save_it() {
    let typed =
        format!("\u{feff}{}", EXERCISE.replace("# exercise: goal", "  #Exercise:  Goal ").replace('\n', "\r\n"));
    assert_eq!(read(&typed, &Catalogue::english()), read(EXERCISE, &Catalogue::english()));
}

#[test]
fn an_ordinary_comment_makes_no_exercise() {
    assert!(is_exercise(EXERCISE) && !is_exercise("# Exercise: crash it\n# task = x\ntopic t"));
}

#[test]
fn a_mistake_is_placed() {
    let without_solution = EXERCISE.replace("# exercise: solution\nprocess c\ncommit c\n", "");
    assert!(read(&without_solution, &Catalogue::english()).is_ok());
    for (source, line, cause) in [
        (EXERCISE.replace("commit c\n", ""), 10, "but 0 is expected"),
        (EXERCISE.replace("# exercise: solution", "# exercise: soluton"), 6, "comes title"),
        (EXERCISE.replace("# exercise: solution\n", ""), 8, "Doing nothing"),
        (EXERCISE.replace("produce t", "produce u"), 4, "u"),
        (without_solution.replace("effects g", "effects gg"), 7, "gg"),
        ("topic t\nexpect end t/0 = 1".into(), 1, "needs a task"),
    ] {
        let found = problem(&source);
        assert!(found.0 == line && found.1.contains(cause), "{found:?}");
    }
}

#[test]
fn a_scene_becomes_an_exercise_with_or_without_a_solution() {
    let words = &Catalogue::english();
    let script = "topic t\nconsumer c topic=t group.id=g auto.offset.reset=earliest enable.auto.commit=false\n\
        produce t A \"B #2\" # the answer is to commit\npoll c\ncommit c t/0=0\nprocess c\ncommit c\n";
    for (script, start, first) in [
        (script.to_string(), 5, "expect effects g = A \"B #2\""),
        (script.replace("process c\ncommit c\n", ""), 5, "expect total-lag g = 0"),
        (script.replace("process c\ncommit c\n", "expect committed g t/0 = 2"), 6, "expect committed g t/0 = 2"),
    ] {
        let timeline = &Timeline::new(&script).unwrap();
        let checks = checks(timeline, start, words);
        assert_eq!((&*checks[0].line, checks[0].holds_at_start), (first, false));
        let written = Draft { task: "Do it".into(), start, checks, ..Draft::default() }.write(timeline);
        let goal = read(&written, words).unwrap().goal.unwrap();
        assert!(goal.figure.script.ends_with("commit c t/0=0\n") && !written.contains("answer is"), "{written}");
    }
}
