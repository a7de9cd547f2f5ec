//! The script, edited in place. A plain text area serves until CodeMirror has come, and if it never does.
//! The session keeps the text and the history of both.

use crate::script::editing::{self, Marks, SetUp};
use crate::timeline::Session;
use crate::ui::Lab;
use crate::ui::lab::use_lab;
use crate::ui::task::Task;
use crate::ui::widgets::Problem;
use leptos::html::{Div, Textarea};
use leptos::prelude::*;
use serde_wasm_bindgen::to_value;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlTextAreaElement};

#[wasm_bindgen(raw_module = "#web/glue.js")]
extern "C" {
    /// The exports of `web/editor.js`.
    type EditorModule;
    type CodeMirror;

    /// Resolves when the module has come and `area` is not in the middle of a composition.
    #[wasm_bindgen(js_name = loadEditor, catch)]
    async fn load_editor(area: &HtmlTextAreaElement) -> Result<EditorModule, JsValue>;

    #[wasm_bindgen(method, js_name = takeOver)]
    fn take_over(
        this: &EditorModule,
        area: &HtmlTextAreaElement,
        parent: &Element,
        on_edit: &Closure<dyn Fn(String, usize)>,
        on_move: &Closure<dyn Fn(usize)>,
        on_undo: &Closure<dyn Fn(bool)>,
        highlight: &Closure<dyn Fn(String) -> JsValue>,
        complete: &Closure<dyn Fn(String) -> JsValue>,
    ) -> CodeMirror;

    #[wasm_bindgen(method)]
    fn show(this: &CodeMirror, text: &str, marks: JsValue);

    #[wasm_bindgen(method)]
    fn destroy(this: &CodeMirror);
}

/// CodeMirror, with the callbacks that must live as long as it does.
struct Mounted {
    editor: CodeMirror,
    _callbacks: Box<dyn std::any::Any>,
}

impl Mounted {
    fn new(module: &EditorModule, area: &HtmlTextAreaElement, parent: &Element, lab: Lab) -> Mounted {
        let on_edit = Closure::new(move |text: String, line| lab.edit(&text, line));
        let on_move = Closure::new(move |line| lab.change(&|session| session.go_to_line(line)));
        let on_undo = Closure::new(move |is_redo| lab.change(&if is_redo { Session::redo } else { Session::undo }));
        let highlight = Closure::new(|line: String| to_value(&editing::tokens(&line)).unwrap_throw());
        let complete = Closure::new(move |line: String| {
            to_value(&editing::suggestions(&line, &lab.moment().world)).unwrap_throw()
        });
        let editor = module.take_over(area, parent, &on_edit, &on_move, &on_undo, &highlight, &complete);
        Mounted { editor, _callbacks: Box::new((on_edit, on_move, on_undo, highlight, complete)) }
    }
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self.editor.destroy();
    }
}

#[component]
pub fn Editor() -> impl IntoView {
    let (lab, parent, area) = (use_lab(), NodeRef::<Div>::new(), NodeRef::<Textarea>::new());
    let (mounted, task) = (RwSignal::new_local(None::<Mounted>), Task::new());
    area.on_load(move |area| {
        task.start(async move {
            if let Some((module, parent)) = load_editor(&area).await.ok().zip(parent.get_untracked()) {
                mounted.set(Some(Mounted::new(&module, &area, &parent, lab)));
            }
        });
    });
    Effect::new(move || {
        let session = lab.session.read();
        if let Some(Mounted { editor, .. }) = &*mounted.read() {
            editor.show(session.text(), to_value(&marks(&session, lab)).unwrap_throw());
        } else if let Some(area) = area.get().filter(|area| area.value() != session.text()) {
            area.set_value(session.text());
        }
    });
    let edit = move |_| {
        let Some(area) = area.get() else { return };
        let (text, caret) = (area.value(), area.selection_start().ok().flatten().unwrap_or(0));
        let breaks = text.encode_utf16().take(caret as usize).filter(|unit| *unit == u16::from(b'\n')).count();
        lab.edit(&text, breaks + 1);
    };
    let problem = move |_: Option<&_>| {
        let (Some(refusal), session) = (lab.refusal(), lab.session.read()) else { return lab.misdirection() };
        let is_whole = session.storable_text() == session.text();
        Some(if is_whole { refusal } else { format!("{refusal} {}", lab.words().get("ui.not-saved")) })
    };
    let plain = move || {
        view! {
            <textarea node_ref=area aria-label=lab.words().get("ui.editor") spellcheck="false" autocapitalize="off" on:input=edit />
        }
    };
    view! {
        <div node_ref=parent class="editor">{move || mounted.read().is_none().then(plain)}</div>
        <Problem text=Memo::new(problem).into() status_name=lab.words().get("ui.mistake") />
    }
}

fn marks(session: &Session, lab: Lab) -> Marks {
    let current = session.timeline().step(session.step()).map_or(0, |step| step.line);
    let directions = lab.directions.get();
    let misdirected =
        directions.mistakes.first().filter(|_| session.unplayed().is_none()).map(|it| (session.text(), it));
    let mistake = session.draft().map(|(text, mistake)| (&**text, mistake)).or(misdirected).map(|(text, mistake)| {
        let complaint = lab.words().complain(mistake, text);
        editing::Underline::of(mistake, text, format!("{} {}", complaint.cause, complaint.advice))
    });
    let picked = lab.selection.read().picked.clone();
    let made = picked.map_or_else(Vec::new, |pick| pick.lines(session.timeline(), session.step()));
    let set_up = editing::set_up_lines(session.text())
        .map(|lines| SetUp { lines, label: lab.words().say("ui.set-up", &[&lines]) });
    Marks { current, mistake, made, set_up }
}
