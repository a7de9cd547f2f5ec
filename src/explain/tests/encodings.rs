//! Names in another encoding, or with their letters apart.

use super::*;

/// `text` with CP949's bytes for 정산 in place of each `?`.
fn in_cp949(text: &str) -> Vec<u8> {
    text.split('?').map(str::as_bytes).collect::<Vec<_>>().join(&b"\xc1\xa4\xbb\xea"[..])
}

#[test]
fn a_name_that_is_not_utf_8_is_an_error_at_its_line() {
    let dump = sample("06-dump-log-transactions.txt");
    let dump = &dump[dump.find("Dumping").unwrap()..];
    for (paste, line) in [
        (in_cp949("# ?\ngroup.id=?-group\nenable.auto.commit=false\n"), 2),
        (b"group.id=caf\xe9\nenable.auto.commit=false\n".into(), 1),
        (in_cp949("spring:\n  kafka:\n    consumer:\n      group-id: ?\n"), 4),
        (in_cp949("team=?\nspring.kafka.consumer.group-id=${team}-1\n"), 1),
        (in_cp949("spring.cloud.stream.bindings.a-in-0.group=g\nspring.cloud.stream.bindings.a-in-0.destination=?"), 2),
        (in_cp949(&table("? t 0 1 2 1 - - -")), 2),
        (in_cp949(&table("g ? 0 1 2 1 - - -")), 2),
        (in_cp949("? t 0 1 2 1 - - -"), 1),
        (in_cp949("Consumer group '?' has no active members."), 1),
        (in_cp949(&sample("describe-kafbat.txt").replacen("ferry", "?", 1)), 2),
        (in_cp949(&dump.replace("loom", "?")), 1),
    ] {
        let (explanation, paste) = (of_bytes(&paste), String::from_utf8_lossy(&paste));
        let problems: Vec<_> = explanation.notes.problems.iter().map(|note| (note.key, note.lines.clone())).collect();
        assert_eq!(problems, [("explain.problem.undecoded", vec![[line, line]])], "{paste}");
        assert!(explanation.is_empty(), "{paste}");
    }
}

#[test]
fn such_bytes_do_no_harm_in_a_comment_a_payload_or_a_secret() {
    let dump = sample("06-dump-log-transactions.txt").replace("w-1", "?");
    for text in ["# ?\ngroup.id=g\nssl.key.password=?\n", "spring.kafka.consumer.group-id: g\nshop.name: a?", &dump] {
        let explanation = of_bytes(&in_cp949(text));
        assert_eq!((explanation.parts(), explanation.notes.problems), (vec![part(text)], Vec::new()), "{text}");
    }
}

#[test]
fn a_name_with_its_letters_apart_is_the_same_name() {
    for (whole, apart) in [("정산", "\u{110c}\u{1165}\u{11bc}\u{1109}\u{1161}\u{11ab}"), ("café", "cafe\u{301}")] {
        let paste =
            table(&format!("{whole} orders 0 5 9 4 - - -")) + &table(&format!("{apart} orders 0 5 19 14 - - -"));
        let explanation = of(&paste);
        assert_eq!(explanation.facts.groups.keys().collect::<Vec<_>>(), [whole]);
        assert_eq!(ask(&explanation, &[&format!("lag {whole} orders/0")]), ["14"]);
        assert_eq!(explanation.view(apart, 9, &WORDS).rows.len(), 1);
    }
}
