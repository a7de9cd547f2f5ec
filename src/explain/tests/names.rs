use super::*;
use crate::script::verbs::VERBS;
use crate::sim::settings::Domain;

#[test]
fn replacing_names_leaves_none() {
    let script = "connection c\nsubscribe c s topic=acme/secret\npublish acme/secret A\nexpect messages s = A\ntopic acme-t\n\
        consumer m topic=acme-t group.id=acme-g client.id=acme-host bootstrap.servers=acme.corp:9092\n\
        share-consumer w topic=acme-t group.id=acme-jobs\nqueue Q descr=\"acme's own\"\n\
        source acme-shop to=acme-t event-type=AcmePaid\nrequest acme-shop A type=AcmeSent\n\
        reset acme-r acme-t to=0\nexpect offsets-log acme-r = acme-r:acme-t/0:0\n\
        alert acme-late group=acme-g total-lag=5\nshow alert-state acme-late\nremove-alert acme-late";
    let renamed = replace_names(script);
    assert!(crate::run(script).passed() && crate::run(&renamed).passed(), "{renamed}");
    let draft = replace_names("topic acme acme.key=acme\nacme acme\npoll acme-typo");
    assert!(!(renamed.clone() + &draft).to_lowercase().contains("acme"), "{renamed}{draft}");
}

#[test]
fn replacing_names_covers_every_setting_that_takes_text() {
    for verb in VERBS.iter().filter(|verb| matches!(verb.fields, [only] if only.is_positional())) {
        for owner in verb.owners {
            let texts = owner.keys().filter(|key| matches!(key.spec().domain, Domain::Text));
            for setting in texts.map(|key| key.spec().name).chain(owner.ignored()) {
                let renamed = replace_names(&format!("{} acme {setting}=acme.corp", verb.name));
                assert!(!renamed.contains("acme"), "{renamed}");
            }
        }
    }
}

#[test]
fn replacing_names_keeps_every_scenario_running() {
    for entry in std::fs::read_dir("tests/scenarios").unwrap() {
        let script = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let renamed = replace_names(&script);
        assert_eq!(crate::run(&renamed).refusal, None, "{renamed}");
    }
}

#[test]
fn a_secret_does_not_reach_the_scenario_inside_a_name() {
    let scripts = |text: &str| {
        let explanation = of(text);
        let designs = explanation.designs(&WORDS).into_iter();
        designs.fold(explanation.script("", &WORDS), |all, design| all + &design.script)
    };
    let shown = |text: &str| json!([of(text).view("", 999, &WORDS), of(text).parts()]).to_string();
    let group = "spring:\n  kafka:\n    consumer:\n      group-id: g";
    let run_on = ["password: hunter2", "password=hunter2", "password hunter2", "password:hunter2", "hunter2"];
    let run_on = run_on.map(|line| format!("{group}\n        {line}\n"));
    for text in run_on.into_iter().chain([format!("{group}-${{app.key}}\napp:\n  key: hunter2\n")]) {
        assert!(!(scripts(&text) + &shown(&text)).contains("hunter2"), "{text}");
    }
    let stream = "app.x=hunter2\nspring.cloud.stream.bindings.f-in-0.group=g\nspring.cloud.stream.bindings";
    for text in [
        format!("{group}-${{app.x}}\napp:\n  x: hunter2\n"),
        format!("{stream}.f-in-0.destination=t-${{app.x}},u"),
        format!("{stream}.f-out-0.destination=t-${{app.x}}"),
        "spring.kafka.consumer.group-id=g\\\n  password: hunter2".into(),
    ] {
        assert!(scripts(&text).contains("topic ") && !scripts(&text).contains("hunter2"), "{text}");
    }
    let named = "spring.application.name=shop\nspring.kafka.consumer.group-id=${spring.application.name}-${V:v2}";
    assert!(scripts(named).contains("group.id=shop-v2"));
}
