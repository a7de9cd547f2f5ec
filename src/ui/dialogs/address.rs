//! The address that links, QR codes and embed code point to.

use crate::ui::shell::{storage, use_shell};
use crate::ui::widgets::{TextInput, aria};
use leptos::prelude::*;
use web_sys::Url;

const KEY: &str = "address";

#[derive(Clone, Copy)]
pub struct SiteAddress {
    /// Whether only this computer can reach this page.
    is_local: bool,
    /// The user may then say where the site is hosted.
    typed: RwSignal<String>,
    /// Where the build was told that it is, for `workshop.html`.
    built_for: StoredValue<String>,
}

/// The page that `text` names, if it is a web address.
fn page_at(text: &str) -> Option<String> {
    let url = Url::new(text.trim()).ok().filter(|url| matches!(&*url.protocol(), "http:" | "https:"))?;
    let path = url.pathname();
    Some(url.origin() + &path + if path.ends_with('/') || path.ends_with(".html") { "" } else { "/" })
}

/// This page, without its query and fragment.
pub fn here() -> String {
    let address = location().href().unwrap_or_default();
    let page = address.split(['?', '#']).next().unwrap_or_default();
    page.strip_suffix("index.html").filter(|folder| folder.ends_with('/')).unwrap_or(page).into()
}

impl SiteAddress {
    pub fn new(built_for: String) -> SiteAddress {
        let host = location().hostname().unwrap_or_default();
        let is_loopback = host.parse().is_ok_and(|address: std::net::Ipv4Addr| address.is_loopback());
        let is_local = is_loopback || matches!(&*host, "localhost" | "[::1]") || here().starts_with("file:");
        let typed = RwSignal::new(storage::read(KEY).unwrap_or_default());
        SiteAddress { is_local, typed, built_for: StoredValue::new(built_for) }
    }

    fn better_than_here(self) -> Option<String> {
        page_at(&self.typed.read()).or_else(|| page_at(&self.built_for.read_value())).filter(|_| self.is_local)
    }

    pub fn is_wrong(self) -> bool {
        self.is_local && !self.typed.read().trim().is_empty() && page_at(&self.typed.read()).is_none()
    }

    pub fn get(self) -> String {
        self.better_than_here().unwrap_or_else(here)
    }
}

/// A field for the site's public address, unless this page has one.
#[component]
pub fn AddressField() -> impl IntoView {
    let shell = use_shell();
    let (address, words) = (shell.address, shell.lab.words());
    let hint = move || match address.better_than_here() {
        _ if address.is_wrong() => "address.wrong",
        Some(_) => "address.set",
        None => "address.local",
    };
    let change = move |text: String| {
        storage::write(KEY, text.trim());
        address.typed.set(text);
    };
    address.is_local.then(|| {
        view! {
            <div class="address">
                <label>
                    {words.get("address.label")}
                    <TextInput
                        kind="url"
                        placeholder=address.get()
                        value=address.typed.into()
                        on_input=change
                        attr:aria-invalid=move || aria(Some(address.is_wrong()))
                    />
                </label>
                <p class="about" aria-live="polite">{move || shell.lab.words().get(hint())}</p>
            </div>
        }
    })
}
