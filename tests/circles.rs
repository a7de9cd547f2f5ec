//! The modules directly inside `explain` and `explore` do not import each other in a ring.
#![cfg(not(target_arch = "wasm32"))]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each file's code, by its path inside the parent's folder.
type Files = Vec<(String, String)>;
/// What each module imports.
type Graph<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// The parent's own items. They count as importing every child, so a child that uses one closes a ring.
const PARENT: &str = "mod.rs";

/// Without comments, and without tests, which may import anything.
fn files_in(folder: &Path, prefix: &str) -> Files {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (path, name) = (entry.path(), entry.file_name().into_string().unwrap());
        if path.is_dir() && name != "tests" {
            files.extend(files_in(&path, &format!("{prefix}{name}/")));
        } else if name.ends_with(".rs") && name != "tests.rs" {
            let text = fs::read_to_string(path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            files.push((format!("{prefix}{name}"), code.join("\n")));
        }
    }
    files
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// `a::b` and `c::{d, e}` of `{a::b, c::{d, e}}`. A path without braces is its only branch.
fn branches(path: &str) -> Vec<&str> {
    let Some(group) = path.strip_prefix('{') else { return vec![path] };
    let (mut branches, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, letter) in group.char_indices() {
        match (letter, depth) {
            (',' | '}', 0) => {
                branches.push(group[start..index].trim());
                start = index + 1;
                if letter == '}' {
                    break;
                }
            }
            ('{', _) => depth += 1,
            ('}', _) => depth -= 1,
            _ => {}
        }
    }
    branches.retain(|branch| !branch.is_empty());
    branches
}

/// The names that `code` takes from `parent`, which is `depth` modules above it.
fn names_from<'a>(parent: &str, code: &'a str, depth: usize) -> Vec<&'a str> {
    let (inside, up) = (format!("{parent}::"), "super::".repeat(depth));
    let absolute = code.split("crate::").skip(1).flat_map(branches).filter_map(|path| path.strip_prefix(&inside));
    let relative = code.match_indices(&up).map(|(index, _)| &code[index + up.len()..]);
    // A longer chain of `super` leaves the parent. Its first match ends at another `super`, or comes after one.
    let relative = relative.filter(|path| {
        !path.starts_with("super::") && !code[..code.len() - path.len() - up.len()].ends_with("super::")
    });
    absolute.chain(relative).flat_map(branches).filter_map(|path| words(path).next()).collect()
}

fn graph<'a>(parent: &str, files: &'a Files) -> Graph<'a> {
    let child_of = |path: &'a str| path.split(['/', '.']).next().unwrap();
    let (own, others): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| path == PARENT);
    let children: BTreeSet<_> = others.iter().map(|(path, _)| child_of(path)).collect();
    let mut homes: BTreeMap<_, _> = children.iter().map(|child| (*child, *child)).collect();
    for import in own[0].1.split("use ").skip(1).filter_map(|rest| rest.split(';').next()) {
        if let Some((child, names)) = import.split_once("::").filter(|(child, _)| children.contains(child)) {
            for name in words(names).filter(|name| !name.is_empty()) {
                homes.entry(name).or_insert(child);
            }
        }
    }
    let mut graph = Graph::from([(PARENT, children)]);
    for (path, code) in others {
        let depth = path.split('/').filter(|part| *part != "mod.rs").count();
        let used = names_from(parent, code, depth).into_iter().map(|name| *homes.get(name).unwrap_or(&PARENT));
        graph.entry(child_of(path)).or_default().extend(used.filter(|used| *used != child_of(path)));
    }
    graph
}

/// The modules that import themselves by way of others.
fn in_rings<'a>(graph: &Graph<'a>) -> Vec<&'a str> {
    let reaches_itself = |module: &&str| {
        let (mut seen, mut waiting) = (BTreeSet::new(), Vec::from_iter(&graph[module]));
        while let Some(next) = waiting.pop() {
            if seen.insert(next) {
                waiting.extend(&graph[next]);
            }
        }
        seen.contains(module)
    };
    graph.keys().copied().filter(reaches_itself).collect()
}

#[test]
fn siblings_do_not_import_each_other_in_a_ring() {
    for parent in ["explain", "explore"] {
        let files = files_in(&Path::new("src").join(parent), "");
        let graph = graph(parent, &files);
        assert!(graph.values().flatten().count() > 2 * graph.len(), "too few imports were seen in {parent}");
        assert_eq!(in_rings(&graph), [""; 0], "{parent}: {graph:#?}");
    }
}

#[test]
fn a_ring_is_found_however_it_is_closed() {
    let rings = |last: &str| {
        let files = [
            ("mod.rs", "pub use a::{A, first}; pub struct Own;"),
            ("a.rs", "use super::b::B;"),
            ("b/mod.rs", "use super::{c::{C, D}};"),
            ("c/deep.rs", last),
        ];
        let files = files.map(|(path, code)| (path.into(), code.into())).into();
        in_rings(&graph("top", &files)).join(" ")
    };
    assert_eq!(rings("use super::a; use crate::a::A; use super::super::super::a; use crate::top::c::C;"), "");
    assert_eq!(rings("use crate::top::b::B;"), "b c");
    assert_eq!(rings("use super::super::a::A;"), "a b c");
    assert_eq!(rings("use crate::{sim::{X, Y}, top::{c::C, a::A}};"), "a b c");
    assert_eq!(rings("crate::top::first()"), "a b c");
    assert_eq!(rings("use crate::top::Own;"), "a b c mod.rs");
    assert_eq!(rings("use super::super::*;"), "a b c mod.rs");
}
