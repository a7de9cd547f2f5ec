//! The gallery's scripts: each is listed, asserts its point, and together they meet every myth.
#![cfg(not(target_arch = "wasm32"))]

use serde_json::Value;
use std::fs;

/// Each figure's name and lesson.
fn listed() -> Vec<[String; 2]> {
    let sections: Vec<Value> = serde_json::from_str(&fs::read_to_string("gallery/sections.json").unwrap()).unwrap();
    let figures = sections.iter().flat_map(|section| section["figures"].as_array().unwrap());
    figures.map(|figure| ["name", "lesson"].map(|key| figure[key].as_str().unwrap().into())).collect()
}

#[test]
fn every_figure_has_a_title_and_asserts_its_point() {
    assert_eq!(fs::read_dir("gallery").unwrap().count(), listed().len() + 1);
    for [name, _] in listed() {
        let script = fs::read_to_string(format!("gallery/{name}.lab")).unwrap();
        assert!(script.contains("# figure: title = ") && script.contains("\nexpect "), "{name}");
        assert!(offset_lab::run(&script).passed(), "{name}");
    }
}

#[test]
fn a_lesson_has_at_least_as_many_figures_as_myths() {
    for path in fs::read_dir("lessons").unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let figures = listed().into_iter().filter(|[_, lesson]| path.file_stem().unwrap() == &**lesson).count();
        assert!(figures >= fs::read_to_string(&path).unwrap().matches("[!WARNING]").count(), "{path:?}");
    }
}
