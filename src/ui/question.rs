//! The author's question, and in the end its answer.

use super::lab::use_lab;
use super::widgets::{Button, Paragraph};
use leptos::prelude::*;

#[component]
pub fn Question() -> impl IntoView {
    let lab = use_lab();
    move || {
        let (directions, address) = (lab.directions.get(), lab.address());
        let (prediction, chosen) = (directions.prediction.as_ref()?, lab.answer.get());
        let option = |(index, label): (usize, &String)| {
            view! { <Button label=label.clone() pressed=chosen == Some(index) on_click=move || lab.choose(index) /> }
        };
        let (text, options) = match address {
            _ if address == prediction.asked_at.into() => {
                (prediction.question.clone(), prediction.options.iter().enumerate().map(option).collect())
            }
            _ if address == prediction.revealed_at.into() => (prediction.verdict(chosen, &lab.words()), Vec::new()),
            _ => return None,
        };
        Some(
            view! { <div class="question" role="group" aria-label=lab.words().get("predict.title")><Paragraph text /> <span class="answers">{options}</span></div> },
        )
    }
}
