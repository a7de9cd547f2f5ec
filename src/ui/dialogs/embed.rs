//! The Embed dialog: a preview and the code, for the element and for an iframe.

use super::Popup;
use super::address::{AddressField, here};
use crate::export::embed;
use crate::ui::shell::use_shell;
use crate::ui::task::Task;
use crate::ui::widgets::{Copyable, Problem, Select};
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "#web/page/glue.js")]
extern "C" {
    /// Puts an `<offset-lab>` into `holder`, and gives the height that it keeps for its tallest step.
    #[wasm_bindgen(js_name = previewFigure, catch)]
    async fn preview_figure(
        holder: &web_sys::Element,
        script: &str,
        attributes: JsValue,
    ) -> Result<js_sys::Number, JsValue>;
}

#[component]
pub fn EmbedDialog() -> impl IntoView {
    let (shell, holder, task) = (use_shell(), NodeRef::<Div>::new(), Task::new());
    let (lab, words) = (shell.lab, shell.lab.words());
    let [form, controls, theme, start] =
        ["element", "player", "auto", "here"].map(|first| RwSignal::new(first.to_string()));
    // Those that would say only what is the default are left out.
    let attributes = Memo::new(move |_| {
        let beginning = match &**start.read() {
            "autoplay" => Some(("autoplay", String::new())),
            _ => (lab.address() != lab.steps().into()).then(|| ("step", lab.address().to_string())),
        };
        let unless = |name, choice: RwSignal<String>, usual| (*choice.read() != usual).then(|| (name, choice.get()));
        let all = [
            Some(("lang", shell.language.get())),
            beginning,
            unless("controls", controls, "player"),
            unless("theme", theme, "auto"),
        ];
        all.into_iter().flatten().collect::<Vec<_>>()
    });

    // An iframe cannot grow, so it gets the element's height.
    let height = RwSignal::new(None::<Result<u32, String>>);
    Effect::new(move || {
        let (Some(holder), script) = (holder.get(), lab.script()) else { return };
        let attributes = serde_wasm_bindgen::to_value(&*attributes.read()).unwrap_throw();
        height.set(None);
        task.start(async move {
            let measured = preview_figure(&holder, &script, attributes).await;
            height.set(Some(
                measured.map(|pixels| pixels.value_of() as u32).map_err(|_| lab.words().get("page.unloaded")),
            ));
        });
    });
    let is_frame = move || *form.read() == "iframe";
    let frame_at = move |page: &str| -> Option<Result<_, String>> {
        let height = height.get().filter(|_| is_frame())?;
        Some(height.and_then(|height| Ok((shell.link(&embed::frame_address(page, &attributes.read()))?, height))))
    };
    let title = move || lab.words().get("embed.frame-title");
    let code = Memo::new(move |_| match frame_at(&shell.address.get()) {
        Some(frame) => frame.map(|(link, height)| embed::frame(link, title(), height)),
        None if is_frame() => Ok(String::new()),
        None => Ok(embed::element(&shell.address.get(), &lab.script(), &attributes.read())),
    });
    let previewed_frame = Memo::new(move |_| frame_at(&here())?.ok().filter(|_| !shell.is_standalone));
    let problem = move || code.get().err().or(lab.refusal().map(|_| lab.words().get("share.draft")));

    let select = move |name: &str, choice: RwSignal<String>, values: &[&str]| {
        let label = |name: &str| lab.words().get(&format!("embed.{name}"));
        let options = values.iter().map(|value| (value.to_string(), label(value))).collect();
        view! { <Select label=label(name) options chosen=choice.get_untracked() on_change=move |value| choice.set(value) /> }
    };
    view! {
        <Popup name="embed">
            <div class="options">
                {[
                    select("form", form, &["element", "iframe"]),
                    select("controls", controls, &["player", "figure", "full"]),
                    select("theme", theme, &["auto", "light", "dark"]),
                    select("start", start, &["here", "autoplay"]),
                ]}
            </div>
            <Copyable name=words.get("embed.code") text=Signal::derive(move || code.get().unwrap_or_default()) rows=4 is_main=true />
            <p class="about">{move || lab.words().get(&format!("embed.{}.hint", form.read()))}</p>
            <Problem text=Signal::derive(problem) />
            <AddressField />
            <div role="group" aria-label=words.get("embed.preview")>
                <div node_ref=holder hidden=move || previewed_frame.read().is_some() />
                {move || previewed_frame.get().map(|(link, height)| view! { <iframe src=link title=title() height=height /> })}
            </div>
        </Popup>
    }
}
