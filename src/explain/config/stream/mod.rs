//! `spring.cloud.stream.*`: which bindings there are, and whose.

mod keys;
mod layers;

pub use keys::unused;

use super::framework::{REACTOR, STREAMS, Unmodelled};
use super::tree::Tree;
use super::{Client, Flaw, NoVerdict, Remark, Role};
use crate::explain::paste::{is_name, is_topic, squeeze};

pub const ROOT: [&str; 3] = ["spring", "cloud", "stream"];
const MOST_BINDINGS: usize = 50;

fn at<'a>(path: &[&'a str]) -> Vec<&'a str> {
    [&ROOT, path].concat()
}

#[derive(Default)]
pub struct Bindings {
    pub clients: Vec<Client>,
    pub unmodelled: Vec<Unmodelled>,
}

enum Binder {
    /// With its name, if it has one.
    Kafka(Option<String>),
    Unmodelled(&'static str),
    /// RabbitMQ's, for one.
    Other,
}

fn names(tree: &Tree) -> Vec<&str> {
    let mut names: Vec<&str> = Vec::new();
    let homes = [at(&["bindings"]), at(&["kafka", "bindings"])];
    let mut properties: Vec<_> =
        homes.iter().flat_map(|home| tree.below(home).into_iter().map(move |found| (home, found))).collect();
    // In a variable `BILL_IN_0` is the name `bill-in-0` that a file has, and not a new name `bill`.
    properties.sort_by_key(|(_, (property, _))| property.is_variable);
    for (home, (property, rest)) in properties {
        let is_known = names.iter().any(|known| property.below(&[home, &[*known][..]].concat()).is_some());
        let is_new = |name: &&String| is_name(name) && !squeeze(name).is_empty() && names.len() < MOST_BINDINGS;
        let is_whole = rest.get(1).is_some_and(|next| !(property.is_variable && ["in", "out"].contains(&&**next)));
        names.extend(rest.first().filter(is_new).filter(|_| !is_known && is_whole).map(String::as_str));
    }
    names
}

/// Spring makes a binding's entry from the name in a file's key. A variable that spells the name without its dashes
/// can add to that entry, and cannot make it.
pub fn drop_unreached_variables(tree: &mut Tree) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for name in names(tree) {
        for path in [at(&["bindings", name]), at(&["kafka", "bindings", name])] {
            let found = tree.below(&path);
            let spelt = format!("_{}_", name.to_uppercase());
            if found.iter().all(|(property, _)| property.is_variable && !property.key.contains(&spelt)) {
                let right = |rest: &[String]| Flaw::Misplaced(format!("{}.{}", path.join("."), rest.join(".")));
                remarks.extend(found.iter().map(|(property, rest)| property.remark(right(rest))));
            }
        }
    }
    tree.retain(|property| !remarks.iter().any(|remark| remark.key == property.key));
    remarks
}

fn binder(tree: &Tree, name: &str) -> Binder {
    let has = |path: &[&str]| !tree.below(path).is_empty();
    let mut declared = tree.below(&at(&["binders"])).into_iter().filter_map(|(_, rest)| rest.first());
    let sole = declared.next().filter(|first| declared.all(|other| other == *first)).cloned();
    let named = [at(&["bindings", name, "binder"]), at(&["default", "binder"]), at(&["default-binder"])];
    let binder = named.iter().find_map(|path| tree.text(path)).or(sole);
    let kind = binder.as_ref().map(|binder| tree.text(&at(&["binders", binder, "type"])).unwrap_or(binder.clone()));
    match kind.as_deref() {
        Some("kstream" | "ktable" | "globalktable") => Binder::Unmodelled(STREAMS),
        Some("reactorKafka") => Binder::Unmodelled(REACTOR),
        Some(kind) if kind.contains("kafka") => Binder::Kafka(binder),
        Some(_) => Binder::Other,
        None if has(&at(&["kafka", "bindings", name])) => Binder::Kafka(None),
        None if has(&at(&["kafka", "streams"])) => Binder::Unmodelled(STREAMS),
        None if has(&at(&["kafka"])) || has(&["spring", "kafka"]) => Binder::Kafka(None),
        None if has(&at(&["rabbit"])) || has(&["spring", "rabbitmq"]) => Binder::Other,
        None => Binder::Kafka(None),
    }
}

