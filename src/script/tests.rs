use super::complete::complete;
use super::quantity::{read_duration, spell_duration};
use super::*;
use crate::sim::clients::producer::SendingCommand;
use crate::sim::{Millis, Offset, World};

fn statement(line: &str) -> Statement {
    parse_line(line).unwrap().unwrap()
}

#[test]
fn verbs_and_settings_ignore_case_but_names_do_not() {
    assert_eq!(statement("TOPIC t Cleanup.Policy=COMPACT"), statement("topic t cleanup.policy=compact"));
    assert_ne!(statement("topic T"), statement("topic t"));
}

#[test]
fn what_editors_do_to_a_script_changes_nothing() {
    let clean = parse("topic t\nproduce t \"a b\" key=\"x y\"\n").unwrap();
    for mangled in [
        "\u{feff}topic t\r\nproduce t \"a b\" key=\"x y\"\r\n",
        "topic\tt\rproduce\u{a0}t “a b” key=“x y”",
        "  topic t # why\nproduce t ”a b” key=„x y“\u{200b}",
    ] {
        assert_eq!(parse(&normalise(mangled)).unwrap(), clean, "{mangled:?}");
    }
}

#[test]
fn a_no_break_space_in_quotes_is_a_space() {
    assert_eq!(statement("produce t “a\u{a0}b”"), statement("produce t \"a b\""));
}

#[test]
fn decomposed_letters_are_the_same_name() {
    let apart = "\u{110c}\u{116e}\u{1106}\u{116e}\u{11ab}";
    let report = crate::run(&format!("topic {apart}\nproduce 주문 주문\nexpect log {apart}/0 = 0:{apart}"));
    assert!(report.passed(), "{report:?}");
    assert!(crate::run("topic cafe\u{301}\nexpect end caf\u{e9}/0 = 0").passed());
}

#[test]
fn a_stored_script_may_hold_the_replacement_character() {
    assert!(crate::run("topic t\nproduce t caf\u{fffd}\nexpect end t/0 = 1").passed());
}

#[test]
fn null_puts_a_setting_back_to_its_default() {
    let report = crate::run(
        "topic t\nproduce t A B\n\
         consumer c topic=t group.id=g auto.offset.reset=earliest max.poll.records=1 group.instance.id=i\n\
         close c\nrestart c max.poll.records=null group.instance.id=null\npoll c\nexpect polled c = A B\n\
         producer p transactional.id=x\nclose p\nrestart p transactional.id=null\nproduce t C by=p\nexpect end t/0 = 3",
    );
    assert!(report.passed(), "{report:?}");
    assert!(report.steps[4].events.iter().any(|event| event.contains("max.poll.records=null")), "{report:?}");
    assert_ne!(statement("restart p transactional.id=\"null\""), statement("restart p transactional.id=null"));
    assert!(parse_line("producer p transactional.id=null").is_err());
}

#[test]
fn quotes_keep_special_values_apart() {
    let line = r##"produce t null "null" "a=b" "#1" "say \"hi\"" "C:\temp" "" 주문"##;
    let Statement::Do(Command::Sending(SendingCommand::Produce(produce))) = statement(line) else { panic!() };
    let values: Vec<_> = produce.values.iter().map(Option::as_deref).collect();
    let texts = ["null", "a=b", "#1", "say \"hi\"", "C:\\temp", "", "주문"];
    assert_eq!(values, [None].into_iter().chain(texts.map(Some)).collect::<Vec<_>>());
}

#[test]
fn an_expected_keyword_is_not_the_value_that_spells_it() {
    let matches =
        |answer: &[Answer], words: &str| answer_matches(answer, &words.split(' ').map(Name::from).collect::<Vec<_>>());
    let text = |text: &str| [Answer::Value(Some(text.into()))];
    assert!(matches(&[], "none") && !matches(&text("none"), "none") && matches(&text("none"), "\"none\""));
    assert!(matches(&[Answer::Value(None)], "null") && !matches(&[Answer::Value(None)], "\"null\""));
    assert!(matches(&text("A"), "\"A\"") && !matches(&text("A"), "a") && !matches(&text("A"), "A A"));
    assert!(!matches(&[Answer::Record(Offset(0), Some("[commit]".into()))], "0:[commit]"));
}

#[test]
fn durations_take_units_fractions_and_sums() {
    for (text, millis) in [("1500", 1500), ("1.5s", 1500), ("1h30m", 5_400_000), ("7D", 604_800_000), ("5ms", 5)] {
        assert_eq!(read_duration(text), Some(millis), "{text}");
        assert_eq!(read_duration(&spell_duration(Millis(millis))), Some(millis));
    }
    for text in ["", "s", ".s", "5 s", "5sec", "0.5ms", "1h30", "-1s", "99999999999999999d"] {
        assert_eq!(read_duration(text), None, "{text}");
    }
}

#[test]
fn the_version_line_comes_first_or_not_at_all() {
    assert_eq!(parse("# notes\n\noffsetlab 1\ntopic t").unwrap().len(), 1);
    assert_eq!(parse("offsetlab 2\ntopic t").unwrap_err().line, 1);
    assert_eq!(parse("topic t\noffsetlab 1").unwrap_err().line, 2);
}

#[test]
fn completion_knows_verbs_names_settings_and_values() {
    let mut world = World::default();
    for line in ["topic orders partitions=2", "consumer \"my app\" topic=orders group.id=g"] {
        let Statement::Do(command) = statement(line) else { panic!() };
        world.apply(&command).unwrap();
    }
    let candidates = |text| complete(text, &world).candidates;
    assert_eq!(candidates("pro"), ["produce", "producer", "process"]);
    assert_eq!(candidates("poll m"), ["\"my app\""]);
    assert_eq!(candidates("show lag g "), ["orders/0", "orders/1"]);
    assert_eq!(candidates("consumer c topic=orders auto.o"), ["auto.offset.reset="]);
    assert_eq!(candidates("consumer c auto.offset.reset=e"), ["auto.offset.reset=earliest"]);
    assert_eq!(candidates("produce orders A key=k ")[..2], ["partition=", "by="]);
    assert!(candidates("poll x # po").is_empty());
}
