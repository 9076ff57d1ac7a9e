// Update a figure's elements in place, so that focus and transitions survive each frame.

const LAYER_DELIMITER = "<!---->"; // before and after the content of each `data-layer` element
const KEY_ATTRIBUTES = ["data-layer", "data-key", "data-row"];
/** @type {WeakMap<Element, string>} */
const markupByElement = new WeakMap();

/**
 * Replace the content of `element` with `markup`, keeping the elements that both have.
 * A layer whose markup is unchanged is not even parsed.
 * @param {Element} element
 * @param {string} markup
 */
export function patchMarkup(element, markup) {
  const parts = markup.split(LAYER_DELIMITER);
  patchContent(element, parts.filter((_, index) => index % 2 === 0).join(""));
  for (const [index, layer] of element.querySelectorAll("[data-layer]").entries()) {
    patchContent(layer, parts[2 * index + 1]);
  }
}

/**
 * @param {Element} element
 * @param {string} markup
 */
function patchContent(element, markup) {
  if (markupByElement.get(element) === markup) return;
  markupByElement.set(element, markup);
  const next = element.firstChild ? /** @type {Element} */ (element.cloneNode()) : element;
  next.innerHTML = markup;
  if (next !== element) patchChildren(element, next);
}

/**
 * @param {Element} current
 * @param {ParentNode} next
 */
function patchChildren(current, next) {
  const currentByKey = indexChildren(current);
  const nextByKey = indexChildren(next);
  for (const [key, child] of currentByKey) {
    if (!nextByKey.has(key)) child.remove();
  }
  let cursor = current.firstChild;
  for (const [key, child] of nextByKey) {
    const match = currentByKey.get(key);
    if (match) patchNode(match, child);
    if (match === cursor) cursor = match.nextSibling;
    else current.insertBefore(match ?? child, cursor);
  }
}

/**
 * @param {ChildNode} current
 * @param {ChildNode} next
 */
function patchNode(current, next) {
  if (current.isEqualNode(next)) return;
  if (!(current instanceof Element && next instanceof Element)) {
    current.nodeValue = next.nodeValue;
    return;
  }
  for (const name of current.getAttributeNames()) {
    if (!next.hasAttribute(name)) current.removeAttribute(name);
  }
  for (const name of next.getAttributeNames()) {
    const value = next.getAttribute(name) ?? "";
    if (current.getAttribute(name) !== value) current.setAttribute(name, value);
  }
  const hasChildren = current.firstChild || next.firstChild;
  if (hasChildren && !next.hasAttribute("data-layer")) patchChildren(current, next);
}

/**
 * Return the children by key: the tag, its `KEY_ATTRIBUTES` and the number of earlier equal ones.
 * @param {ParentNode} parent
 */
function indexChildren(parent) {
  /** @type {Map<string, ChildNode>} */
  const childByKey = new Map();
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const child of parent.childNodes) {
    let name = child.nodeName;
    if (child instanceof Element) {
      for (const attribute of KEY_ATTRIBUTES) name += ` ${child.getAttribute(attribute)}`;
    }
    const count = counts.get(name) ?? 0;
    counts.set(name, count + 1);
    childByKey.set(`${name} ${count}`, child);
  }
  return childByKey;
}

/**
 * Create an element with `properties`, and append it to `parent`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {object} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function appendElement(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}
