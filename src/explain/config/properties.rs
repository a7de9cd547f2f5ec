//! Java's `.properties`, and lists of environment variables.

use super::log::plain_value;
use super::{Client, Entry, Origin, Role, Setting, Setup, keys, tree};
use crate::explain::account::Account;
use crate::explain::paste::{Line, is_logged};
use crate::explain::recognise::starts_a_part;

/// The key, the separator and the value. A shell, Compose or `java` may have put a word or a sign before the key.
fn split(line: &str) -> Option<(&str, char, &str)> {
    let line = line.trim_start();
    let line = ["export ", "- ", "-D", "--"].iter().find_map(|lead| line.strip_prefix(lead)).unwrap_or(line);
    let (key, rest) = line.split_at(line.find(|letter: char| !letter.is_alphanumeric() && !"._-[]".contains(letter))?);
    let value = rest.trim_start();
    let (separator, value) = match value.strip_prefix(['=', ':']) {
        Some(after) => (value.chars().next()?, after.trim_start()),
        None if value.len() < rest.len() => (' ', value),
        None => return None,
    };
    // Prose and YAML have spaces and colons too, so those count only after the name of a real setting.
    let is_setting = || {
        !value.is_empty()
            && (keys::is_of_a_client(key) || (key.contains('.') && keys::is_unread(key) && !tree::is_springs(key)))
    };
    let is_prose = separator == ' ' && value.trim_end().contains(' ');
    (key.starts_with(char::is_alphabetic) && (separator == '=' || (!is_prose && is_setting())))
        .then_some((key, separator, value))
}

pub fn starts(line: &str) -> bool {
    split(line).is_some() && !is_logged(line.split('=').next().unwrap_or_default())
}

fn unescape(value: &str) -> String {
    let (mut units, mut letters) = (Vec::new(), value.trim_end().chars());
    while let Some(letter) = letters.next() {
        let letter = match if letter == '\\' { letters.next() } else { Some(letter) } {
            Some('u') if letter == '\\' => {
                units.push(u16::from_str_radix(&letters.by_ref().take(4).collect::<String>(), 16).unwrap_or(0xfffd));
                continue;
            }
            Some('t' | 'n' | 'r' | 'f') if letter == '\\' => ' ',
            Some(letter) => letter,
            None => break,
        };
        units.extend(&*letter.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units)
}

fn goes_on(text: &str) -> bool {
    text.trim_end().bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1
}

/// The documents, which `#---` parts, and how many lines they take.
pub fn read(lines: &[Line], account: &mut Account) -> (Vec<Vec<Entry>>, usize) {
    let (mut documents, mut entries, mut at, mut taken) = (Vec::new(), Vec::new(), 0, 0);
    while at < lines.len() {
        let (line, text) = (&lines[at], lines[at].text.trim());
        let is_comment = text.starts_with(['#', '!']);
        if !is_comment && at > 0 && starts_a_part(&lines[at..]) {
            break;
        }
        at += 1;
        if matches!(text, "#---" | "!---") {
            documents.push(std::mem::take(&mut entries));
        }
        if text.is_empty() || is_comment {
            continue;
        }
        let flat_yaml = || {
            text.split_once(": ")
                .filter(|(key, _)| key.contains('.') && !key.contains(' '))
                .map(|(key, value)| (key, ':', value))
        };
        let Some((key, separator, value)) = split(&line.text).or_else(flat_yaml) else {
            // A secret of several lines may lack its backslashes. It does not end the file.
            let is_inside = lines[at..].iter().take(3).any(|next| starts(&next.text)) && !text.ends_with(':');
            if !is_inside {
                break;
            }
            account.ignore(line.alone(), "explain.ignored.not-a-setting");
            continue;
        };
        let mut value = value.to_string();
        while goes_on(&lines[at - 1].text) && at < lines.len() {
            value.truncate(value.trim_end().len().saturating_sub(1));
            value += lines[at].text.trim_start();
            at += 1;
        }
        let value = if separator == ':' { value.split(" #").next().unwrap_or_default() } else { &value }.trim_end();
        let is_quotable = separator == ':' || tree::is_variable(key);
        let unquoted = ['"', '\'']
            .iter()
            .find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote))
            .filter(|_| is_quotable);
        entries.push(Entry { key: key.into(), value: unescape(unquoted.unwrap_or(value)), line: line.number });
        taken = at;
    }
    documents.push(entries);
    (documents, taken.max(1))
}

/// Whom a file is for: by its name, by the settings that no such client can do without, or by most of its keys.
pub fn roles(entries: &[&Entry], name: &str) -> Vec<Role> {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    let has = |keys: &[&str]| entries.iter().any(|entry| keys.contains(&&*entry.key));
    let own = |role: Role| entries.iter().filter(|entry| role.has(&entry.key) && !role.other().has(&entry.key)).count();
    let signs = [
        (name.contains("consumer") && own(Role::Consumer) > 0, name.contains("producer") && own(Role::Producer) > 0),
        (has(&["group.id", "value.deserializer"]), has(&["value.serializer", "transactional.id"])),
        (own(Role::Consumer) >= own(Role::Producer).max(1), own(Role::Producer) >= own(Role::Consumer).max(1)),
    ];
    let (consumes, produces) =
        signs.into_iter().find(|(consumes, produces)| *consumes || *produces).unwrap_or_default();
    [(consumes, Role::Consumer), (produces, Role::Producer)]
        .into_iter()
        .filter(|(is, _)| *is)
        .map(|(_, role)| role)
        .collect()
}

pub fn setup(entries: &[&Entry], roles: &[Role], account: &mut Account) -> Setup {
    let is_librdkafka = entries.iter().any(|entry| keys::is_librdkafkas(&entry.key));
    let mut setup = Setup { kind: "client-properties", file: account.file.clone(), ..Setup::default() };
    // A word without a dot may be a piece of a secret, and is not repeated on the screen.
    let is_read = |entry: &&Entry| {
        !keys::is_unread(&entry.key)
            && (entry.key.contains(['.', '-', '_']) || keys::is_of_a_client(&entry.key) || entry.key == "partitioner")
    };
    for role in roles {
        let mut client = Client { is_librdkafka, ..Client::new(*role) };
        for Entry { key, value, line } in entries.iter().copied().filter(is_read) {
            let origin = Origin::Line(account.file.clone(), *line);
            client.offer(
                Setting { name: key.clone(), value: plain_value(value), key: key.clone(), origin, flaw: None },
                roles.len() > 1,
                &mut setup.remarks,
            );
        }
        setup.clients.push(client);
    }
    for entry in entries.iter().filter(|entry| !is_read(entry)) {
        account.ignore([entry.line; 2], "explain.ignored.secret");
    }
    if is_librdkafka {
        account.assume("explain.assumed.librdkafka", &[&account.file.clone()]);
    }
    setup
}
