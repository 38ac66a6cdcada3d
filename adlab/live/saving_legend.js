// The legend of a saved chart. On the page it is HTML, which a slide cannot show, so it is drawn again as SVG.

import { addSvg, findAll } from "./dom.js";

/** Fonts of equal widths, one of which nearly every computer has. */
export const FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif";
const TEXT_PX = 13;
const LINE_PX = 19;
const KEY_PX = 22;
const GAP_PX = 14;
/** @type {Record<string, string>} */
const DASHES = { dashed: "6 3", dotted: "3 3" };

/** @param {string} text @param {string} size Such as "bold 15px". */
function widthOf(text, size) {
  const context = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  context.font = `${size} ${FONT}`;
  return context.measureText(text).width;
}

/** @param {string} text @param {number} width @param {string} size */
export function wrapped(text, width, size) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && widthOf(longer, size) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/**
 * A sample of a line, of a tint or of a mark.
 * @param {Element} parent @param {HTMLElement} key @param {number} x @param {number} y The text's baseline.
 */
function addKey(parent, key, x, y) {
  const style = getComputedStyle(key);
  if (key.matches(".key")) {
    const stroke = { stroke: style.borderTopColor, "stroke-width": 3, "stroke-dasharray": DASHES[style.borderTopStyle] ?? "none" };
    addSvg(parent, "line", { x1: x, x2: x + KEY_PX - 4, y1: y - 4, y2: y - 4, ...stroke });
  } else if (key.matches(".swatch")) {
    const height = Math.min(key.offsetHeight, 12);
    const tint = { fill: style.backgroundColor, opacity: style.opacity };
    addSvg(parent, "rect", { x: x + 5, y: y - 4 - height / 2, width: 12, height, ...tint });
  } else {
    addSvg(parent, "text", { x: x + 5, y, fill: style.color }, key.innerText);
  }
}

/**
 * What a line of the page's legend shows now, without its hints about clicking.
 * @param {HTMLElement} line
 */
function entriesOf(line) {
  const parts = line.children.length ? findAll(line, ":scope > :not(.hint)", HTMLElement) : [line];
  return parts
    .filter((part) => part.offsetParent && part.innerText.trim())
    .map((part) => {
      const key = findAll(part, "i", HTMLElement).at(0);
      return { key, text: part.innerText.slice(key?.innerText.length).trim() };
    });
}

/**
 * The values of a rule's limits, which the page writes on their handles.
 * @param {Element} parent @param {HTMLElement} box @param {number} left Where the chart begins on the page.
 * @param {number} top
 * @returns {number} Where they end.
 */
export function addLimits(parent, box, left, top) {
  const handles = findAll(box, ".handle", HTMLElement);
  for (const handle of handles) {
    const { x, width } = handle.getBoundingClientRect();
    const style = { "text-anchor": "middle", "font-size": TEXT_PX, "font-weight": "bold" };
    addSvg(parent, "text", { x: x + width / 2 - left, y: top + TEXT_PX, ...style }, handle.innerText);
  }
  return handles.length ? top + LINE_PX : top;
}

/**
 * @param {Element} parent @param {HTMLElement} box @param {number} width @param {number} top
 * @returns {number} Where the legend ends.
 */
export function addLegend(parent, box, width, top) {
  const legend = addSvg(parent, "g", { "font-size": TEXT_PX });
  let y = top;
  for (const line of findAll(box, ".title:not(.ends)", HTMLElement)) {
    let x = Infinity; // each line of the page starts a new one here
    for (const { key, text } of entriesOf(line)) {
      const indent = key ? KEY_PX : 0;
      wrapped(text, width - indent, `${TEXT_PX}px`).forEach((words, i) => {
        const needed = indent + widthOf(words, `${TEXT_PX}px`);
        if (i || x + needed > width) [x, y] = [0, y + LINE_PX];
        if (key && !i) addKey(legend, key, x, y - 4);
        addSvg(legend, "text", { x: x + indent, y: y - 4 }, words);
        x += needed + GAP_PX;
      });
    }
  }
  return y;
}
