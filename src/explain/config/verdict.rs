//! Whether enough is known about a client for the failure search to answer for it.

use super::{Client, Flaw, Role, Setting};
use crate::sim::Failure;
use crate::sim::sending::Limits;
use crate::sim::settings::{Key, Value};
use crate::text::Catalogue;

/// Settings that the search acts on, and whose value makes no difference to what is lost or repeated.
const INDIFFERENT: [Key; 5] =
    [Key::TransactionalId, Key::GroupInstanceId, Key::Concurrency, Key::BatchSize, Key::LingerMs];

/// The binder's settings that decide a verdict, and that a script has no name for.
const BINDERS: [&str; 3] = ["reset-offsets", "sync", "type"];

#[derive(Clone, Debug, PartialEq)]
pub enum NoVerdict {
    /// The key as it was written.
    UnknownValue(String),
    InvalidValue(String),
    DoesNotStart(Failure),
}

impl NoVerdict {
    pub fn sentence(&self, words: &Catalogue) -> String {
        match self {
            NoVerdict::UnknownValue(key) => words.say("explain.no-verdict.unknown-value", &[key]),
            NoVerdict::InvalidValue(key) => words.say("explain.no-verdict.invalid-value", &[key]),
            NoVerdict::DoesNotStart(failure) => words.get(failure.why),
        }
    }
}

impl Client {
    /// Why the search must not answer for this client. A function's outputs are part of its input's design.
    pub fn no_verdict(&self) -> Option<NoVerdict> {
        let of_setting = |setting: &Setting| match setting.flaw.as_ref()? {
            Flaw::Unresolved(_) => self.depends_on(&setting.name).then(|| NoVerdict::UnknownValue(setting.key.clone())),
            _ => Some(NoVerdict::InvalidValue(setting.key.clone())),
        };
        (self.settings.iter().find_map(of_setting))
            .or_else(|| self.failure().map(NoVerdict::DoesNotStart))
            .or_else(|| self.outputs.iter().find_map(Client::no_verdict))
    }

    fn depends_on(&self, name: &str) -> bool {
        BINDERS.contains(&name) || self.key(name).is_some_and(|key| !INDIFFERENT.contains(&key))
    }

    /// The error with which it would not start.
    fn failure(&self) -> Option<Failure> {
        let mut settings = self.model();
        if self.is_logged || self.is_librdkafka {
            return None;
        } else if self.role == Role::Producer {
            let prefix = self.transaction_prefix.as_deref().map(|prefix| Value::Text(prefix.into()));
            settings.given.extend(prefix.map(|prefix| (Key::TransactionalId, prefix)));
            return Limits::checked(&settings).err();
        }
        let is_manual = settings.word(Key::AckMode).starts_with("manual") && settings.flag(Key::EnableAutoCommit);
        (self.is_spring && is_manual).then_some(Failure::MANUAL_WITH_AUTO).or(settings.check_membership().err())
    }
}
