//! Keys that look like Spring's and do not stand under `spring`: a part cut out of a file, or the application's own.

use super::tree::{self, Tree};
use super::{Client, Document, Flaw, NoVerdict, Origin, Remark, boot, stream};
use crate::explain::paste::squeeze;

/// Where a part may have stood, by its first word. A binding whose name was cut off is called `binding`.
fn roots(key: &str) -> &'static [&'static str] {
    match key.split_once('.').map_or("", |(first, _)| first) {
        "kafka" => &["spring.", "spring.cloud.stream."],
        "cloud" => &["spring."],
        "stream" => &["spring.cloud."],
        "listener" => &["spring.kafka."],
        "consumer" | "producer" => {
            &["spring.kafka.", "spring.cloud.stream.bindings.binding.", "spring.cloud.stream.kafka.bindings.binding."]
        }
        "bindings" => &["spring.cloud.stream.", "spring.cloud.stream.kafka."],
        "binder" => &["spring.cloud.stream.kafka."],
        name if name.contains("-in-") || name.contains("-out-") => {
            &["spring.cloud.stream.bindings.", "spring.cloud.stream.kafka.bindings."]
        }
        _ => &[],
    }
}

pub fn may_start_with(key: &str) -> bool {
    !roots(&format!("{key}.")).is_empty()
}

/// How well the keys fit under `root`. One that Spring has counts twice as much as one that it has elsewhere.
fn fit(documents: &[Document], root: &str) -> usize {
    let mut tree = Tree::default();
    for entry in documents.iter().flat_map(|document| &document.entries).filter(|entry| !roots(&entry.key).is_empty()) {
        tree.add("", &super::Entry { key: format!("{root}{}", entry.key), ..entry.clone() });
    }
    let all = tree.below(&["spring", "kafka"]).len() + tree.below(&stream::ROOT).len();
    let flaws = [boot::unused(&tree), stream::unused(&tree)].concat();
    2 * (all - flaws.len()) + flaws.iter().filter(|remark| matches!(remark.flaw, Flaw::Misplaced(_))).count()
}

/// People paste just the part under `spring:`, `kafka:` or a binding. Gives the root that fits best, once it is added.
pub fn add_missing_root(documents: &mut [Document]) -> Option<&'static str> {
    let keys = || documents.iter().flat_map(|document| &document.entries).map(|entry| &*entry.key);
    if keys().any(tree::is_springs) {
        return None;
    }
    let mut candidates: Vec<&str> = Vec::new();
    for root in keys().flat_map(roots) {
        candidates.extend((!candidates.contains(root)).then_some(root));
    }
    let fits = candidates.into_iter().rev().map(|root| (root, fit(documents, root)));
    let (root, _) = fits.filter(|(_, fit)| *fit > 0).max_by_key(|(_, fit)| *fit)?;
    for document in documents {
        document.is_part = true;
        document.entries.iter_mut().for_each(|entry| entry.key.insert_str(0, root));
    }
    Some(root.trim_end_matches('.'))
}

/// Where a part stood is a guess, so none of its keys is certain to have no effect.
pub fn soften(remarks: &mut Vec<Remark>, documents: &[Document]) {
    let is_in_part = |origin: &Origin| {
        documents.iter().filter(|document| document.is_part).any(|Document { file, entries, .. }| {
            matches!(origin, Origin::Line(own, line) if own == file && entries.iter().any(|entry| entry.line == *line))
        })
    };
    remarks.retain_mut(|remark| match &remark.flaw {
        Flaw::Misplaced(right) if is_in_part(&remark.origin) => {
            remark.flaw = Flaw::Unplaced(right.clone());
            true
        }
        Flaw::NotSprings | Flaw::NotStreams => !is_in_part(&remark.origin),
        _ => true,
    });
}

/// A top-level `kafka` beside `spring` is the application's own, or is indented wrongly. Its settings are read as
/// Boot's, below those that are.
pub fn adopt_top_level(tree: &mut Tree) -> Vec<Remark> {
    let has_boots = !tree.below(&["spring", "kafka"]).is_empty() || !tree.below(&stream::ROOT).is_empty();
    let (mut adopted, referred) = (Vec::new(), tree.referred());
    for (property, rest) in tree.below(&["kafka"]) {
        let as_boots = property.renamed(&format!("spring.kafka.{}", rest.join(".")));
        let right = match boot::flaw(&as_boots) {
            _ if property.is_variable || referred.contains(&squeeze(&property.key)) => continue,
            None => as_boots.name(),
            Some(Flaw::Misplaced(right)) => right,
            Some(_) => continue,
        };
        let is_a_clients = ["consumer.", "producer.", "listener."].iter().any(|section| right.contains(section));
        let is_wanted =
            if right.contains("bootstrap") { !has_boots } else { is_a_clients && !super::keys::is_secret(&right) };
        adopted.extend(is_wanted.then(|| (property.renamed(&right), property.remark(Flaw::Unplaced(right)))));
    }
    let adopt = |(property, remark)| {
        tree.put_if_absent(property);
        remark
    };
    adopted.into_iter().map(adopt).collect()
}

/// Such a key may or may not reach the client.
pub fn withhold_verdicts(clients: &mut [Client], remarks: &[Remark]) {
    for client in clients {
        let other = format!(".{}.", client.role.other().section());
        let is_its = |remark: &&Remark| matches!(&remark.flaw, Flaw::Unplaced(right) if !right.contains(&other));
        if let Some(remark) = remarks.iter().find(is_its) {
            client.obstacle = Some(NoVerdict::Unplaced(remark.key.clone()));
        }
    }
}
