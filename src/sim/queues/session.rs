//! A connected program: MQI or JMS, its session's way of acknowledging, and its life.

use super::topics::Deferred;
use super::{Message, Product, QueueEvent, Rank, Settling};
use crate::sim::client::{Client, Role};
use crate::sim::settings::{Key, Settings};
use crate::sim::{Cause, Failure, Kind, MessageId, Name, Place, Refusal, Trace, Verdict, World};
use std::collections::BTreeMap;

/// A program's memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Connection {
    /// The last message got or browsed.
    pub seen: Option<Message>,
    /// The last message got, with its queue, until it is processed.
    pub in_hand: Option<(Name, Message)>,
    /// It is inside `onMessage`.
    pub in_listener: bool,
    /// The queue manager has stopped since it connected.
    pub is_broken: bool,
    /// Per queue, the last message browsed.
    pub(super) cursors: BTreeMap<Name, (Rank, MessageId)>,
    /// The queues that it has open for input, each with the last message that it got there.
    pub(super) inputs: Vec<(Name, Option<MessageId>)>,
    pub(super) outputs: Vec<Name>,
    pub(super) deferred: Vec<Deferred>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Session {
    Mqi,
    Transacted,
    Auto,
    Client,
}

impl Session {
    /// Whether it has a commit, for which its puts wait.
    pub fn is_transacted(self) -> bool {
        matches!(self, Session::Mqi | Session::Transacted)
    }

    /// As a program names it.
    pub fn constant(self) -> &'static str {
        ["MQI", "SESSION_TRANSACTED", "AUTO_ACKNOWLEDGE", "CLIENT_ACKNOWLEDGE"][self as usize]
    }
}

impl Connection {
    /// The message under its browse cursor.
    pub fn cursor(&self, queue: &Name) -> Option<MessageId> {
        self.cursors.get(queue).map(|(_, id)| *id)
    }

    /// Whether a publication waits for its commit without being on any queue.
    pub fn has_unsent_publications(&self) -> bool {
        !self.deferred.is_empty()
    }

    /// Of the queues that it has open, the one that it came to last.
    pub fn latest_input(&self) -> Option<&Name> {
        self.inputs.last().map(|(queue, _)| queue)
    }

    /// Each queue that it has open for input, with the last message that it got there.
    pub(in crate::sim) fn last_got(&self) -> &[(Name, Option<MessageId>)] {
        &self.inputs
    }

    /// The index in `inputs`.
    pub(super) fn open_input(&mut self, queue: &Name) -> usize {
        self.inputs.iter().position(|(open, _)| open == queue).unwrap_or_else(|| {
            self.inputs.push((queue.clone(), None));
            self.inputs.len() - 1
        })
    }
}

impl World {
    pub fn session(&self, client: &Client) -> Session {
        self.session_with(&client.settings)
    }

    pub fn session_with(&self, settings: &Settings) -> Session {
        match settings.word(Key::Session) {
            _ if self.product() == Product::IbmMq && settings.given.is_empty() => Session::Mqi,
            _ if settings.word(Key::Api) == "mqi" => Session::Mqi,
            "auto" => Session::Auto,
            "client" => Session::Client,
            _ => Session::Transacted,
        }
    }

    pub(super) fn find_connection(&self, name: &Name) -> Result<usize, Refusal> {
        self.find_running(name, &[Kind::Connection], Place::Word(0))
    }

    /// If its connection is broken, the program fails.
    pub(super) fn is_connected(&self, client: usize, out: &mut Trace) -> bool {
        let client = &self.clients[client];
        if client.connection().is_broken {
            let is_mq = self.product() == Product::IbmMq;
            out.fail(&client.name, if is_mq { Failure::CONNECTION_BROKEN } else { Failure::JMS_CONNECTION_BROKEN });
        }
        !client.connection().is_broken
    }

    pub(super) fn create_connection(
        &mut self,
        name: &Name,
        settings: &Settings,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        self.check_connection_settings(settings)?;
        self.create_client(name, Role::Connection(Connection::default()), settings, out)
    }

    pub(in crate::sim) fn check_connection_settings(&self, settings: &Settings) -> Result<(), Refusal> {
        let product = self.product();
        product.check(settings)?;
        match settings.given.iter().map(|(key, _)| key.spec().name).find(|name| *name != "api") {
            _ if settings.word(Key::Api) != "mqi" => Ok(()),
            _ if product != Product::IbmMq => {
                Err(Cause::other("mistake.other-product", &"api=mqi", &Product::IbmMq.name()).at(Place::Option("api")))
            }
            Some(name) => Err(Cause::other("mistake.jms-only", &name, &"").at(Place::Option(name))),
            None => Ok(()),
        }
    }

