// The parts of a lab, by role and name. Each is looked for within a page, a frame or a figure.
import { inAnyLanguage, say } from "./words.js";

/** Finds the role with that name, in whichever language the page speaks. */
export function named(role, ...names) {
  const name = inAnyLanguage(...names);
  return (within) => within.getByRole(role, { name });
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const group = (within, name) => within.getByRole("group", { name, exact: true });

export const header = (page) => page.getByRole("banner");
export const shareButton = (page) => named("button", "Share")(header(page));
export const scenes = named("group", "Scenes");
export const visitBar = named("complementary", say("visit.link"));
export const presenterBar = named("complementary", "Present");
export const qrCode = named("img", say("share.qr"));

export const picture = named("group", "Picture");
export const toolbar = named("group", say("ui.add"));
export const panels = (page) =>
  picture(page)
    .getByRole("group")
    .filter({ has: page.getByRole("heading", { level: 2 }) });

export const cells = (within) => within.getByRole("button", { name: /\/\d+ offset \d+: / });

export const story = named("group", "This step");
export const sentence = (within) => story(within).getByRole("paragraph").first();
export const why = (within) => story(within).getByRole("paragraph").nth(1);
export const playback = named("group", "Playback");
export const position = named("group", "Position");
export const timeline = named("slider", "Timeline");
export const notices = named("status", "Notices");

export const side = named("group", say("ui.side"));
export const command = named("textbox", "Command");
export const completions = named("group", "Completions");
export const reply = named("status", "Reply");
export const mistake = named("status", "Mistake");
/** A textarea at first and then CodeMirror. Read it with `scriptOf`, and write to it through `loadedEditor`. */
export const editor = named("textbox", "Script text");
export const wordsAtFault = (within) => side(within).locator('[aria-invalid="true"]');

export const verdicts = named("list", "Verdicts");
export const findings = named("list", "Findings");
