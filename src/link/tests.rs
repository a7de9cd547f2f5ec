use super::*;
use include_dir::{Dir, include_dir};
use proptest::prelude::*;

static GOLDEN: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/links");

fn golden(name: &str) -> &'static str {
    GOLDEN.get_file(name).and_then(|file| file.contents_utf8()).unwrap_or_else(|| panic!("no {name}"))
}

fn url_of(script: &str) -> String {
    Link { script: script.into(), step: 12.into(), language: "en".into() }.url("http://127.0.0.1:8080/").unwrap()
}

fn sealed(body: &str) -> String {
    format!("#{body}.{:08x}", checksum(body))
}

#[test]
fn golden_links_open_for_good() {
    let rows: Vec<Vec<_>> = golden("links.tsv").lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(rows.len() >= 5);
    for row in rows {
        let expected = Link { script: golden(row[0]).into(), step: row[1].parse().unwrap(), language: row[2].into() };
        assert_eq!(Link::read(row[3]).as_ref(), Ok(&expected), "{}", row[0]);
        assert!(crate::run(&expected.script).passed(), "{}", row[0]);
    }
}

#[test]
fn the_dictionary_never_changes() {
    assert_eq!((dictionary::DICTIONARY.len(), checksum(dictionary::DICTIONARY)), (1123, 0x8f61_9cbf));
}

#[test]
fn forty_lines_fit_in_600_characters() {
    let script = golden("forty-lines.lab");
    assert_eq!(script.lines().count(), 40);
    assert!(url_of(script).len() <= 600, "{}", url_of(script).len());
}

#[test]
fn a_cut_anywhere_is_noticed() {
    let url = url_of(golden("forty-lines.lab"));
    for end in url.find('#').unwrap() + 2..url.len() {
        assert_eq!(Link::read(&url[..end]), Err(Problem::CutOff), "{}", &url[..end]);
    }
}

#[test]
fn any_one_character_changed_or_dropped_is_noticed() {
    let url = url_of(golden("forty-lines.lab"));
    for place in url.find('#').unwrap()..url.len() {
        let (before, after) = (&url[..place], &url[place + 1..]);
        assert!(Link::read(&format!("{before}{after}")).is_err(), "without character {place}");
        for letter in ('!'..='~').chain(['한']).filter(|letter| !url[place..].starts_with(*letter)) {
            assert!(Link::read(&format!("{before}{letter}{after}")).is_err(), "{letter} at {place}");
        }
    }
}

#[test]
fn each_problem_has_its_own_name() {
    assert_eq!(Link::read("https://example.org/"), Err(Problem::NoScript));
    assert_eq!(Link::read("https://example.org/#video"), Err(Problem::NoScript));
    assert_eq!(Link::read("#v2.whatever-comes-next"), Err(Problem::Newer));
    assert_eq!(Link::read(&url_of("topic t").replace(".12.", ".13.")), Err(Problem::Damaged));
    assert_eq!(Link::read(&sealed("v1.en.1.____")), Err(Problem::Damaged));
    assert_eq!(
        Link::read(&sealed(&format!("v1.en.1.{}", BASE64.encode(deflate::pack(b"\xff"))))),
        Err(Problem::Damaged)
    );
}

#[test]
fn wrapping_and_punctuation_from_prose_do_no_harm() {
    let url = url_of("topic orders\nproduce orders A B C\n");
    let (start, end) = url.split_at(40);
    assert_eq!(Link::read(&format!("<{start}\r\n  {end}>).\n")), Ok(Link::read(&url).unwrap()));
}

#[test]
fn the_limit_holds_in_both_directions() {
    let mut link = Link { script: "#".repeat(LINK_BYTES), step: 0.into(), language: "en".into() };
    assert!(Link::read(&link.url("").unwrap()) == Ok(link.clone()));
    link.script.push('#');
    assert_eq!(link.url(""), Err(Problem::TooLarge));
    let oversized = BASE64.encode(deflate::pack(link.script.as_bytes()));
    assert_eq!(Link::read(&sealed(&format!("v1.en.0.{oversized}"))).err(), Some(Problem::TooLarge));
}

proptest! {
    #[test]
    fn any_text_comes_back(script in "(?s).{0,400}", step in 0..100_000usize, language in "[a-z]{2}(-[A-Z]{2})?") {
        let link = Link { script, step: Address { step, part: (step % 3 > 0).then_some(step % 3) }, language };
        prop_assert_eq!(Link::read(&link.url("https://example.org/lab/#old").unwrap()), Ok(link));
    }

    #[test]
    fn nonsense_with_a_right_checksum_never_panics(bytes: Vec<u8>, step in "[0-9]{0,25}") {
        let _ = Link::read(&sealed(&format!("v1.en.{step}.{}", BASE64.encode(bytes))));
    }
}
