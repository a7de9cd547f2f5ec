//! Cutting a line into words, and quoting.

use super::Mistake;
use std::ops::Range;

/// A stretch of a line, quotes and all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word<'a> {
    pub raw: &'a str,
    /// In bytes from the start of the line.
    pub start: usize,
}

/// What a character is for.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Bare,
    Quoted,
    /// A quotation mark or an escaping backslash.
    Syntax,
}

/// Follows the quoting through a text. Editors turn quotes into curly ones, so those count too.
#[derive(Default)]
struct Quoting {
    opened_by: Option<(usize, char)>,
    escaped: bool,
}

impl Quoting {
    fn read(&mut self, text: &str, index: usize, letter: char) -> Use {
        match self.opened_by {
            None if is_quote(letter) => self.opened_by = Some((index, letter)),
            None => return Use::Bare,
            Some(_) if std::mem::take(&mut self.escaped) => return Use::Quoted,
            Some(_) if letter == '\\' && text[index + 1..].starts_with(['"', '\\']) => self.escaped = true,
            Some((_, opener)) if letter == '"' || (opener != '"' && is_quote(letter)) => self.opened_by = None,
            Some(_) => return Use::Quoted,
        }
        Use::Syntax
    }
}

fn is_quote(letter: char) -> bool {
    matches!(letter, '"' | '“' | '”' | '„')
}

pub(super) fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}')
}

/// The places outside quotes at which `wanted` stands.
fn bare_places(text: &str, wanted: char) -> Vec<usize> {
    let mut quoting = Quoting::default();
    let bare = text
        .char_indices()
        .filter(|&(index, letter)| quoting.read(text, index, letter) == Use::Bare && letter == wanted);
    bare.map(|(index, _)| index).collect()
}

impl<'a> Word<'a> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.raw.len()
    }

    pub fn part(self, range: Range<usize>) -> Word<'a> {
        Word { start: self.start + range.start, raw: &self.raw[range] }
    }

    fn around(self, index: usize) -> (Word<'a>, Word<'a>) {
        (self.part(0..index), self.part(index + 1..self.raw.len()))
    }

    /// Splits at every `separator` outside quotes.
    pub fn split(self, separator: char) -> Vec<Word<'a>> {
        let mut from = 0;
        let mut ends = bare_places(self.raw, separator);
        ends.push(self.raw.len());
        ends.into_iter().map(|end| self.part(std::mem::replace(&mut from, end + 1)..end)).collect()
    }

    /// Splits at the first `separator` outside quotes.
    pub fn split_first(self, separator: char) -> Option<(Word<'a>, Word<'a>)> {
        bare_places(self.raw, separator).first().map(|index| self.around(*index))
    }

    pub fn split_last(self, separator: char) -> Option<(Word<'a>, Word<'a>)> {
        bare_places(self.raw, separator).last().map(|index| self.around(*index))
    }

    pub fn is(self, keyword: &str) -> bool {
        self.raw.eq_ignore_ascii_case(keyword)
    }

    /// The words in this stretch. A quote that is never closed runs to the end.
    pub fn words(self) -> Vec<Word<'a>> {
        let (mut words, mut quoting, mut from) = (Vec::new(), Quoting::default(), None);
        for (index, letter) in self.raw.char_indices() {
            if quoting.read(self.raw, index, letter) == Use::Bare && is_space(letter) {
                words.extend(from.take().map(|from| self.part(from..index)));
            } else {
                from.get_or_insert(index);
            }
        }
        words.extend(from.map(|from| self.part(from..self.raw.len())));
        words
    }

    /// Refuses an unclosed quote or a control character.
    pub(super) fn check(self) -> Result<(), Mistake> {
        let mut quoting = Quoting::default();
        for (index, letter) in self.raw.char_indices() {
            quoting.read(self.raw, index, letter);
            if letter.is_control() && letter != '\t' {
                let word = self.part(index..index + letter.len_utf8());
                return Err(Mistake::syntax("mistake.control", word, &(letter as u32)));
            }
        }
        match quoting.opened_by {
            Some((index, _)) => Err(Mistake::syntax("mistake.open-quote", self.part(index..self.raw.len()), &"")),
            None => Ok(()),
        }
    }
}

/// A line's code, and its comment without the `#`.
pub fn split_comment(line: &str) -> (Word<'_>, &str) {
    let whole = Word { raw: line, start: 0 };
    whole.split_first('#').map_or((whole, ""), |(code, comment)| (code, comment.raw.trim()))
}

pub fn is_quoted(raw: &str) -> bool {
    raw.contains(is_quote)
}

/// What a word stands for. A no-break space, which editors put for a space, comes out as one.
pub fn unquote(raw: &str) -> String {
    let mut quoting = Quoting::default();
    let letters = raw.char_indices().filter(|&(index, letter)| quoting.read(raw, index, letter) != Use::Syntax);
    letters.map(|(_, letter)| if letter == '\u{a0}' { ' ' } else { letter }).collect()
}

/// Whether `text`, unquoted, would mean something other than itself.
pub fn is_keyword(text: &str) -> bool {
    matches!(text, "none" | "null" | "[commit]" | "[abort]")
}

/// Spells a name or a value, in quotes only if it needs them.
pub fn quote(text: &str) -> String {
    let special = |letter| is_space(letter) || is_quote(letter) || matches!(letter, '=' | '#');
    if text.is_empty() || is_keyword(text) || text.contains(special) { always_quote(text) } else { text.into() }
}

/// Spells a name that stands in a list separated by commas.
pub fn quote_in_list(text: &str) -> String {
    if text.contains(',') { always_quote(text) } else { quote(text) }
}

fn always_quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        quoted.extend(matches!(letter, '"' | '\\').then_some('\\'));
        quoted.push(letter);
    }
    quoted + "\""
}
