use super::*;
use crate::sim::apps::{AppCommand as C, AppQuery as Q, Definition, Duty, Misdeed, Step};

fn text(name: &Option<Name>) -> Option<String> {
    name.as_deref().map(quote)
}

fn definition(Definition { name, duty, database, output, settings }: &Definition) -> Words {
    let words = match duty {
        Duty::Consumer { topics, group } => {
            let topics: Vec<_> = topics.iter().map(|topic| quote_in_list(topic)).collect();
            line("service", &[name]).option("topic", Some(topics.join(","))).option("group.id", Some(quote(group)))
        }
        Duty::ShareConsumer { topic, group } => line("service", &[name])
            .option("topic", Some(quote_in_list(topic)))
            .option("share-group", Some(quote(group))),
        Duty::QueueReader { queue } => line("service", &[name]).option("queue", Some(quote(queue))),
        Duty::Source => line("source", &[name]),
        Duty::Relay => line("relay", &[name]),
    };
    words
        .option(if *duty == Duty::Source { "to" } else { "output" }, text(output))
        .option("database", text(database))
        .settings(settings)
}

pub(super) fn command(command: &C) -> Words {
    match command {
        C::Database { name } => line("database", &[name]),
        C::Service(service) => definition(service),
        C::AlterService { service, database, settings } => {
            line("alter-service", &[service]).option("database", text(database)).settings(settings)
        }
        C::Request { source, request } => line("request", &[source])
            .all(request.values.iter().map(|value| quote(value)))
            .option("key", text(&request.key))
            .option("amount", request.amount)
            .option("id", text(&request.id))
            .option("type", text(&request.event_type))
            .option("topic", text(&request.topic))
            .option("occurred-at", request.occurred_at.map(spell_duration)),
        C::Traffic { source, traffic } => line("traffic", &[source])
            .option("every", Some(spell_duration(traffic.every)))
            .option("burst", Some(traffic.burst))
            .option("keys", traffic.keys)
            .option("count", traffic.count)
            .option("seed", Some(traffic.seed)),
        C::StopTraffic { source } => line("stop-traffic", &[source]),
        C::Run { duration } => line("run", &[]).then(spell_duration(*duration)),
        C::Step { service, count, to, thread } => line("step", &[service])
            .all(count.map(|count| count.to_string()))
            .option("to", to.map(Step::name))
            .option("thread", *thread),
        C::Pause { service } => line("pause", &[service]),
        C::Resume { service } => line("resume", &[service]),
        C::Fault { service, fault } => line("fault", &[service, &fault.value])
            .option("times", Some(fault.times.map_or("always".into(), |times| times.to_string())))
            .option("does", Some(Misdeed::NAMES[fault.does as usize])),
        C::Mend { service } => line("mend", &[service]),
        C::Replay { topic, keep_headers } => {
            line("replay", &[topic]).option("headers", (!keep_headers).then_some("drop"))
        }
        C::Republish { database, status } => {
            line("republish", &[database]).option("status", status.map(|status| status.name()))
        }
    }
}

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Tally { service, tally } => line(tally.name(), &[service]),
        Q::Attempts { service, value } => line("attempts", &[service, value]),
        Q::Latest { service, key } => line("latest", &[service, key]),
        Q::Outbox { database, status } => line("outbox", &[database]).then(status.name()),
        Q::Headers { at: place, offset } => line("headers", &[]).then(at(place)).then(offset),
        Q::Header { at: place, offset, name } => line("header", &[]).then(at(place)).then(offset).then(quote(name)),
    }
}
