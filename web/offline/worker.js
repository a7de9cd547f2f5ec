// The service worker: keeps one whole release in the languages that the reader has chosen, for when the network is gone.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** Sites under other paths of this origin share its caches. */
const PREFIX = `offset-lab ${scope} `;
const CACHE = PREFIX + RELEASE.id;
/** A venue's network often hangs rather than fails. */
const PATIENCE_MS = 3000;

/** @param {string} file */
const isHashed = (file) => file.startsWith("assets/");

/** A change of language registers the worker again under another query, and so adds to the same cache. */
async function keepRelease() {
  const language = location.search.slice(1) || "en";
  const isNeeded = async (/** @type {string} */ file) =>
    (RELEASE.languages[file] ?? language) === language && !(await caches.match(file, { cacheName: CACHE }));
  const needs = await Promise.all(RELEASE.files.map(isNeeded));
  const files = RELEASE.files.filter((_, index) => needs[index]);
  const responses = await Promise.all(
    files.map(async (file) => {
      const response = await fetch(file, { cache: isHashed(file) ? "default" : "no-cache" });
      if (!response.ok) throw new Error(`${file}: HTTP ${response.status}`);
      // Some hosts redirect index.html to its folder, and a browser opens no redirected page from a cache.
      return new Response(await response.blob(), { headers: response.headers });
    }),
  );
  const cache = await caches.open(CACHE);
  await Promise.all(files.map((file, index) => cache.put(file, responses[index])));
  await worker.skipWaiting();
}

/** The release before this one stays, since a tab that is still open may ask for its dialogs. */
async function dropOldReleases() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * The network comes first, so that a new release shows at the next visit.
 * @param {Request} request
 * @param {string} file
 * @returns {Promise<Response>}
 */
async function freshOrKept(request, file) {
  const fresh = fetch(request, { cache: "no-cache" });
  /** @type {Promise<undefined>} */
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([fresh.catch(() => undefined), late]);
  if (answer && answer.status < 500) return answer;
  return (await caches.match(file, { cacheName: CACHE })) ?? fresh;
}

worker.addEventListener("install", (event) => event.waitUntil(keepRelease()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldReleases()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const [path] = request.url.slice(scope.length).split(/[?#]/);
  const file = path.replace(/(^|\/)$/, "$1index.html");
  // A page asks past the caches when what it got was damaged.
  if (isHashed(file) && request.cache === "reload") return;
  if (isHashed(file)) event.respondWith(caches.match(file).then((kept) => kept ?? fetch(request)));
  else if (RELEASE.files.includes(file)) event.respondWith(freshOrKept(request, file));
});
