//! A database as small tables. Rows of an open transaction have a dashed outline.

use crate::scene::shape::{fit, rounded_from};
use crate::scene::{self, Drawing, Id, Layer, Panel, Pick, Shape, Stage};
use crate::sim::apps::Fact;
use crate::sim::apps::database::{Database, OutboxRow, Status, Tables, Write};
use crate::sim::{Identity, Kind, Name};
use crate::text::show_value;

const ROW_HEIGHT: i32 = 24;
const MOST_ROWS: usize = 4;

struct Row {
    cells: Vec<String>,
    /// The event that it is about.
    fact: Option<Identity>,
    uncommitted: bool,
}

impl Row {
    fn of(fact: &Fact, cells: Vec<String>) -> Row {
        Row { cells, fact: Some(fact.event.clone()), uncommitted: false }
    }

    fn plain(cells: Vec<String>) -> Row {
        Row { cells, fact: None, uncommitted: false }
    }
}

struct Table {
    title: String,
    /// Each column's name and its share of the width, in hundredths.
    columns: &'static [(&'static str, i32)],
    /// The latest ones, and how many more there are.
    rows: Vec<Row>,
    hidden: usize,
}

fn shown(text: &Option<Name>) -> String {
    text.as_deref().map_or("–".into(), |text| show_value(Some(text)))
}

fn entry(fact: &Fact) -> Row {
    Row::of(fact, vec![shown(&fact.value), shown(&fact.key), fact.amount().to_string()])
}

fn projection(fact: &Fact) -> Row {
    Row::of(
        fact,
        vec![shown(&fact.key), shown(&fact.value), fact.version().map_or("–".into(), |version| version.to_string())],
    )
}

impl Table {
    /// The last few of `count` committed rows, and then those of open transactions.
    fn new(
        title: String,
        columns: &'static [(&'static str, i32)],
        committed: &mut dyn Iterator<Item = Row>,
        count: usize,
        open: Vec<Row>,
    ) -> Table {
        let hidden = count.saturating_sub(MOST_ROWS);
        let open = open.into_iter().take(MOST_ROWS).map(|row| Row { uncommitted: true, ..row });
        Table { title, columns, rows: committed.skip(hidden).take(MOST_ROWS).chain(open).collect(), hidden }
    }
}

impl Stage<'_> {
    pub(super) fn database(&self, database: &Database, width: i32) -> Panel {
        let (name, mut drawing) = (&database.name, Drawing { width, ..Drawing::default() });
        let tables = self.filled_tables(database);
        for table in &tables {
            self.table(name, table, &mut drawing);
        }
        if drawing.shapes.is_empty() {
            drawing.shapes.push(Shape::new(Id::of("no-rows", &[name]), "start", 0, 16).text(
                "caption",
                0,
                self.words.get("database.empty"),
            ));
            drawing.height = 26;
        }
        let count = tables.len();
        let facts = if database.outbox.is_empty() {
            vec![self.words.count("database.tables", count, &[&count])]
        } else {
            self.gauges(database)
        };
        let mut card = self.panel(Kind::Database, name, &facts, drawing);
        if !database.outbox.is_empty() {
            let is_done = database.count(Status::Pending) < database.outbox.len();
            card.actions.push(self.only_if(
                is_done,
                "blocked.all-pending",
                self.run("do.republish", "republish", name, ""),
            ));
            card.actions.extend(
                (database.count(Status::Failed) > 0)
                    .then(|| self.run("do.retry-failed", "republish", name, "status=FAILED")),
            );
        }
        card
    }

    fn filled_tables(&self, database: &Database) -> Vec<Table> {
        let mut tables = vec![self.outbox(database)];
        let mut books: Vec<&Name> = Vec::new();
        for service in self.world.services().iter().filter(|service| service.database.as_ref() == Some(&database.name))
        {
            if !books.contains(&service.book()) {
                books.push(service.book());
                tables.extend(tables_of(database, service.book(), service.effect() == "total"));
            }
        }
        tables.push(processed_events(database));
        tables.retain(|table| !table.rows.is_empty());
        tables
    }

    pub(in crate::scene) fn database_tables(&self, database: &Database) -> Vec<scene::Table> {
        let row = |Row { mut cells, uncommitted, .. }| {
            if uncommitted {
                cells[0] = self.words.say("table.uncommitted", &[&cells[0]]);
            }
            cells
        };
        let table = |Table { title, columns, rows, hidden }| scene::Table {
            title: if hidden > 0 {
                format!("{title} ({})", self.words.say("database.more", &[&hidden]))
            } else {
                title
            },
            columns: columns.iter().map(|(name, _)| name.to_string()).collect(),
            rows: rows.into_iter().map(row).collect(),
        };
        self.filled_tables(database).into_iter().map(table).collect()
    }

    fn gauges(&self, database: &Database) -> Vec<String> {
        let gauge = |status: &Status| format!("{}\u{a0}{}", status.name(), database.count(*status));
        Status::ALL.iter().map(gauge).collect()
    }

    fn outbox(&self, database: &Database) -> Table {
        let row = |row: &OutboxRow| {
            let lease = match row.holder(self.world.now()) {
                _ if database.is_locked(row) => self.words.get("database.locked"),
                Some((owner, until)) => format!("{owner} · {}", self.words.duration(*until - self.world.now())),
                None => "–".into(),
            };
            Row::of(&row.fact, vec![row.id.to_string(), shown(&row.fact.value), row.status.name().into(), lease])
        };
        let open = database
            .open
            .iter()
            .filter_map(|(_, write)| if let Write::Outbox(new) = write { Some(row(new)) } else { None });
        // The rows that still need work matter most.
        let first_waiting =
            database.outbox.iter().position(|row| row.status != Status::Published).unwrap_or(usize::MAX);
        let up_to = first_waiting.saturating_add(MOST_ROWS).min(database.outbox.len());
        let columns = &[("id", 12), ("event", 19), ("status", 29), ("lease", 40)];
        let table = Table::new("outbox".into(), columns, &mut database.outbox.iter().map(row), up_to, open.collect());
        Table { hidden: database.outbox.len().saturating_sub(MOST_ROWS), ..table }
    }

    fn table(&self, database: &Name, table: &Table, drawing: &mut Drawing) {
        let (width, title) = (drawing.width, &table.title);
        let id = |role: &str, row: usize, column: usize| Id::of(role, &[database, title, &row, &column]);
        drawing.shapes.push(Shape::new(id("table", 0, 0), "start", 0, drawing.height + 14).text(
            "heading",
            0,
            fit(title, 13, width - 70),
        ));
        if table.hidden > 0 {
            drawing.shapes.push(Shape::new(id("hidden", 0, 0), "end", width, drawing.height + 14).text(
                "quiet",
                0,
                self.words.say("database.more", &[&table.hidden]),
            ));
        }
        let header = Row::plain(table.columns.iter().map(|(name, _)| name.to_string()).collect());
        drawing.height += 14;
        for (place, row) in [&header].into_iter().chain(&table.rows).enumerate() {
            let (y, number) = (drawing.height + ROW_HEIGHT / 2, if place == 0 { 0 } else { table.hidden + place });
            if place > 0 {
                let frame =
                    Shape::new(id("row", number, 0), if row.uncommitted { "row uncommitted" } else { "row" }, 0, y);
                let frame = frame.outline(rounded_from(1, width - 2, ROW_HEIGHT, 4)).layer(Layer::Middle);
                drawing.shapes.push(match &row.fact {
                    Some(fact) => frame.selects(
                        Pick::Fact(fact.clone()),
                        self.words.say("flow.row", &[title, &fact.value]),
                        &self.view.selected,
                    ),
                    None => frame,
                });
            }
            let mut x = 8;
            for (column, (cell, (_, share))) in row.cells.iter().zip(table.columns).enumerate() {
                let room = (width - 12) * share / 100;
                let text = Shape::new(id("datum", number, column), "start datum", x, y + 4);
                drawing.shapes.push(text.text(if place == 0 { "quiet" } else { "field" }, 0, fit(cell, 11, room - 2)));
                x += room;
            }
            drawing.height += if place == 0 { ROW_HEIGHT - 3 } else { ROW_HEIGHT + 1 };
        }
        drawing.height += 8;
    }
}

