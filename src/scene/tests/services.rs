use super::*;

const SLOW: &str = "topic t\nproduce t A B C\nservice s topic=t auto.offset.reset=earliest";
const PIPELINE: &str = "topic t\ntopic u\nproduce t A\nservice s topic=t auto.offset.reset=earliest output=u";
const DUAL_WRITE: &str =
    "topic t\ndatabase db\nservice s topic=t auto.offset.reset=earliest\nsource w to=t database=db";

fn service(script: &str) -> Drawn {
    named(script, Kind::Service, "s")
}

#[test]
fn a_forecast_never_calls_a_repeat_safe() {
    for (rest, forecast) in [
        ("work=2m\nrun 19m", "Crash or no crash: s will repeat A, B and C, with no end in sight."),
        ("work=1m\nrun 150s", "If it crashes now: s will apply A and B twice."),
        ("\nstep s to=commit\ncrash s\nrestart s", "Crash or no crash: s will repeat A, B and C."),
        (
            "\nstep s to=commit\nclose s\nrestart s\nstep s to=commit",
            "If it crashes now: s will apply A, B and C once more.",
        ),
        (
            "supervisor=30s commit=after-record\nfault s A times=always",
            "The work never comes to rest, so there is no telling what a crash would do.",
        ),
        ("work=1m\nrun 4m", "If it crashes now: nothing is repeated or lost."),
    ] {
        assert_eq!(service(&format!("{SLOW} {rest}")).place.caption.unwrap().text, forecast, "{rest}");
    }
    assert!(told(&format!("{SLOW} work=2m\nrun 19m")).0.starts_with("s applies A, B and C again."));
}

#[test]
fn closing_in_mid_work_under_auto_commit_loses_the_rest_of_the_batch() {
    let drawn = service(&format!("{SLOW} commit=auto work=10s\nrun 15s\nclose s"));
    assert_eq!(notes(&drawn), [("Lost, unless someone steps in: B and C.", Tone::Bad)]);
}

#[test]
fn an_abort_undoes_a_repeat_only_if_the_output_was_all_there_was() {
    let aborted = |settings| {
        format!("{PIPELINE} transactional.id=x {settings}\nstep s to=commit-transaction\ncrash s\nrestart s\nrun 1m")
    };
    assert_eq!(
        notes(&service(&aborted(""))),
        [("Handled again after an abort, which undid the first output: A.", Tone::Plain)]
    );
    assert!(!told(&aborted("")).1.contains("again"));
    let fed_twice = format!("{PIPELINE} transactional.id=x\nproduce t A A header.event_id=x\nrun 1m");
    for script in [aborted("effect=mail"), aborted("output.transactional=false"), fed_twice] {
        assert_eq!(notes(&service(&script)), [("Applied twice: A.", Tone::Bad)], "{script}");
    }
}

#[test]
fn a_buffered_send_is_on_the_place_and_not_on_the_topic() {
    let buffered = format!("{PIPELINE} output.wait=false\nstep s to=commit");
    assert_eq!(told(&buffered).0, "s leaves A in its producer's buffer, bound for u.");
    assert_eq!(texts(&service(&buffered), "cell copy"), ["A"]);
    let tokens_on_u = |script: &str| {
        let clicks = scene(script).shapes.into_iter().filter_map(|shape| shape.click);
        clicks.filter(|(_, label)| label == "Follow A, now at u").count()
    };
    assert_eq!(tokens_on_u(&buffered), 0);
    assert_eq!(tokens_on_u(&format!("{PIPELINE}\nstep s to=commit")), 1);
    assert_eq!(texts(&service(&format!("{buffered}\nwait 1s")), "cell copy"), [""; 0]);
}

