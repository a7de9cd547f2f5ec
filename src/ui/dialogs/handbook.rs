//! The site's pages in a dialog: all of them in `workshop.html`, and anywhere a lesson file that was dropped.
//! The lesson player fills it, since that must also run where there is no wasm.

use super::Popup;
use crate::ui::shell::use_shell;
use crate::ui::task::Task;
use crate::ui::widgets::Problem;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "#web/page/glue.js")]
extern "C" {
    /// `subject` is a page's path or the files of a lesson. `on_link` gets a link into the playground.
    #[wasm_bindgen(js_name = openHandbook, catch)]
    async fn open_handbook(
        host: &web_sys::Element,
        language: &str,
        subject: JsValue,
        on_link: JsValue,
    ) -> Result<(), JsValue>;
}

#[component]
pub fn HandbookDialog() -> impl IntoView {
    let shell = use_shell();
    on_cleanup(move || shell.leave_handbook());
    let pages = move |_| view! { <Pages subject=shell.handbook.read_untracked().1.clone() /> };
    // Each subject gets an element of its own.
    view! { <Popup name="handbook"><For each=move || [shell.handbook.read().0] key=|turn| *turn children=pages /></Popup> }
}

#[component]
fn Pages(subject: JsValue) -> impl IntoView {
    let (shell, host, task, problem) = (use_shell(), NodeRef::<Div>::new(), Task::new(), RwSignal::new(None));
    let on_link = Closure::<dyn Fn(String)>::new(move |link: String| {
        shell.dialog.set(None);
        if link.contains("#v") {
            shell.open_link(&link);
        }
    });
    host.on_load(move |host| {
        task.start(async move {
            let opened = open_handbook(&host, &shell.language.get_untracked(), subject, on_link.into_js_value()).await;
            problem.set(opened.err().map(|_| shell.lab.words().get("page.unloaded")));
        });
    });
    view! { <Problem text=problem.into() /><div node_ref=host /> }
}
