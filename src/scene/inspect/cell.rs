use super::Inspection;
use crate::scene::Stage;
use crate::sim::kafka::log::{Batch, Log, Record, Standing};
use crate::sim::ledger::Fate;
use crate::sim::{Instant, Name, Offset, Verdict};

impl Stage<'_> {
    pub(super) fn inspect_cell(&self, log: &Log, offset: Offset) -> Inspection {
        let (words, ledger) = (self.words, self.world.ledger());
        let record = ledger.written(&log.at, offset);
        let mut rows = record.map(|record| self.record_rows(record)).unwrap_or_default();
        match log.batch(offset) {
            Some(batch) => rows.extend(self.batch_rows(log, batch)),
            None if log.is_unseen(offset) => rows.push(self.row("inspect.state", words.get("cell.unseen"))),
            None => rows.push(self.row(
                "inspect.state",
                words.get(if offset < log.start() { "inspect.deleted" } else { "inspect.compacted" }),
            )),
        }
        if self.world.kafka().cluster().is_mentioned() && log.batch(offset).is_some() {
            let holders = log.replicas.all.iter().filter(|replica| replica.log(log).agrees_until(log) > offset);
            let holders = words.list(&mut holders.map(|replica| replica.broker.to_string()));
            let key = if offset < log.end() { "inspect.below-watermark" } else { "inspect.above-watermark" };
            rows.push(self.row("inspect.leader-epoch", log.epoch_at(offset).0.to_string()));
            rows.push(self.row(
                "inspect.brokers",
                words.say(key, &[&if holders.is_empty() { words.get("inspect.none") } else { holders }]),
            ));
        }
        rows.extend(self.fate_rows(log, offset));
        Inspection { title: words.say("inspect.cell", &[&log.at, &offset]), rows }
    }

    /// What has become of `offset` in each group.
    pub(in crate::scene) fn fate_rows(&self, log: &Log, offset: Offset) -> Vec<(String, String)> {
        let (words, ledger, mut rows) = (self.words, self.world.ledger(), Vec::new());
        let record = ledger.written(&log.at, offset);
        for group in self.world.groups().iter().filter(|group| self.has_lane(group, log)) {
            let is_committed = group.committed(&log.at).is_some_and(|committed| offset < committed);
            let with_commit =
                |fate: String| words.say(if is_committed { "fate.committed" } else { "fate.uncommitted" }, &[&fate]);
            let fate = match ledger.judge(&group.name, &log.at).fate(offset) {
                Fate::NotDue if record.is_none() && !log.is_unseen(offset) => words.get("fate.marker"),
                Fate::Processed(times) => with_commit(words.count("fate.processed", times as usize, &[&times])),
                Fate::InHand => with_commit(words.get("fate.in-hand")),
                Fate::ToCome => words.get("fate.to-come"),
                Fate::Lost => words.get("fate.lost"),
                Fate::Undecided => words.get("fate.undecided"),
                Fate::NotDue => words.get("fate.not-due"),
            };
            rows.push((words.say("inspect.group", &[&group.name]), fate));
        }
        rows.extend(self.share_rows(log, offset));
        rows
    }

    fn record_rows(&self, record: &Record) -> Vec<(String, String)> {
        let text =
            |text: &Option<Name>, absent| text.as_ref().map_or_else(|| self.words.get(absent), ToString::to_string);
        let headers: Vec<_> = record.headers.iter().map(|(name, value)| format!("{name}={value}")).collect();
        vec![
            self.row("inspect.value", text(&record.value, "inspect.tombstone")),
            self.row("inspect.key", text(&record.key, "inspect.none")),
            self.row(
                "inspect.headers",
                if headers.is_empty() { self.words.get("inspect.none") } else { headers.join("\n") },
            ),
        ]
    }

    fn batch_rows(&self, log: &Log, batch: &Batch) -> [(String, String); 3] {
        let words = self.words;
        let producer =
            batch.txn().and_then(|txn| self.world.kafka().transaction_owner(txn)).cloned().unwrap_or_default();
        let transaction = match (log.standing(batch), batch.is_control()) {
            (Standing::Plain, _) => "inspect.none",
            (Standing::Open, _) => "inspect.open",
            (Standing::Ended(Verdict::Commit), false) => "inspect.committed",
            (Standing::Ended(Verdict::Abort), false) => "inspect.aborted",
            (Standing::Ended(Verdict::Commit), true) => "inspect.commit-marker",
            (Standing::Ended(Verdict::Abort), true) => "inspect.abort-marker",
        };
        let index = log.segment_of(batch.offset);
        let segment = &log.segments()[index];
        let storage = if index + 1 == log.segments().len() { "inspect.in-active" } else { "inspect.in-closed" };
        let (time, age) = (words.duration(batch.time - Instant(0)), words.duration(self.world.now() - batch.time));
        [
            self.row("inspect.time", words.say("inspect.written", &[&time, &age])),
            self.row("inspect.transaction", words.say(transaction, &[&producer])),
            self.row("inspect.storage", words.say(storage, &[&batch.bytes(), &segment.base, &segment.bytes])),
        ]
    }
}
