/** This module builds elements. Text goes in as text nodes only, so no name can become markup. */

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {...Child} children
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @param {string} classes @param {...Child} children */
export function box(classes, ...children) {
  return element("div", classes, ...children);
}

/** @type {WeakMap<Node, () => void>} */
const presses = new WeakMap();

/**
 * @param {string} classes
 * @param {(() => void) | null} press a button without one is disabled.
 * @param {...Child} children
 */
export function button(classes, press, ...children) {
  const made = element("button", classes, ...children);
  made.type = "button";
  made.disabled = !press;
  if (press) presses.set(made, press);
  made.addEventListener("click", () => {
    const current = presses.get(made);
    if (current) current();
  });
  return made;
}

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Record<string, string | boolean>} attributes
 */
export function withAttributes(made, attributes) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Gives a part of the page new children, and keeps the elements that are alike. A patch that arrives
 * in the middle of a press or a scroll therefore loses neither.
 * @param {Element} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const wanted = [...box("", ...children).childNodes];
  for (const extra of [...parent.childNodes].slice(wanted.length)) extra.remove();
  wanted.forEach((fresh, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(fresh);
    else if (!old.cloneNode().isEqualNode(fresh.cloneNode())) old.replaceWith(fresh);
    else if (old instanceof Element) {
      const press = presses.get(fresh);
      if (press) presses.set(old, press);
      fill(old, ...fresh.childNodes);
    }
  });
}
