// Advice to change a setting waits for the failure search, which says what the change would break.
/** @import { Explainer } from "offsetlab-explain" */
import { search } from "../explore/search.js";

/**
 * @param {Explainer} explainer
 * @param {string} language
 * @param {AbortSignal} signal after which the explainer is not touched
 * @returns {Promise<boolean>} whether its advice has changed
 */
export async function searchFixes(explainer, language, signal) {
  const scripts = explainer.scriptsOfFixes();
  const reports = [];
  for (const script of scripts) {
    reports.push(await search(script, { language }, { signal }).catch(() => null));
    if (signal.aborted) return false;
  }
  explainer.judgeFixes(JSON.stringify(reports));
  return scripts.length > 0;
}
