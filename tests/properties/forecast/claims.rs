//! A place's forecast, read as a person would.

use super::VALUES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Repeats,
    Loses,
    /// It is not applied, for a reason that the place gives.
    LeavesOut,
    NeverPublishes,
    HasPhantom,
    Stops,
    Resends,
}

const VERBS: &[(&str, Verb)] = &[
    ("guard will stop", Verb::Stops),
    ("never publish", Verb::NeverPublishes),
    ("will publish", Verb::Resends),
    ("will apply", Verb::Repeats),
    ("will repeat", Verb::Repeats),
    ("processed again", Verb::Repeats),
    ("never reach", Verb::Loses),
    (" lost", Verb::Loses),
    ("set aside", Verb::LeavesOut),
    ("out of date", Verb::LeavesOut),
    ("rolled back", Verb::HasPhantom),
];

#[derive(Debug)]
pub struct Claim {
    pub verb: Verb,
    pub value: String,
    /// The words of its clause, among them the services that it names.
    pub words: Vec<String>,
    pub is_anyway: bool,
    /// Whether it is only for the open transaction's commit, or only for its other end.
    commits: Option<bool>,
}

pub fn is_unfinished(caption: &str) -> bool {
    ["no telling", "no end in sight", "too much work"].iter().any(|phrase| caption.contains(phrase))
}

pub fn values_in(text: &str) -> Vec<String> {
    words_of(text).into_iter().filter(|word| VALUES.contains(&&**word)).collect()
}

fn words_of(text: &str) -> Vec<String> {
    text.trim_start_matches("a guard").split([' ', ',', '.']).map(String::from).collect()
}

/// What `caption` says will happen, if the open transaction `commits` or if it does not.
pub fn claims(caption: &str, commits: bool) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (condition, clauses) in caption.split(". ").filter_map(|sentence| sentence.split_once(": ")) {
        let is_anyway = condition == "Crash or no crash";
        let commits = condition.contains("transaction").then(|| condition.ends_with("commits"));
        for clause in clauses.split("; ").flat_map(|clause| clause.split(", and ")) {
            let Some(&(_, verb)) = VERBS.iter().find(|(phrase, _)| clause.contains(phrase)) else { continue };
            let claim = |value| Claim { verb, value, words: words_of(clause), is_anyway, commits };
            claims.extend(values_in(clause).into_iter().map(claim));
        }
    }
    claims.retain(|claim| claim.commits.is_none_or(|its| its == commits));
    claims
}
