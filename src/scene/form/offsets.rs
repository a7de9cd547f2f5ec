use super::prefill::*;
use super::*;
use crate::script::spell_partition;
use crate::sim::Offset;
use crate::sim::kafka::log::Topic;

const MOST_DATES: usize = 4;

impl Form {
    pub(super) fn prefill_offsets(&mut self, &Opening { form, subject, world, words }: &Opening) -> Option<()> {
        if !matches!(form, "reset" | "reset-each") {
            return Some(());
        }
        let topic = world.topic(subject)?;
        self.inputs.retain(|input| input.name != "offsets");
        self.input("dry-run").placeholder = "false".into();
        if form == "reset-each" {
            self.about = words.get("form.reset-each.about");
            self.inputs.retain(|input| matches!(&*input.name, "group" | "dry-run"));
            for log in topic.logs.iter().take(MOST_OFFERS) {
                let mut input = Input::option(&spell_partition(&log.at), offsets(log));
                input.value = log.start().to_string();
                self.inputs.insert(self.inputs.len() - 1, input);
            }
            return Some(());
        }
        let input = self.input("topic");
        (input.value, input.placeholder) = (quote(subject), words.get("offsets.all-topics"));
        self.offer("partition", (0..topic.logs.len()).map(|number| number.to_string()).collect());
        self.input("partition").placeholder = words.get("offsets.all-partitions");
        self.input("to").value = "earliest".into();
        self.input("to").offers.extend(offsets(&topic.logs[0]));
        for date in dates(topic) {
            let offers = &mut self.input("to-datetime").offers;
            offers.extend((offers.len() < MOST_DATES && !offers.contains(&date)).then_some(date));
        }
        Some(())
    }
}

/// When the latest records of the first partition were written.
fn dates(topic: &Topic) -> impl Iterator<Item = String> {
    let log = &topic.logs[0];
    log.read_from(Offset(log.end().0 - MOST_OFFERS as i64)).map(|batch| batch.time.timestamp().spell())
}