/// The tables of one group, queue or source.
fn tables_of(database: &Database, book: &Name, has_total: bool) -> Vec<Table> {
    let none = Tables::default();
    let Tables { rows, total, latest, .. } = database.tables(book).unwrap_or(&none);
    let (mut new_rows, mut new_latest, mut additions) = (Vec::new(), Vec::new(), Vec::new());
    for (_, write) in &database.open {
        match write {
            Write::Row { book: its, fact } if its == book => new_rows.push(entry(fact)),
            Write::Latest { book: its, fact } if its == book => new_latest.push(projection(fact)),
            Write::Add { book: its, amount } if its == book => {
                let sign = if amount.starts_with(['-', '+']) { "" } else { "+" };
                additions.push(Row::plain(vec![format!("{sign}{amount}")]));
            }
            _ => {}
        }
    }
    let mut totals =
        has_total.then(|| Row::plain(vec![total.exact().map_or("?".into(), |sum| sum.to_string())])).into_iter();
    vec![
        Table::new(
            format!("{book}.rows"),
            &[("value", 38), ("key", 34), ("amount", 28)],
            &mut rows.iter().map(|fact| entry(fact)),
            rows.len(),
            new_rows,
        ),
        Table::new(format!("{book}.total"), &[("amount", 100)], &mut totals, has_total.into(), additions),
        Table::new(
            format!("{book}.latest"),
            &[("key", 34), ("value", 38), ("version", 28)],
            &mut latest.values().map(|fact| projection(fact)),
            latest.keys().count(),
            new_latest,
        ),
    ]
}

/// One row for each group, with its latest event ids.
fn processed_events(database: &Database) -> Table {
    let groups = database.tables.iter().filter(|(_, tables)| !tables.processed.is_empty());
    let row = |(book, tables): (&Name, &std::sync::Arc<Tables>)| {
        let first = tables.processed.len().saturating_sub(MOST_ROWS);
        let ids: Vec<_> = tables.processed.iter_from(first).map(|id| &**id).collect();
        Row::plain(vec![book.to_string(), format!("{}{}", if first > 0 { "… " } else { "" }, ids.join(" "))])
    };
    let open = database.open.iter().filter_map(|(_, write)| match write {
        Write::Processed { book, id } => {
            Some(Row { uncommitted: true, ..Row::plain(vec![book.to_string(), id.to_string()]) })
        }
        _ => None,
    });
    Table {
        title: "processed_events".into(),
        columns: &[("group", 38), ("event_id", 62)],
        rows: groups.map(row).chain(open).collect(),
        hidden: 0,
    }
}
