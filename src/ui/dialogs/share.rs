//! The Share dialog: the link, its QR code, and files.

use super::Popup;
use super::address::AddressField;
use super::qr::Qr;
use crate::export::{Picture, WIDTH};
use crate::scene::View;
use crate::ui::shell::{Shell, use_shell};
use crate::ui::task::Task;
use crate::ui::widgets::{Button, Copyable, FileButton, Paragraph, Problem};
use crate::ui::worker::replace_names;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "#web/page/glue.js")]
extern "C" {
    #[wasm_bindgen(js_name = saveText)]
    pub(super) fn save_text(name: &str, text: &str, media_type: &str);

    #[wasm_bindgen(js_name = savePng, catch)]
    async fn save_png(name: &str, svg: &str) -> Result<(), JsValue>;
}

const SVG: &str = "image/svg+xml";

#[derive(Clone, Copy)]
enum Job {
    Svg,
    Png,
    Animation,
    Script,
    ReplaceNames,
}

fn draw(shell: Shell, animated: bool) -> Result<String, String> {
    let session = shell.lab.session.read_untracked();
    let (timeline, words) = (session.timeline(), &shell.lab.words());
    let (theme, language) = (&shell.theme.get_untracked(), &shell.language.get_untracked());
    let step = if animated { timeline.len().into() } else { session.address() };
    let view = View { room: View::of_width(WIDTH).room, ..untrack(|| shell.lab.view()) };
    Picture { timeline, step, animated, view, theme, language, words }.svg()
}

async fn perform(job: Job, shell: Shell) -> Result<(), String> {
    let (lab, words) = (shell.lab, shell.lab.words());
    let (text, step) = lab.session.with_untracked(|session| (session.text().to_string(), session.address()));
    match job {
        Job::Svg => save_text(&format!("step-{step}.svg"), &draw(shell, false)?, SVG),
        Job::Png => {
            save_png(&format!("step-{step}.png"), &draw(shell, false)?).await.map_err(|_| words.get("share.no-png"))?
        }
        Job::Animation => save_text("scenario.svg", &draw(shell, true)?, SVG),
        Job::Script => save_text("scenario.lab", &text, ""),
        Job::ReplaceNames => {
            lab.open(&replace_names(text, &shell.language.get_untracked(), &words).await?, step);
            shell.keep();
            lab.offer_undo(words.get("explain.replaced"));
        }
    }
    Ok(())
}

#[component]
pub fn ShareDialog() -> impl IntoView {
    let (shell, task, failure) = (use_shell(), Task::new(), RwSignal::new(None));
    let (lab, words) = (shell.lab, shell.lab.words());
    let link = Memo::new(move |_| shell.link(&shell.address.get()));
    let problem = move || failure.get().or(link.get().err()).or(lab.refusal().map(|_| lab.words().get("share.draft")));
    let hint =
        lab.session.with_untracked(|session| words.say("share.hint", &[&session.address(), &session.timeline().len()]));
    let button = move |label, job| {
        let start = move || task.start(async move { failure.set(perform(job, shell).await.err()) });
        view! { <Button label=lab.words().get(label) on_click=start /> }
    };
    let open = move |files| {
        shell.dialog.set(None);
        shell.open_files(files);
    };
    view! {
        <Popup name="share">
            <Copyable name=words.get("share.link") text=Signal::derive(move || link.get().unwrap_or_default()) rows=1 is_main=true />
            <Paragraph class="about" text=hint />
            <Problem text=Signal::derive(problem) />
            <div class="columns">
                <div>
                    <Section title="share.pictures">
                        {[("share.svg", Job::Svg), ("share.png", Job::Png), ("share.animation", Job::Animation)].map(|(label, job)| button(label, job))}
                    </Section>
                    <Section title="share.files">
                        {button("share.script", Job::Script)}
                        <FileButton label=lab.words().get("share.open") multiple=false on_files=open />
                    </Section>
                    <Section title="explain.names">
                        {button("explain.replace-now", Job::ReplaceNames)}
                        <Paragraph class="about" text=lab.words().get("explain.names.why") />
                    </Section>
                    {(!shell.is_standalone).then(|| view! {
                        <Section title="share.offline">
                            <a href="workshop.html" download="workshop.html">{lab.words().get("share.workshop")}</a>
                        </Section>
                    })}
                </div>
                <div class="code">{move || link.get().ok().map(|link| view! { <Qr link /> })}</div>
            </div>
            <AddressField />
        </Popup>
    }
}

#[component]
fn Section(title: &'static str, children: Children) -> impl IntoView {
    view! { <section><h3>{use_shell().lab.words().get(title)}</h3><div class="actions">{children()}</div></section> }
}
