//! One consumer or producer, with the settings that it ends up with.

use super::{Flaw, Remark, keys};
use crate::explain::paste::is_name;
use crate::sim::settings::{Domain, Key, Owner, Settings, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Consumer,
    Producer,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Line(String, usize),
    /// Spring sets it unless it is told otherwise.
    Framework,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Kafka's name, or for a listener container the script's.
    pub name: String,
    /// `None` is Java's null.
    pub value: Option<String>,
    /// The key as it was written.
    pub key: String,
    pub origin: Origin,
    /// Why it has no value: that is not known, or not valid.
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Client {
    pub role: Role,
    pub settings: Vec<Setting>,
    pub is_librdkafka: bool,
    pub is_spring: bool,
    /// Its settings are those that it has logged, with every default spelt out.
    pub is_logged: bool,
    /// Its name in Spring Cloud Stream.
    pub binding: Option<String>,
    pub topics: Vec<String>,
    /// Spring makes each transactional.id from this. A listener's offsets go in these transactions too.
    pub transaction_prefix: Option<String>,
    /// For a function's input binding `f-in-0`, its output bindings `f-out-N`.
    pub outputs: Vec<Client>,
}

/// The value as the model has it, or the catalogue key of what Kafka would accept.
fn modelled(key: Key, text: &str) -> Result<Option<Value>, &'static str> {
    Ok(match key.spec().domain {
        Domain::Duration { min, max } | Domain::Whole { min, max } => {
            let number: i64 = text.parse().map_err(|_| "explain.wanted.number")?;
            // The model's limits can be narrower than Kafka's.
            Some(Value::Number(number)).filter(|_| (min..=max).contains(&number))
        }
        Domain::Choice(words) => {
            Some(Value::Word(words.iter().find(|word| word.eq_ignore_ascii_case(text)).ok_or("explain.wanted.choice")?))
        }
        Domain::Checked(read) if key == Key::AutoOffsetReset => Some(read(text).ok_or("explain.wanted.choice")?),
        // An assignor may be anybody's class.
        Domain::Checked(read) => read(text),
        Domain::Text | Domain::Ratio => Some(Value::Text(text.into())).filter(|_| !text.is_empty()),
    })
}

impl Client {
    pub fn new(role: Role) -> Client {
        let (settings, is_librdkafka, is_spring, is_logged, binding, topics, transaction_prefix) = Default::default();
        Client {
            role,
            settings,
            is_librdkafka,
            is_spring,
            is_logged,
            binding,
            topics,
            transaction_prefix,
            outputs: Vec::new(),
        }
    }

    /// The binder makes up a name for an anonymous binding's group, and `${random.uuid}` does the same.
    pub fn has_new_group_at_each_start(&self) -> bool {
        match self.get("group.id") {
            Some(group) => matches!(&group.flaw, Some(Flaw::Unresolved(name)) if name.starts_with("random.")),
            None => self.role == Role::Consumer && self.binding.is_some(),
        }
    }

    /// Whether the binder seeks to where `auto.offset.reset` points at each start, whatever is committed.
    pub fn resets_offsets_at_start(&self) -> bool {
        self.value("reset-offsets") == Some("true")
            && matches!(self.value("auto.offset.reset"), Some("earliest" | "latest"))
    }

    /// Whether an output binding waits for the broker's answer to each send.
    pub fn waits_for_sends(&self) -> bool {
        self.value("sync") == Some("true")
    }

