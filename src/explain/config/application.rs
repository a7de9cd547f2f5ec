//! The clients of a Spring application, under one choice of profiles.

use super::framework::{STREAMS, Unmodelled};
use super::tree::Tree;
use super::{Document, Flaw, NoVerdict, Origin, Remark, Setup, boot, fragment, start, stream, verdict};
use crate::sim::Failure;

pub fn read(mut tree: Tree, documents: &[Document]) -> Setup {
    let mut remarks = fragment::adopt_top_level(&mut tree);
    remarks.extend(stream::drop_unreached_variables(&mut tree));
    let stream::Bindings { mut clients, mut unmodelled } = stream::bindings(&tree, &mut remarks);
    let has = |section| !tree.below(&["spring", "kafka", section]).is_empty();
    // Beside Kafka Streams, the keys that all clients share do not show that there is a listener.
    if clients.is_empty() && (unmodelled.is_empty() || has("consumer") || has("listener") || has("producer")) {
        clients = boot::clients(&tree, &mut remarks);
    }
    if has("streams") && !unmodelled.iter().any(|found| found.framework == STREAMS) {
        let streams = tree.below(&["spring", "kafka", "streams"]);
        unmodelled.push(Unmodelled::new(STREAMS, streams.iter().map(|(property, _)| property.pair())));
    }
    remarks.extend([boot::unused(&tree), stream::unused(&tree)].concat());
    if let Some(failure) = failure_of_spring(&tree, documents, &mut remarks) {
        clients.iter_mut().for_each(|client| client.obstacle = Some(NoVerdict::DoesNotStart(failure)));
    }
    fragment::soften(&mut remarks, documents);
    fragment::withhold_verdicts(&mut clients, &remarks);
    verdict::share_failure(&mut clients);
    Setup { clients, remarks, unmodelled, ..Setup::default() }
}

/// What stops Spring before it makes any client. Boot reads all its keys, also those that no client takes.
fn failure_of_spring(tree: &Tree, documents: &[Document], remarks: &mut Vec<Remark>) -> Option<Failure> {
    for Document { file, entries, .. } in documents {
        if let Some(entry) = entries.iter().find(|entry| entry.is_repeated) {
            let origin = Origin::Line(file.clone(), entry.line);
            remarks.push(Remark::new(&entry.key, &entry.value, &origin, Flaw::Repeated));
            return Some(start::DUPLICATE_KEY);
        }
    }
    let mut boots = Vec::new();
    boot::both_clients(tree, &mut boots);
    boots.retain(|remark| matches!(remark.flaw, Flaw::Invalid { .. }));
    let failure = (!boots.is_empty()).then_some(start::UNBINDABLE);
    remarks.splice(..0, boots);
    failure
}
