// Drawn marks are hidden from screen readers and have no role. This is the only place that knows their classes.
import { expect } from "@playwright/test";

/** The kinds that are not simply a class of that name. */
const SELECTORS = {
  any: "",
  "stored or hole": ":is(.stored, .hole)",
  "working chip": ".chip:not(.awaited, .idle)",
  "series key": ".key.series",
  "cell value": ".cell .value",
};

const selectorOf = (kind) => `.shape:not(.leaving)${SELECTORS[kind] ?? `.${kind}`}`;

export const shapes = (panel, kind) => panel.locator(selectorOf(kind));

/** The text of the shapes of this kind that a panel shows, from left to right and then downwards. */
export function expectShapes(panel, kind, texts) {
  const read = () =>
    shapes(panel, kind).evaluateAll((all) =>
      all
        .map((shape) => ({ at: new DOMMatrix(shape.style.transform), text: shape.textContent }))
        .filter(({ text }) => text)
        .sort((a, b) => a.at.f - b.at.f || a.at.e - b.at.e)
        .map(({ text }) => text),
    );
  return expect.poll(read).toEqual(texts);
}

/** Keeps each shape of this kind at the start of its animation. */
export const holdStill = (page, kind) =>
  page.addStyleTag({ content: `${selectorOf(kind)} { animation-play-state: paused !important }` });

/** Runs in a picture: the texts that can be seen, with their places. */
export function visibleTexts() {
  const seen = [...document.querySelectorAll("text")].filter((text) => text.checkVisibility({ opacityProperty: true }));
  const top = (text) =>
    text.closest(".command, .count, .sentence, .why") ? "footer" : Math.round(text.getScreenCTM().f);
  return seen.map((text) => `${text.textContent} at ${Math.round(text.getScreenCTM().e)}, ${top(text)}`).sort();
}

/** Runs in a page or a picture: how each kind of shape is painted. */
export function paints() {
  const properties = ["fill", "stroke", "strokeDasharray", "strokeWidth"];
  const ofText = ["fontSize", "fontWeight", "fontFamily", "textAnchor"];
  const parts = [
    ...document.querySelectorAll(
      ".shape:not(.leaving, .handle, .passing, .command, .count, .sentence, .why) > :is(text, path[d]:not([d='']))",
    ),
  ];
  const paint = (part) => {
    const style = getComputedStyle(part);
    const values = properties.concat(part.tagName === "text" ? ofText : []).map((name) => style[name]);
    return [
      `${part.parentNode.classList.value.replace(" entering", "")} > ${part.tagName}.${part.classList}`,
      values.join(" "),
    ];
  };
  return Object.fromEntries(parts.map(paint));
}

/** Runs on a picture: each text that is under 12 px as it is shown, or is printed over another. */
export function flawsOfText(picture) {
  const texts = [...picture.querySelectorAll(".shape:not(.leaving, .passing) > text")].filter((it) => it.textContent);
  const sizeOf = (text) => Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().d;
  const inkOf = (text) => {
    const [{ left, right }, baseline] = [text.getBoundingClientRect(), text.getScreenCTM().f + text.y.baseVal[0].value];
    return { text, left, right, top: baseline - 0.7 * sizeOf(text), bottom: baseline };
  };
  const inks = texts.map(inkOf);
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom && b.top < a.bottom;
  return [
    ...texts.filter((text) => sizeOf(text) < 12).map((text) => `small: ${text.textContent}`),
    ...inks.flatMap((a, index) =>
      inks
        .slice(0, index)
        .filter((b) => meet(a, b))
        .map((b) => `${a.text.textContent} over ${b.text.textContent}`),
    ),
  ];
}
