//! Reads lessons, exercises and courses for the page, and makes their links. Data is JSON, and an error is a sentence.

use crate::lesson::course::{self, Cache, FileProblem, Files, Outline};
use crate::lesson::{self, Problem};
use crate::link::{Link, qr};
use crate::script::FileKind;
use crate::text::Catalogue;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

#[derive(Deserialize)]
struct Source {
    name: String,
    text: String,
}

/// A page is given files without their folders.
struct LooseFiles<'a> {
    sources: &'a [Source],
    /// The path that each of those was read for.
    taken: HashMap<usize, String>,
    words: &'a Catalogue,
}

impl LooseFiles<'_> {
    fn find(&mut self, path: &str, is_original: bool) -> Result<String, String> {
        let (name, words) = (path.rsplit('/').next().unwrap_or_default(), self.words);
        let is_translation = |source: &Source| lesson::original_of(&source.text, words).is_some();
        let named = self.sources.iter().enumerate().filter(|(_, source)| source.name == name);
        let (index, source) = named
            .filter(|(_, source)| !is_original || !is_translation(source))
            .max_by_key(|(_, source)| is_translation(source))
            .ok_or_else(|| words.say("course.not-dropped", &[&name]))?;
        match self.taken.insert(index, path.into()) {
            Some(other) if other != path => Err(words.say("course.same-name", &[&other, &path])),
            _ => words.decoded(name, &source.text, lesson::kind_of(name)),
        }
    }
}

impl Files for LooseFiles<'_> {
    fn read(&mut self, path: &str) -> Result<String, String> {
        self.find(path, false)
    }

    fn read_original(&mut self, path: &str) -> Result<String, String> {
        self.find(path, true)
    }
}

pub struct LessonReader {
    words: Catalogue,
    cache: Cache,
}

impl LessonReader {
    pub fn new(catalogue: &str) -> LessonReader {
        LessonReader { words: Catalogue::parse(catalogue), cache: Cache::new() }
    }

    /// The file that a lesson translates, as its front matter names it.
    pub fn original_of(&self, text: &str) -> Option<String> {
        lesson::original_of(text, &self.words)
    }

    /// `sources` are a lesson or an exercise, and then the file that it translates, if any.
    pub fn lesson(&self, sources: &str) -> Result<String, String> {
        let sources: Vec<Source> = serde_json::from_str(sources).expect("the page wrote it");
        let decode = |it: &Source| self.words.decoded(&it.name, &it.text, lesson::kind_of(&it.name));
        let (file, original) = (&sources[0], sources.get(1));
        let lesson =
            lesson::read_file(&file.name, &decode(file)?, original.map(decode).transpose()?.as_deref(), &self.words)
                .map_err(|it| self.placed(&original.filter(|_| it.in_original).unwrap_or(file).name, &it))?;
        Ok(json(&lesson))
    }

    /// `sources` are the course and then its files. `slugs` are those of the site's lessons.
    pub fn course(&mut self, sources: &str, slugs: Vec<String>) -> Result<String, String> {
        let words = &self.words;
        let sources: Vec<Source> = serde_json::from_str(sources).map_err(|_| words.get("link.damaged"))?;
        let (first, sources) = sources.split_first().ok_or_else(|| words.get("link.damaged"))?;
        let text = words.decoded(&first.name, &first.text, FileKind::Lesson)?;
        let files = &mut LooseFiles { sources, taken: HashMap::new(), words };
        let course = course::Reader { slugs: &slugs, files, cache: &mut self.cache, words }.read(&first.name, &text);
        Ok(course.map_err(|FileProblem { file, problem }| self.placed(&file, &problem))?.to_json())
    }

    pub fn outline(&self, text: &str) -> String {
        json(&Outline::of(text, &self.words))
    }

    /// What follows the `#` in a link that holds `text`.
    pub fn pack(&self, text: String, language: String) -> Result<String, String> {
        let link = Link { script: text, step: 0.into(), language }.url("");
        Ok(link.map_err(|problem| self.words.get(problem.key()))?[1..].into())
    }

    /// The text and the language that were packed.
    pub fn unpack(&self, packed: &str) -> Result<Vec<String>, String> {
        let link = Link::read(&format!("#{packed}")).map_err(|problem| self.words.get(problem.key()))?;
        Ok(vec![link.script, link.language])
    }

    /// The `viewBox` and the path of a QR code. Nothing if the link is too long.
    pub fn qr(&self, link: &str) -> Option<Vec<String>> {
        qr::draw(link).map(Vec::from)
    }

    fn placed(&self, file: &str, problem: &Problem) -> String {
        self.words.say("reader.problem", &[&file, &problem.line, &problem.cause])
    }
}

fn json(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("it holds only strings and numbers")
}