#[test]
fn a_republished_event_is_no_longer_gone() {
    let lost = format!(
        "{DUAL_WRITE} publish=outbox\nrelay r database=db\nrequest w A B\nrun 2s\nlose-disk 1\nstart-broker 1\nrun 10s"
    );
    let gone = ("Acknowledged, and gone from t/0: A and B.", Tone::Bad);
    assert_eq!(notes(&named(&lost, Kind::Topic, "t")), [gone]);
    assert_eq!(
        notes(&named(&format!("{lost}\nrequest w A\nrun 1m"), Kind::Topic, "t")),
        [gone],
        "a new event of the same value"
    );
    let back = ("Vanished from t/0, and written again since: A and B.", Tone::Plain);
    assert_eq!(notes(&named(&format!("{lost}\nrepublish db\nrun 1m"), Kind::Topic, "t")), [back]);
}

#[test]
fn a_loop_whose_partition_is_offline_waits_for_its_broker() {
    let drawn =
        service(&format!("{SLOW}\nrun 1s\nstop-broker 1\nrun 10s\nstart-broker 1\nrun 10s\nproduce t D\nrun 10s"));
    assert_eq!(drawn.place.summary, "lag 0 · applied A, B, C, D");
}

#[test]
fn a_request_for_another_topic_gets_an_arrow() {
    let arrows = |rest: &str| {
        let frame = scene(&format!("topic t\ntopic other\nsource w to=t\n{rest}"));
        frame.shapes.iter().filter(|shape| shape.is("link") && !shape.is("head") && !shape.is("call")).count()
    };
    assert_eq!([arrows(""), arrows("request w B topic=other"), arrows("request w B topic=other\nrun 1s")], [1, 2, 2]);
}

#[test]
fn an_event_that_can_never_come_is_a_loss_and_a_late_one_is_not() {
    let lost =
        format!("{DUAL_WRITE} publish=commit-then-send\nrequest w A\nstep w to=send\ncrash w\nrestart w\nrun 1m");
    assert_eq!(notes(&service(&lost)), [("Lost, unless someone steps in: A.", Tone::Bad)]);
    assert!(service(&lost).place.notes[0].foretells);
    assert_eq!(
        notes(&named(&lost, Kind::Service, "w")),
        [("Committed here, and will never be published: A.", Tone::Bad)]
    );
    for late in [
        "publish=commit-then-send\nrequest w A\nstep w to=send",
        "publish=outbox\nrequest w A\nrun 1m",
        "publish=direct\nclose s\nrequest w A\nrun 1m",
        "publish=direct\nfault s A times=always\nrequest w A\nrun 1s\nrestart s",
    ] {
        assert!(
            notes(&service(&format!("{DUAL_WRITE} {late}"))).contains(&("Not applied so far: A.", Tone::Plain)),
            "{late}"
        );
    }
}

#[test]
fn an_event_for_work_that_rolled_back_is_told_at_both_ends() {
    let script = format!("{DUAL_WRITE} publish=send-then-commit\nfault w A\nrequest w A\nrun 1s");
    for name in ["s", "w"] {
        assert!(
            notes(&named(&script, Kind::Service, name)).contains(&("Events for work that rolled back: A.", Tone::Bad)),
            "{name}"
        );
    }
}

#[test]
fn a_place_lists_equal_values_apart_and_names_what_it_cannot_add() {
    let script = "topic t\ndatabase db\nservice s topic=t auto.offset.reset=earliest database=db effect=total\n\
                  produce t 5 5 2,500\nfault s 2,500";
    let no_total = ("There is no total. “2,500” is not an amount that can be added up.", Tone::Warning);
    let drawn = service(script);
    assert_eq!(notes(&drawn)[0], no_total);
    assert!(notes(&drawn)[1].0.contains("5, 5 and 2,500"), "{:?}", notes(&drawn));
}

const SHARING: &str =
    "topic t\nproduce t A B\nshare-group jobs share.auto.offset.reset=earliest share.delivery.count.limit=2";

