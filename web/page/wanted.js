import { keys, readInTab } from "../storage.js";

const hasSavedWork = () => Boolean(readInTab("rescued")) || keys().some((key) => /^(script\.|work$)/.test(key));

/** Whether the playground will open on something other than its first scene. */
export const resumes = () => Boolean(readInTab("shown")) || hasSavedWork();

/** Whether index.html is to be the playground, and not the front page. */
export const wantsPlayground = () =>
  !["", "#content"].includes(location.hash) ||
  location.search === "?embed" ||
  history.state !== null ||
  hasSavedWork() ||
  // Work that storage has refused is still in the tab.
  Boolean(readInTab("shown")?.endsWith('"is_own":true}'));
