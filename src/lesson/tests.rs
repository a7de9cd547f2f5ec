use super::*;
use crate::timeline::Session;

const LESSON: &str = "# What is committed?

Three records are read.

```lab name=read
topic t
consumer c topic=t group.id=g auto.offset.reset=earliest enable.auto.commit=false
produce t A B C
poll c # fetches all
expect position c t/0 = 3
```

The position is 3.

```predict
expect committed g t/0 = 2
or
expect committed g t/0 = 3
```

Which offset?

1. The last
2. The next

```lab
commit c
```

The next one.

```lab from=read
```

```goal
crash c
expect lag g t/0 = 0
```

Leave no lag behind.

- No lag

> [!TIP]
> Commit.

```solution
commit c
```

So.

## In code

```java
consumer.commitSync();
```
";

const TRANSLATION: &str = "---\nlang: ko\ntranslates: a.md\n---\n# 무엇을 commit할까?\n\n```lab\n```\n\n```predict\n```\n\n\
    - 마지막\n- 다음\n\n```lab\n```\n\n다음입니다.\n\n```lab\n```\n\n```goal\n```\n\n- lag 없음\n\n```solution\n```\n\n\
    ## 코드\n\n```java\n```\n";

fn english(source: &str) -> Result<Lesson, Problem> {
    read(source, None, &Catalogue::english())
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

#[test]
fn a_lesson_has_beats_a_settled_prediction_and_a_goal() {
    let lesson = english(LESSON).unwrap();
    assert_eq!((&*lesson.title, &*lesson.description), ("What is committed?", "Three records are read."));
    assert_eq!(lesson.beats.len(), 2);
    assert_eq!(lesson.beats[0].prediction.as_ref().unwrap().right, 1);
    assert_eq!((lesson.beats[1].figure.from, &lesson.beats[1].figure.lines[..]), (4, &["commit c".to_string()][..]));
    let goal = lesson.goal.unwrap();
    assert_eq!(goal.figure.script, lesson.beats[0].figure.script);
    assert!(!goal.figure.script.contains("expect"));
    assert_eq!(json(&(&goal.trial, &goal.checks, &goal.hint)), r#"[["crash c"],[["No lag"]],[["p",{},"Commit."]]]"#);
    assert!(json(&lesson.closing).starts_with(r#"[["h2",{},"In code"],["pre""#));
    assert!(lesson.scripts.last().unwrap().text.ends_with("commit c\ncrash c\nexpect lag g t/0 = 0\n"));
    assert!(lesson.scripts.iter().all(|script| crate::run(&script.text).passed()));
    assert_eq!(lesson.warnings, []);
}

#[test]
fn a_lesson_takes_directions_and_a_translation_replaces_their_words() {
    let direct = |lines: &str| LESSON.replacen("```lab\ncommit c\n", &format!("```lab\ncommit c\n{lines}\n"), 1);
    let directed = direct("# figure: hide code\n# figure: caption = Saved");
    let translation =
        TRANSLATION.replacen("```lab\n```\n\n다음입니다", "```lab\n# figure: caption = 저장\n```\n\n다음입니다", 1);
    let korean = read(&translation, Some(&directed), &Catalogue::english()).unwrap();
    assert!(korean.beats[1].figure.script.ends_with("commit c\n# figure: hide code\n# figure: caption = 저장\n"));
    let wrong = direct("# figure: hide nobody");
    let problem = english(&wrong).err().unwrap();
    assert_eq!((wrong.lines().nth(problem.line - 1), problem.column), (Some("# figure: hide nobody"), 16));
}

#[test]
fn any_way_to_the_outcome_meets_a_goal() {
    let goal = english(LESSON).unwrap().goal.unwrap();
    let is_met = |lines: &str| {
        let mut session = Session::default();
        session.open(&(goal.figure.script.clone() + lines), 0);
        judge(&session, &goal.test, &Catalogue::english()).unwrap() == [""]
    };
    assert_eq!(
        ["", "commit c t/0=2", "commit c t/0=3", "process c\ncommit c processed"].map(is_met),
        [false, false, true, true]
    );
}

#[test]
fn every_goal_fails_in_plain_words_passes_once_fixed_and_names_a_typo() {
    let languages = ["en", "ko"].map(|language| Catalogue::of(language).unwrap());
    let files = std::fs::read_dir("lessons").unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "md")) {
        let goal = english(&std::fs::read_to_string(&file).unwrap()).unwrap().goal.unwrap();
        let mut session = Session::default();
        session.open(&goal.figure.script, usize::MAX);
        for words in &languages {
            let told = judge(&session, &goal.test, words).map_or_else(|cause| cause, |all| all.concat());
            assert!(!told.is_empty() && !told.contains(['{', '}']), "{file:?}: {told}");
            for line in goal.test.lines().filter_map(|line| line.strip_prefix("expect ")) {
                assert!(words.has(&format!("goal.of.{}", line.split(' ').next().unwrap())), "{file:?}: {line}");
            }
        }
        let (words, met) = (&languages[0], Ok(vec![String::new(); goal.checks.len()]));
        session.act(&goal.solution.figure.lines.join("\n")).unwrap();
        assert_eq!(judge(&session, &goal.test, words), met, "{file:?}");
        session.go(1);
        assert_eq!(judge(&session, &goal.test, words), met, "{file:?}, again and from its first step");

        let typed = format!("{}pol mail\nwait 1s\n", session.text());
        session.begin_edit(&typed, 1);
        session.finish();
        let cause = judge(&session, &goal.test, words).unwrap_err();
        assert!(cause.contains(&format!("ine {}", typed.lines().count() - 1)), "{file:?}: {cause}");
        assert_eq!(session.text(), typed);
    }
}

#[test]
fn a_translation_takes_the_scripts_without_their_comments() {
    let lesson = read(TRANSLATION, Some(LESSON), &Catalogue::english()).unwrap();
    assert_eq!((lesson.language.as_deref(), &lesson.scripts), (Some("ko"), &english(LESSON).unwrap().scripts));
    assert_eq!(lesson.beats[0].figure.lines[3], "poll c");
    assert!(json(&lesson.closing).contains("commitSync"));
}

#[test]
fn a_file_from_windows_reads_like_a_clean_one() {
    assert_eq!(english(&format!("\u{feff}{}", LESSON.replace('\n', "\r\n"))), english(LESSON));
}

#[test]
fn a_capital_in_a_fence_and_a_no_break_space_in_a_heading_change_nothing() {
    assert_eq!(english(&LESSON.replace("```goal", "```Goal").replace("# ", "#\u{a0}")), english(LESSON));
}

#[test]
fn a_phrase_points_into_the_figure() {
    let lesson = english(&LESSON.replace("The next one.", "[It](<figure:committed g t/0>)")).unwrap();
    assert_eq!(json(&lesson.beats[1].prose), r#"[["p",{},["span",{"data-points-at":"committed g t/0"},"It"]]]"#);
    let bare = english(&LESSON.replace("The next one.", "[It](figure:position c)")).unwrap();
    assert!(bare.warnings[0].cause.contains("angle brackets"));
}

#[test]
fn the_readers_script_has_only_the_directions_that_its_picture_uses() {
    let directions = "# figure: hide code\n# figure: effect = Mail\n# figure: caption = Old\npoll c #";
    let script = english(&LESSON.replace("poll c #", directions)).unwrap().goal.unwrap().figure.script;
    assert_eq!(script.lines().filter(|line| line.starts_with('#')).collect::<Vec<_>>(), ["# figure: effect = Mail"]);
}

#[test]
fn markup_stays_text() {
    let lesson = english(&LESSON.replace("The next one.", "<img src=x> and <b>b</b>\n\n<script>1</script>")).unwrap();
    assert_eq!(
        json(&lesson.beats[1].prose),
        r#"[["p",{},"<img src=x> and <b>b</b>"],["p",{},"<script>1</script>\n"]]"#
    );
}

#[test]
fn each_mistake_has_its_line_and_cause() {
    let deep = format!("{} So.", ">".repeat(40));
    for (right, wrong, line, cause) in [
        ("# What is committed?", "", 1, "starts with its title"),
        ("# What", "---\nlesson: 2\n---\n# What", 2, "format 2"),
        ("poll c #", "pol c #", 9, "poll"),
        ("t/0 = 3\n```\n\nThe position", "t/0 = 4\n```\n\nThe position", 10, "is 3, but 4 is expected"),
        ("t/0 = 2", "t/0 = 3", 15, "but 2 do"),
        ("\nor\n", "\n", 15, "two or more options"),
        ("2. The next\n", "", 15, "a list of 2 items"),
        ("from=read", "from=red", 32, "name=red"),
        ("from=read", "fresh", 32, "fresh is not an option"),
        ("lag g t/0 = 0", "lag g t/0 = none", 35, "Doing nothing"),
        ("```solution\ncommit c", "```solution\nprocess c", 37, "is none, but 0"),
        ("```solution", "```lab", 47, "cannot stand here"),
        ("```solution", "```text", 35, "needs a solution"),
        ("So.", "[x](javascript:alert(1))", 51, "must be relative"),
        ("So.", "![x](x.png)", 51, "images"),
        ("So.", "> ```lab\n> ```", 51, "inside a list or a quote"),
        ("The position is", "[It](<figure:cell t/0 7>) is", 13, "cell t/0 7"),
        ("The next one.", "[It](figure:cc)", 30, "names are: c, effects, g, t."),
        ("So.", &deep, 51, "nested"),
    ] {
        let problem = english(&LESSON.replacen(right, wrong, 1)).unwrap_err();
        assert!(problem.line == line && problem.cause.contains(cause), "{wrong}: {problem:?}");
    }
}

#[test]
fn a_translation_must_keep_to_the_original() {
    for (right, wrong, cause) in [
        ("```lab\n```", "```lab\ntopic t\n```", "stays empty"),
        ("```predict", "```goal", "has a predict block"),
        ("```java\n```\n", "", "lacks the java block"),
        ("```java\n```\n", "```java\n```\n```lab\n```", "no block in the place"),
    ] {
        let problem = read(&TRANSLATION.replacen(right, wrong, 1), Some(LESSON), &Catalogue::english()).unwrap_err();
        assert!(problem.cause.contains(cause), "{wrong}: {problem:?}");
    }
    assert!(english(TRANSLATION).unwrap_err().cause.contains("translates a.md"));
}

#[test]
fn a_number_that_no_script_has_gets_a_warning() {
    let lesson = english(&LESSON.replace("The next one.", "Kafka 4.0 has `7` of u9, then 3 or 1,000.")).unwrap();
    assert_eq!(lesson.warnings.iter().map(|warning| warning.line).collect::<Vec<_>>(), [30]);
    assert!(lesson.warnings[0].cause.contains("1000"));
}
