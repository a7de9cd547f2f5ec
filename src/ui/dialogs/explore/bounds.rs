//! The faults and bounds of a search, as a form.

use crate::explore::{Bounds, Fault};
use crate::text::grouped;
use crate::ui::lab::use_lab;
use crate::ui::widgets::{Checkbox, Select};
use leptos::prelude::*;

#[component]
pub fn BoundsForm(
    bounds: Bounds,
    services: Vec<String>,
    #[prop(into)] on_change: Callback<(Bounds,)>,
) -> impl IntoView {
    let (words, kept) = (use_lab().words(), StoredValue::new(bounds.clone()));
    let change = move |change: &dyn Fn(&mut Bounds)| {
        let mut bounds = kept.get_value();
        change(&mut bounds);
        on_change.run((bounds,));
    };
    let fault = |fault: Fault| {
        let (label, checked) = (words.get(fault.key()), bounds.faults.contains(&fault));
        let toggle = move |is_on| change(&|bounds| set_member(&mut bounds.faults, fault, is_on));
        view! { <Checkbox label hint=words.get(&format!("{}.hint", fault.key())) checked on_change=toggle /> }
    };
    let victim = |name: String| {
        let (label, checked) = (name.clone(), !bounds.spare.contains(&name));
        let toggle = move |is_on: bool| change(&|bounds| set_member(&mut bounds.spare, name.clone(), !is_on));
        view! { <Checkbox label checked on_change=toggle /> }
    };
    let number = |label, offered: &[usize], now: usize, set: fn(&mut Bounds, usize)| {
        let mut values = offered.to_vec();
        if let Err(place) = values.binary_search(&now) {
            values.insert(place, now);
        }
        let options = values.into_iter().map(|value| (value.to_string(), grouped(value as i64))).collect();
        let choose = move |value: String| change(&|bounds| set(bounds, value.parse().unwrap_or(now)));
        view! { <Select label=words.get(label) options chosen=now.to_string() on_change=choose /> }
    };
    view! {
        <fieldset><legend>{words.get("explore.fault-kinds")}</legend>{Fault::ALL.into_iter().map(fault).collect_view()}</fieldset>
        {(services.len() > 1).then(|| view! {
            <fieldset><legend>{words.get("explore.victims")}</legend>{services.into_iter().map(victim).collect_view()}</fieldset>
        })}
        <div class="numbers">
            {[
                number("explore.most-records", &[1, 2, 3, 4, 5], bounds.records.into(), |bounds, most| bounds.records = most as u8),
                number("explore.most-faults", &[0, 1, 2, 3, 4], bounds.max_faults.into(), |bounds, most| bounds.max_faults = most as u8),
                number("explore.most-states", &[10_000, 100_000, 1_000_000, 5_000_000], bounds.max_states, |bounds, most| bounds.max_states = most),
            ]}
        </div>
    }
}

fn set_member<T: PartialEq>(list: &mut Vec<T>, item: T, is_member: bool) {
    list.retain(|other| *other != item);
    list.extend(is_member.then_some(item));
}
