//! Which client or framework a paste is for.

use super::*;

fn libraries(text: &str) -> Vec<String> {
    let clients = part(text)["clients"].as_array().unwrap().clone();
    clients.iter().map(|client| client["library"].as_str().unwrap().into()).collect()
}

#[test]
fn librdkafka_is_known_by_any_of_its_keys_and_words() {
    let producer = case("librdkafka-undetected.properties");
    assert_eq!(
        (libraries(&producer), setting(&producer, "enable.idempotence")),
        (vec!["librdkafka".into()], json!(false))
    );
    let consumer = case("rdkafka-smallest.properties");
    assert_eq!(
        (setting(&consumer, "auto.offset.reset"), codes(&consumer)),
        (json!("earliest"), vec!["commits-unfinished"])
    );
    for line in ["auto.offset.reset=beginning", "partition.assignment.strategy=range", "sasl.username=u", "log_level=3"]
    {
        assert_eq!(libraries(&format!("group.id=g\n{line}")), ["librdkafka"], "{line}");
    }
    for line in
        ["auto.offset.reset=none", "sasl.jaas.config=x", "max.poll.records=5", "key.deserializer=a.B\nlog_level=3"]
    {
        assert_eq!(libraries(&format!("group.id=g\n{line}")), ["java"], "{line}");
    }
}

#[test]
fn librdkafkas_legacy_commit_key_leaves_auto_commit_on() {
    let text = case("rdkafka-legacy-commit-key.properties");
    assert_eq!(setting(&text, "enable.auto.commit"), true);
    assert_eq!(flaws(&text), [("auto.commit.enable".into(), Flaw::Misplaced("enable.auto.commit".into()))]);
    assert!(of(&text).designs(&WORDS)[0].script.contains("commit=auto"));
}

#[test]
fn a_file_that_fits_both_clients_is_searched_as_both_where_they_differ() {
    let labels = |text| of(text).designs(&WORDS).into_iter().map(|design| design.client).collect::<Vec<_>>();
    assert_eq!(labels("acks=all\nlinger.ms=20"), ["producer (Java)", "producer (librdkafka)"]);
    assert_eq!(labels("group.id=g\napp.topic=t"), ["consumer g (Java)", "consumer g (librdkafka)"]);
    assert_eq!(labels("transactional.id=a"), ["producer (Java)"]);
    assert_eq!(labels("acks=ALL"), ["producer (librdkafka)"]);
    assert_eq!(labels("acks=all\nenable.idempotence=true"), ["producer"]);
    assert!(has("acks=all", "either-client") && !has("group.id=g\nenable.auto.commit=false", "either-client"));
}

#[test]
fn a_framework_that_is_not_modelled_is_named_and_gets_no_verdict() {
    let stream = "spring.cloud.stream";
    for (text, framework, groups, topics) in [
        (case("kafka-streams.yml"), "Kafka Streams", "click-tally", "clicks"),
        ("application.id=tally\nauto.offset.reset=earliest".into(), "Kafka Streams", "tally", ""),
        (
            "spring.kafka.bootstrap-servers=b\nspring.kafka.streams.application-id=tally".into(),
            "Kafka Streams",
            "tally",
            "",
        ),
        (format!("{stream}.bindings.a-in-0.destination=t\n{stream}.default-binder=kstream"), "Kafka Streams", "", "t"),
        (case("connect-properties.properties"), "Kafka Connect", "pipes", ""),
        (case("connect-json.json"), "Kafka Connect", "connect-archive", "orders"),
        (case("connect-json.json").replace('\n', ""), "Kafka Connect", "connect-archive", "orders"),
        ("name=a\nconnector.class=Sink\ntopics=t,u".into(), "Kafka Connect", "connect-a", "t u"),
        (case("micronaut.yml"), "Micronaut", "", ""),
        ("kafka.consumers.default.max.poll.records=5".into(), "Micronaut", "", ""),
        (case("quarkus.properties"), "Quarkus", "billing", "payments"),
        ("%prod.mp.messaging.incoming.a.topic=t".into(), "Quarkus", "", "t"),
        ("mp:\n  messaging:\n    incoming:\n      a:\n        topic: t".into(), "Quarkus", "", "t"),
    ] {
        let explanation = of(&text);
        let [found] = &explanation.facts.setups[0].unmodelled[..] else { panic!("{text}") };
        assert!(found.framework.starts_with(framework), "{text}");
        assert_eq!([found.groups.join(" "), found.topics.join(" ")], [groups, topics], "{text}");
        assert_eq!((codes(&text), explanation.designs(&WORDS)), (vec!["not-modelled"], vec![]), "{text}");
    }
}

#[test]
fn a_logged_client_of_such_a_framework_gets_none_either() {
    let block =
        "INFO ConsumerConfig values:\n\tauto.offset.reset = none\n\tclient.id = ID\n\tenable.auto.commit = false\n";
    for (text, framework) in [
        (block.replace("ID", "tally-1-StreamThread-1-consumer"), "Kafka Streams"),
        (block.replace("ID", "connector-consumer-archive-0"), "Kafka Connect"),
        (format!("INFO io.micronaut.runtime.Micronaut - Startup completed\n{block}"), "Micronaut"),
    ] {
        assert_eq!(first_client(&text).no_verdict(), Some(NoVerdict::Framework(framework)));
    }
    assert_eq!(first_client(block).no_verdict(), None);
}

#[test]
fn bindings_of_another_binder_are_not_kafkas() {
    let text = "spring.cloud.stream.bindings.a-in-0.destination=t\nspring.rabbitmq.port=1";
    assert_eq!(part(text)["clients"], json!([]));
}
