/** workshop.html cannot fetch itself, so it keeps a copy from before any script has changed it. */
export const untouchedPage = STANDALONE ? /** @type {Element} */ (document.documentElement.cloneNode(true)) : undefined;
