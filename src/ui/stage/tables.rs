//! The picture as tables, for screen readers.

use super::buttons;
use super::picture::Picture;
use crate::scene::{Drawn, Table};
use crate::ui::lab::use_lab;
use crate::ui::widgets::NoteLine;
use leptos::either::Either;
use leptos::prelude::*;

#[component]
pub fn TablesView(picture: Memo<Picture>) -> impl IntoView {
    let lab = use_lab();
    let places = move || {
        let frame = &picture.read().frame;
        let place = |drawn: &Drawn| {
            let moment = match (&drawn.variant, &lab.directions.read().second) {
                (Some((true, _)), Some(second)) => second.moment_for(lab.step()).into(),
                _ => lab.moment(),
            };
            let (place, tables) = (&drawn.place, drawn.tables(&moment, &frame.windows, &lab.words()));
            let notes = place.badge.iter().chain(&place.caption).chain(&place.notes).cloned();
            view! {
                <div role="group" aria-label=drawn.name()>
                    <h2>{drawn.name()}</h2>
                    <p>{place.facts.join(" · ")}</p>
                    {notes.map(|note| view! { <NoteLine class="note" note /> }).collect_view()}
                    {tables.into_iter().map(|table| view! { <TableView table /> }).collect_view()}
                    {drawn.buttons.is_some().then(|| view! { <div class="actions">{buttons(&place.actions)}</div> })}
                </div>
            }
        };
        frame.places.iter().map(place).collect_view()
    };
    view! { <div class="as-tables">{places}</div> }
}

#[component]
fn TableView(table: Table) -> impl IntoView {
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
