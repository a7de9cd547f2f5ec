//! A route is one last reader with all that is upstream of it. Readers that only share an input cannot affect each
//! other, so each route is searched by itself while the other services stand aside.

use crate::sim::apps::{AppCommand, Duty, Origin, Request, Service};
use crate::sim::queues::{Messages, QueueCommand};
use crate::sim::sending::SendingCommand;
use crate::sim::settings::Key;
use crate::sim::{Command, Identity, Name, Produce, World};

/// The topics and queues that a service may write to.
pub fn outputs(world: &World, service: &Service) -> Vec<Name> {
    let asked = |source: &Service| {
        let jobs = source.threads.iter().flat_map(|thread| &thread.jobs);
        let begun =
            jobs.filter_map(|job| if let Origin::Request(target) = &job.origin { Some(target.clone()) } else { None });
        let waiting = source.requests.iter().filter_map(|request| request.topic.clone());
        source.output.iter().cloned().chain(begun).chain(waiting).collect::<Vec<_>>()
    };
    let mut all = asked(service);
    all.extend(service.inputs().iter().filter_map(|input| service.dead_letters_of(input)));
    if service.duty == Duty::Relay {
        let database = service.database.as_ref().and_then(|name| world.database(name));
        all.extend(database.into_iter().flat_map(|database| &database.outbox).map(|row| row.topic.clone()));
        all.extend(world.services().iter().filter(|other| shares_outbox(service, other)).flat_map(asked));
    }
    all
}

pub fn uses_outbox(service: &Service) -> bool {
    service.duty == Duty::Relay || service.settings.word(Key::Publish) == "outbox"
}

fn shares_outbox(one: &Service, other: &Service) -> bool {
    uses_outbox(one) && uses_outbox(other) && one.database == other.database
}

/// Whether two services may have a `transactional.id` in common. Further loops add their numbers to it.
pub fn may_fence(one: &Service, other: &Service) -> bool {
    let ids = one.settings.text(Key::TransactionalId).zip(other.settings.text(Key::TransactionalId));
    let numbers =
        |id: &str, stem: &str, service: &Service| service.settings.number(Key::Concurrency) > 1 && id.starts_with(stem);
    ids.is_some_and(|(own, its)| own == its || numbers(own, its, other) || numbers(its, own, one))
}

fn affects(world: &World, one: &Service, other: &Service) -> bool {
    one.book() == other.book()
        || shares_outbox(one, other)
        || may_fence(one, other)
        || outputs(world, one).iter().any(|output| other.inputs().contains(output))
}

/// Each as the places of its services. None is part of another.
pub fn routes(world: &World) -> Vec<Vec<usize>> {
    let services = world.services();
    let upstream = |last: usize| {
        let mut found = vec![last];
        while let Some(next) = (0..services.len()).find(|index| {
            !found.contains(index) && found.iter().any(|known| affects(world, &services[*index], &services[*known]))
        }) {
            found.insert(found.partition_point(|known| *known < next), next);
        }
        found
    };
    let all: Vec<Vec<usize>> = (0..services.len()).map(upstream).collect();
    let is_covered = |index: usize| {
        let covers = |(place, other): (usize, &Vec<usize>)| {
            other.contains(&index) && (other.len() > all[index].len() || place < index)
        };
        all.iter().enumerate().any(covers)
    };
    (0..all.len()).filter(|index| !is_covered(*index)).map(|index| all[index].clone()).collect()
}

/// Where new records come in.
#[derive(Clone, Debug, PartialEq)]
pub enum Entrance {
    /// By its place on the route.
    Source(usize),
    /// A topic or queue that no service on the route writes to.
    Channel(Name),
}

/// The topics and queues on a route, and its entrances.
pub fn channels(world: &World, route: &[usize]) -> (Vec<Name>, Vec<Entrance>) {
    let (mut channels, mut entrances): (Vec<Name>, _) = (Vec::new(), Vec::new());
    let services = || route.iter().map(|index| &world.services()[*index]);
    for output in services().flat_map(|service| outputs(world, service)) {
        channels.extend((!channels.contains(&output)).then_some(output));
    }
    for (place, service) in services().enumerate() {
        entrances.extend((service.duty == Duty::Source).then_some(Entrance::Source(place)));
        for input in service.inputs() {
            if !channels.contains(input) {
                channels.push(input.clone());
                entrances.push(Entrance::Channel(input.clone()));
            }
        }
    }
    (channels, entrances)
}

/// One record that the search may bring in.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub value: Name,
    pub key: Name,
    pub version: usize,
}

/// `count` records with values and keys that the scene has not used. All have one key, so that their order counts,
/// but where there are several partitions the second goes to another.
pub fn arrivals(world: &World, script: &str, channels: &[Name], count: usize) -> Vec<Arrival> {
    let is_new = |name: &String| {
        let mut words =
            script.lines().flat_map(|line| crate::script::words::split_comment(line).0.raw.split([' ', '=', '"']));
        words.all(|word| word != name)
    };
    let letters = (0..).map(|number: u32| match char::from(b'A' + (number % 26) as u8) {
        letter if number < 26 => letter.to_string(),
        letter => format!("{letter}{}", number / 26 + 1),
    });
    let mut keys = (1..).map(|number: u32| format!("k{number}")).filter(is_new).map(Name::from);
    let first = keys.next().unwrap_or_default();
    let partitions = channels.iter().filter_map(|name| world.topic(name)).map(|topic| topic.logs.len() as u32).max();
    let place = |key: &Name| crate::sim::sending::partition_for_key(key, partitions.unwrap_or(1));
    let second = keys.take(100).find(|key| place(key) != place(&first)).unwrap_or(first.clone());
    let arrival = |(index, value): (usize, String)| Arrival {
        value: value.into(),
        key: if index == 1 { second.clone() } else { first.clone() },
        version: index + 1,
    };
    letters.filter(is_new).take(count).enumerate().map(arrival).collect()
}

impl Arrival {
    pub fn at_source(&self, source: &Name) -> Command {
        let request = Request { values: vec![self.value.clone()], key: Some(self.key.clone()), ..Request::default() };
        Command::App(AppCommand::Request { source: source.clone(), request })
    }

    pub fn in_channel(&self, world: &World, name: &Name) -> Command {
        let value = self.value.clone();
        // Known by its send, it would be another event for each order of the sends before it.
        let event = Some(Identity::unique(&value));
        if world.topic(name).is_none() {
            let messages = Messages { values: vec![value], event, ..Messages::default() };
            return Command::Queue(QueueCommand::Put { queue: name.clone(), messages });
        }
        let headers = vec![("event_version".into(), self.version.to_string().into())];
        let (values, key) = (vec![Some(value)], Some(self.key.clone()));
        Command::Sending(SendingCommand::Produce(Produce {
            topic: name.clone(),
            values,
            key,
            partition: None,
            by: None,
            headers,
            event,
        }))
    }
}
