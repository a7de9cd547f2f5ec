//! Which of a Spring application's documents count, and in which order.

use super::tree::{self, Tree};
use super::{Client, Document, NoVerdict, Setup, application, keys};
use crate::explain::account::Account;
use crate::explain::paste::{is_name, squeeze};

const MOST_PROFILES: usize = 12;
const DEEPEST: usize = 16;

impl Document {
    /// `application-prod.yml` counts only under `prod`.
    fn file_profile(&self) -> Option<&str> {
        let (stem, _) = self.name.rsplit(['/', '\\']).next()?.rsplit_once('.')?;
        stem.strip_prefix("application-")
    }

    /// Before Boot 2.4 the key was `spring.profiles`.
    fn condition(&self) -> Option<String> {
        let is_condition = |key: &str| {
            ["springconfigactivateonprofile", "springprofiles"]
                .contains(&&*squeeze(key.split('[').next().unwrap_or(key)))
        };
        let values: Vec<_> = self
            .entries
            .iter()
            .filter(|entry| entry.key.starts_with("spring.") && is_condition(&entry.key))
            .map(|entry| &*entry.value)
            .collect();
        (!values.is_empty()).then(|| values.join(","))
    }
}

/// Whether a profile expression, such as `prod & (eu | !us)`, holds.
fn holds(expression: &str, active: &[String], depth: usize) -> bool {
    let expression = expression.trim();
    for operator in [',', '|', '&'] {
        let mut level = 0;
        let is_outside = |letter| {
            level += i32::from(letter == '(') - i32::from(letter == ')');
            level == 0 && letter == operator
        };
        let terms: Vec<_> = expression.split(is_outside).collect();
        if terms.len() > 1 && depth < DEEPEST {
            let mut results = terms.iter().map(|term| holds(term, active, depth + 1));
            return if operator == '&' { results.all(|is| is) } else { results.any(|is| is) };
        }
    }
    match (expression.strip_prefix('!'), expression.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'))) {
        _ if depth >= DEEPEST => false,
        (Some(negated), _) => !holds(negated, active, depth + 1),
        (_, Some(inner)) => holds(inner, active, depth + 1),
        _ => active.iter().any(|name| name == expression) || (active.is_empty() && expression == "default"),
    }
}

/// A file for a profile beats a plain one, `.properties` beat YAML, and variables beat all. Otherwise the later wins.
fn tree(documents: &[Document], active: &[String]) -> Tree {
    let counts = |document: &&Document| {
        let conditions = document.file_profile().map(String::from).into_iter().chain(document.condition());
        conditions.into_iter().all(|condition| holds(&condition, active, 0))
    };
    let mut documents: Vec<_> = documents.iter().filter(counts).collect();
    documents.sort_by_key(|document| {
        (document.file_profile().map(|name| active.iter().position(|other| other == name)), !document.is_yaml)
    });
    let mut tree = Tree::default();
    for variables in [false, true] {
        for document in &documents {
            let is_due = |key: &str| tree::is_variable(key.rsplit('.').next().unwrap_or(key)) == variables;
            document
                .entries
                .iter()
                .filter(|entry| is_due(&entry.key))
                .for_each(|entry| tree.add(&document.file, entry));
        }
    }
    tree
}

fn names(list: &str) -> impl Iterator<Item = String> {
    list.split([',', '|', '&', '!', '(', ')', ' ']).filter(|name| is_name(name)).take(MOST_PROFILES).map(String::from)
}

/// With those that they include, and the members of their groups.
fn activate(base: &Tree, chosen: &str) -> Vec<String> {
    let listed = |path: &[&str]| names(&base.text(path).unwrap_or_default()).collect::<Vec<_>>();
    let mut waiting = [listed(&["spring", "profiles", "include"]), names(chosen).collect()].concat();
    if waiting.is_empty() {
        waiting = listed(&["spring", "profiles", "default"]);
    }
    waiting.reverse();
    let mut active = Vec::new();
    while let Some(name) = waiting.pop().filter(|_| active.len() < MOST_PROFILES * MOST_PROFILES) {
        if !active.contains(&name) {
            waiting.extend(listed(&["spring", "profiles", "group", &name]).into_iter().rev());
            active.push(name);
        }
    }
    active
}

