use super::*;
use include_dir::{Dir, include_dir};
use proptest::prelude::*;

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/scenarios");

fn with_picture<T>(script: &str, span: Span, width: i32, make: impl Fn(Picture) -> T) -> T {
    let (timeline, words) = (&Timeline::new(script).unwrap(), &Catalogue::english());
    let view = View { directions: Directions::of(timeline).into(), ..View::of_width(width) };
    make(Picture { timeline, step: timeline.len().into(), span, view, theme: "light", language: "en", words })
}

fn draw(script: &str, animated: bool, width: i32) -> Result<String, String> {
    let span = if animated { Span::Everything } else { Span::Still };
    with_picture(script, span, width, |picture| Ok(picture.svg(&picture.sheets()?.collect::<Vec<_>>())))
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
    let style = style::of_picture("auto");
    assert!(!["var(", "light-dark(", "--", "<", "&"].iter().any(|syntax| style.contains(syntax)), "{style}");
}

#[test]
fn markup_in_a_name_stays_text() {
    let svg = draw("queue Q\nput Q \"<i>\" \"&\" \"]]>\" \"</text><script>\"", true, WIDTH).unwrap();
    assert!(["<i>", "&", "]]>"].iter().all(|value| texts(&svg).contains(&value.to_string())));
}

#[test]
fn markup_in_a_direction_stays_text() {
    let lines = ["title", "caption", "callout Q", "effect"].map(|verb| format!("# figure: {verb} = </svg>&<b>\n"));
    let svg = draw(&format!("queue Q\nput Q A\n{}", lines.concat()), true, WIDTH).unwrap();
    assert!(texts(&svg).iter().filter(|text| *text == "</svg>&<b>").count() >= 3);
}

#[test]
fn a_baked_figure_has_no_blank_line_for_markdown_to_break_at() {
    let html = with_picture(include_str!("../../gallery/commit-order.lab"), Span::Story(0), baked::WIDE, |picture| {
        let baked = baked::Baked { picture, opening: None, base: None };
        baked.html(&baked.sheets().unwrap()).unwrap()
    });
    let events: Vec<_> = pulldown_cmark::Parser::new(&html).collect();
    assert!(events[1..events.len() - 1].iter().all(|event| matches!(event, pulldown_cmark::Event::Html(_))));
    assert!(!html.contains("olb-try\" href"));
}

#[test]
fn a_gif_ends_on_the_picture_of_its_last_step_with_korean_in_it() {
    let script = "queue Q\nconnection app\nput Q A\nget app Q\n# figure: caption = 아직 커밋 전입니다";
    let (bytes, last) = with_picture(script, Span::Story(0), 400, |picture| {
        let (painter, sheets) = (raster::Painter::new(picture.words).unwrap(), picture.sheets().unwrap());
        let film = picture.film(&sheets.collect::<Vec<_>>());
        (painter.gif(&film).unwrap(), painter.png(&film[film.len() - 1].0).unwrap())
    });
    let last = resvg::tiny_skia::Pixmap::decode_png(&last).unwrap();
    let mut options = ::gif::DecodeOptions::new();
    options.set_color_output(::gif::ColorOutput::RGBA);
    let frames: Vec<_> = options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect();
    let mut screen = vec![[0; 4]; last.pixels().len()];
    for frame in &frames {
        let rows = screen[usize::from(frame.top) * usize::from(frame.width)..].iter_mut();
        rows.zip(frame.buffer.as_chunks::<4>().0).filter(|(_, new)| new[3] > 0).for_each(|(old, new)| *old = *new);
    }
    let is_off = |(shown, wanted): &(&[u8; 4], &[u8; 4])| (0..4).any(|part| shown[part].abs_diff(wanted[part]) > 40);
    let off = screen.iter().zip(last.data().as_chunks::<4>().0).filter(is_off).count();
    assert!(frames.len() > 3 && off < screen.len() / 1000, "{} frames, {off} pixels off", frames.len());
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
