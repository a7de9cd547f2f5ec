//! The application's own code for one record or message: its guards, its effect and its output.

use super::database::{Conflict, Write};
use super::fact::EVENT_ID;
use super::{Fact, Guard, Job, Runner, Service, Step, Thread, What};
use crate::sim::settings::Key;
use crate::sim::{Name, Trace, World};

impl Service {
    /// Whether its effect is a database write, which a rollback undoes.
    pub fn stores_effect(&self) -> bool {
        matches!(self.effect(), "row" | "total" | "latest")
    }

    /// The producer behind this thread's send step.
    pub fn sender<'a>(&self, thread: &'a Thread) -> &'a Name {
        let is_inside = self.is_transactional() && self.settings.flag(Key::OutputTransactional);
        if is_inside { &thread.transactor } else { &thread.writer }
    }

    pub fn needs_database(&self) -> bool {
        self.stores_effect()
            || [Key::ProcessedEvents, Key::OrderGuard].iter().any(|key| self.settings.word(*key) != "off")
    }
}

impl World {
    pub(super) fn handler_step(&mut self, runner: Runner, step: Step, out: &mut Trace) {
        let job = self.job(runner);
        let went_on = match step {
            Step::Check => self.check(runner, &job),
            Step::Work => self.work_on(runner, &job, out),
            Step::Send => self.pass_on(runner, &job, out),
            Step::Mark => self.mark(runner, &job, out),
            _ => self.save(runner, &job, out),
        };
        let is_last =
            || !matches!(self.thread(runner).next_step(), Some(Step::Work | Step::Send | Step::Mark | Step::Save));
        match went_on {
            Ok(()) if !is_last() => {}
            Ok(()) => self.finish_handling(runner, &job),
            Err(Halt::Waits) => {}
            Err(Halt::Threw { fatal }) => self.throw(runner, fatal, out),
            Err(Halt::Guard(guard)) => {
                self.end_writes(runner, false);
                self.hop(runner, &job, What::Stopped(guard), out);
                self.thread_mut(runner).plan = self.app(runner).receipt(self.thread(runner).boss.is_some()).into();
                self.finish_handling(runner, &job);
            }
            Err(Halt::Nack) => self.nack(runner, &job, out),
        }
    }

    fn finish_handling(&mut self, runner: Runner, job: &Job) {
        if !self.thread(runner).attempts.is_empty() {
            self.thread_mut(runner).attempts.remove(&job.place());
        }
        if self.thread(runner).boss.is_none() && !self.app(runner).acknowledges_by_hand() {
            self.note_done(runner, job);
        }
    }

    fn check(&mut self, runner: Runner, job: &Job) -> Result<(), Halt> {
        let service = self.app(runner);
        let database = service.database.as_ref().and_then(|name| self.database(name));
        let is_known = database.is_some_and(|database| database.has_processed(service.book(), &job.event_id()));
        if is_known { Err(Halt::Guard(Guard::ProcessedEvents)) } else { Ok(()) }
    }

    fn work_on(&mut self, runner: Runner, job: &Job, out: &mut Trace) -> Result<(), Halt> {
        let service = self.app(runner);
        let (book, fact, effect) = (service.book().clone(), job.fact.clone(), service.effect());
        let (order, natural_key) = (service.settings.word(Key::OrderGuard), service.settings.flag(Key::NaturalKey));
        let keeps_latest = effect == "latest" || order != "off";
        // Locks come first, since a step that has to wait is taken again from its start.
        let taken = self.database_of(runner).map_or(0, |database| database.open.len());
        let mut writes = Vec::new();
        writes.extend(keeps_latest.then(|| (Write::Latest { book: book.clone(), fact: fact.clone() }, true)));
        writes.extend((effect == "row").then(|| (Write::Row { book: book.clone(), fact: fact.clone() }, natural_key)));
        writes.extend((effect == "total").then(|| (Write::Add { book: book.clone(), amount: fact.amount() }, false)));
        for (write, unique) in writes {
            self.write(runner, write, unique, out).map_err(|conflict| {
                self.database_of(runner).into_iter().for_each(|database| database.open.truncate(taken));
                Halt::of(conflict, Guard::NaturalKey)
            })?;
        }
        self.meet_fault(runner, job)?;
        let latest = self
            .database_of(runner)
            .and_then(|database| database.tables(&book)?.latest.get(fact.key.as_ref()?).cloned());
        if latest
            .and_then(|latest| latest.number(order))
            .zip(fact.number(order))
            .is_some_and(|(applied, new)| new < applied)
        {
            return Err(Halt::Guard(Guard::Order));
        }
        self.hop(runner, job, if self.app(runner).stores_effect() { What::Drafted } else { What::Applied }, out);
        Ok(())
    }

    fn pass_on(&mut self, runner: Runner, job: &Job, out: &mut Trace) -> Result<(), Halt> {
        let service = self.app(runner);
        let Some(output) = service.output.clone() else { return Ok(()) };
        let mut fact = Fact::clone(&job.fact);
        fact.set(EVENT_ID, &job.event_id());
        fact.sign(&service.name);
        let result = self.send_output(runner, &fact, &output, out).ok_or(Halt::Waits)?;
        self.hop(runner, job, result.map_err(|_| Halt::Threw { fatal: false })?, out);
        Ok(())
    }

    /// It is the table's primary key, not the check before, that settles a race.
    fn mark(&mut self, runner: Runner, job: &Job, out: &mut Trace) -> Result<(), Halt> {
        let (service, when) = (self.app(runner), self.app(runner).settings.word(Key::ProcessedEvents));
        match self.write(runner, Write::Processed { book: service.book().clone(), id: job.event_id() }, true, out) {
            // The work is done by now, so there is nothing left to stop.
            Err(Conflict::Duplicate) if when == "after" => return Ok(()),
            written => written.map_err(|conflict| Halt::of(conflict, Guard::ProcessedEvents))?,
        }
        if when != "same" {
            self.end_writes(runner, true);
        }
        self.hop(runner, job, What::Marked, out);
        Ok(())
    }

    fn save(&mut self, runner: Runner, job: &Job, out: &mut Trace) -> Result<(), Halt> {
        self.end_writes(runner, true);
        if self.app(runner).stores_effect() {
            self.hop(runner, job, What::Applied, out);
        }
        Ok(())
    }
}

/// Why the handler does not go on to its next step.
pub(super) enum Halt {
    Waits,
    Guard(Guard),
    Threw { fatal: bool },
    Nack,
}

impl Halt {
    fn of(conflict: Conflict, guard: Guard) -> Halt {
        if conflict == Conflict::Locked { Halt::Waits } else { Halt::Guard(guard) }
    }
}
