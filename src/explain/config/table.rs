//! The settings that each client has, and the values that it takes.
//!
//! `make conformance-configuration RECORD=1` has the clients themselves write the files in `tables/`. A row is the
//! role (`C`, `P` or `*`), the name, and one of `text`, `whole MIN MAX`, `decimal MIN MAX`, `exactly WORDS`,
//! `anycase WORDS` and `alias NAME`.

use super::{Role, Wanted};
use std::sync::LazyLock;

pub struct Row {
    role: &'static str,
    pub name: &'static str,
    kind: &'static str,
    values: &'static str,
}

pub struct Table(Vec<Row>);

pub static JAVA: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("tables/java.txt")));
pub static LIBRDKAFKA: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("tables/librdkafka.txt")));

impl Table {
    fn parse(text: &'static str) -> Table {
        let row = |line: &'static str| {
            let mut cells = line.splitn(4, ' ');
            let [role, name, kind, values] = [(); 4].map(|()| cells.next().unwrap_or_default());
            Row { role, name, kind, values }
        };
        Table(text.lines().map(row).collect())
    }

    pub fn rows(&self, role: Role) -> impl Iterator<Item = &Row> {
        let others = if role == Role::Consumer { "P" } else { "C" };
        self.0.iter().filter(move |row| row.role != others)
    }

    /// For an alias, the row that it stands for. librdkafka has some names twice, and the first counts.
    pub fn find(&self, role: Role, name: &str) -> Option<&Row> {
        let row = self.rows(role).find(|row| row.name == name)?;
        if row.kind == "alias" { self.find(role, row.values) } else { Some(row) }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|row| row.name == name)
    }

    /// The name of `row` and its aliases.
    pub fn names_of(&self, row: &Row) -> impl Iterator<Item = &'static str> {
        let name = row.name;
        self.0
            .iter()
            .filter(move |own| own.name == name || (own.kind, own.values) == ("alias", name))
            .map(|own| own.name)
    }
}

impl Row {
    pub fn is_whole(&self) -> bool {
        self.kind == "whole"
    }

    pub fn is_flag(&self) -> bool {
        self.values == "true false"
    }

    /// The value in its usual spelling.
    pub fn read(&self, text: &str) -> Result<String, Wanted> {
        let mut words = self.values.split(' ');
        match self.kind {
            "exactly" => words.find(|word| *word == text).map(String::from).ok_or_else(|| self.wanted_word()),
            "anycase" => {
                words.find(|word| word.eq_ignore_ascii_case(text)).map(String::from).ok_or_else(|| self.wanted_word())
            }
            "whole" | "decimal" => {
                let (whole, fraction) = text.split_once('.').filter(|_| self.kind == "decimal").unwrap_or((text, ""));
                let number: i64 = whole.parse().map_err(|_| Wanted::NUMBER)?;
                let [min, max] = [(); 2].map(|()| words.next().and_then(|word| word.parse().ok()).unwrap_or_default());
                match () {
                    _ if !(min..=max).contains(&number) => Err(Wanted::Between(min, max)),
                    _ if fraction.is_empty() => Ok(number.to_string()),
                    _ => Ok(text.into()),
                }
            }
            _ => Ok(text.into()),
        }
    }

    fn wanted_word(&self) -> Wanted {
        Wanted::OneOf(self.values)
    }
}
