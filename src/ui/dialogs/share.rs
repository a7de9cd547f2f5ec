//! The Share dialog: the link, its QR code, and files.

use super::Popup;
use super::address::AddressField;
use super::drawing::{Drawing, Progress, save_text};
use super::qr::Qr;
use crate::export::{Span, WIDTH};
use crate::scene::View;
use crate::ui::shell::{Dialog, Shell, use_shell};
use crate::ui::task::Task;
use crate::ui::widgets::{Button, Copyable, FileButton, Paragraph, Problem};
use crate::ui::worker::replace_names;
use leptos::prelude::*;

#[derive(Clone, Copy)]
enum Job {
    /// With the ending of its file's name.
    Still(&'static str),
    Animation(&'static str),
    Script,
    ReplaceNames,
}

/// Gives a picture's alt text.
async fn perform(job: Job, shell: Shell, progress: &dyn Fn(usize)) -> Result<Option<String>, String> {
    let (lab, words) = (shell.lab, shell.lab.words());
    let (text, step) = lab.session.with_untracked(|session| (session.text().to_string(), session.address()));
    let draw = |span| untrack(|| Drawing::new(shell, View { room: View::of_width(WIDTH).room, ..lab.view() }, span));
    let (name, drawing) = match job {
        Job::Still(ending) => {
            let mut drawing = draw(Span::Still);
            drawing.step = step;
            (format!("step-{step}.{ending}"), drawing)
        }
        Job::Animation(ending) => {
            (format!("scenario.{ending}"), draw(if ending == "gif" { Span::Story(0) } else { Span::Everything }))
        }
        Job::Script => {
            save_text("scenario.lab", &text, "");
            return Ok(None);
        }
        Job::ReplaceNames => {
            lab.open(&replace_names(text, &shell.language.get_untracked(), &words).await?, step);
            shell.keep();
            lab.offer_undo(words.get("explain.replaced"));
            return Ok(None);
        }
    };
    let image = if name.ends_with("svg") { drawing } else { drawing.with_fixed_theme() }.image().await?;
    image.save(&name, progress).await?;
    Ok(Some(image.alt_text()))
}

#[component]
pub fn ShareDialog() -> impl IntoView {
    let (shell, task, failure) = (use_shell(), Task::new(), RwSignal::new(None));
    let (lab, words) = (shell.lab, shell.lab.words());
    let (hundredths, alt_text) = (RwSignal::new(None), RwSignal::new(None::<String>));
    let link = Memo::new(move |_| shell.link(&shell.address.get()));
    let problem = move || failure.get().or(link.get().err()).or(lab.refusal().map(|_| lab.words().get("share.draft")));
    let hint =
        lab.session.with_untracked(|session| words.say("share.hint", &[&session.address(), &session.timeline().len()]));
    let button = move |label, job| {
        let start = move || {
            task.start(async move {
                hundredths.set(None);
                let outcome = perform(job, shell, &|done| hundredths.set(Some(done))).await;
                hundredths.set(None);
                alt_text.set(outcome.clone().ok().flatten());
                failure.set(outcome.err());
            });
        };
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
                        {[
                            button("share.svg", Job::Still("svg")),
                            button("share.png", Job::Still("png")),
                            button("share.animation", Job::Animation("svg")),
                            button("share.gif", Job::Animation("gif")),
                        ]}
                        <Progress hundredths />
                    </Section>
                    {move || alt_text.get().map(|text| view! {
                        <Section title="embed.alt"><Copyable name=lab.words().get("embed.alt") text=text.into() rows=3 /></Section>
                    })}
                    <Section title="share.files">
                        {button("share.script", Job::Script)}
                        <FileButton label=lab.words().get("share.open") multiple=false on_files=open />
                    </Section>
                    <Section title="share.teaching">
                        <Button label=lab.words().get("share.exercise") on_click=move || make_exercise(shell.dialog) />
                        <a href=if shell.is_standalone { "#build" } else { "course.html" }>{lab.words().get("site.hosts.build")}</a>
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

/// This dialog goes first. Otherwise the next would take over its element, and hear it close.
fn make_exercise(dialog: RwSignal<Option<Dialog>>) {
    dialog.set(None);
    request_animation_frame(move || dialog.set(Some(Dialog::Exercise)));
}
