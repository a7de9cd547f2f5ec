/**
 * Fetches one of the site's assets. If that fails, or what came cannot be used, it is fetched again past every cache.
 * @template T
 * @param {string} file relative to this script
 * @param {(response: Response) => Promise<T>} use
 * @returns {Promise<T>}
 */
export function download(file, use) {
  const attempt = async (/** @type {RequestCache} */ cache) => {
    const response = await fetch(new URL(file, import.meta.url), { cache });
    if (!response.ok) throw new Error(`${response.url} gave ${response.status}`);
    return use(response);
  };
  return attempt("default").catch(() => attempt("reload"));
}
