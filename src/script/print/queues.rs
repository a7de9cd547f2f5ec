use super::*;
use crate::sim::queues::{Messages, Parting, QueueCommand as C, QueueQuery as Q};

pub(super) fn command(command: &C) -> Words {
    let send = |verb, to, Messages { values, by, headers, .. }: &Messages| {
        line(verb, &[to])
            .all(values.iter().map(|value| quote(value)))
            .option("by", by.as_deref().map(quote))
            .headers(headers)
    };
    match command {
        C::QueueManager { settings } => line("queue-manager", &[]).settings(settings),
        C::StopQueueManager => line("stop-queue-manager", &[]),
        C::CrashQueueManager => line("crash-queue-manager", &[]),
        C::StartQueueManager => line("start-queue-manager", &[]),
        C::Queue { name, settings } => line("queue", &[name]).settings(settings),
        C::Connection { name, settings } => line("connection", &[name]).settings(settings),
        C::AlterQueue { queue, settings } => line("alter-queue", &[queue]).settings(settings),
        C::Put { queue, messages } => send("put", queue, messages).settings(&messages.settings),
        C::Get { connection, queue, syncpoint, under_cursor } => line("get", &[connection, queue])
            .all(under_cursor.then(|| "under-cursor".into()))
            .option("syncpoint", (!syncpoint).then_some(false)),
        C::Browse { connection, queue, first } => {
            line("browse", &[connection, queue]).all(first.then(|| "first".into()))
        }
        C::Rollback { connection } => line("rollback", &[connection]),
        C::Acknowledge { connection } => line("acknowledge", &[connection]),
        C::Recover { connection } => line("recover", &[connection]),
        C::Return { connection } => line("return", &[connection]),
        C::Throw { connection } => line("throw", &[connection]),
        C::Subscribe { connection, name, topic, durable, settings } => line("subscribe", &[connection, name])
            .option("topic", Some(quote(topic)))
            .option("durable", durable.then_some(true))
            .settings(settings),
        C::Unsubscribe { connection, queue } => line("unsubscribe", &[connection, queue]),
        C::Publish { topic, messages, retain } => {
            send("publish", topic, messages).option("retain", retain.then_some(true)).settings(&messages.settings)
        }
    }
}

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Got { connection } => line("got", &[connection]),
        Q::BackoutCount { connection } => line("backout-count", &[connection]),
        Q::Depth { queue } => line("depth", &[queue]),
        Q::Messages { queue } => line("messages", &[queue]),
        Q::Parted { queue, how: Parting::DeadLettered } => line("dead-lettered", &[queue]),
        Q::Parted { queue, how: Parting::Expired } => line("expired", &[queue]),
        Q::Parted { queue, how: Parting::Dropped } => line("dropped", &[queue]),
    }
}