#[test]
fn a_service_in_a_share_group_shows_its_steps_its_locks_and_its_lag() {
    let script = format!("{SHARING}\nservice s topic=t share-group=jobs commit=after-record\nstep s to=ack");
    assert_eq!(texts(&service(&script), "start line next"), ["  consumer.acknowledge(r);"]);
    assert_eq!(service(&script).place.caption.unwrap().text, "If it crashes now: s will apply A twice.");
    assert!(notes(&service(&script)).contains(&("The oldest lock of s runs out in 30 s.", Tone::Plain)));
    assert!(service(&format!("{script}\nstep s 2")).place.summary.starts_with("lag 1"));
}

#[test]
fn a_run_tells_of_a_record_that_the_delivery_limit_ends() {
    let script =
        format!("{SHARING}\nservice s topic=t share-group=jobs on-error=retry\nfault s A times=always\nrun 1s");
    let run = crate::run(&script).steps.pop().unwrap();
    assert!(run.events.contains(&"A has reached the delivery limit and is archived.".into()), "{:?}", run.events);
    assert!(notes(&service(&script)).contains(&("Lost, unless someone steps in: A.", Tone::Bad)));
}

#[test]
fn the_service_forms_write_a_line_for_a_share_group() {
    let (timeline, words) = (Timeline::new(SHARING).unwrap(), Catalogue::english());
    let world = timeline.moments(timeline.len()).pop().unwrap().world;
    let open = |verb, subject| Form::new(&form::Request { verb, subject }, &world, &words).unwrap();
    let mut general = open("service", None);
    assert_eq!(general.lines(), "service mailer topic=t auto.offset.reset=earliest");
    general.inputs.iter_mut().filter(|input| input.name == "share-group").for_each(|input| input.toggle("jobs"));
    assert_eq!(general.lines(), "service mailer topic=t share-group=jobs");
    assert_eq!(open("service:share-service", Some("jobs".into())).lines(), "service worker topic=t share-group=jobs");
}

#[test]
fn a_reader_that_commits_by_itself_works_on_every_product() {
    for product in ["ibm-mq", "activemq-classic", "artemis", "tibco-ems"] {
        for reader in ["commit=auto", "commit=auto api=jms", "session=auto", "commit=auto listener=true"] {
            let script = format!(
                "queue-manager product={product}\nqueue Q\nservice s queue=Q {reader}\nput Q A B\nrun 1m\n\
                 expect applied s = A B\nclose s\nexpect error = none\nexpect depth Q = 0"
            );
            assert!(crate::run(&script).passed(), "{script}");
        }
    }
}

#[test]
fn a_service_that_a_client_brings_down_says_why() {
    let late = "service s topic=t client=librdkafka max.poll.interval.ms=30s";
    for (lines, cause) in [
        (late, "s fails to start, with _INVALID_ARG. librdkafka needs max.poll.interval.ms to be at least session"),
        (
            "service s topic=t client=librdkafka\nalter-service s max.poll.interval.ms=30s",
            "s fails to start, with _INV",
        ),
        (
            "service s topic=t framework=spring ack-mode=manual enable.auto.commit=true",
            "s fails to start, with Illegal",
        ),
        ("source s to=t\ncrash s\nrestart s acks=1 enable.idempotence=true", "s fails to start, with ConfigException"),
        (
            "queue Q\nservice s queue=Q supervisor=1s\ncrash s\nstop-queue-manager\nrun 5s",
            "s fails to start, with 2059",
        ),
        ("service s topic=t auto.offset.reset=none\nrun 1s", "s does not catch NoOffsetForPartitionException"),
    ] {
        let script = format!("topic t\n{lines}");
        let ((sentence, why), caption) = (told(&script), service(&script).place.caption.unwrap().text);
        assert!(caption.starts_with(cause), "{caption}");
        assert!(sentence == caption || why.contains(&caption), "{sentence} {why}");
    }
    let mended = service(&format!("topic t\n{late}\nrestart s session.timeout.ms=10s\nclose s"));
    assert_eq!(mended.place.caption.unwrap().tone, Tone::Plain);
}
