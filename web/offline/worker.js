// The service worker: keeps one whole release, for when the network is gone.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** Sites under other paths of this origin share its caches. */
const PREFIX = `offset-lab ${scope} `;
const CACHE = PREFIX + RELEASE.id;
/** A venue's network often hangs rather than fails. */
const PATIENCE_MS = 3000;

/** @param {string} file */
const isHashed = (file) => file.startsWith("assets/");

/**
 * Some hosts and captive portals answer anything with a web page. Kept, that would break the site for a whole release.
 * @param {string} file
 * @param {RequestCache} cache
 */
async function fetchWhole(file, cache) {
  const response = await fetch(file, { cache });
  if (!response.ok) throw new Error(`${file}: HTTP ${response.status}`);
  const body = await response.blob();
  const isPage = body.type.includes("html") || /^\s*<(!doctype )?html/i.test(await body.slice(0, 100).text());
  if (isPage && !file.endsWith(".html")) throw new Error(`${file} gave a web page`);
  // Some hosts redirect index.html to its folder, and a browser opens no redirected page from a cache.
  return new Response(body, { headers: response.headers });
}

async function keepRelease() {
  const { files } = RELEASE;
  const responses = await Promise.all(
    files.map((file) =>
      fetchWhole(file, isHashed(file) ? "default" : "no-cache").catch(() => fetchWhole(file, "reload")),
    ),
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

/**
 * @param {Request} request
 * @param {string} file
 */
const keptOrFresh = async (request, file) =>
  (await caches.match(file, { cacheName: CACHE })) ?? (await caches.match(file)) ?? fetch(request);

worker.addEventListener("install", (event) => event.waitUntil(keepRelease()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldReleases()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const [path] = request.url.slice(scope.length).split(/[?#]/);
  const file = path.replace(/(^|\/)$/, "$1index.html");
  // A page asks past the caches when what it got was damaged.
  if (isHashed(file) && request.cache === "reload") return;
  if (isHashed(file)) event.respondWith(keptOrFresh(request, file));
  else if (RELEASE.files.includes(file)) event.respondWith(freshOrKept(request, file));
});
