//! What each form starts with, so that submitting it untouched does something sensible.

use super::{Form, Input, Prominence, Request};
use crate::script::quantity::{spell_duration, spell_value};
use crate::script::spell_partition;
use crate::script::verbs::{self, VERBS};
use crate::script::words::quote;
use crate::sim::ledger::Item;
use crate::sim::log::{Log, Record, Topic};
use crate::sim::settings::{Key, Settings};
use crate::sim::{Kind, Name, Offset, TopicPartition, World};
use crate::text::Catalogue;

const MOST_OFFERS: usize = 12;

impl Form {
    pub fn new(request: &Request, world: &World, words: &Catalogue) -> Option<Form> {
        let subject = request.subject.clone().unwrap_or_default();
        let verb = match request.verb {
            "group" => "consumer",
            "produce-by" | "put-by" | "get-for-good" | "browse-first" => request.verb.split('-').next()?,
            verb => verb,
        };
        let verb = verbs::find(VERBS, verb)?;
        let owner = world.client(&subject).filter(|_| verb.name == "restart").and_then(|client| client.kind().owner());
        let mut form = Form::blank(verb, owner.or(verb.owners.first().copied()), world, words);
        form.title = words.say(&format!("form.{}", request.verb), &[&subject]);
        match request.subject {
            None => form.prefill_new(request.verb, world, words),
            Some(_) => form.prefill_for(request.verb, &subject, world, words)?,
        }
        // A stopped client can neither send nor lend its offsets.
        for input in form.inputs.iter_mut().filter(|input| matches!(&*input.name, "by" | "consumer")) {
            let is_running =
                |name: &str| world.clients().iter().any(|client| client.is_running() && quote(&client.name) == name);
            input.offers.retain(|name| is_running(name));
            if input.required && !is_running(&input.value) {
                input.value = input.offers.first().cloned().unwrap_or_default();
            }
        }
        form.inputs.retain(|input| input.name != "by" || !input.offers.is_empty());
        form.inputs.iter_mut().for_each(|input| input.offers.truncate(MOST_OFFERS + 2));
        Some(form)
    }

    fn prefill_new(&mut self, verb: &str, world: &World, words: &Catalogue) {
        let fresh = |ideas, kinds| fresh_names(ideas, &world.names(kinds));
        match verb {
            "topic" => {
                self.suggest("name", fresh("orders payments events", &[Kind::Topic]));
                self.offer("partitions", listed("1 2 3 6 9"));
                self.input("partitions").placeholder = "1".into();
            }
            "consumer" | "group" => {
                self.input("name").label = words.get("field.consumer");
                self.suggest("name", fresh("mail sums audit", Kind::CLIENTS));
                if verb == "group" || world.groups().is_empty() {
                    self.suggest("group.id", fresh("notify billing search", Kind::LEDGERS));
                }
                self.input("auto.offset.reset").value = "earliest".into();
                self.input("enable.auto.commit").value = "false".into();
            }
            "producer" => {
                self.suggest("name", fresh("shop till app", Kind::CLIENTS));
                let mut ids: Vec<_> = world
                    .clients()
                    .iter()
                    .filter_map(|client| client.settings.text(Key::TransactionalId).cloned())
                    .collect();
                ids.dedup();
                // An id in use is offered too: that is how one producer fences another.
                let offers = fresh_names("tx-1", &ids).into_iter().take(1).chain(ids.iter().map(|id| quote(id)));
                self.suggest("transactional.id", offers.collect());
            }
            "queue" => self.suggest("name", fresh("ORDERS PAYMENTS EVENTS", Kind::LEDGERS)),
            "connection" => self.suggest("name", fresh("worker viewer loader", Kind::CLIENTS)),
            _ => {
                let soonest =
                    world.timers().iter().map(|(due, _)| *due).min().map(|due| spell_duration(due - world.now()));
                let input = self.input("duration");
                input.offers.extend(soonest.filter(|soonest| !input.offers.contains(soonest)));
            }
        }
    }

