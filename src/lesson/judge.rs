//! Whether a reader has met a goal. Only the outcome counts, not the way there.

use crate::script::Mistake;
use crate::text::Catalogue;
use crate::timeline::{Played, Question, Session, Step};
use std::fmt::Display;

/// Plays a goal block on a copy of the world at the end of the reader's script, whichever step is on screen.
/// Each `expect` gives what was wanted and what happened, or an empty text if it holds. The error is a sentence.
pub fn judge(session: &Session, test: &str, words: &Catalogue) -> Result<Vec<String>, String> {
    if let Some((text, mistake)) = session.draft() {
        return Err(words.say("goal.mistake", &[&words.spell_complaint(mistake, text)]));
    }
    if session.progress().is_some() {
        return Err(words.get("goal.busy"));
    }
    let steps = Step::all(test).map_err(|mistake| words.spell_complaint(&mistake, test))?;
    let mut world = session.timeline().world_after(session.timeline().len());
    let mut shortfalls = Vec::new();
    for step in steps {
        let refused =
            |mistake: Mistake| words.say("goal.refused", &[&step.code(), &words.complain(&mistake, test).cause]);
        if let Played::Asked(Question { query, answer, expected: Some((wanted, holds)) }) =
            step.play(&mut world).map_err(refused)?
        {
            shortfalls.push(if holds { String::new() } else { shortfall(&query, &wanted, &answer, words) });
        }
    }
    Ok(shortfalls)
}

fn shortfall(query: &str, wanted: &str, found: &str, words: &Catalogue) -> String {
    words.say("goal.shortfall", &[&subject_of(query, words), &plain(wanted, words), &plain(found, words)])
}

/// What a query asks for, in words.
pub(super) fn subject_of(query: &str, words: &Catalogue) -> String {
    let parts: Vec<_> = query.split(' ').collect();
    let key = format!("goal.of.{}", parts[0].to_lowercase());
    let names: Vec<_> = parts[1..].iter().map(|name| name as &dyn Display).collect();
    if words.has(&key) { words.say(&key, &names) } else { words.say("goal.query", &[&query]) }
}

pub(super) fn plain(answer: &str, words: &Catalogue) -> String {
    if answer == "none" { words.get("goal.none") } else { answer.into() }
}