    pub fn get(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.name == name)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.get(name)?.value.as_deref()
    }

    pub fn group(&self) -> Option<&str> {
        self.value("group.id").filter(|group| is_name(group))
    }

    pub fn key(&self, name: &str) -> Option<Key> {
        self.role.owner().keys().chain(Owner::Service.keys()).find(|key| key.spec().name == name)
    }

    /// Takes a setting that is known to be this client's. A later one wins.
    pub fn set(&mut self, mut setting: Setting, remarks: &mut Vec<Remark>) {
        // What has run on into this value may be a secret.
        if let Some((first, _)) = setting.value.as_deref().and_then(|text| text.split_once('=')) {
            let value = format!("{}…", first.split_whitespace().next().unwrap_or_default());
            setting = setting.flawed(Flaw::Invalid { value, wanted: "explain.wanted.one-value" });
        }
        if let Some((key, text)) = self.key(&setting.name).zip(setting.value.as_deref()) {
            let text = match text {
                "-1" if key == Key::Acks => "all",
                "smallest" | "beginning" if self.is_librdkafka && key == Key::AutoOffsetReset => "earliest",
                "largest" | "end" if self.is_librdkafka && key == Key::AutoOffsetReset => "latest",
                _ => text,
            };
            let value = text.to_string();
            setting = match modelled(key, text) {
                Ok(Some(Value::Word(word))) => Setting { value: Some(word.into()), ..setting },
                Ok(_) => Setting { value: Some(value), ..setting },
                Err(wanted) => setting.flawed(Flaw::Invalid { value, wanted }),
            };
        }
        // Where the brokers are makes no difference to what the client does.
        remarks.extend(
            setting.flaw.clone().filter(|_| setting.name != "bootstrap.servers").map(|flaw| setting.remark(flaw)),
        );
        if let Some(index) = self.settings.iter().position(|old| old.name == setting.name) {
            let old = self.settings.remove(index);
            let is_news = old.origin != Origin::Framework && old.value != setting.value && !self.is_logged;
            remarks.extend(is_news.then(|| old.remark(Flaw::Overridden { by: setting.key.clone() })));
        }
        self.settings.push(setting);
    }

    pub fn set_by_framework(&mut self, name: &str, value: &str) {
        self.settings.retain(|old| old.name != name);
        self.settings.push(Setting {
            name: name.into(),
            value: Some(value.into()),
            key: name.into(),
            origin: Origin::Framework,
            flaw: None,
        });
    }

    /// Takes a setting under any name. `is_shared` is one that is given to both kinds of client.
    pub fn offer(&mut self, mut setting: Setting, is_shared: bool, remarks: &mut Vec<Remark>) {
        if self.is_librdkafka {
            setting.name = keys::renamed(&setting.name).map_or(setting.name, String::from);
        }
        let name = &*setting.name;
        let is_modelled = self.role.owner().keys().any(|key| key != Key::Client && key.spec().name == name);
        if keys::is_unread(name) {
        } else if self.role.has(name) || (self.is_librdkafka && is_modelled) {
            self.set(setting, remarks);
        } else if !(is_shared && (self.role.other().has(name) || self.role.other().meant_by(name).is_some())) {
            let flaw = match self.role.flaw_of(name) {
                // The list of librdkafka's settings here is not complete.
                Flaw::Unknown(_) | Flaw::Foreign("kind.broker" | "kind.topic") if self.is_librdkafka => return,
                Flaw::Misplaced(right) => {
                    Flaw::Misplaced(format!("{}{right}", setting.key.strip_suffix(name).unwrap_or_default()))
                }
                flaw => flaw,
            };
            remarks.push(setting.remark(flaw));
        }
    }

    /// The settings that the model acts on.
    pub fn model(&self) -> Settings {
        let mut settings = Settings::default();
        settings.given.extend(self.is_librdkafka.then_some((Key::Client, Value::Word("librdkafka"))));
        for setting in &self.settings {
            let value = |key| Some((key, modelled(key, setting.value.as_deref()?).ok()??));
            settings.given.extend(self.key(&setting.name).and_then(value));
        }
        // A logged client lists even the defaults that it may not be given.
        if self.is_logged {
            settings.given.retain(|(key, value)| *value != key.spec().default || *key == Key::EnableAutoCommit);
            if settings.word(Key::GroupProtocol) == "consumer" {
                settings.given.retain(|(key, _)| *key != Key::PartitionAssignmentStrategy);
            }
        }
        settings
    }

    pub fn is_transactional(&self) -> bool {
        self.transaction_prefix.is_some()
            || self.value(Key::TransactionalId.spec().name).is_some_and(|id| !id.is_empty())
    }

    /// Whether the two differ only in what tells instances apart.
    pub fn is_like(&self, other: &Client) -> bool {
        let is_id = |name: &str| name.ends_with(".id") && name != "group.id";
        let same = |setting: &Setting| {
            is_id(&setting.name) || other.get(&setting.name).is_some_and(|its| its.value == setting.value)
        };
        (self.role, &self.binding, self.settings.len(), self.is_transactional())
            == (other.role, &other.binding, other.settings.len(), other.is_transactional())
            && self.settings.iter().all(same)
    }
}

impl Setting {
    pub fn flawed(self, flaw: Flaw) -> Setting {
        Setting { value: None, flaw: Some(flaw), ..self }
    }

    pub fn remark(&self, flaw: Flaw) -> Remark {
        Remark { key: self.key.clone(), origin: self.origin.clone(), flaw }
    }
}