    fn prefill_for(&mut self, verb: &str, subject: &Name, world: &World, words: &Catalogue) -> Option<()> {
        let topic = world.topic(subject);
        let settled = match verb {
            "produce-by" | "put-by" => "by",
            "reset" => "topic",
            "delete-records" => "",
            _ => &self.inputs[0].name.clone(),
        };
        self.settle(settled, quote(subject));
        match verb {
            "produce" | "produce-by" => {
                self.prefill_produce(topic.filter(|_| verb == "produce").or(world.topics().first())?, world)
            }
            "put" | "put-by" => {
                let queue = world.queue(subject).filter(|_| verb == "put").or(world.queues().first())?;
                self.suggest("value", next_letters(&queued_values(world, &queue.name)));
            }
            "get-for-good" => self.settle("syncpoint", "false".into()),
            "browse-first" => self.settle("first", "first".into()),
            "delete-records" => self.offer_places(topic?.logs.iter().map(|log| &**log).collect(), "before"),
            "reset" => self.input("to").offers.extend(offsets(&topic?.logs[0])),
            "seek" => {
                self.offer_places(assigned(world, subject)?.iter().filter_map(|at| world.log(at)).collect(), "offset")
            }
            "commit" => {
                self.inputs.truncate(1);
                for log in assigned(world, subject)?.iter().filter_map(|at| world.log(at)) {
                    let mut input = Input::option(&spell_partition(&log.at), offsets(log));
                    input.value = world.position(world.client(subject)?, &log.at).unwrap_or_default().to_string();
                    self.inputs.push(input);
                }
            }
            "alter-topic" => self.show_current(&topic?.settings),
            "alter-queue" => self.show_current(&world.queue(subject)?.settings),
            "restart" => {
                let client = world.client(subject)?;
                self.show_current(&client.settings);
                self.about = words.get("form.restart.about");
                if client.is_running() {
                    self.opening = format!("close {}\nrestart", quote(subject));
                }
            }
            _ => {}
        }
        Some(())
    }

    fn prefill_produce(&mut self, topic: &Topic, world: &World) {
        let mut values = next_letters(&written_values(world, topic));
        values.push("null".into());
        self.suggest("value", values);
        self.offer("key", recent_keys(world, topic));
        if topic.compacts() {
            self.input("key").value = next_key(world, topic);
        }
        self.offer("partition", (0..topic.logs.len()).map(|number| number.to_string()).collect());
        self.offer("header", listed("source=shop trace=t1"));
    }

    fn offer_places(&mut self, logs: Vec<&Log>, offset_field: &str) {
        self.suggest("t/p", logs.iter().map(|log| spell_partition(&log.at)).collect());
        let Some(longest) = logs.into_iter().max_by_key(|log| log.end()) else { return };
        let input = self.input(offset_field);
        input.offers.extend(offsets(longest));
        input.value = input.offers[0].clone();
    }

    fn show_current(&mut self, settings: &Settings) {
        for (key, value) in &settings.given {
            self.input(key.spec().name).placeholder = spell_value(value, key.spec().domain);
        }
    }

    fn input(&mut self, name: &str) -> &mut Input {
        let index = self.inputs.iter().position(|input| input.name == name);
        &mut self.inputs[index.expect("the verb table has this field")]
    }

    fn offer(&mut self, name: &str, offers: Vec<String>) {
        self.input(name).offers = offers;
    }

    /// Offers values and chooses the first.
    fn suggest(&mut self, name: &str, offers: Vec<String>) {
        self.input(name).value = offers.first().cloned().unwrap_or_default();
        self.offer(name, offers);
    }

    fn settle(&mut self, name: &str, value: String) {
        if let Some(input) = self.inputs.iter_mut().find(|input| input.name == name) {
            (input.value, input.prominence) = (value, Prominence::Hidden);
        }
    }
}

fn listed(words: &str) -> Vec<String> {
    words.split(' ').map(String::from).collect()
}

