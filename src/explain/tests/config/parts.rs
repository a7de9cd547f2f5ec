//! Pastes that are masked, cut or mixed with other text.

use super::*;

#[test]
fn masks_and_templates_do_not_spoil_yaml() {
    let text = case("masked-password.yml");
    for mask in
        ["********", "*** # gone", "@secret@", "{{ .Values.password }}", "%PASSWORD%", "<hidden>", "[a: b", "!x*&"]
    {
        let text = text.replace("********", mask);
        assert_eq!((setting(&text, "group.id"), of(&text).designs(&WORDS).len()), (json!("billing"), 1), "{mask}");
    }
    assert_eq!(setting(&text.replace("key-password: ********", "protocol: [***, ***]"), "group.id"), "billing");
    let with_alias = "a: &reset earliest\nspring:\n  kafka:\n    consumer:\n      auto-offset-reset: *reset";
    assert_eq!(setting(with_alias, "auto.offset.reset"), "earliest");
}

#[test]
fn a_value_that_only_stands_for_another_leaves_no_verdict() {
    let yaml = case("unknown-placeholder.yml");
    for value in ["${ACKS}", "@acks@", "***", "{{ acks }}", "$ACKS", "<acks>", "xxx", "ENC(abc)", "${random.int}"] {
        for text in [yaml.replace("${ACKS}", value), format!("linger.ms=5\nacks={value}")] {
            assert!(matches!(first_client(&text).no_verdict(), Some(NoVerdict::UnknownValue(_))), "{text}");
            assert_eq!((setting(&text, "acks"), of(&text).designs(&WORDS)), (Value::Null, vec![]), "{text}");
            assert!(has(&text, "no-verdict") && !has(&text, "invalid-value"), "{text}");
        }
    }
    let designs = |text: &str| of(text).designs(&WORDS).len();
    assert_eq!(designs("spring.kafka.producer.acks=${ACKS}\nspring.kafka.producer.properties.acks=all"), 1);
    assert_eq!(designs("spring.kafka.consumer.group-id=@project.name@-1\nspring.kafka.listener.concurrency=${N}"), 1);
    assert_eq!(designs("spring.kafka.consumer.group-id=billing-${HOSTNAME}"), 0);
}

#[test]
fn a_key_without_a_value_does_not_end_a_file() {
    for line in ["client.id:", "client.id", "client.id=", "my.plug.in:"] {
        let consumers = part(&case("empty-value.properties").replace("client.id:", line))["consumers"].clone();
        assert_eq!(
            json!([consumers[0]["group.id"], consumers[0]["max.poll.records"], consumers[1]]),
            json!(["billing", 20, null])
        );
    }
}

#[test]
fn another_log_line_is_no_part_of_a_block() {
    assert_eq!(setting(&case("json-log-neighbour.log"), "session.timeout.ms"), 45_000);
    let block = "INFO ConsumerConfig values:\n\tenable.auto.commit = false\n\tgroup.id = g\n";
    let json = json!({ "message": block }).to_string();
    let other = "INFO ignoring override session.timeout.ms = 9000";
    for text in [format!("{block}{other}"), format!("{json}\n{}", json!({ "message": "session.timeout.ms = 9000" }))] {
        assert_eq!(
            of(&text).parts().last().unwrap()["consumers"],
            json!([{ "enable.auto.commit": false, "group.id": "g" }]),
            "{text}"
        );
    }
}

#[test]
fn a_block_that_was_cut_has_no_defaults_and_no_verdict() {
    let text = "INFO ConsumerConfig values:\n\tgroup.id = g\n\tmax.poll.records = 5\n";
    assert_eq!((setting(text, "enable.auto.commit"), codes(text)), (Value::Null, vec!["no-verdict"]));
}

#[test]
fn a_part_of_a_binding_is_read_as_that() {
    let whole = "spring.cloud.stream.kafka.bindings.a-in-0.consumer.enable-dlq=true";
    let named = "a-in-0:\n  consumer:\n    enable-dlq: true";
    for text in [&case("stream-fragment.yml"), whole, named, "bindings:\n  a-in-0.consumer.enable-dlq: true"] {
        assert_eq!((setting(text, "dead-letter"), codes(text)), (json!(true), vec!["no-verdict"]), "{text}");
    }
    let both = "bindings:\n  a-in-0.group: g\nkafka:\n  bindings:\n    a-in-0.consumer.ack-mode: record";
    assert_eq!(json!([setting(both, "group.id"), setting(both, "ack-mode")]), json!(["g", "record"]));
    assert_eq!(codes("consumer:\n  group-id: g\n  enable.auto.commit: true"), ["unplaced-key", "no-verdict"]);
}

#[test]
fn a_top_level_kafka_beside_spring_is_read_without_a_verdict() {
    let text = "spring:\n  application:\n    name: a\nkafka:\n  topic: t\n  consumer:\n    group-id: billing\n";
    assert_eq!((setting(text, "group.id"), codes(text)), (json!("billing"), vec!["unplaced-key", "no-verdict"]));
    let used = text.replace("application:\n    name: a", "kafka.consumer.group-id: ${kafka.consumer.group-id}");
    assert_eq!((setting(&used, "group.id"), of(&used).designs(&WORDS).len()), (json!("billing"), 1));
}

#[test]
fn settings_that_stand_only_under_profiles_ask_for_one() {
    let text = case("only-in-profiles.yml");
    assert_eq!((codes(&text), of(&text).view("", 9, &WORDS).profiles), (vec!["choose-profile"], vec!["local", "prod"]));
    let unknown = format!("spring.profiles.active: @profile@\nspring.kafka.consumer.group-id: g\n{text}");
    assert_eq!(first_client(&unknown).no_verdict(), Some(NoVerdict::UnknownProfile));
    let chosen = Explanation::of(&[Input { name: "a".into(), text: unknown }], Some("prod"), &WORDS).unwrap();
    assert_eq!(chosen.designs(&WORDS)[0].client, "consumer prod-g");
}