pub fn setup(documents: &[Document], chosen: Option<&str>, account: &mut Account) -> Option<Setup> {
    let first = documents.iter().find(|document| document.entries.iter().any(|entry| tree::is_springs(&entry.key)))?;
    let base = tree(documents, &[]);
    let own = base.take(&["spring", "profiles", "active"], "");
    // Someone who gives only the file for a profile means that profile.
    let sole =
        first.file_profile().filter(|name| documents.iter().all(|document| document.file_profile() == Some(name)));
    let wanted = chosen.or(own.as_ref().and_then(|own| own.value.as_deref())).or(sole);
    let active = activate(&base, wanted.unwrap_or_default());
    let read = |active: &[String]| application::read(tree(documents, active), documents);
    let borrowed = tree(documents, &active).borrowed_values();
    let mut setup = Setup { file: first.file.clone(), borrowed, ..read(&active) };
    let mut others: Vec<String> = Vec::new();
    for document in documents {
        for name in names(&document.condition().unwrap_or_default()).chain(document.file_profile().map(String::from)) {
            others.extend(
                (others.len() < MOST_PROFILES && !others.contains(&name) && !active.contains(&name)).then_some(name),
            );
        }
    }
    for name in others {
        let clients = read(&activate(&base, &name)).clients;
        setup.profiles.push((name, clients));
    }
    if wanted.is_none() && own.is_some() && setup.other_profiles().next().is_some() {
        setup.clients.iter_mut().for_each(|client| client.obstacle = Some(NoVerdict::UnknownProfile));
    }
    let is_stream = setup.clients.iter().any(|client| client.binding.is_some());
    setup.kind = match (is_stream, first.is_yaml) {
        (false, true) => "spring-boot-yaml",
        (false, false) => "spring-boot-properties",
        (true, true) => "spring-cloud-stream-yaml",
        (true, false) => "spring-cloud-stream-properties",
    };
    match active.is_empty() {
        true => account.assume("explain.assumed.no-profile", &[]),
        false => account.assume("explain.assumed.profiles", &[&active.join(", ")]),
    }
    account.assume("explain.assumed.spring", &[]);
    if base.take(&["spring", "config", "import"], "").is_some() || (sole.is_some() && !setup.clients.is_empty()) {
        account.assume("explain.assumed.no-other-file", &[]);
    }
    account_for_the_rest(documents, account);
    Some(Setup { active_profiles: active, ..setup })
}

impl Setup {
    /// The profiles that are not active, and under which there would be other clients or other settings.
    pub fn other_profiles(&self) -> impl Iterator<Item = &str> {
        let is_like = |(its, own): (&Client, &Client)| {
            its.all_effective() == own.all_effective() && (its.no_verdict().is_none() || own.no_verdict().is_some())
        };
        let is_same = move |clients: &[Client]| {
            clients.len() == self.clients.len() && clients.iter().zip(&self.clients).all(is_like)
        };
        self.profiles.iter().filter(move |(_, clients)| !is_same(clients)).map(|(name, _)| &**name)
    }
}

/// Names the lines that are secret, or not about Kafka.
fn account_for_the_rest(documents: &[Document], account: &mut Account) {
    for document in documents {
        account.file = document.file.clone();
        for entry in &document.entries {
            let name = squeeze(&entry.key);
            let is_about = |start: &&str| name.contains(*start);
            if keys::is_secret(&name) || ["ssl", "sasl"].iter().any(is_about) {
                account.ignore([entry.line; 2], "explain.ignored.secret");
            } else if !entry.key.starts_with("kafka.")
                && !["springkafka", "springcloudstream", "springprofiles", "springconfigactivate"].iter().any(is_about)
            {
                account.ignore([entry.line; 2], "explain.ignored.not-kafka");
            }
        }
    }
}
