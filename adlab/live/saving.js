// Any chart as a file for a slide. Plotly's charts and the live ones are both layers of SVG.

import { addHtml, addSvg, findAll, setAttributes } from "./dom.js";

const STYLES = [
  ...["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "paint-order", "opacity"],
  ...["font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline", "display"],
];
const LINE_PX = 17;
const PNG_SCALE = 3;

/**
 * With the page's styles written into it, so that it looks the same elsewhere.
 * @param {SVGSVGElement} layer
 */
function styledCopy(layer) {
  const copy = /** @type {SVGSVGElement} */ (layer.cloneNode(true));
  const copies = findAll(copy, "*", SVGElement);
  findAll(layer, "*", SVGElement).forEach((original, i) => {
    const style = getComputedStyle(original);
    for (const name of STYLES) copies[i].style.setProperty(name, style.getPropertyValue(name));
  });
  copy.removeAttribute("style");
  setAttributes(copy, { width: layer.clientWidth, height: layer.clientHeight });
  return copy;
}

/** @param {HTMLElement} box */
function titleOf(box) {
  const described = box.matches("[aria-label]") ? box : box.querySelector("[aria-label]:not(input, button)");
  return described?.getAttribute("aria-label") ?? "Chart";
}

/**
 * Under its title, and any legend that the page shows beside it.
 * @param {HTMLElement} box
 */
function asImage(box) {
  const layers = findAll(box, "svg.main-svg, svg[role=img]", SVGSVGElement);
  const legends = findAll(box, ".title", HTMLElement).filter((title) => title.offsetParent && title.innerText);
  const lines = [titleOf(box), ...legends.map((title) => title.innerText.replaceAll("\n", " "))];
  const top = LINE_PX * lines.length + 6;
  const [width, height] = [layers[0].clientWidth, layers[0].clientHeight + top];
  const svg = addSvg(document.createElement("div"), "svg", { width, height });
  const { color, fontFamily } = getComputedStyle(box);
  const hasLightText = Number(color.match(/\d+/)?.[0]) > 128;
  addSvg(svg, "rect", { width, height, fill: hasLightText ? "#1a1817" : "white" });
  lines.forEach((line, i) => {
    const size = Math.min(13, (2 * width) / line.length);
    const style = { fill: color, "font-family": fontFamily, "font-size": size, "font-weight": i ? 400 : 600 };
    addSvg(svg, "text", { x: 4, y: LINE_PX * (i + 1), ...style }, line);
  });
  addSvg(svg, "g", { transform: `translate(0,${top})` }).append(...layers.map(styledCopy));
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
