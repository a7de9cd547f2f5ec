//! Korean particles change with the sound before them, which a catalogue cannot know for a name.

/// How a word ends when it is read aloud in Korean.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Vowel,
    Rieul,
    Consonant,
}

/// Picks from a pair such as `이/가`, whose first form is the one that follows a consonant.
pub(super) fn choose_particle<'a>(before: &str, pair: &'a str) -> &'a str {
    let (after_consonant, after_vowel) = pair.split_once('/').unwrap_or((pair, pair));
    match ending(before) {
        Ending::Vowel => after_vowel,
        Ending::Rieul if after_consonant.starts_with('으') => after_vowel,
        _ => after_consonant,
    }
}

fn ending(text: &str) -> Ending {
    const FINALS_PER_VOWEL: u32 = 28;
    const RIEUL: u32 = 8;
    let mut letters =
        text.chars().rev().skip_while(|letter| !matches!(letter, '가'..='힣') && !letter.is_ascii_alphanumeric());
    let (last, previous) = (letters.next().unwrap_or('a'), letters.next().unwrap_or(' '));
    // A capital or a lone letter is read by its name, and a word roughly by its sound.
    let spelt_out = last.is_ascii_uppercase() && !previous.is_ascii_uppercase() || !previous.is_ascii_alphabetic();
    // BACKOUT is read as a word, but OK by its letters.
    let is_word = letters.next().is_some_and(|letter| letter.is_ascii_alphabetic());
    let previous = if is_word { previous.to_ascii_lowercase() } else { previous };
    match last.to_ascii_lowercase() {
        '가'..='힣' => match (last as u32 - '가' as u32) % FINALS_PER_VOWEL {
            0 => Ending::Vowel,
            RIEUL => Ending::Rieul,
            _ => Ending::Consonant,
        },
        '1' | '7' | '8' | 'l' => Ending::Rieul,
        '0' | '3' | '6' | 'm' | 'n' => Ending::Consonant,
        'r' if spelt_out => Ending::Rieul,
        _ if spelt_out => Ending::Vowel,
        'g' if previous == 'n' => Ending::Consonant,
        'k' if previous == 'c' => Ending::Consonant,
        'p' if previous == 'p' => Ending::Consonant,
        'b' | 'c' | 'k' | 'p' | 't' if "aeiou".contains(previous) => Ending::Consonant,
        'e' if previous == 'l' => Ending::Rieul,
        'e' if matches!(previous, 'm' | 'n') => Ending::Consonant,
        _ => Ending::Vowel,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn particles_follow_the_sound_of_names_and_numbers() {
        for (word, subject, direction) in [
            ("주문", "이", "으로"),
            ("메일", "이", "로"),
            ("큐", "가", "로"),
            ("3", "이", "으로"),
            ("orders/1", "이", "로"),
            ("2", "가", "로"),
            ("“mail”", "이", "로"),
            ("shop", "이", "으로"),
            ("billing", "이", "으로"),
            ("one", "이", "으로"),
            ("worker", "가", "로"),
            ("B", "가", "로"),
            ("R", "이", "로"),
            ("BACKOUT", "이", "으로"),
            ("OK", "가", "로"),
        ] {
            assert_eq!(
                (choose_particle(word, "이/가"), choose_particle(word, "으로/로")),
                (subject, direction),
                "{word}"
            );
        }
    }
}
