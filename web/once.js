/**
 * @template T
 * @param {() => Promise<T>} start
 * @returns {() => Promise<T>} starts it once, however many ask. After a failure the next call tries again
 */
export function once(start) {
  /** @type {Promise<T> | undefined} */
  let started;
  return () => {
    started ??= start().catch((error) => {
      started = undefined;
      throw error;
    });
    return started;
  };
}
