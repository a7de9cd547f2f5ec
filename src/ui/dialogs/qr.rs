//! A link as a QR code, and the dialog in which a presenter shows it to the room.

use super::Popup;
use super::address::AddressField;
use crate::link::qr;
use crate::ui::lab::use_lab;
use crate::ui::shell::use_shell;
use crate::ui::widgets::Paragraph;
use leptos::either::Either;
use leptos::prelude::*;

/// Black on white in any theme.
#[component]
pub fn Qr(link: String) -> impl IntoView {
    let words = use_lab().words();
    let Some([area, dark]) = qr::draw(&link) else {
        return Either::Left(view! { <Paragraph class="about" text=words.get("share.qr-too-long") /> });
    };
    Either::Right(
        view! { <svg class="qr" role="img" aria-label=words.get("share.qr") viewBox=area><path d=dark /></svg> },
    )
}

#[component]
pub fn ScanDialog() -> impl IntoView {
    let shell = use_shell();
    let code = move || match shell.link(&shell.address.get()) {
        Ok(link) => Either::Left(view! { <Qr link /> }),
        Err(text) => Either::Right(view! { <Paragraph class="refusal" text /> }),
    };
    view! { <Popup name="scan">{code} <AddressField /></Popup> }
}
