/** No known script panics. So once `isBroken` is set, the browser refuses the lab a heading, and Leptos panics at that. */
export function layPanic() {
  const { cloneNode } = Node.prototype;
  const { createElement } = Document.prototype;
  const check = (made) => {
    if (window.isBroken && made.localName === "h2") throw new Error("the test broke this");
    return made;
  };
  Document.prototype.createElement = function (...given) {
    return check(createElement.apply(this, given));
  };
  Node.prototype.cloneNode = function (...given) {
    return check(cloneNode.apply(this, given));
  };
}
