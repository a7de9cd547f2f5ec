//! What holds whatever the script. The property tests and the fuzzer both check these.

use crate::explore::print;
use crate::scene::{Area, Frame};
use crate::script::{Mistake, Statement, parse};
use crate::sim::{Offset, World};
use crate::text::Catalogue;
use std::collections::HashSet;

pub fn logs_are_in_order(world: &World) {
    for log in world.topics().iter().flat_map(|topic| &topic.logs) {
        let marks = [Offset(0), log.start(), log.last_stable(), log.end(), log.log_end()];
        assert!(marks.is_sorted(), "{}: {marks:?}", log.at);
        let lag = log.lag(Offset(0));
        assert!(lag.gaps >= 0 && lag.total == log.end().0, "{}", log.at);
    }
}

/// `None` unless the failure search can write such a statement.
pub fn printed(statement: &Statement) -> Option<String> {
    match statement {
        Statement::Do(command) => print::command(command),
        Statement::Show(query) => Some(format!("show {}", print::query(query)?)),
        Statement::Expect(query, answer) => Some(format!("expect {} = {}", print::query(query)?, answer.join(" "))),
    }
}

pub fn prints_as_it_reads(statement: &Statement) {
    let Some(printed) = printed(statement) else { return };
    assert_eq!(parse(&printed).as_ref().map(|lines| &lines[0].statement), Ok(statement), "{printed}");
}

/// `line` is the only line of its script.
pub fn mistake_is_explained(mistake: &Mistake, line: &str, catalogues: &[Catalogue]) {
    assert!(line.get(mistake.span.clone()).is_some(), "{mistake:?} in {line}");
    for words in catalogues {
        let complaint = words.complain(mistake, line);
        assert!(!complaint.cause.is_empty() && !complaint.advice.is_empty(), "{mistake:?}");
    }
}

pub fn shapes_are_distinct_and_inside(frame: &Frame) {
    let (mut ids, whole) = (HashSet::new(), Area { width: frame.width, height: frame.height, ..Area::default() });
    for (_, shape) in frame.stacked() {
        assert!(ids.insert(shape.id.0), "{shape:?}");
        assert!(whole.holds(Area::around(shape.point(), 0, 0)), "{shape:?}");
    }
    for (index, drawn) in frame.places.iter().enumerate() {
        assert!(frame.places[..index].iter().all(|other| !other.area.overlaps(drawn.area)), "{}", drawn.place.name);
        for shape in &drawn.shapes {
            assert!(
                shape.texts.iter().all(|text| drawn.area.holds(shape.area_of(text))),
                "{shape:?} leaves {:?}",
                drawn.area
            );
        }
    }
}

/// Two texts that touch, or a text under a row of buttons.
#[cfg(test)]
pub fn overprint(frame: &Frame) -> Option<(&str, &str)> {
    let resting = frame.stacked().filter(|(_, shape)| !shape.is("passing"));
    let texts = resting.flat_map(|(_, shape)| shape.texts.iter().map(|text| (shape.area_of(text), &*text.text)));
    let buttons = frame.places.iter().filter_map(|drawn| Some((drawn.buttons.as_ref()?.area, "the buttons")));
    let all: Vec<_> = texts.filter(|(_, text)| !text.is_empty()).chain(buttons).collect();
    let mut pairs =
        all.iter().enumerate().flat_map(|(index, text)| all[..index].iter().map(move |other| (text, other)));
    pairs.find(|((a, _), (b, _))| a.overlaps(*b)).map(|((_, a), (_, b))| (*a, *b))
}
