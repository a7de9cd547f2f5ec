use super::*;

impl Catalogue {
    pub(super) fn on_topic_event(&self, event: &QueueEvent, after: &World) -> Option<Remark> {
        Some(match event {
            QueueEvent::Subscribed { queue, resumed } => {
                let its = after.queue(queue)?.subscription.as_ref()?;
                let key = match its.durable {
                    _ if *resumed => "event.subscription-resumed",
                    true => "event.subscribed-durably",
                    false => "event.subscribed",
                };
                self.remark(key, &[&its.owner, &its.topic, queue])
            }
            QueueEvent::RetainedSent { queue, message } => {
                self.remark("event.retained-sent", &[&show_value(Some(&message.value)), queue]).weigh(Weight::Notable)
            }
            QueueEvent::SubscriptionEnded { queue } => self.remark("event.subscription-ended", &[queue]),
            QueueEvent::Published { topic, values, queues, held, deferred } => {
                let key = match queues.is_empty() {
                    _ if *deferred => "event.published-later",
                    true => "event.published-unheard",
                    false if *held => "event.published-held",
                    false => "event.published",
                };
                let shown = self.list(&mut values.iter().map(|value| show_value(Some(value))));
                self.about(
                    key,
                    values.len(),
                    &[&shown, topic, &self.list(&mut queues.iter().map(|name| name.to_string()))],
                )
            }
            _ => return None,
        })
    }
}
