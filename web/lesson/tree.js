// Markup as data, so that one view serves the static pages and the lessons that are built in the browser.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes false or undefined leaves one out */
/** @typedef {string | [tag: string, attributes: Attributes, ...children: Tree[]]} Tree a string is text */

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Tree | false | null | undefined)} children
 * @returns {Tree}
 */
export function h(tag, attributes, ...children) {
  return [tag, attributes, ...children.filter((child) => typeof child === "string" || Array.isArray(child))];
}

/**
 * @param {Attributes} attributes
 * @returns {[string, string][]}
 */
export function spellAttributes(attributes) {
  const present = Object.entries(attributes).filter(([, value]) => value !== false && value !== undefined);
  return present.map(([name, value]) => [name, value === true ? "" : String(value)]);
}

/**
 * Shows a tree in `host`. Each element with a `data-action` calls the action of that name when it is clicked.
 * @param {Pick<Element, "replaceChildren">} host
 * @param {Tree} tree
 * @param {Record<string, (button: HTMLElement) => unknown>} [actions]
 */
export function show(host, tree, actions = {}) {
  const element = /** @type {HTMLElement} */ (toDom(tree));
  element.addEventListener("click", ({ target }) => {
    const button = target instanceof Element && target.closest("[data-action]");
    if (button instanceof HTMLElement) actions[`${button.dataset.action}`]?.(button);
  });
  host.replaceChildren(element);
  return element;
}

/** @type {(action: string, label: string, attributes?: Attributes) => Tree} */
export const button = (action, label, attributes) =>
  h("button", { type: "button", "data-action": action, ...attributes }, label);

/** @type {(root: ParentNode, selector: string) => HTMLElement} For a part that is sure to be there. */
export const find = (root, selector) => /** @type {HTMLElement} */ (root.querySelector(selector));

/**
 * @param {Tree} tree
 * @returns {Node}
 */
export function toDom(tree) {
  if (typeof tree === "string") return new Text(tree);
  const [tag, attributes, ...children] = tree;
  const element = document.createElement(tag);
  for (const [name, value] of spellAttributes(attributes)) element.setAttribute(name, value);
  element.append(...children.map(toDom));
  return element;
}
