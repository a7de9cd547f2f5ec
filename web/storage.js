// Storage throws when it is blocked or full. The page has to work without it.
const PREFIX = "offset-lab.";

/** @param {"localStorage" | "sessionStorage"} place */
const reader = (place) => (/** @type {string} */ key) => {
  try {
    return window[place].getItem(PREFIX + key);
  } catch {
    return null;
  }
};

/** @param {"localStorage" | "sessionStorage"} place */
const writer = (place) => (/** @type {string} */ key, /** @type {string} */ value) => {
  try {
    window[place].setItem(PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
};

export const read = reader("localStorage");
/** Says whether it was stored. */
export const write = writer("localStorage");

/** These two reach the storage that belongs to one tab. */
export const readInTab = reader("sessionStorage");
export const writeInTab = writer("sessionStorage");

/** @param {string} key */
export function remove(key) {
  try {
    localStorage.removeItem(PREFIX + key);
  } catch {}
}

/** @returns {string[]} */
export function keys() {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}

let hasAsked = false;

/** Without this, a browser may evict what is stored after a week. Firefox asks the user, so once is enough. */
export function askToPersist() {
  if (!hasAsked) navigator.storage?.persist?.().catch(() => {});
  hasAsked = true;
}
