//! A drawing as a table, for screen readers.

use crate::scene::Table;
use leptos::either::Either;
use leptos::prelude::*;

#[component]
pub fn TableView(table: Table) -> impl IntoView {
    let Table { title, columns, rows } = table;
    let heading = |scope: &'static str, text: String| view! { <th scope=scope>{text}</th> };
    let head = (!columns.is_empty())
        .then(|| view! { <tr>{columns.into_iter().map(|name| heading("col", name)).collect_view()}</tr> });
    let row = |mut cells: Vec<String>| match cells.len() {
        0 | 1 => Either::Left(view! { <tr><td colspan="2">{cells.concat()}</td></tr> }),
        _ => Either::Right(view! {
            <tr>{heading("row", cells.remove(0))} {cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr>
        }),
    };
    view! { <table><caption>{title}</caption><tbody>{head} {rows.into_iter().map(row).collect_view()}</tbody></table> }
}
