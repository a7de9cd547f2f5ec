// Downloads that nobody has asked for yet. A reader who saves data gets none of them.

const savesData = () => Reflect.get(navigator, "connection")?.saveData === true;

/**
 * Has the service worker keep the whole site. Without one, as over plain HTTP, the site merely needs the network.
 * @param {string} root the site's address, from the page
 */
export function keepForOffline(root) {
  if (!savesData()) navigator.serviceWorker?.register(`${root}service-worker.js`).catch(() => {});
}

/**
 * Puts files into the browser's cache once the page has nothing else to do.
 * @param {string[]} files relative to the page
 */
export async function fetchWhileIdle(files) {
  if (savesData()) return;
  await new Promise((resolve) => (globalThis.requestIdleCallback ?? setTimeout)(resolve));
  const take = async (/** @type {string} */ file) => (await fetch(file, { priority: "low" })).blob();
  await Promise.allSettled(files.map(take));
}
