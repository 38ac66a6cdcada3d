// Any chart as a file for a slide. Plotly's charts and the live ones are both layers of SVG.

import { addHtml, addSvg, findAll, setAttributes } from "./dom.js";
import { addLegend, addLimits, FONT, wrapped } from "./saving_legend.js";

const STYLES = [
  ...["fill", "fill-opacity", "fill-rule", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "opacity"],
  ...["stroke-linecap", "stroke-linejoin", "paint-order", "display", "visibility", "white-space"],
  ...["font-size", "font-weight", "font-style", "text-anchor", "dominant-baseline"],
];
const MARGIN_PX = 16;
const HEADING_PX = 15;
const PNG_SCALE = 3;

/**
 * The page's font will be missing elsewhere, and another may be wider. So each label keeps the width that it has here.
 * @param {SVGTextContentElement} label @param {SVGElement} copy
 */
function keepWidth(label, copy) {
  const isLine = label.matches("tspan.line") || (label.matches("text") && !label.querySelector("tspan.line, tspan[x]"));
  const width = isLine ? label.getComputedTextLength() : 0;
  if (width && (label.textContent ?? "").length > 1) setAttributes(copy, { textLength: width, lengthAdjust: "spacingAndGlyphs" });
}

/**
 * With the page's styles written into it, so that it looks the same elsewhere.
 * @param {SVGSVGElement} layer
 */
function styledCopy(layer) {
  const copy = /** @type {SVGSVGElement} */ (layer.cloneNode(true));
  const copies = findAll(copy, "*", SVGElement);
  findAll(layer, "*", SVGElement).forEach((original, i) => {
    const [style, own] = [getComputedStyle(original), copies[i].style];
    for (const name of STYLES) own.setProperty(name, style.getPropertyValue(name));
    // Plotly's lines would keep their width in pixels, and so be hairlines in an enlarged picture.
    own.removeProperty("vector-effect");
    own.removeProperty("font-family");
    if (style.transform !== "none" && !original.hasAttribute("transform")) own.transform = style.transform;
    if (original instanceof SVGTextContentElement) keepWidth(original, copies[i]);
  });
  copy.removeAttribute("style");
  setAttributes(copy, { width: layer.clientWidth, height: layer.clientHeight, overflow: "visible" });
  return copy;
}

/** @param {HTMLElement} box */
function titleOf(box) {
  const described = box.matches("[aria-label]") ? box : box.querySelector("svg[aria-label]");
  return (described ?? box.querySelector("[aria-label]:not(input, button)"))?.getAttribute("aria-label") ?? "Chart";
}

/**
 * Under its title, and any legend that the page shows beside it.
 * @param {HTMLElement} box
 */
function asImage(box) {
  const layers = findAll(box, "svg.main-svg, svg[role=img]", SVGSVGElement).filter((layer) => layer.clientWidth);
  const inner = layers[0].clientWidth;
  const { color } = getComputedStyle(box);
  const svg = addSvg(document.createElement("div"), "svg", { "font-family": FONT });
  const hasLightText = Number(color.match(/\d+/)?.[0]) > 128;
  addSvg(svg, "rect", { width: "100%", height: "100%", fill: hasLightText ? "#1a1817" : "white" });
  const content = addSvg(svg, "g", { transform: `translate(${MARGIN_PX},${MARGIN_PX})`, fill: color });
  let top = 0;
  for (const line of wrapped(titleOf(box), inner, `bold ${HEADING_PX}px`)) {
    addSvg(content, "text", { y: top + HEADING_PX, "font-size": HEADING_PX, "font-weight": "bold" }, line);
    top += 1.4 * HEADING_PX;
  }
  top = addLegend(content, box, inner, top) + MARGIN_PX / 2;
  top = addLimits(content, box, layers[0].getBoundingClientRect().left, top);
  addSvg(content, "g", { transform: `translate(0,${top})` }).append(...layers.map(styledCopy));
  const [width, height] = [inner + 2 * MARGIN_PX, Math.ceil(top + layers[0].clientHeight + 2 * MARGIN_PX)];
  setAttributes(svg, { width, height, viewBox: `0 0 ${width} ${height}` });
  return { width, height, url: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}` };
}

/** @param {ReturnType<typeof asImage>} image */
async function asPng({ width, height, url }) {
  const picture = Object.assign(new Image(), { src: url });
  await picture.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: PNG_SCALE * width, height: PNG_SCALE * height });
  canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

/** @param {HTMLElement} box An element that holds one chart. */
export function addSaveButtons(box) {
  if (box.querySelector(":scope > .adlab-save")) return;
  const buttons = addHtml(box, "span", { class: "adlab-save" });
  for (const format of ["svg", "png"]) {
    const name = format.toUpperCase();
    const button = addHtml(buttons, "button", { "aria-label": `Save this chart as ${name}` }, `↓ ${name}`);
    button.addEventListener("click", async () => {
      const image = asImage(box);
      const href = format === "svg" ? image.url : await asPng(image);
      Object.assign(document.createElement("a"), { href, download: `${titleOf(box).slice(0, 60)}.${format}` }).click();
    });
  }
}
