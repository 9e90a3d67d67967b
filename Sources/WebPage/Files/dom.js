// Every element is made here, and text only ever becomes a text node, so nothing from a feed can be markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  fill(made, ...children);
  return made;
}

/** @type {(parent: Element, ...children: Child[]) => void} */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * Leaves the parent alone if it would look the same, so that a selection and the focus outlast an update.
 * @type {(parent: Element, ...children: Child[]) => void}
 */
export function update(parent, ...children) {
  const fresh = /** @type {Element} */ (parent.cloneNode());
  fill(fresh, ...children);
  if (!fresh.isEqualNode(parent)) parent.replaceChildren(...fresh.childNodes);
}

/** @param {string} selector Of a part of index.html. */
export function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @type {(heading: string, items: Child[], className: string) => Child} */
export function listSection(heading, items, className) {
  const list = element("ul", { class: className }, ...items.map((item) => element("li", {}, item)));
  return items.length > 0 && element("section", {}, element("h2", {}, heading), list);
}

/**
 * @param {Failure | null | undefined} failure
 * @param {string} [subject]
 */
export function trouble(failure, subject) {
  if (!failure) return null;
  const message = subject ? `${subject}: ${failure.message}` : failure.message;
  return element("p", { class: "trouble" }, element("strong", {}, message), failure.hint);
}

/** @param {string} text */
export function warning(text) {
  return element("p", { class: "warning" }, text);
}
