/**
 * @param {ParentNode} root
 * @param {string} hash an address spells what is not ASCII with percent signs, and an author need not
 * @returns the element that it names
 */
export const namedIn = (root, hash) =>
  [...root.querySelectorAll("[id]")].find(({ id }) => hash === `#${id}` || hash === `#${encodeURI(id)}`);
