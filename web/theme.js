import { read, write } from "./storage.js";

const THEMES = ["auto", "light", "dark"];

export function applySavedTheme() {
  document.documentElement.dataset.theme = THEMES.find((theme) => theme === read("theme")) ?? "auto";
}

/**
 * @param {import("./app.js").App} app
 * @param {HTMLElement} button
 */
export function wireThemeButton(app, button) {
  const { dataset } = document.documentElement;
  const label = () => {
    button.textContent = app.say(`page.theme.${dataset.theme}`);
  };
  button.addEventListener("click", () => {
    dataset.theme = THEMES[(THEMES.indexOf(dataset.theme ?? "auto") + 1) % THEMES.length];
    write("theme", dataset.theme);
    label();
  });
  app.inEachLanguage(label);
}
