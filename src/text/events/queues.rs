use super::*;

impl Catalogue {
    pub(super) fn on_queues(&self, event: &Event, moment: &Moment) -> Option<Remark> {
        Some(match event {
            Event::Started { client, .. } => self.remark("event.connection", &[client]),
            Event::Stopped { client, crashed, .. } => {
                self.on_stop(client, *crashed, ["stop.connection-crash", "stop.connection-close"])
            }
            Event::Queue(event) => self.on_queue_event(event, &moment.world)?,
            _ => return None,
        })
    }

    fn on_queue_event(&self, event: &QueueEvent, after: &World) -> Option<Remark> {
        Some(match event {
            QueueEvent::QueueCreated { queue } => self.remark("event.queue", &[queue]),
            QueueEvent::Got { connection, queue, message, syncpoint } => {
                let key = match (syncpoint, message.backout_count) {
                    (false, _) => "event.got-for-good",
                    (true, 0) => "event.got",
                    (true, _) => "event.got-again",
                };
                self.remark(key, &[connection, queue, &show_value(Some(&message.value)), &message.backout_count])
            }
            QueueEvent::Browsed { connection, queue, message } => {
                self.remark("event.browsed", &[connection, queue, &show_value(Some(&message.value))])
            }
            QueueEvent::MessageProcessed { connection, taken: None } => self.on_work(connection, "", "", 0),
            QueueEvent::MessageProcessed { connection, taken: Some((queue, message)) } => {
                let again = after.ledger().times_processed(queue, &Source::Message(message.id)) > 1;
                let value = show_value(Some(&message.value));
                let remark = self.on_work(connection, &value, &value, again.into());
                if again { remark } else { self.because(remark, "work.queue") }
            }
            QueueEvent::UnitEnded { connection, verdict, gets, puts } => self.on_unit(connection, *verdict, gets, puts),
            QueueEvent::Put { .. } => return None,
        })
    }

    fn on_unit(
        &self,
        connection: &Name,
        verdict: Verdict,
        gets: &[(Name, Message)],
        puts: &[(Name, Message)],
    ) -> Remark {
        let values = |messages: &[(Name, Message)]| {
            self.list(&mut messages.iter().map(|(_, sent)| show_value(Some(&sent.value))))
        };
        let parts = [
            (gets, pick(verdict, "unit-of-work.removed", "unit-of-work.returned")),
            (puts, pick(verdict, "unit-of-work.shown", "unit-of-work.discarded")),
        ];
        let filled = parts.iter().filter(|(messages, _)| !messages.is_empty());
        let effect =
            self.list(&mut filled.map(|(messages, key)| self.count(key, messages.len(), &[&values(messages)])));
        if effect.is_empty() {
            return self.remark("event.empty-unit", &[connection]).weigh(Weight::Minor);
        }
        self.remark(pick(verdict, "event.unit-committed", "event.unit-backed-out"), &[connection, &effect])
    }

    pub(super) fn on_puts(&self, puts: &[&Event], _moment: &Moment) -> Option<Remark> {
        let values = self.list(&mut puts.iter().filter_map(|put| match put {
            Event::Queue(QueueEvent::Put { message, .. }) => Some(show_value(Some(&message.value))),
            _ => None,
        }));
        let Event::Queue(QueueEvent::Put { queue, by, .. }) = puts.first()? else { return None };
        Some(match by {
            Some(by) => self.remark("event.put-held", &[&values, queue, by]),
            None => self.about("event.put", puts.len(), &[&values, queue]),
        })
    }
}
