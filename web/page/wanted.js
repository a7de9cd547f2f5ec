import { keys, readInTab } from "../storage.js";

export const hasWork = () =>
  Boolean(readInTab("shown") || readInTab("rescued")) || keys().some((key) => /^(script\.|work$)/.test(key));

/** Whether index.html is to be the playground, and not the front page. */
export const wantsPlayground = () =>
  !["", "#content"].includes(location.hash) || location.search === "?embed" || history.state !== null || hasWork();
