//! The site's course, as `offsetlab lesson` reads it. Reading a lesson plays every block, prediction and solution.
#![cfg(not(target_arch = "wasm32"))]

use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

fn json(path: &str) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn slugs() -> Vec<String> {
    let tracks = json("lessons/tracks.json");
    items(&tracks).iter().flat_map(|track| items(&track["lessons"])).map(|slug| slug.as_str().unwrap().into()).collect()
}

fn names_in(folder: &str) -> BTreeSet<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn markdown_in(folder: &str) -> BTreeSet<String> {
    names_in(folder).iter().filter_map(|name| Some(name.strip_suffix(".md")?.into())).collect()
}

fn translations() -> impl Iterator<Item = String> {
    names_in("locales").into_iter().filter(|language| language != "en")
}

fn read(file: &str) -> Value {
    let output = Command::new(env!("CARGO_BIN_EXE_offsetlab")).args(["lesson", "--json", file]).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["lesson"].take()
}

#[test]
fn every_lesson_and_page_is_listed_once_and_exists_in_every_language() {
    let listed = BTreeSet::from_iter(slugs());
    assert_eq!((listed.len(), &listed), (slugs().len(), &markdown_in("lessons")));
    let mut pages = markdown_in("pages/en");
    pages.insert("reference".into());
    for language in translations() {
        assert_eq!(markdown_in(&format!("lessons/{language}")), listed);
        assert_eq!(markdown_in(&format!("pages/{language}")), pages);
        for track in items(&json("lessons/tracks.json")) {
            assert!(track["title"][&language].is_string() && track["about"][&language].is_string(), "{track}");
        }
    }
}

#[test]
fn every_lesson_asks_predicts_and_ends_on_a_goal_that_takes_an_action() {
    for slug in slugs() {
        let lesson = read(&format!("lessons/{slug}.md"));
        let goal = &lesson["goal"];
        assert!(lesson["title"].as_str().unwrap().ends_with('?'), "{slug}");
        assert!(items(&lesson["beats"]).iter().any(|beat| beat["prediction"].is_object()), "{slug}");
        assert!(!items(&goal["hint"]).is_empty() && !items(&goal["solution"]["prose"]).is_empty(), "{slug}");
        assert!(items(&lesson["closing"]).iter().any(|block| block[0] == "pre"), "{slug} has no real code");
        let phrases = |lesson: &Value| lesson["beats"].to_string().matches("data-points-at").count();
        assert!(phrases(&lesson) > 0, "{slug} points at nothing");
        let rules = |lesson: &Value| lesson["beats"].to_string().matches(r#"{"class":"rule"}"#).count();
        assert_eq!(rules(&lesson), 1, "{slug}");
        let judged = |figure: &Value| {
            offset_lab::run(&format!("{}{}", figure["script"].as_str().unwrap(), goal["test"].as_str().unwrap()))
        };
        assert!(judged(&goal["solution"]["figure"]).passed() && !judged(&goal["figure"]).passed(), "{slug}");
        for language in translations() {
            let translated = read(&format!("lessons/{language}/{slug}.md"));
            assert_eq!((&translated["language"], &translated["scripts"]), (&language.into(), &lesson["scripts"]));
            let myths = |lesson: &Value| lesson["beats"].to_string().matches(r#"{"class":"myth"}"#).count();
            assert_eq!((myths(&translated), rules(&translated)), (myths(&lesson), 1), "{slug}");
            assert_eq!(items(&translated["goal"]["hint"]).len(), items(&goal["hint"]).len(), "{slug}");
            assert_eq!(phrases(&translated), phrases(&lesson), "{slug}");
            assert_ne!(translated["title"], lesson["title"]);
        }
    }
}

/// For each part that was released: which option is right and how many there are, if it asks.
#[test]
fn stored_progress_still_names_the_same_parts_and_answers() {
    for (slug, released) in json("tests/progress/parts-1.json").as_object().unwrap() {
        let outline = |beat: &Value| match &beat["prediction"] {
            Value::Null => Value::Null,
            asked => serde_json::json!([asked["right"], items(&asked["options"]).len()]),
        };
        let parts: Vec<_> = items(&read(&format!("lessons/{slug}.md"))["beats"]).iter().map(outline).collect();
        assert_eq!(parts, items(released), "{slug}");
    }
}

#[test]
fn the_example_in_the_manual_is_a_lesson_and_a_mistake_in_it_is_placed() {
    let manual = fs::read_to_string("docs/lessons.md").unwrap();
    let example = manual.split("````").nth(1).unwrap().strip_prefix("markdown\n").unwrap();
    let file = format!("{}/poll.md", env!("CARGO_TARGET_TMPDIR"));
    fs::write(&file, example).unwrap();
    assert_eq!(read(&file)["beats"][0]["prediction"]["right"], 1);
    fs::write(&file, example.replace("produce orders", "produce ordrs")).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_offsetlab")).args(["lesson", &file]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("poll.md:8:9"), "{output:?}");
}
