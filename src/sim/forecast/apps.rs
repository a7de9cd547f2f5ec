//! What the crash of a service would cost, once everything has settled.

use crate::sim::apps::{AppCommand, Service, What};
use crate::sim::settings::{Key, Settings};
use crate::sim::{Command, Millis, Name, World};

/// A forecast that would take more steps than this is not given.
const MOST_STEPS: usize = 6000;
/// Time for the transaction sweep, and for the work that a time-out sets free.
const MARGIN: Millis = Millis(20_000);

/// What has gone wrong, each as the group, queue or source and the event.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Damage {
    pub twice: Vec<(Name, Name)>,
    pub missing: Vec<(Name, Name)>,
    pub unpublished: Vec<(Name, Name)>,
    pub phantoms: Vec<(Name, Name)>,
    /// Repeats that a guard stopped.
    pub stopped: Vec<(Name, Name)>,
}

impl Damage {
    pub fn beyond(mut self, other: &Damage) -> Damage {
        self.twice.retain(|item| !other.twice.contains(item));
        self.missing.retain(|item| !other.missing.contains(item));
        self.unpublished.retain(|item| !other.unpublished.contains(item));
        self.phantoms.retain(|item| !other.phantoms.contains(item));
        self.stopped.retain(|item| !other.stopped.contains(item));
        self
    }
}

impl World {
    /// Runs the services, with no new traffic, past every time-out. Says whether that could be done.
    pub(super) fn settle_services(&mut self) -> bool {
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
        self.applying(&|world, out| world.run_until(until, MOST_STEPS, out))
    }

    /// All the damage that there will be if `victim` crashes now and is restarted. `None` if that is too much to work out.
    pub fn damage_after(&self, victim: Option<&Service>) -> Option<Damage> {
        let mut copy = self.clone();
        if let Some(Service { name, .. }) = victim {
            copy.act(Command::Crash { client: name.clone() });
            copy.act(Command::Restart { client: name.clone(), settings: Settings::default() });
        }
        copy.settle_services().then(|| copy.damage())
    }

    fn damage(&self) -> Damage {
        let mut damage = Damage::default();
        for (index, service) in self.services().iter().enumerate() {
            let book = service.book();
            if self.services()[..index].iter().any(|other| other.book() == book) {
                continue;
            }
            let (audit, work) = (self.audit(service), self.ledger().work_of(book));
            let named = |values: &[Name]| values.iter().map(|value| (book.clone(), value.clone())).collect::<Vec<_>>();
            damage.twice.extend(named(&work.twice));
            damage.missing.extend(named(&audit.missing));
            damage.unpublished.extend(named(&audit.unpublished));
            damage.phantoms.extend(named(&audit.phantoms));
            damage.stopped.extend(work.stopped.iter().map(|(value, _)| (book.clone(), value.clone())));
        }
        damage
    }
}
