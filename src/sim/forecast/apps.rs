//! What the crash of a service would cost, once everything has settled.

use crate::sim::apps::database::Status;
use crate::sim::apps::{AppCommand, Guard, Service};
use crate::sim::settings::{Key, Settings};
use crate::sim::{Command, Identity, Millis, Name, World};
use std::collections::{HashMap, HashSet};

/// A forecast that would take more steps than this is not given.
const MOST_STEPS: usize = 6000;
/// Time for the transaction sweep, and for the work that a time-out sets free.
const MARGIN: Millis = Millis(20_000);
/// Services that have touched no event for this long, and hold none, are at rest.
const SILENCE: Millis = Millis(8000);
/// How often the wait is extended while they are not.
const EXTENSIONS: usize = 3;

/// What has gone wrong, each as the group, queue or source and the event.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Damage {
    /// Once for each application after the first.
    pub twice: Vec<(Name, Identity)>,
    pub missing: Vec<(Name, Identity)>,
    pub unpublished: Vec<(Name, Identity)>,
    pub phantoms: Vec<(Name, Identity)>,
    /// Repeats that a guard stopped.
    pub stopped: Vec<(Name, Identity)>,
    /// The services were still at work when the forecast gave up, so this is only the damage so far.
    pub is_restless: bool,
}

/// Takes one out of `items` for each that `others` has.
fn subtract(items: &mut Vec<(Name, Identity)>, others: &[(Name, Identity)]) {
    let mut counts: HashMap<_, usize> = HashMap::new();
    others.iter().for_each(|other| *counts.entry(other.clone()).or_default() += 1);
    items.retain(|item| counts.get_mut(item).filter(|count| **count > 0).map(|count| *count -= 1).is_none());
}

impl Damage {
    pub fn beyond(mut self, other: &Damage) -> Damage {
        subtract(&mut self.twice, &other.twice);
        subtract(&mut self.missing, &other.missing);
        subtract(&mut self.unpublished, &other.unpublished);
        subtract(&mut self.phantoms, &other.phantoms);
        subtract(&mut self.stopped, &other.stopped);
        self
    }
}

impl World {
    /// Runs the services until they are at rest, or have had several chances. False if that takes too many steps.
    pub(super) fn settle_services(&mut self) -> bool {
        self.outwait_time_outs(MOST_STEPS)
            && (0..EXTENSIONS).all(|_| self.is_at_rest() || self.outwait_time_outs(MOST_STEPS / EXTENSIONS))
    }

    fn is_at_rest(&self) -> bool {
        let is_busy = |service: &Service| {
            service.restart_at.is_some()
                || service.threads.iter().any(|thread| !thread.jobs.is_empty() || thread.backing_off)
        };
        let mut last_hop = self.ledger().hops_from(self.ledger().hop_count().saturating_sub(1));
        !self.services().iter().any(is_busy) && last_hop.all(|hop| hop.time + SILENCE <= self.now)
    }

    /// Runs the services, with no new traffic, past every time-out and the work in hand.
    fn outwait_time_outs(&mut self, allowance: usize) -> bool {
        let mut longest = Millis(0);
        for service in self.services().to_vec() {
            self.act(Command::App(AppCommand::StopTraffic { source: service.name.clone() }));
            self.act(Command::App(AppCommand::Resume { service: service.name.clone() }));
            let waits =
                [Key::SessionTimeoutMs, Key::Lease, Key::TransactionTimeoutMs].map(|key| service.settings.millis(key));
            let work = service.threads.iter().map(|thread| thread.jobs.len() + 1).max().unwrap_or(1) as i64
                * service.settings.number(Key::Work);
            longest = longest.max(Millis(waits.into_iter().max().unwrap_or_default().0 + work));
        }
        let until = self.now + longest + MARGIN;
        self.applying(&|world, out| world.run_until(until, allowance, out))
    }

    /// All the damage that there will be if `victim` crashes now and is restarted. `None` if that is too much to work out.
    pub fn damage_after(&self, victim: Option<&Service>) -> Option<Damage> {
        let mut copy = self.clone();
        if let Some(Service { name, .. }) = victim {
            copy.act(Command::Crash { client: name.clone() });
            copy.act(Command::Restart { client: name.clone(), settings: Settings::default() });
        }
        copy.settle_services().then(|| Damage { is_restless: !copy.is_at_rest(), ..copy.damage() })
    }

    /// What is missing or unpublished now, and would still be after every stopped service had been restarted.
    pub fn losses_for_good(&self) -> Vec<(Name, Identity)> {
        let owed = |world: &World| {
            let damage = world.damage();
            [damage.missing, damage.unpublished].concat()
        };
        let (mut losses, mut copy) = (owed(self), self.clone());
        losses.retain(|(book, value)| !self.is_accounted_for(book, value));
        if losses.is_empty() {
            return losses;
        }
        for Service { name, .. } in self.services().iter().filter(|service| !service.is_running()) {
            copy.act(Command::Restart { client: name.clone(), settings: Settings::default() });
        }
        let can_tell = copy.settle_services()
            && copy.is_at_rest()
            && copy.services().iter().all(Service::is_running)
            && copy.topics().iter().flat_map(|topic| &topic.logs).all(|log| log.is_online());
        let still: HashSet<_> = owed(&copy).into_iter().collect();
        losses.retain(|loss| can_tell && still.contains(loss) && !copy.is_accounted_for(&loss.0, &loss.1));
        losses.retain(|(_, value)| !copy.is_kept(value));
        losses
    }

    /// Whether `book` passed it over on purpose, as a dead letter or as out of date.
    fn is_accounted_for(&self, book: &Name, event: &Identity) -> bool {
        let work = self.ledger().work_of(book);
        work.given_up.contains(event) || work.stopped.contains(&(event.clone(), Guard::Order))
    }

    /// Whether an outbox or a queue holds it for whoever comes for it.
    fn is_kept(&self, event: &Identity) -> bool {
        let mut rows = self.databases().iter().flat_map(|database| &database.outbox);
        rows.any(|row| row.status == Status::Pending && row.fact.event == *event)
            || self.queues().iter().flat_map(|queue| &queue.slots).any(|slot| *slot.message.event == *event)
    }

    fn damage(&self) -> Damage {
        let mut damage = Damage::default();
        for (index, service) in self.services().iter().enumerate() {
            let book = service.book();
            if self.services()[..index].iter().any(|other| other.book() == book) {
                continue;
            }
            let (audit, work) = (self.audit(service), self.ledger().work_of(book));
            let named =
                |events: &[Identity]| events.iter().map(|event| (book.clone(), event.clone())).collect::<Vec<_>>();
            damage.twice.extend(named(&self.repeats(service)));
            damage.missing.extend(named(&audit.missing));
            damage.unpublished.extend(named(&audit.unpublished));
            damage.phantoms.extend(named(&audit.phantoms));
            damage.stopped.extend(work.stopped.iter().map(|(value, _)| (book.clone(), value.clone())));
        }
        damage
    }
}