    /// An error keeps the process down.
    pub(in crate::sim) fn start_connection(&mut self, _client: usize, _out: &mut Trace) -> Result<(), Failure> {
        self.check_manager()
    }

    pub(in crate::sim) fn stop_connection(&mut self, client: usize, crashed: bool, out: &mut Trace) {
        if !crashed {
            self.leave_listener(client, false, out);
        }
        // MQDISC commits, and JMS close() rolls back.
        let commits = !crashed && self.session(&self.clients[client]) == Session::Mqi;
        let verdict = if commits { Verdict::Commit } else { Verdict::Abort };
        self.disconnect(client, verdict, if crashed { Settling::Crash } else { Settling::Close }, out);
        *self.clients[client].connection_mut() = Connection::default();
    }

    pub(super) fn disconnect(&mut self, client: usize, verdict: Verdict, how: Settling, out: &mut Trace) {
        self.end_unit_of_work(client, verdict, how, out);
        let name = self.clients[client].name.clone();
        for queue in 0..self.queues.len() {
            if self.queues[queue]
                .subscription
                .as_ref()
                .is_some_and(|its| its.owner == name && !its.durable && !its.ended)
            {
                self.end_subscription(queue, out);
            }
        }
        let connection = self.clients[client].connection_mut();
        (connection.cursors, connection.inputs, connection.outputs) = Default::default();
    }

    pub(in crate::sim) fn commit_connection(&mut self, client: usize, out: &mut Trace) {
        self.end_work(client, Verdict::Commit, out);
    }

    /// Commit or rollback.
    pub(super) fn end_work(&mut self, client: usize, verdict: Verdict, out: &mut Trace) {
        if !self.is_connected(client, out) {
            return;
        }
        if self.session(&self.clients[client]).is_transacted() {
            self.end_unit_of_work(client, verdict, Settling::Call, out);
        } else {
            out.fail(&self.clients[client].name, Failure::SESSION_NOT_TRANSACTED);
        }
    }

    /// `acknowledge()` or `recover()`, which cover all that the session has delivered.
    pub(super) fn acknowledge_session(
        &mut self,
        name: &Name,
        verdict: Verdict,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let client = self.find_connection(name)?;
        let session = self.session(&self.clients[client]);
        if session == Session::Mqi {
            let call = if verdict == Verdict::Commit { "acknowledge()" } else { "recover()" };
            return Err(Cause::other("mistake.jms-only", &call, &"").at(Place::Word(0)));
        }
        let how = Settling::Acknowledgement;
        match (session, verdict) {
            _ if !self.is_connected(client, out) => {}
            (Session::Transacted, Verdict::Abort) => out.fail(name, Failure::SESSION_TRANSACTED),
            (Session::Client, _) | (_, Verdict::Abort) => self.end_unit_of_work(client, verdict, how, out),
            _ => out.emit(QueueEvent::UnitEnded { connection: name.clone(), verdict, how, gets: vec![], puts: vec![] }),
        }
        Ok(())
    }

    pub(super) fn end_listener(&mut self, name: &Name, threw: bool, out: &mut Trace) -> Result<(), Refusal> {
        let client = self.find_connection(name)?;
        if !self.clients[client].settings.flag(Key::Listener) {
            return Err(Cause::other("mistake.no-listener", name, &"").at(Place::Word(0)));
        }
        if !self.leave_listener(client, threw, out) {
            out.emit(QueueEvent::ListenerLeft { connection: name.clone(), threw, session: None });
        }
        Ok(())
    }

    /// Whether it was in `onMessage`. Only a session that acknowledges by itself cares how the call ended.
    pub(super) fn leave_listener(&mut self, client: usize, threw: bool, out: &mut Trace) -> bool {
        let (name, session) = (self.clients[client].name.clone(), self.session(&self.clients[client]));
        let connection = self.clients[client].connection_mut();
        if !std::mem::take(&mut connection.in_listener) {
            return false;
        }
        connection.in_hand = None;
        out.emit(QueueEvent::ListenerLeft { connection: name, threw, session: Some(session) });
        if session == Session::Auto {
            let verdict = if threw { Verdict::Abort } else { Verdict::Commit };
            self.end_unit_of_work(client, verdict, Settling::Acknowledgement, out);
        }
        true
    }

    pub(in crate::sim) fn process_message(&mut self, client: usize, out: &mut Trace) {
        let client = &mut self.clients[client];
        let taken = client.connection_mut().in_hand.take();
        out.emit(QueueEvent::MessageProcessed { connection: client.name.clone(), taken });
    }
}
