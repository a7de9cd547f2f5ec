/**
 * @param {() => Promise<unknown>} start
 * @returns {() => Promise<unknown>} starts it once, however many ask. After a failure the next call tries again
 */
export function once(start) {
  /** @type {Promise<unknown> | undefined} */
  let started;
  return () => {
    started ??= start().catch((error) => {
      started = undefined;
      throw error;
    });
    return started;
  };
}
