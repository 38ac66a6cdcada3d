// A detector's view of a failure case. It draws in a small part of the time that a Plotly chart takes.

import { addSvg, findOne } from "./dom.js";
import { circlePath, contour, diamondPath, Frame } from "./plane.js";
import { addSaveButtons } from "./saving.js";

/** @import { Surface } from "./types.js" */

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

/** @param {HTMLElement} root @param {Surface} surface @param {(point: number[]) => void} send */
function drawSurface(root, surface, send) {
  const frame = new Frame(root, ".plane", surface);
  const { svg } = frame;
  const [right, top] = [frame.toX(surface.axes[0].high), frame.toY(surface.axes[1].high)];
  if (right <= frame.left) return; // it is not on screen
  if (surface.shades) {
    const box = { x: frame.left, y: top, width: right - frame.left, height: frame.floor - top };
    addSvg(svg, "image", { ...box, href: shading(surface.shades), preserveAspectRatio: "none" });
  }
  /** @param {number[][]} points @param {typeof circlePath} shape @param {number} radius @param {string} style */
  const addMarks = (points, shape, radius, style) => {
    // In one shared path, every outline would be drawn over every filling.
    for (const [x, y] of points) addSvg(svg, "path", { d: shape(frame.toX(x), frame.toY(y), radius), class: style });
  };
  addMarks(surface.rows.passed, circlePath, 2, "passed");
  const boundary = surface.grid ? contour(surface.grid, 0) : [];
  addSvg(svg, "path", { d: boundary.map((line) => frame.line(line)).join(""), class: "rule boundary" });
  addMarks(surface.rows.caught, diamondPath, 4, "caught");
  addMarks(surface.rows["false alarm"], circlePath, 2.8, "flagged");
  addMarks(surface.rows.missed, diamondPath, 4, "missed");
  addMarks(surface.added, circlePath, 4.5, "probe");
  for (const [x, y] of surface.probes) addSvg(svg, "text", { x: frame.toX(x), y: frame.toY(y), class: "cross" }, "✕");
  svg.setAttribute("aria-label", surface.about);
  svg.style.cursor = surface.takesClicks ? "crosshair" : "";
  svg.onclick = (event) => surface.takesClicks && send(frame.valuesAt(event));
}

/** @param {HTMLElement} root @param {Surface} surface @param {(point: number[]) => void} send */
export function mountSurface(root, surface, send) {
  const observer = new ResizeObserver(() => drawSurface(root, surface, send));
  observer.observe(findOne(root, ".plane", SVGSVGElement));
  addSaveButtons(findOne(root, ".chart", HTMLElement));
  return () => observer.disconnect();
}
