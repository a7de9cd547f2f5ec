//! What an operator or a caller does to services: requests, traffic, faults, replays.

use super::database::Status;
use super::errors::DLT_PREFIX;
use super::{AppEvent, Change, Duty, Fact, Fault, Hop, Job, Misdeed, Origin, Request, Traffic, What};
use crate::sim::log::{Body, Standing};
use crate::sim::sending::SendingCommand;
use crate::sim::{Cause, Command, Name, Place, Refusal, Trace, Verdict, World};
use std::sync::Arc;

impl World {
    fn find_source(&self, name: &Name) -> Result<usize, Refusal> {
        let index = self.find_service(name)?;
        let is_source = self.services()[index].duty == Duty::Source;
        if is_source { Ok(index) } else { Err(Cause::other("refusal.not-a-source", name, &"").at(Place::Word(0))) }
    }

    pub(super) fn take_request(&mut self, name: &Name, request: &Request, out: &mut Trace) -> Result<(), Refusal> {
        let source = self.find_source(name)?;
        if let Some(topic) = &request.topic {
            self.find_topic(topic, Place::Option("topic"))?;
            if self.services()[source].output.as_ref().is_some_and(|output| self.topic(output).is_none()) {
                return Err(Cause::other("refusal.not-this-service", &"topic", name).at(Place::Option("topic")));
            }
        }
        let one = |value: &Name| Arc::new(Request { values: vec![value.clone()], ..request.clone() });
        self.apps.services[source].requests.extend(request.values.iter().map(one));
        out.emit(AppEvent::Requested { source: name.clone(), values: request.values.clone() });
        self.wake_source(source);
        Ok(())
    }

    pub(super) fn set_traffic(
        &mut self,
        name: &Name,
        traffic: Option<&Traffic>,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let source = self.find_source(name)?;
        self.apps.services[source].traffic = traffic.cloned();
        out.emit(AppEvent::TrafficSet { source: name.clone(), traffic: traffic.cloned() });
        Ok(())
    }

    pub(super) fn set_fault(&mut self, name: &Name, fault: &Fault, out: &mut Trace) -> Result<(), Refusal> {
        let index = self.find_service(name)?;
        let service = &mut self.apps.services[index];
        if matches!(fault.does, Misdeed::ForgetAck | Misdeed::Nack) && !service.acknowledges_by_hand() {
            return Err(Cause::other("refusal.needs-manual-acks", &Misdeed::NAMES[fault.does as usize], name)
                .at(Place::Option("does")));
        }
        service.faults.retain(|other| other.value != fault.value);
        service.faults.push(fault.clone());
        out.emit(AppEvent::FaultSet { service: name.clone(), fault: fault.clone() });
        Ok(())
    }

    pub(super) fn mend(&mut self, name: &Name, out: &mut Trace) -> Result<(), Refusal> {
        let service = self.find_service(name)?;
        self.apps.services[service].faults.clear();
        self.tell_change(service, Change::Mended, out);
        Ok(())
    }

    pub(super) fn set_paused(&mut self, name: &Name, paused: bool, out: &mut Trace) -> Result<(), Refusal> {
        let service = self.find_live_service(name)?;
        self.apps.services[service].paused = paused;
        self.tell_change(service, if paused { Change::Paused } else { Change::Resumed }, out);
        Ok(())
    }

    fn operator_hop(&self, by: &Name, job: Job, what: What, out: &mut Trace) {
        out.emit(AppEvent::Hop(Arc::new(Hop {
            time: self.now,
            service: by.clone(),
            book: by.clone(),
            client: by.clone(),
            job,
            what,
        })));
    }

    /// The dead letters of `topic` that have not been replayed, each with the topic that it came from.
    pub fn dead_letters(&self, topic: &Name) -> Vec<(Fact, Name)> {
        let mut letters = Vec::new();
        for log in self.topic(topic).into_iter().flat_map(|topic| &topic.logs) {
            let from = self.apps.replayed.get(&log.at).copied().unwrap_or_default();
            for batch in log.read_from(from).take_while(|batch| batch.offset < log.last_stable()) {
                if let Body::Data(record) = &batch.body
                    && log.standing(batch) != Standing::Ended(Verdict::Abort)
                    && let fact = Fact::from(&**record)
                    && let Some(home) = fact
                        .header(&format!("{DLT_PREFIX}original-topic"))
                        .filter(|home| self.topic(home).is_some())
                        .cloned()
                {
                    letters.push((fact, home));
                }
            }
        }
        letters
    }

    /// Sends each dead letter back to its topic, without the added headers, and if asked without any.
    pub(super) fn replay(&mut self, topic: &Name, keep_headers: bool, out: &mut Trace) -> Result<(), Refusal> {
        let index = self.find_topic(topic, Place::Word(0))?;
        let letters = self.dead_letters(topic);
        for log in &self.topics[index].logs {
            self.apps.replayed.insert(log.at.clone(), log.last_stable());
        }
        out.emit(AppEvent::Replayed {
            topic: topic.clone(),
            values: letters.iter().map(|(fact, _)| fact.name()).collect(),
        });
        for (mut fact, home) in letters {
            fact.headers
                .retain(|(name, _)| (keep_headers || **name == *super::fact::AMOUNT) && !name.starts_with(DLT_PREFIX));
            _ = self.perform(Command::Sending(SendingCommand::Produce(fact.produce(&home, None, None))), out);
            self.operator_hop(
                topic,
                Job { fact: Arc::new(fact), origin: Origin::Request(home.clone()) },
                What::Replayed(home),
                out,
            );
        }
        Ok(())
    }

    /// Sets outbox rows back to PENDING: those of `status`, or else all that are not.
    pub(super) fn republish(&mut self, name: &Name, status: Option<Status>, out: &mut Trace) -> Result<(), Refusal> {
        let index = self.find_database(name, Place::Word(0))?;
        let mut jobs = Vec::new();
        for row in &mut Arc::make_mut(&mut self.apps.databases[index]).outbox {
            if row.status != Status::Pending && status.is_none_or(|status| row.status == status) {
                (row.status, row.failures) = (Status::Pending, 0);
                jobs.push(row.job());
            }
        }
        for relay in self.apps.services.iter_mut().filter(|service| service.database.as_ref() == Some(name)) {
            relay.last_id = 0;
        }
        out.emit(AppEvent::Republished {
            database: name.clone(),
            values: jobs.iter().map(|job| job.fact.name()).collect(),
        });
        jobs.into_iter().for_each(|job| self.operator_hop(name, job, What::Republished, out));
        Ok(())
    }
}
