use super::*;

const LESSON: &str =
    "# Own\n\nSee [the other](../b.md#end) and [offsets](offsets.md).\n\n```lab\ntopic t\n```\n\nText.\n";
const EXERCISE: &str = "# exercise: task = Fill it.\ntopic t\n# exercise: goal\nexpect end t/0 = 1\n";

impl Files for HashMap<&str, String> {
    fn read(&mut self, path: &str) -> Result<String, String> {
        self.get(path).cloned().ok_or(format!("No {path}."))
    }
}

fn read(course: &str) -> Result<Course, FileProblem> {
    let mut files = HashMap::from([
        ("in/my dir/수업.md", LESSON.to_string()),
        ("in/b.md", LESSON.replace("../b.md#end", "my%20dir/수업.md")),
        ("in/outbox.md", LESSON.replace("../b.md#end", "https://example.org/")),
        ("in/bad.md", LESSON.replace("topic t", "topic t\nproduce u A")),
        ("in/ko/bad.md", "---\ntranslates: ../bad.md\n---\n# 제목\n\n```lab\n```\n".into()),
        ("in/fill.lab", EXERCISE.into()),
    ]);
    let slugs = ["offsets".into(), "outbox".into(), "markers".into()];
    Reader { slugs: &slugs, files: &mut files, cache: &mut Cache::new(), words: &Catalogue::english() }
        .read("in/course.md", course)
}

#[test]
fn links_become_items_in_order_and_once_each() {
    let link =
        Link { script: EXERCISE.into(), step: 0.into(), language: "en".into() }.url("https://example.org/").unwrap();
    let course = read(&format!(
        "---\nlang: ko\nquiz: 3\n---\n# A <b> day\n\n1. [](offsets), [mine](<my dir/수업.md>)\n2. Break, with [a map](https://example.org/)\n\n\
         ## Later\n\n- [b](./b.md) [again](/ko/lessons/offsets/)\n- [x](fill.lab) [y]({link})\n- [own](outbox.md) [site](outbox)\n"
    ))
    .unwrap();
    let ids: Vec<_> = course.items.iter().map(|item| (&*item.id, item.lesson.is_some())).collect();
    assert_eq!(ids[..4], [("offsets", false), ("수업", true), ("b", true), ("fill", true)]);
    assert_eq!(ids[5..], [("outbox-2", true), ("outbox", false)]);
    assert_eq!((&*course.title, course.language.as_deref(), course.quiz), ("A <b> day", Some("ko"), Some(3)));
    assert_eq!(Vec::from_iter(course.items[1].links.values()), ["b", "offsets"]);
    assert_eq!(course.items[2].links["my%20dir/수업.md"], "수업");
    assert!(!course.to_json().contains('<'));
}

#[test]
fn a_mistake_names_its_file_and_line() {
    for (items, file, line, cause) in [
        ("- [a](offsets)\n- [b](ofsets)", "in/course.md", 4, "Did you mean offsets?"),
        ("- [a](slides.pdf)", "in/course.md", 3, "ends in .md"),
        ("- [a](offsets)\n\n  and\n  [b](gone.md)", "in/course.md", 6, "No in/gone.md."),
        ("- [a](markers.md)", "in/course.md", 3, "(markers)"),
        ("- [a](offsets)\n- markers", "in/course.md", 4, "no link"),
        ("- [a](my dir/수업.md)", "in/course.md", 3, "no link"),
        ("- Only a break", "in/course.md", 1, "at least one"),
        ("```lab\ntopic t\n```", "in/course.md", 3, "is a lesson"),
        ("- [a](#exercise=v1.en.0.abc)", "in/course.md", 3, "cut off"),
        ("- [a](bad.md)", "in/bad.md", 7, "u"),
        ("- [a](ko/bad.md)", "in/bad.md", 7, "u"),
        ("- [a](b.md)", "in/b.md", 3, "not in the course"),
    ] {
        let found = read(&format!("# Title\n\n{items}\n")).unwrap_err();
        assert!((&*found.file, found.problem.line) == (file, line) && found.problem.cause.contains(cause), "{found:?}");
    }
    assert!(read("- [a](offsets)").unwrap_err().problem.cause.contains("title"));
}

#[test]
fn an_outline_needs_no_files() {
    let outline = Outline::of("# T\n\n- [a](a.md)\n- [web](https://example.org/)\n- [b](b)\n", &Catalogue::english());
    assert_eq!((outline.is_lesson, outline.links), (false, vec![(3, "a.md".into()), (5, "b".into())]));
    assert!(Outline::of(LESSON, &Catalogue::english()).is_lesson);
}

#[test]
fn a_slip_in_the_front_matter_is_told() {
    let with = |entry: &str| read(&format!("---\nid: day\n{entry}\n---\n# Title\n\n- [a](offsets)\n"));
    for entry in ["quiz: ten", "quiz: -1"] {
        assert_eq!(with(entry).unwrap_err().problem.line, 3);
    }
    for (entry, warnings) in [("lang: kr", 1), ("quizz: 3", 1), ("lang: ko-KR", 0), ("author: us", 0)] {
        let course = with(entry).unwrap();
        assert_eq!((&*course.id, course.warnings.len()), ("day", warnings), "{entry}");
    }
}

#[test]
fn a_path_may_be_written_as_on_windows() {
    assert_eq!(read("# Title\n\n- [a](.\\fill.lab)\n").unwrap().items[0].id, "fill");
}
