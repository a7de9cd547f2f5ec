//! The readers of lessons, exercises and courses. After a form feed comes the file that the first one translates or lists.

use super::CATALOGUES;
use crate::lesson;
use crate::lesson::course::{Cache, Files, Reader};

struct OneFile<'a>(&'a str);

impl Files for OneFile<'_> {
    fn read(&mut self, _: &str) -> Result<String, String> {
        Ok(self.0.into())
    }
}

pub fn check(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (source, original) =
        text.split_once('\x0c').unwrap_or((&text, include_str!("../../lessons/commit-is-next.md")));
    let words = &CATALOGUES[bytes.len() % CATALOGUES.len()];
    let course = Reader { slugs: &["offsets".into()], files: &mut OneFile(original), cache: &mut Cache::new(), words }
        .read("course.md", source);
    assert!(course.map_or_else(|it| it.problem.line > 0, |course| !course.items.is_empty()));
    let name = if lesson::exercise::is_exercise(source) { "exercise.lab" } else { "lesson.md" };
    match lesson::read_file(name, source, Some(original), words) {
        Ok(lesson) => assert!(!lesson.title.is_empty() && serde_json::to_string(&lesson).is_ok()),
        Err(problem) => {
            let file = crate::script::normalise(if problem.in_original { original } else { source });
            let has_place = (1..=file.split('\n').count()).contains(&problem.line) && problem.column > 0;
            assert!(has_place && !problem.cause.is_empty(), "{problem:?}");
        }
    }
}
