//! All that was read, brought together.

use super::account::Account;
use super::config::{Client, Role, Setup};
use super::describe::{self, Describe, Group, PartitionName, SOME_TOPIC};
use super::dump::Dump;
use super::history::History;
use super::probes::{self, Producer};
use crate::sim::settings::Settings;
use std::collections::{BTreeMap, BTreeSet};

/// Each is looked for in a whole dump. The transactions of the rest stay as the dump leaves them.
const MOST_PRODUCERS: usize = 1000;

#[derive(Default)]
pub struct Facts {
    pub describes: Vec<Describe>,
    /// The number of partitions of each topic that `kafka-topics` has described.
    pub topics: BTreeMap<String, u32>,
    /// The partitions that it says have no leader.
    pub leaderless: BTreeSet<PartitionName>,
    pub groups: BTreeMap<String, History>,
    pub dumps: BTreeMap<PartitionName, Dump>,
    /// For each offset that the console consumer was started at, whether it was handed a record from there.
    pub handed: BTreeMap<(PartitionName, i64), bool>,
    pub setups: Vec<Setup>,
}

impl Facts {
    pub fn gather(
        tables: describe::Reader,
        dumps: BTreeMap<Option<PartitionName>, Dump>,
        probes: probes::Reader,
        setups: Vec<Setup>,
        account: &mut Account,
    ) -> Facts {
        let (topics, leaderless) = (tables.topics, tables.leaderless);
        let mut facts = Facts { topics, leaderless, handed: probes.handed, setups, ..Facts::default() };
        facts.add_tables(tables.describes, account);
        facts.add_dumps(dumps, account);
        probes.producers.iter().take(MOST_PRODUCERS).for_each(|producer| facts.add_producer(producer));
        if !facts.dumps.is_empty() {
            account.assume("explain.assumed.last-segment", &[]);
        }
        if facts.clients().any(|client| client.is_logged && client.is_spring) {
            account.assume("explain.assumed.logged-spring", &[]);
        }
        if facts.clients().any(|client| !client.is_librdkafka) {
            account.assume("explain.assumed.defaults", &[]);
        }
        facts
    }

    fn add_tables(&mut self, describes: Vec<Describe>, account: &mut Account) {
        let mut tables: BTreeMap<&String, Vec<&Group>> = BTreeMap::new();
        for (name, group) in describes.iter().flat_map(|describe| &describe.groups) {
            tables.entry(name).or_default().push(group);
        }
        for (name, tables) in tables {
            let history = History::of(&tables);
            if history.is_reordered {
                account.assume("explain.assumed.reversed", &[name]);
            }
            self.groups.insert(name.clone(), history);
        }
        self.describes = describes;
    }

    fn add_dumps(&mut self, dumps: BTreeMap<Option<PartitionName>, Dump>, account: &mut Account) {
        for (at, mut dump) in dumps {
            let at = at.unwrap_or_else(|| {
                let at = self.only_partition_ending_at(dump.end).unwrap_or((SOME_TOPIC.into(), 0));
                account.assume("explain.assumed.partition", &[&at.0, &at.1]);
                at
            });
            // A dump without a name comes first, and may turn out to be of a partition that has another.
            if let Some(other) = self.dumps.remove(&at) {
                dump.absorb(other);
            }
            self.dumps.insert(at, dump);
        }
        for (at, dump) in &mut self.dumps {
            dump.settle(self.groups.values().filter_map(|history| history.now.rows.get(at)?.end).max());
        }
    }

    /// Without its command, it is of the only dump in which this producer has a transaction without a marker.
    fn add_producer(&mut self, producer: &Producer) {
        let dump = match &producer.at {
            Some(at) => self.dumps.get_mut(at),
            None => {
                let mut dumps = self.dumps.values_mut().filter(|dump| dump.has_unended(producer.id));
                dumps.next().filter(|_| dumps.next().is_none())
            }
        };
        dump.into_iter().for_each(|dump| dump.confirm(producer));
    }

    fn only_partition_ending_at(&self, end: i64) -> Option<PartitionName> {
        let rows = self.groups.values().flat_map(|history| &history.now.rows);
        let mut places = rows.filter(|(_, row)| row.end == Some(end)).map(|(at, _)| at);
        places.next().filter(|first| places.all(|other| other == *first)).cloned()
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.dumps.is_empty() && self.setups.is_empty() && self.topics.is_empty()
    }

    pub fn clients(&self) -> impl Iterator<Item = &Client> {
        self.setups.iter().flat_map(|setup| &setup.clients)
    }

    /// The consumer that names `group`, or else one that names none, if there is no other group for it to be in.
    pub fn consumer_of(&self, group: &str) -> Option<&Client> {
        let consumers = || self.clients().filter(|client| client.role == Role::Consumer);
        let named = consumers().find(|client| client.group() == Some(group));
        named.or_else(|| consumers().find(|client| client.group().is_none() && self.groups.len() == 1))
    }

    /// Whether the paste has the configuration of a framework that is not modelled, and that may be this group's.
    pub fn is_unmodelled(&self, group: &str) -> bool {
        let mut found = self.setups.iter().flat_map(|setup| &setup.unmodelled);
        found.any(|found| found.groups.iter().any(|its| its == group) || self.groups.len() == 1)
    }

    /// Those of the group's consumer, if they are all known and it would start with them.
    pub fn settings_of(&self, group: &str) -> Option<Settings> {
        self.consumer_of(group).filter(|client| client.no_verdict().is_none()).map(Client::model)
    }
}
