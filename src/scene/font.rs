//! The kinds of type, and how much room a text takes. `style/scene.css` has the same sizes.
//! Widths are estimates for system fonts, so that every browser and the command line lay out alike.

/// More than this fits nowhere.
const MOST_LETTERS: usize = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Font {
    #[default]
    Plain,
    Quiet,
    Label,
    Heading,
    Title,
    Value,
    Figure,
    Code,
    Offset,
}

impl Font {
    pub fn class(self) -> &'static str {
        match self {
            Font::Plain => "regular",
            Font::Quiet => "quiet",
            Font::Label => "label",
            Font::Heading => "heading",
            Font::Title => "title",
            Font::Value => "value",
            Font::Figure => "figure",
            Font::Code => "code",
            Font::Offset => "offset",
        }
    }

    pub fn size(self) -> i32 {
        match self {
            Font::Plain | Font::Quiet | Font::Label | Font::Code | Font::Offset => 12,
            Font::Heading => 13,
            Font::Title => 14,
            Font::Value => 16,
            Font::Figure => 28,
        }
    }

    /// In hundredths of a pixel.
    fn advance(self, letter: char) -> i32 {
        let is_wide = matches!(letter, '\u{1100}'..'\u{2000}' | '\u{2e80}'..);
        let (regular, bold) = match letter {
            _ if is_wide => (100, 100),
            _ if matches!(self, Font::Code | Font::Offset) => (61, 61),
            ' ' | '\u{a0}' | 'i' | 'l' | 'j' | 'I' | '.' | ',' | ':' | ';' | '·' | '\'' | '!' => (28, 30),
            't' | 'f' | 'r' | '/' | '(' | ')' => (37, 41),
            'm' | 'w' | 'M' | 'W' | '@' | '…' | '\u{2190}'.. => (89, 93),
            'A'..='Z' => (68, 72),
            '0'..='9' => (61, 65),
            _ => (57, 61),
        };
        self.size() * if matches!(self, Font::Plain | Font::Quiet) { regular } else { bold }
    }

    pub fn width(self, text: &str) -> i32 {
        (text.chars().take(MOST_LETTERS).map(|letter| self.advance(letter)).sum::<i32>() + 99) / 100
    }

    /// The longest beginning of `text` that fits.
    fn head(self, text: &str, width: i32) -> &str {
        let mut room = width * 100;
        let end = text.char_indices().find(|(_, letter)| {
            room -= self.advance(*letter);
            room < 0
        });
        end.map_or(text, |(end, _)| &text[..end])
    }

    /// `text`, cut with an ellipsis so that it fits.
    pub fn fit(self, text: &str, width: i32) -> String {
        match self.head(text, width) {
            whole if whole.len() == text.len() => whole.into(),
            _ => format!("{}…", self.head(text, width - self.width("…")).trim_end()),
        }
    }

    /// Like [`Font::fit`], but keeps the part in which `text` differs from those of `others` that begin like it.
    pub fn fit_among(self, text: &str, others: &[&str], width: i32) -> String {
        let cut = self.fit(text, width);
        let kept = cut.strip_suffix('…').filter(|_| cut != text);
        let alike: Vec<_> =
            others.iter().filter(|it| **it != text && kept.is_some_and(|kept| it.starts_with(kept))).collect();
        let shared = |other: &&&str| {
            text.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
        };
        let Some(shared) = alike.iter().map(shared).min().filter(|shared| (1..text.len()).contains(shared)) else {
            return cut;
        };
        let room = width - self.width("…");
        // The whole word that differs reads better than its last letters.
        let word = text[..shared].rfind(['-', '.', '_', ' ']).map(|mark| mark + 1);
        let from = word.filter(|word| self.width(&text[*word..]) <= room).unwrap_or(shared);
        let tails: Vec<_> = alike.iter().map(|other| &other[from..]).collect();
        let tail = self.fit_among(&text[from..], &tails, room);
        format!("{}…{}", self.head(&text[..from], room - self.width(&tail)), tail.trim_start_matches('…'))
    }

    /// At most `most` lines, of which the last is cut if need be.
    pub fn wrap(self, text: &str, width: i32, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ').filter(|word| !word.is_empty()) {
            let is_last = lines.len() >= most;
            match lines.last_mut() {
                Some(line) if is_last || self.width(line) + self.width(word) + self.width(" ") <= width => {
                    line.extend([" ", word])
                }
                _ => lines.push(word.into()),
            }
        }
        lines.iter().take(most).map(|line| self.fit(line, width)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn names_that_differ_never_look_the_same() {
        let sets: [&[&str]; 4] = [
            &["payment-settlement-service-prod", "payment-settlement-service-stage"],
            &["TX-20270108-001", "TX-20270108-002", "TX-20270109-001"],
            &["lemuel.settlement.confirmed", "lemuel.settlement.confirmed.DLT"],
            &["정산-서비스-운영-환경-가", "정산-서비스-운영-환경-나"],
        ];
        for (names, width) in sets.iter().flat_map(|names| (60..200).map(move |width| (names, width))) {
            let cuts: HashSet<_> = names.iter().map(|name| Font::Label.fit_among(name, names, width)).collect();
            assert_eq!(cuts.len(), names.len(), "{cuts:?}");
            assert!(cuts.iter().all(|cut| Font::Label.width(cut) <= width), "{cuts:?}");
        }
    }
}
