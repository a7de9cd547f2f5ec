import { read, write } from "./storage.js";

const THEMES = ["auto", "light", "dark"];

export const currentTheme = () => document.documentElement.dataset.theme ?? THEMES[0];

export function applySavedTheme() {
  document.documentElement.dataset.theme = THEMES.find((theme) => theme === read("theme")) ?? THEMES[0];
}

/** Applies it, saves it and gives its name. */
export function takeNextTheme() {
  const theme = THEMES[(THEMES.indexOf(currentTheme()) + 1) % THEMES.length];
  document.documentElement.dataset.theme = theme;
  write("theme", theme);
  return theme;
}
