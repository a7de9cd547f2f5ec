// The Embed dialog: a preview and the code, for the element and for an iframe.
/** @import { App } from "../app.js" */
/** @import { Attributes } from "./snippets.js" */
import "../element/loader.js";
import { addressField, currentLink, siteAddress } from "./address.js";
import { copyButton, make, openDialog } from "./dom.js";
import { elementSnippet, frameAddress, frameSnippet } from "./snippets.js";

/** The first of each is the default. */
const CHOICES = {
  form: ["element", "iframe"],
  controls: ["player", "figure", "full"],
  theme: ["auto", "light", "dark"],
  start: ["here", "autoplay"],
};

/** @param {App} app */
export function open(app) {
  app.lab.pause();
  const options = make("form", {}, ...Object.entries(CHOICES).map((choice) => select(app, ...choice)));
  const preview = make("div", { role: "group", ariaLabel: app.say("embed.preview") });
  const code = make("textarea", { readOnly: true, rows: 4, ariaLabel: app.say("embed.code") });
  const hint = make("p", { className: "about" });
  const problem = make("p", { className: "refusal", role: "alert" });
  let latest = 0;

  async function update() {
    const turn = ++latest;
    const { form, ...chosen } = /** @type {Attributes} */ (Object.fromEntries(new FormData(options)));
    const attributes = attributesFor(app, chosen);
    const figure = make("offset-lab", { textContent: app.lab.script });
    for (const [name, value] of Object.entries(attributes)) figure.setAttribute(name, value);
    preview.replaceChildren(figure);
    hint.textContent = app.say(`embed.${form}.hint`);
    problem.textContent = app.lab.refusal ? app.say("share.draft") : "";
    code.value = form === "element" ? elementSnippet(siteAddress(), app.lab.script, attributes) : "";
    if (form === "element") return;
    try {
      // On a phone the preview may be too far down to load by itself.
      const [height] = await Promise.all([tallest(figure), figure.ask("error")]);
      // The link carries these two.
      const { lang, step, ...query } = attributes;
      const linkAt = (/** @type {string} */ site) => currentLink(app, frameAddress(site, query));
      const [link, src] = [await linkAt(siteAddress()), await linkAt(location.href)];
      if (turn !== latest) return;
      const title = app.say("embed.frame-title");
      code.value = frameSnippet(link, title, height);
      if (!STANDALONE) preview.replaceChildren(make("iframe", { src, title, height: String(height) }));
    } catch (error) {
      if (turn === latest) problem.textContent = /** @type {Error} */ (error).message;
    }
  }

  options.addEventListener("change", update);
  const row = make("div", { className: "copying" }, code, copyButton(app, code));
  openDialog(app, "embed", options, row, hint, problem, ...addressField(app, update), preview);
  update();
}

/**
 * @param {App} app
 * @param {string} name
 * @param {string[]} values
 */
function select(app, name, values) {
  const choices = values.map((value) => make("option", { value }, app.say(`embed.${value}`)));
  return make("label", {}, app.say(`embed.${name}`), make("select", { name }, ...choices));
}

/**
 * @param {App} app
 * @param {Attributes} chosen
 * @returns {Attributes} without those that say only what is the default
 */
function attributesFor({ lab, language }, { controls, theme, start }) {
  return {
    lang: language,
    ...(start === "autoplay" ? { autoplay: "" } : lab.step < lab.steps && { step: String(lab.step) }),
    ...(controls !== CHOICES.controls[0] && { controls }),
    ...(theme !== CHOICES.theme[0] && { theme }),
  };
}

/**
 * An iframe cannot grow, so it gets the height that the element keeps for its tallest step.
 * @param {HTMLElementTagNameMap["offset-lab"]} figure
 */
async function tallest(figure) {
  await new Promise((resolve) => figure.shadowRoot?.addEventListener("measured", resolve));
  return Math.ceil((figure.offsetHeight + 1) / 10) * 10;
}
