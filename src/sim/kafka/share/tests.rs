//! What the single broker of the conformance run cannot show.

/// Plays `script`, and gives the line of each `expect` that fails.
fn failed_expectations(script: &str) -> Vec<usize> {
    let report = crate::run(script);
    assert_eq!(report.refusal, None);
    report.steps.iter().filter(|step| step.passed == Some(false)).map(|step| step.line).collect()
}

#[test]
fn a_new_leader_knows_only_the_deliveries_that_had_ended() {
    let script = "brokers 2
        topic t replication.factor=2
        share-group s share.auto.offset.reset=earliest
        share-consumer a topic=t group.id=s share.acknowledgement.mode=explicit
        produce t A B
        poll a
        process a
        accept a A
        commit a
        crash-broker 1
        wait 10s
        expect share-locks s t/0 = none
        accept a B
        commit a
        expect error = NotLeaderOrFollowerException
        poll a
        expect polled a = B
        expect delivery-count a = 1";
    assert_eq!(failed_expectations(script), [0; 0]);
}

#[test]
fn by_duration_begins_at_the_first_record_that_is_recent_enough() {
    let script = "topic t
        share-group s share.auto.offset.reset=by_duration:PT20S
        share-consumer a topic=t group.id=s
        produce t A
        wait 1
        produce t B
        wait 20s
        poll a
        expect polled a = B";
    assert_eq!(failed_expectations(script), [0; 0]);
}
