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
