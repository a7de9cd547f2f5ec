//! The services' and databases' part of a [fingerprint](crate::sim::fingerprint).

use super::database::{Database, OutboxRow, Write};
use super::fact::{EVENT_ID, EVENT_VERSION, OCCURRED_AT};
use super::{Duty, Fact, Job, Origin, Readiness, Runner, Step, Thread};
use crate::sim::fingerprint::Print;
use crate::sim::settings::Key;
use crate::sim::{Instant, Name, World};

impl Print<'_> {
    /// The other headers are only passed on.
    pub(in crate::sim) fn event(&mut self, value: &Option<Name>, key: &Option<Name>, headers: &[(Name, Name)]) {
        self.add((value, key));
        for (name, text) in headers {
            if matches!(&**name, EVENT_ID | EVENT_VERSION)
                || self.focus.is_exact
                || (self.focus.compares_times && &**name == OCCURRED_AT)
            {
                self.add((name.len(), text));
            }
        }
    }

    fn fact(&mut self, fact: &Fact) {
        self.add(&fact.event);
        self.event(&fact.value, &fact.key, &fact.headers);
    }

    /// The fact of a record or a row is in the print of its log or table.
    fn job(&mut self, job: &Job) {
        match &job.origin {
            Origin::Record(fetched) => self.offset(&fetched.at, fetched.offset),
            Origin::Message(_, message) => self.add(message),
            Origin::Row(id, _) => self.add(id),
            Origin::Request(target) => {
                self.add(target);
                self.fact(&job.fact);
            }
        }
    }

    fn row(&mut self, OutboxRow { id, fact, topic, status, lease, failures }: &OutboxRow) {
        self.add((id, topic, status, failures));
        self.fact(fact);
        self.until(lease.as_ref().map_or(Instant(0), |(_, until)| *until));
    }

    /// No step reads a table's total or the order of its rows.
    fn database(&mut self, database: &Database) {
        self.each(&database.outbox, Print::row);
        for tables in self.focus.books.iter().filter_map(|book| Some((book, database.tables(book)?))) {
            self.add((tables.0, &tables.1.values, &tables.1.ids));
            self.each(tables.1.latest.iter(), |print, (_, fact)| print.fact(fact));
        }
        // The thread that made them has the rest of these writes in its job.
        self.unordered(&database.open, |print, (session, write)| {
            print.add((session, std::mem::discriminant(write)));
            match write {
                Write::Outbox(row) => print.add(row.id),
                Write::Lease { id, until, .. } => {
                    print.add(id);
                    print.until(*until);
                }
                _ => {}
            }
        });
    }
}

impl World {
    pub(in crate::sim) fn print_apps(&self, print: &mut Print) {
        print.add((self.apps.events, &self.apps.versions));
        self.databases().iter().for_each(|database| print.database(database));
        for &index in &print.focus.services {
            let service = &self.services()[index];
            print.add((service.is_running(), service.paused, &service.faults, &service.requests));
            print.each(service.restart_at, Print::until);
            if service.duty == Duty::Relay && service.settings.word(Key::ClaimRule) == "after-last-id" {
                print.add(service.last_id);
            }
            print.each(0..service.threads.len(), |print, thread| {
                self.print_thread(Runner { service: index, thread }, print)
            });
        }
    }

    fn print_thread(&self, runner: Runner, print: &mut Print) {
        let (service, thread) = (self.app(runner), self.thread(runner));
        let Thread { plan, jobs, in_job, in_batch, done, call, awaits_send, acks, attempts, container, .. } = thread;
        print.add((plan, in_job, in_batch, thread.backing_off, call, attempts, &thread.sought));
        print.each(acks.iter(), |print, (at, offset)| print.offset(at, *offset));
        if !attempts.is_empty() {
            print.pin_offsets();
        }
        print.add((thread.is_blocked() && *awaits_send, thread.fatal && !attempts.is_empty()));
        print.each(jobs, Print::job);
        let is_between_batches =
            !in_batch && matches!(thread.next_step(), None | Some(Step::Poll | Step::Get | Step::Claim));
        if !is_between_batches && (service.duty == Duty::Relay || service.is_transactional() || service.reads_queue()) {
            print.each(done, |print, (job, went_well)| {
                print.job(job);
                print.add(went_well);
            });
        }
        // Whose lease it is matters only to a relay that has the row in hand, and has saved its own.
        let has_rows = service.duty == Duty::Relay && thread.next_step() != Some(Step::Save);
        if let Some(database) = service.database.as_ref().filter(|_| has_rows).and_then(|name| self.database(name)) {
            let is_own = |row: &OutboxRow| row.lease.as_ref().is_some_and(|(owner, _)| *owner == service.name);
            print.each(service.rows(), |print, id| {
                print.add(database.outbox.iter().any(|row| row.id == id && is_own(row)))
            });
        }
        // Whether a relay has rows to claim follows from the table.
        if thread.next_step() != Some(Step::Claim) {
            match self.readiness(runner.service, runner.thread) {
                Readiness::Sleeps(until) => print.until(until),
                readiness => print.add(readiness == Readiness::Ready),
            }
        }
        if service.reads() && thread.next_step() != Some(Step::Poll) {
            print.add(thread.rests_until <= self.now);
        }
        if self.is_container(runner) {
            container.print(service, print);
        }
    }
}
