//! Cuts a script down while it still shows what was found (delta debugging).

use crate::Result;

/// `fails` must be false for a script that is not valid.
pub fn shrink(script: &str, fails: &mut dyn FnMut(&str) -> Result<bool>) -> Result<String> {
    let mut lines: Vec<String> = script.lines().map(String::from).collect();
    let mut fails = |lines: &[String]| fails(&(lines.join("\n") + "\n"));
    loop {
        let before = lines.clone();
        lines = drop_runs(lines, &mut fails)?;
        for index in 0..lines.len() {
            let words = lines[index].split(' ').map(String::from).collect();
            let mut edited = lines.clone();
            let words = drop_runs(words, &mut |words| {
                edited[index] = words.join(" ");
                fails(&edited)
            })?;
            lines[index] = words.join(" ");
        }
        if lines == before {
            return Ok(lines.join("\n") + "\n");
        }
    }
}

/// Tries without each run of items, from long runs to single items and from the end to the start.
fn drop_runs(mut items: Vec<String>, fails: &mut dyn FnMut(&[String]) -> Result<bool>) -> Result<Vec<String>> {
    for length in [8, 4, 2, 1] {
        let mut end = items.len();
        while end >= length && items.len() > length {
            let fewer = [&items[..end - length], &items[end..]].concat();
            if fails(&fewer)? {
                (items, end) = (fewer, end - length);
            } else {
                // Pairs are tried at every place, as `crash` and `restart` can only go together.
                end -= if length == 2 { 1 } else { length };
            }
        }
    }
    Ok(items)
}

#[test]
fn keeps_only_the_lines_and_words_that_matter() {
    let noise = "poll c\n".repeat(20);
    let script = format!("{noise}produce t A B C key=k\n{noise}crash c\n{noise}");
    let mut fails =
        |script: &str| Ok(script.contains("produce t") && script.contains(" B") && script.contains("crash c"));
    assert_eq!(shrink(&script, &mut fails).unwrap(), "produce t B\ncrash c\n");
}