/// One client for each binding of the Kafka binder.
pub fn bindings(tree: &Tree, remarks: &mut Vec<Remark>) -> Bindings {
    let (mut found, mut functions) = (Bindings::default(), Vec::new());
    let mut unmodelled: Vec<_> =
        tree.below(&at(&["kafka", "streams"])).into_iter().map(|(property, _)| (STREAMS, property)).collect();
    for name in names(tree) {
        match binder(tree, name) {
            Binder::Kafka(binder) => {
                let function = function_name(tree, name);
                found.clients.push(client(tree, binder.as_deref(), name, &function, remarks));
                functions.push(function);
            }
            Binder::Unmodelled(framework) => {
                unmodelled.extend(
                    tree.below(&at(&["bindings", name])).into_iter().map(|(property, _)| (framework, property)),
                );
            }
            Binder::Other => {}
        }
    }
    for framework in
        [STREAMS, REACTOR].into_iter().filter(|own| unmodelled.iter().any(|(framework, _)| framework == own))
    {
        let own = unmodelled.iter().filter(|(its, _)| *its == framework);
        found.unmodelled.push(Unmodelled::new(framework, own.map(|(_, property)| property.pair())));
    }
    let outputs: Vec<_> = functions
        .iter()
        .zip(found.clients.clone())
        .filter_map(|(name, client)| Some((name.rsplit_once("-out-")?.0, client)))
        .collect();
    for (name, input) in functions.iter().zip(&mut found.clients) {
        let own =
            outputs.iter().filter(|(function, _)| name.rsplit_once("-in-").is_some_and(|(its, _)| its == *function));
        input.outputs = own.map(|(_, output)| output.clone()).collect();
    }
    found
}

/// Such as `bill-in-0`, to which `function.bindings` may have given another name.
fn function_name(tree: &Tree, name: &str) -> String {
    let aliases = tree.below(&at(&["function", "bindings"]));
    let alias = aliases.iter().find(|(property, _)| property.pair().1.trim() == name);
    alias.and_then(|(_, rest)| rest.first().cloned()).unwrap_or(name.into())
}

fn role(tree: &Tree, name: &str, function: &str) -> Role {
    let has = |section| {
        !tree.below(&at(&["bindings", name, section])).is_empty()
            || !tree.below(&at(&["kafka", "bindings", name, section])).is_empty()
    };
    let is_named = |word| name.to_lowercase().contains(word);
    match () {
        _ if function.contains("-in-") => Role::Consumer,
        _ if function.contains("-out-") || is_named("output") => Role::Producer,
        _ if is_named("input") || has("group") || has("consumer") || name.ends_with("in") => Role::Consumer,
        _ => Role::Producer,
    }
}

fn client(tree: &Tree, binder: Option<&str>, name: &str, function: &str, remarks: &mut Vec<Remark>) -> Client {
    let mut own = None;
    // A binder's environment is a whole tree of its own, laid over the application's.
    for (property, rest) in
        binder.map(|binder| tree.below(&at(&["binders", binder, "environment"]))).unwrap_or_default()
    {
        own.get_or_insert_with(|| tree.clone()).put(property.shortened(rest.len()));
    }
    let tree = own.as_ref().unwrap_or(tree);
    let mut client = Client { is_spring: true, binding: Some(name.into()), ..Client::new(role(tree, name, function)) };
    let destination = tree.take(&at(&["bindings", name, "destination"]), "");
    let topics = destination.as_ref().map_or(name, |destination| destination.value.as_deref().unwrap_or_default());
    client.topics =
        topics.split(',').map(str::trim).filter(|topic| is_topic(topic)).take(100).map(String::from).collect();
    client.transaction_prefix = tree.transaction_prefix(&at(&["kafka", "binder", "transaction"]));
    if client.role == Role::Producer {
        client.take_outputs(tree, name, remarks);
        return client;
    }
    // Its offsets go in the transactions of the binder's producer.
    let mut producer = Client { role: Role::Producer, ..client.clone() };
    client.take_inputs(tree, name, remarks);
    if client.is_transactional() {
        producer.take_outputs(tree, "", &mut Vec::new());
        client.fail_with(&producer, remarks);
    }
    // With neither, the binding's own section is not in the paste, and nothing says that it has no group.
    if destination.is_none() && client.is_anonymous {
        client.is_anonymous = false;
        client.settings.retain(|setting| setting.origin != super::Origin::Framework);
        client.obstacle = Some(NoVerdict::NotInPaste(format!("spring.cloud.stream.bindings.{name}.group")));
    }
    client
}
