//! Tells a script from configuration and tool output, which may hold secrets and so must not be stored as one.

use super::verbs::{self, ASKING, VERBS};
use super::words::split_comment;

/// How the names of settings that hold a secret end.
const SECRETS: [&str; 8] = ["password", "passwd", "secret", "token", "jaas.config", "user.info", "api.key", "api_key"];

fn sets_a_secret(word: &str) -> bool {
    let Some((key, _)) = word.split_once('=').filter(|(key, _)| !key.contains('"')) else { return false };
    SECRETS.iter().any(|ending| key.to_lowercase().ends_with(ending))
}

/// Whether the line reads as a setting, a shell's command, a log's line or a table's row. One that is merely mistyped does not.
fn is_foreign(line: &str) -> bool {
    if line.split_whitespace().any(sets_a_secret) {
        return true;
    }
    let words = split_comment(line).0.words();
    let [first, rest @ ..] = &words[..] else { return false };
    let is_verb = verbs::find(VERBS, first.raw).is_some() || ASKING.iter().any(|verb| first.is(verb));
    let second = rest.first().map_or("", |word| word.raw);
    let is_word = first.raw.chars().all(|letter| letter.is_alphanumeric() || letter == '-')
        && first.raw.starts_with(char::is_alphabetic);
    let numbers = rest.iter().filter(|word| word.raw.parse::<i64>().is_ok()).count();
    let has_flag = rest.iter().any(|word| word.raw.starts_with('-') && word.raw.contains(char::is_alphabetic));
    second.starts_with(['=', ':', '|']) || (!is_verb && (!is_word || second.contains('=') || has_flag || numbers >= 3))
}

/// Whether `text` is something for Explain my lag, rather than a script: it does not begin with a command, and no
/// fewer of its lines are foreign than are commands.
pub fn is_paste(text: &str) -> bool {
    let is_command = |line: &str| {
        let verb = line.split_whitespace().next().unwrap_or_default();
        verbs::find(VERBS, verb).is_some() || ASKING.contains(&verb)
    };
    let (mut foreign, mut commands) = (0, 0);
    for line in text.lines() {
        if is_foreign(line) {
            foreign += 1;
        } else if is_command(line) {
            // A tool's output may begin with a verb too, but in capitals.
            if foreign + commands == 0 && line.starts_with(char::is_lowercase) {
                return false;
            }
            commands += 1;
        }
    }
    foreign > 0 && foreign >= commands
}

/// What may be stored of a script that does not run: its foreign lines are left blank.
pub fn without_foreign_lines(text: &str) -> String {
    text.split('\n').map(|line| if is_foreign(line) { "" } else { line }).collect::<Vec<_>>().join("\n")
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use std::fs;

    fn texts(folder: &str) -> impl Iterator<Item = (String, String)> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
        paths.map(|path| {
            (path.display().to_string(), crate::script::normalise(&crate::script::decode(&fs::read(path).unwrap()).0))
        })
    }

    #[test]
    fn every_sample_paste_is_one_and_no_script_is() {
        let samples = ["tests/pastes", "tests/configurations"].into_iter().flat_map(texts);
        let missed: Vec<_> =
            samples.filter(|(name, text)| !name.ends_with(".md") && !is_paste(text)).map(|(name, _)| name).collect();
        assert_eq!(missed, [""; 0]);
        for (name, script) in
            ["scenes", "tests/scenarios"].into_iter().flat_map(texts).filter(|(name, _)| name.ends_with(".lab"))
        {
            assert!(!is_paste(&script) && without_foreign_lines(&script) == script, "{name}");
        }
    }

    #[test]
    fn a_script_whose_settings_slid_onto_their_own_lines_is_no_paste() {
        assert!(!is_paste("topic t\nconsumer c topic=t\n  group.id=g\n  enable.auto.commit=false"));
    }

    #[test]
    fn a_secret_is_left_out_however_it_is_written_and_a_slip_is_kept() {
        for line in [
            "sasl.password=x",
            "PASSWORD=x",
            "export PASSWORD=x",
            "  password: x",
            "topic = x",
            "\"pw\": \"x\",",
            "- x",
            "kcat -b b:9092 -u me:x -L",
            "docker run -e KAFKA_PASSWORD=x app",
            "# ssl.key.password=x",
            "consumer c topic=t ssl.key.password=x",
        ] {
            assert!(is_paste(line), "{line}");
            assert_eq!(without_foreign_lines(&format!("topic t\n{line}\nqueue Q")), "topic t\n\nqueue Q");
        }
        for line in [
            "prodce t A key=k",
            "pro",
            "produce t \"open",
            "새ㅔㅑㅊ t",
            "hello there",
            "# a=b",
            "offsetlab 1",
            "produce t 1 2 3",
            "produce t \"password=x\" headers=token=x",
        ] {
            assert!(!is_paste(line) && without_foreign_lines(line) == line, "{line}");
        }
    }
}
