// The first release's loader knows one file name and cannot look for another. Under that name, this leads it on.
const loader = await import(`../offset-lab.js?${Date.now()}`);

export const { Figure, loadLessons } = await loader.loadFigures();
