//! A link as a QR code, and the dialog in which a presenter shows it to the room.

use super::Popup;
use super::address::AddressField;
use crate::ui::lab::use_lab;
use crate::ui::shell::use_shell;
use crate::ui::widgets::Paragraph;
use leptos::either::Either;
use leptos::prelude::*;
use qrcodegen::{QrCode, QrCodeEcc};

/// The blank modules that a scanner needs around a code.
const BORDER: i32 = 4;

/// Black on white in any theme.
#[component]
pub fn Qr(link: String) -> impl IntoView {
    let words = use_lab().words();
    let Ok(code) = QrCode::encode_binary(link.as_bytes(), QrCodeEcc::Low) else {
        return Either::Left(view! { <Paragraph class="about" text=words.get("share.qr-too-long") /> });
    };
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let dark: String =
        modules.filter(|(x, y)| code.get_module(*x, *y)).map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect();
    let area = format!("{0} {0} {1} {1}", -BORDER, code.size() + 2 * BORDER);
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
