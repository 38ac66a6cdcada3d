// A detector's view of a failure case. It draws in a small part of the time that a Plotly chart takes.

import { addSvg, findOne } from "./dom.js";
import { circlePath, contour, diamondPath, Frame } from "./plane.js";
import { addSaveButtons } from "./saving.js";

/** @import { Plot, Surface } from "./types.js" */

const GREY = [138, 143, 152];
const DARKEST = 0.35 * 255;

/**
 * One pixel for each place, which the browser stretches smoothly.
 * @param {number[][]} percentages From the bottom row up.
 */
function shading(percentages) {
  const [width, height] = [percentages[0].length, percentages.length];
  const pixels = [...percentages].reverse().flatMap((row) => row.flatMap((share) => [...GREY, (DARKEST * share) / 100]));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(new ImageData(Uint8ClampedArray.from(pixels), width), 0, 0);
  return canvas.toDataURL();
}

/**
 * The shading, the boundary and the judged rows.
 * @param {Frame} frame @param {Surface | Plot} surface @param {number} size How much to enlarge the marks.
 * @param {Element} layer
 */
export function drawSurface(frame, { rows, grid, shades }, size = 1, layer = frame.svg) {
  if (shades) addSvg(layer, "image", { ...frame.box, href: shading(shades), preserveAspectRatio: "none" });
  if (!rows) return;
  addMarks(frame, layer, rows.passed, circlePath, 2 * size, "passed");
  const boundary = grid && shades ? contour(grid, 0) : [];
  addSvg(layer, "path", { d: boundary.map((line) => frame.line(line)).join(""), class: "rule boundary" });
  addMarks(frame, layer, rows.caught, diamondPath, 4 * size, "caught");
  addMarks(frame, layer, rows["false alarm"], circlePath, 2.8 * size, "flagged");
  addMarks(frame, layer, rows.missed, diamondPath, 4 * size, "missed");
}

/**
 * @param {Frame} frame @param {Element} layer @param {number[][]} points
 * @param {typeof circlePath} shape @param {number} radius @param {string} style
 */
export function addMarks(frame, layer, points, shape, radius, style) {
  // In one shared path, every outline would be drawn over every filling.
  for (const [x, y] of points) addSvg(layer, "path", { d: shape(frame.toX(x), frame.toY(y), radius), class: style });
}

/** @param {HTMLElement} root @param {Surface} surface */
export function mountSurface(root, surface) {
  const svg = findOne(root, ".plane", SVGSVGElement);
  const observer = new ResizeObserver(() => {
    const frame = new Frame(root, ".plane", surface);
    if (frame.isOnScreen) drawSurface(frame, surface);
  });
  observer.observe(svg);
  svg.setAttribute("aria-label", surface.about);
  addSaveButtons(findOne(root, ".chart", HTMLElement));
  return () => observer.disconnect();
}
