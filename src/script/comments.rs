//! A starter scene's comments in each language. A line such as `# ko: TEXT` translates the comment above it.

use super::words::split_comment;

fn translation_in(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("# ")?.split_once(": ").filter(|(code, _)| code.len() == 2)
}

/// The script with the comments of that language alone.
pub fn in_language(script: &str, language: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for line in script.lines() {
        match (translation_in(line), lines.last_mut()) {
            (Some((code, text)), Some(above)) if code == language => {
                *above = format!("{}# {text}", split_comment(above).0.raw);
            }
            (Some(_), _) => {}
            (None, _) => lines.push(line.into()),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;

    #[test]
    fn every_comment_of_a_starter_scene_is_in_korean_and_changes_no_command() {
        let mut count = 0;
        for entry in std::fs::read_dir("scenes").unwrap() {
            let script = std::fs::read_to_string(entry.unwrap().path()).unwrap();
            let (english, korean) = (in_language(&script, "en"), in_language(&script, "ko"));
            assert_eq!(english.lines().count(), korean.lines().count());
            for (english, korean) in english.lines().map(split_comment).zip(korean.lines().map(split_comment)) {
                assert_eq!(english.0.raw, korean.0.raw);
                assert!(english.1.is_ascii() && english.1.is_empty() == korean.1.is_ascii(), "{}", english.1);
                count += usize::from(!korean.1.is_empty());
            }
        }
        assert!(count > 0);
    }
}
