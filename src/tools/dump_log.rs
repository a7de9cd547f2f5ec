//! `kafka-dump-log.sh --print-data-log`, on each segment file (Kafka's `DumpLogSegments`).

use super::wire::{Header, checked_bytes, crc32c};
use super::{Output, Request};
use crate::sim::kafka::log::{Batch, Body, Log, Segment};
use crate::sim::{Name, Verdict, World};

/// Of a partition with more, a bounded request shows the newest.
const MOST_SEGMENTS: usize = 6;

pub fn dump_all<'a>(world: &'a World, request: &'a Request) -> impl Iterator<Item = Output> + 'a {
    world.topics().iter().flat_map(|topic| &topic.logs).flat_map(move |log| {
        let skipped = if request.bounded { log.segments().len().saturating_sub(MOST_SEGMENTS) } else { 0 };
        log.segments()[skipped..].iter().enumerate().map(move |(index, segment)| {
            let output = dump(log, segment, request.most_lines() / 2);
            Output { is_cut: output.is_cut || (index == 0 && skipped > 0), ..output }
        })
    })
}

/// Prints the batches that hold the last `most` records.
fn dump(log: &Log, segment: &Segment, most: usize) -> Output {
    let path = format!("/var/lib/kafka/data/{}-{}/{:020}.log", log.at.topic, log.at.partition.0, segment.base.0);
    let mut output = Output::of(&["kafka-dump-log.sh", "--print-data-log", "--files", &path]);
    let first_shown = segment.batches.len().saturating_sub(most);
    let mut first = first_shown;
    while segment.batches.get(first).is_some_and(|entry| entry.frame.follows) {
        first -= 1;
    }
    output.is_cut = first_shown > 0;
    let entries: Vec<_> = segment.batches.iter_from(first).collect();
    let mut position = segment.bytes - entries.iter().map(|entry| entry.bytes()).sum::<i64>();
    let mut previous = segment.batches.get(first_shown.wrapping_sub(1)).map_or(-1, |entry| entry.offset.0);
    let (mut hidden, mut gaps) = (first_shown - first, String::new());
    output.text = format!("Dumping {path}\nLog starting offset: {}\n", segment.base);
    for batch in entries.chunk_by(|_, next| next.frame.follows) {
        if let Body::Unseen { from } = batch[0].body {
            output.text += &format!("... offsets {from} to {} are unseen\n", batch[0].offset);
            (position, previous) = (position + batch[0].bytes(), batch[0].offset.0);
            continue;
        }
        let (header, size) = (Header::of(batch), batch.iter().map(|entry| entry.bytes()).sum());
        output.text += &batch_line(batch, &header, position, size);
        position += size;
        for entry in &batch[std::mem::take(&mut hidden)..header.count] {
            output.text += &record_line(entry, &header);
            // The tool begins every file at -1, so it also reports the first record of a later segment.
            if entry.offset.0 != previous + 1 {
                gaps += &format!("  {previous} is followed by {}\n", entry.offset);
            }
            previous = entry.offset.0;
        }
    }
    if !gaps.is_empty() {
        output.text += &format!("Non-consecutive offsets in {path}\n{gaps}");
    }
    output
}

fn sequence(header: &Header, delta: i64) -> i64 {
    if header.base_sequence < 0 { -1 } else { header.base_sequence + delta }
}

fn batch_line(batch: &[&Batch], header: &Header, position: i64, size: i64) -> String {
    let Header { count, producer_id, producer_epoch, base_sequence, max_timestamp, .. } = header;
    let first = batch[0];
    let (base, last) = (first.base_offset(), first.last_offset());
    let horizon = first.delete_horizon.filter(|_| *count > 0);
    format!(
        "baseOffset: {base} lastOffset: {last} count: {count} baseSequence: {base_sequence} lastSequence: {} \
         producerId: {producer_id} producerEpoch: {producer_epoch} partitionLeaderEpoch: {} isTransactional: {} \
         isControl: {} deleteHorizonMs: OptionalLong{} position: {position} CreateTime: {max_timestamp} size: {size} \
         magic: 2 compresscodec: none crc: {} isvalid: true\n",
        sequence(header, last - base),
        first.leader_epoch.0,
        first.txn().is_some(),
        first.is_control(),
        horizon.map_or(".empty".into(), |horizon| format!("[{}]", horizon.timestamp().0)),
        crc32c(&checked_bytes(batch, header)),
    )
}

fn record_line(entry: &Batch, header: &Header) -> String {
    let size = |text: &Option<Name>| text.as_ref().map_or(-1, |text| text.len() as i64);
    let field = |label, text: &Option<Name>| text.as_ref().map_or_else(String::new, |text| format!(" {label}: {text}"));
    let (key_size, value_size, header_keys, contents) = match &entry.body {
        Body::Data(record) => {
            let names: Vec<_> = record.headers.iter().map(|(name, _)| name.to_string()).collect();
            let contents = field("key", &record.key) + &field("payload", &record.value);
            (size(&record.key), size(&record.value), names.join(","), contents)
        }
        marker => {
            let verdict = if *marker == Body::Marker(Verdict::Commit) { "COMMIT" } else { "ABORT" };
            (4, 6, String::new(), format!(" endTxnMarker: {verdict} coordinatorEpoch: 0"))
        }
    };
    format!(
        "| offset: {} CreateTime: {} keySize: {key_size} valueSize: {value_size} sequence: {} headerKeys: [{header_keys}]{contents}\n",
        entry.offset,
        header.base_timestamp.wrapping_add(entry.frame.time_delta.0),
        sequence(header, entry.offset - entry.base_offset()),
    )
}
