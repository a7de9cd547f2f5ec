//! The wasm of `<offset-lab>` and of the lessons: a lab without the playground around it, driven from JavaScript.

use leptos::prelude::*;
use offset_lab::ui::{self, Address, Controls, LabView};
use std::any::Any;
use std::fmt::Display;
use wasm_bindgen::prelude::*;

fn main() {
    ui::report_panics();
}

fn controls_named(name: &str) -> Controls {
    match name {
        "figure" => Controls::Figure,
        "full" => Controls::Full,
        _ => Controls::Player,
    }
}

fn thrown(sentence: String) -> JsError {
    JsError::new(&sentence)
}

#[wasm_bindgen(getter_with_clone)]
pub struct Link {
    pub script: String,
    pub step: usize,
    pub part: Option<usize>,
    pub language: String,
}

/// One lab, mounted in an element. `free()` takes it down. Each error's message is a sentence.
#[wasm_bindgen]
pub struct Lab {
    lab: ui::Lab,
    /// Dropping it unmounts the view and disposes of every signal.
    _mounted: Box<dyn Any>,
}

#[wasm_bindgen]
impl Lab {
    /// `on_change` is called after the script, the step or playback changed.
    #[wasm_bindgen(constructor)]
    pub fn new(host: web_sys::HtmlElement, catalogue: &str, controls: &str, on_change: js_sys::Function) -> Lab {
        let owner = Owner::new();
        let lab = owner.with(|| ui::Lab::provide(catalogue, controls_named(controls)));
        let view = move || {
            provide_context(lab);
            Effect::new(move || {
                // Reading them is what makes this follow them.
                _ = (lab.step(), lab.is_playing());
                // A listener's exception is its own affair.
                _ = untrack(|| on_change.call0(&JsValue::NULL));
            });
            view! { <LabView /> }
        };
        Lab { lab, _mounted: Box::new((leptos::mount::mount_to(host, view), owner)) }
    }

    /// Replaces the script and goes to `step`, by default the last. A script that does not run is kept as a draft, and a
    /// long one is still `working` when this returns.
    #[wasm_bindgen(js_name = beginLoad)]
    pub fn begin_load(&self, script: &str, step: Option<usize>, part: Option<usize>) {
        self.lab.open(script, step.map_or(Address::END, |step| Address { step, part }));
    }

    /// Acts at the current step. Gives the refusal, unless that is found while it is `working`.
    #[wasm_bindgen(js_name = beginRun)]
    pub fn begin_run(&self, lines: &str) -> Option<String> {
        self.lab.begin_act(lines).err()
    }

    #[wasm_bindgen(getter)]
    pub fn working(&self) -> bool {
        self.lab.is_working()
    }

    #[wasm_bindgen(getter, js_name = lateRefusal)]
    pub fn late_refusal(&self) -> Option<String> {
        self.lab.late_refusal()
    }

    /// Answers a query such as `lag notify orders/0` at the moment shown.
    pub fn ask(&self, query: &str) -> Result<String, JsError> {
        Ok(self.lab.ask(&format!("show {query}")).map_err(thrown)?.answer)
    }

    /// Plays a lesson's goal on a copy of the whole script. For each `expect`, gives nothing if it holds, or else why not.
    pub fn judge(&self, test: &str) -> Result<Vec<String>, JsError> {
        self.lab.judge(test).map_err(thrown)
    }

    pub fn go(&self, step: usize, part: Option<usize>) {
        self.lab.go_to(step, part);
    }

    pub fn next(&self) {
        self.lab.next();
    }

    pub fn back(&self) {
        self.lab.back();
    }

    pub fn play(&self) {
        self.lab.play();
    }

    pub fn pause(&self) {
        self.lab.pause();
    }

    #[wasm_bindgen(js_name = setControls)]
    pub fn set_controls(&self, controls: &str) {
        self.lab.controls.set(controls_named(controls));
    }

    #[wasm_bindgen(js_name = setCatalogue)]
    pub fn set_catalogue(&self, catalogue: &str) {
        self.lab.set_catalogue(catalogue);
    }

    #[wasm_bindgen(js_name = lightUp)]
    pub fn light_up(&self, target: &str) {
        self.lab.light_up(target);
    }

    /// Shows a message until the next action.
    pub fn notify(&self, text: String) {
        self.lab.notify(text);
    }

    pub fn say(&self, key: &str, values: Vec<String>) -> String {
        self.lab.say(key, &values.iter().map(|value| value as &dyn Display).collect::<Vec<_>>())
    }

    /// The link that opens this step in the playground at `base`.
    pub fn link(&self, base: &str, language: String) -> Result<String, JsError> {
        untrack(|| self.lab.link(base, language)).map_err(thrown)
    }

    #[wasm_bindgen(js_name = readLink)]
    pub fn read_link(&self, url: &str) -> Result<Link, JsError> {
        let link = self.lab.read_link(url).map_err(thrown)?;
        Ok(Link { script: link.script, step: link.step.step, part: link.step.part, language: link.language })
    }

    #[wasm_bindgen(js_name = readScript, unchecked_return_type = "Promise<string>")]
    pub fn read_script(&self, file: web_sys::File) -> js_sys::Promise {
        let lab = self.lab;
        wasm_bindgen_futures::future_to_promise(async move { Ok(lab.read_script(&file).await.map_err(thrown)?.into()) })
    }

    /// The last script that ran.
    #[wasm_bindgen(getter)]
    pub fn script(&self) -> String {
        untrack(|| self.lab.script())
    }

    /// The editor's text, while it does not run.
    #[wasm_bindgen(getter)]
    pub fn draft(&self) -> Option<String> {
        untrack(|| self.lab.draft())
    }

    /// Why the draft does not run.
    #[wasm_bindgen(getter)]
    pub fn refusal(&self) -> Option<String> {
        untrack(|| self.lab.refusal())
    }

    /// What is wrong with one of the author's directions. The figure is drawn without it.
    #[wasm_bindgen(getter)]
    pub fn misdirection(&self) -> Option<String> {
        untrack(|| self.lab.misdirection())
    }

    /// The step at which the author has it open.
    #[wasm_bindgen(getter)]
    pub fn opening(&self) -> Option<usize> {
        untrack(|| self.lab.opening())
    }

    #[wasm_bindgen(getter)]
    pub fn step(&self) -> usize {
        untrack(|| self.lab.step())
    }

    /// Nothing once the step is over.
    #[wasm_bindgen(getter)]
    pub fn part(&self) -> Option<usize> {
        untrack(|| self.lab.address().part)
    }

    #[wasm_bindgen(getter)]
    pub fn steps(&self) -> usize {
        untrack(|| self.lab.steps())
    }

    #[wasm_bindgen(getter)]
    pub fn playing(&self) -> bool {
        untrack(|| self.lab.is_playing())
    }

    #[wasm_bindgen(getter)]
    pub fn sentence(&self) -> String {
        self.lab.sentence()
    }
}
