// Finding and making elements. Text is always set as text, never as markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {Element} root @param {string} selector @param {new () => T} kind
 */
export function findAll(root, selector, kind) {
  return [...root.querySelectorAll(selector)].flatMap((node) => (node instanceof kind ? [node] : []));
}

/**
 * @template {Element} T
 * @param {Element} root @param {string} selector @param {new () => T} kind
 */
export function findOne(root, selector, kind) {
  const node = root.querySelector(selector);
  if (node instanceof kind) return node;
  throw new Error(`There is no ${kind.name} at ${selector}.`);
}

/** @param {Element} node @param {Attributes} attributes */
export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
}

/** @param {Element} parent @param {string} tag @param {Attributes} attributes */
export function addHtml(parent, tag, attributes = {}, text = "") {
  return addNode(parent, document.createElement(tag), attributes, text);
}

/** @param {Element} parent @param {string} tag @param {Attributes} attributes */
export function addSvg(parent, tag, attributes, text = "") {
  return addNode(parent, document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, text);
}

/** @param {Element} parent @param {Element} node @param {Attributes} attributes @param {string} text */
function addNode(parent, node, attributes, text) {
  node.textContent = text;
  setAttributes(node, attributes);
  return parent.appendChild(node);
}

/**
 * Empties a chart, and gives its size and the size of its letters in pixels.
 * @param {Element} root @param {string} selector
 */
export function blankChart(root, selector) {
  const svg = findOne(root, selector, SVGSVGElement);
  svg.replaceChildren();
  return { svg, width: svg.clientWidth, height: svg.clientHeight, em: parseFloat(getComputedStyle(svg).fontSize) };
}

/**
 * An element that leaves the page is resized too, but it has no size to draw in. Gives the function that stops watching.
 * @param {Element[]} elements @param {() => void} draw
 */
export function drawOnResize(elements, draw) {
  const observer = new ResizeObserver(() => elements.every((element) => element.isConnected) && draw());
  for (const element of elements) observer.observe(element);
  return () => observer.disconnect();
}
