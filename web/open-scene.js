/**
 * A scene opens at the step before its first blank line, if it has one: what follows is the story.
 * @param {import("offsetlab-wasm").Lab} lab
 * @param {string} script
 */
export function openScene(lab, script) {
  const [setting] = script.split("\n\n");
  lab.load(script, setting.split("\n").filter((line) => /^[^#]/.test(line)).length);
}
