use super::*;
use include_dir::{Dir, include_dir};
use proptest::prelude::*;

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/scenarios");

fn draw(script: &str, animated: bool, width: i32) -> Result<String, String> {
    let (timeline, words) = (&Timeline::new(script).unwrap(), &Catalogue::english());
    Picture {
        timeline,
        step: timeline.len().into(),
        animated,
        view: View::of_width(width),
        theme: "auto",
        language: "en",
        words,
    }
    .svg()
}

/// The texts of a well-formed file that holds only drawing.
fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    for node in document.descendants().filter(|node| node.is_element()) {
        assert!(["svg", "title", "desc", "style", "rect", "g", "path", "text"].contains(&node.tag_name().name()));
    }
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| node.text().map(String::from)).collect()
}

#[test]
fn every_scenario_is_drawn_still_and_moving() {
    for file in SCENARIOS.files() {
        let script = file.contents_utf8().unwrap();
        for width in [320, WIDTH] {
            let (still, moving) = (draw(script, false, width).unwrap(), draw(script, true, width).unwrap());
            assert!(!still.contains("@keyframes s") && moving.contains("@keyframes s"), "{:?}", file.path());
            assert!(texts(&still).len() > 5 && texts(&moving).len() > texts(&still).len(), "{:?}", file.path());
        }
    }
}

#[test]
fn the_style_has_nothing_that_only_a_browser_knows() {
    let style = style::style("auto");
    assert!(!["var(", "light-dark(", "--", "<", "&"].iter().any(|syntax| style.contains(syntax)), "{style}");
}

#[test]
fn markup_in_a_name_stays_text() {
    let svg = draw("queue Q\nput Q \"<i>\" \"&\" \"]]>\" \"</text><script>\"", true, WIDTH).unwrap();
    assert!(["<i>", "&", "]]>"].iter().all(|value| texts(&svg).contains(&value.to_string())));
}

#[test]
fn an_empty_script_has_a_picture() {
    assert!(texts(&draw("", true, WIDTH).unwrap()).contains(&"Nothing has happened yet.".into()));
}

#[test]
fn a_long_script_is_drawn_but_not_animated() {
    let script = format!("topic t\n{}", "produce t A\n".repeat(MOST_STEPS));
    assert!(draw(&script, false, WIDTH).is_ok());
    assert!(draw(&script, true, WIDTH).unwrap_err().contains("at most 200 steps, and this one has 201"));
}

proptest! {
    #[test]
    fn any_text_becomes_legal_xml(text in r"[\x00-\x7f\u{fffe}\u{ffff}한😀]*") {
        let markup = format!("<text class=\"{0}\">{0}</text>", escape(&text));
        prop_assert!(roxmltree::Document::parse(&markup).is_ok());
    }
}