/// Those of `ideas` that are not taken, or else the first with a number.
fn fresh_names(ideas: &str, taken: &[Name]) -> Vec<String> {
    let is_free = |name: &String| !taken.iter().any(|other| **other == **name);
    let mut names = listed(ideas);
    let stem = names[0].trim_end_matches("-1").to_string();
    names.retain(is_free);
    if names.is_empty() {
        names.extend((2..).map(|number: u32| format!("{stem}-{number}")).find(is_free));
    }
    names
}

fn assigned(world: &World, consumer: &Name) -> Option<Vec<TopicPartition>> {
    Some(world.consumer(consumer)?.claims.keys().cloned().collect())
}

/// Offsets spread over `log`, from its start to its end.
fn offsets(log: &Log) -> Vec<String> {
    let (start, length) = (log.start().0, log.end() - log.start());
    let steps = length.clamp(1, MOST_OFFERS as i64 - 1);
    (0..=steps.min(length)).map(|step| (start + length * step / steps).to_string()).collect()
}

/// The latest records of `topic`, deleted or not.
fn recent<'a>(world: &'a World, topic: &'a Topic) -> Vec<&'a Record> {
    const SAMPLE: i64 = 50;
    let written = |log: &'a Log| {
        (log.end().0 - SAMPLE..log.end().0).filter_map(|offset| world.ledger().written(&log.at, Offset(offset)))
    };
    topic.logs.iter().flat_map(|log| written(log)).collect()
}

fn written_values(world: &World, topic: &Topic) -> Vec<Name> {
    recent(world, topic).iter().filter_map(|record| record.value.clone()).collect()
}

fn queued_values(world: &World, queue: &Name) -> Vec<Name> {
    let ledger = world.ledger();
    let gone = ledger
        .effects(queue)
        .map(|effect| effect.item.clone())
        .chain(ledger.lost(queue))
        .filter_map(|item: Item| item.value);
    gone.chain(world.queue(queue).into_iter().flat_map(|queue| &queue.slots).map(|slot| slot.message.value.clone()))
        .collect()
}

/// The values that follow the highest of `used` in the series A to Z, A2 to Z2, and so on.
fn next_letters(used: &[Name]) -> Vec<String> {
    let rank = |value: &Name| {
        let (letter, round) = (value.bytes().next().filter(u8::is_ascii_uppercase)?, &value[1..]);
        let round: i64 =
            if round.is_empty() { 1 } else { round.parse().ok().filter(|round| (2..1_000_000).contains(round))? };
        Some((round - 1) * 26 + i64::from(letter - b'A'))
    };
    let next = used.iter().filter_map(rank).max().map_or(0, |highest| highest + 1);
    let spell = |rank: i64| {
        let letter = char::from(b'A' + (rank % 26) as u8);
        if rank < 26 { letter.to_string() } else { format!("{letter}{}", rank / 26 + 1) }
    };
    (next..next + 5).map(spell).collect()
}

/// The keys in use, the one written longest ago first, and then some new ones.
fn recent_keys(world: &World, topic: &Topic) -> Vec<String> {
    let mut keys = Vec::new();
    for key in recent(world, topic).iter().filter_map(|record| record.key.as_deref().map(quote)) {
        keys.retain(|other| *other != key);
        keys.push(key);
    }
    let new = listed("k1 k2 k3").into_iter().filter(|key| !keys.contains(key)).collect::<Vec<_>>();
    keys.extend(new);
    keys
}

fn next_key(world: &World, topic: &Topic) -> String {
    recent_keys(world, topic).swap_remove(0)
}

/// What one click on Produce writes after the topic's name.
pub fn next_record(world: &World, topic: &Topic) -> String {
    let value = next_letters(&written_values(world, topic)).swap_remove(0);
    if topic.compacts() { format!("{value} key={}", next_key(world, topic)) } else { value }
}

pub fn next_message(world: &World, queue: &Name) -> String {
    next_letters(&queued_values(world, queue)).swap_remove(0)
}
