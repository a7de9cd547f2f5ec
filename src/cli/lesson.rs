//! `offsetlab lesson`.

use super::input::Input;
use super::{Status, fail, print};
use crate::direction::Directions;
use crate::export::baked::Baked;
use crate::export::{Picture, Span, WIDTH};
use crate::lesson::{self, Lesson, Problem};
use crate::scene::View;
use crate::text::Catalogue;
use crate::timeline::{Address, Timeline};
use annotate_snippets::Level;
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MOST_PLAYED: usize = 5;

#[derive(clap::Args)]
pub struct Options {
    /// Lesson files, their translations, or exercises (.lab). `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// Print one JSON object per lesson, each on a line of its own
    #[arg(long)]
    json: bool,
    /// Write the figure of each step as SVG into this folder
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
    /// Write those as the HTML of baked figures, without their style and player, as the site's pages take them
    #[arg(long, hide = true, requires = "pictures")]
    baked: bool,
    /// Of those pictures, from 320 to 2000
    #[arg(long, value_name = "PIXELS", default_value_t = WIDTH, value_parser = clap::value_parser!(i32).range(320..=2000))]
    width: i32,
}

#[derive(Serialize)]
struct Outcome<'a> {
    file: &'a str,
    passed: bool,
    problem: Option<&'a Problem>,
    lesson: Option<&'a Lesson>,
}

pub fn lesson(options: &Options) -> Status {
    let status_of = |file: &String| check(file, options).err().unwrap_or(Status::Passed);
    options.files.iter().map(status_of).max().unwrap_or(Status::Passed)
}

fn check(file: &str, options: &Options) -> Result<(), Status> {
    let read = |file: &str| Input::read_as(file, lesson::kind_of(file)).map_err(|problem| fail(&problem));
    let input = read(file)?;
    let beside = |name| Path::new(file).parent().unwrap_or(Path::new("")).join::<String>(name);
    let words = &Catalogue::english();
    let original =
        lesson::original_of(&input.source, words).map(|name| read(&beside(name).to_string_lossy())).transpose()?;
    let result = lesson::read_file(file, &input.source, original.as_ref().map(|input| &*input.source), words);
    if options.json {
        let outcome =
            Outcome { file, passed: result.is_ok(), problem: result.as_ref().err(), lesson: result.as_ref().ok() };
        print(&(serde_json::to_string(&outcome).expect("a lesson holds only strings and numbers") + "\n"));
    }
    let show = |level, problem: &Problem| {
        let input = original.as_ref().filter(|_| problem.in_original).unwrap_or(&input);
        input.show_problem(level, problem);
    };
    let lesson = result.inspect_err(|problem| show(Level::ERROR, problem)).map_err(|_| Status::BadInput)?;
    lesson.warnings.iter().for_each(|warning| show(Level::WARNING, warning));
    if !options.json {
        let predictions = lesson.beats.iter().filter(|beat| beat.prediction.is_some()).count();
        let goal = match &lesson.goal {
            Some(goal) if goal.solution.figure.lines.is_empty() => "has no solution to check",
            Some(_) => "met by its solution",
            None => "none",
        };
        print(&format!(
            "{}: ok. Steps: {}. Predictions: {predictions}. Goal: {goal}.\n",
            input.name,
            lesson.beats.len()
        ));
    }
    options
        .pictures
        .as_ref()
        .map_or(Ok(()), |folder| draw(&lesson, file, folder, options).map_err(|problem| fail(&problem)))
}

fn draw(lesson: &Lesson, file: &str, folder: &Path, options: &Options) -> Result<(), String> {
    let language = lesson.language.as_deref().unwrap_or("en");
    let words = &Catalogue::of(language).unwrap_or_else(Catalogue::english);
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    let figures = lesson.beats.iter().map(|beat| &beat.figure).chain(lesson.goal.iter().map(|goal| &goal.figure));
    for (index, figure) in figures.enumerate() {
        let timeline =
            &Timeline::new(&figure.script).map_err(|mistake| words.spell_complaint(&mistake, &figure.script))?;
        // As in the live figure, a part that begins a scene opens on its end, and any other plays its last steps.
        let first =
            if figure.from == 0 { timeline.len() } else { figure.from.max(timeline.len().saturating_sub(MOST_PLAYED)) };
        let picture = Picture {
            timeline,
            step: timeline.len().into(),
            span: if options.baked { Span::Story(first) } else { Span::Still },
            view: View { directions: Arc::new(Directions::of(timeline)), ..View::of_width(options.width) },
            theme: "auto",
            language,
            words,
        };
        let (ending, text) = if options.baked {
            let baked = Baked { picture, opening: Some(Address::END), base: None };
            ("html", baked.figure(&baked.sheets()?)?)
        } else {
            ("svg", picture.svg(&picture.sheets()?.collect::<Vec<_>>()))
        };
        let path = folder.join(format!("{stem}-{}.{ending}", index + 1));
        let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, text));
        written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(())
}
