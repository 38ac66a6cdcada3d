// A point that can be dragged over two features, with the lines along which a detector judges it.

import { addSvg, drawOnResize, findOne, setAttributes } from "./dom.js";
import { circlePath, contour, Frame } from "./plane.js";
import { addSaveButtons } from "./saving.js";

/** @import { Probe } from "./types.js" */

/** @param {HTMLElement} root @param {Probe} probe @param {(point: number[]) => void} send */
function drawProbe(root, probe, send) {
  const frame = new Frame(root, ".plane", probe);
  const { svg } = frame;
  /** @param {number[][][]} lines @param {string} style */
  const addLines = (lines, style) => addSvg(svg, "path", { d: lines.map((line) => frame.line(line)).join(""), class: style });
  const rows = probe.x.map((x, i) => circlePath(frame.toX(x), frame.toY(probe.y[i]), 2.6));
  addSvg(svg, "path", { d: rows.join(""), class: "mark normal" });
  addLines(contour(probe.grid, probe.threshold), "rule boundary");
  const working = addLines([...probe.lines, ...(probe.level === null ? [] : contour(probe.grid, probe.level))], "working");
  const point = addSvg(svg, "circle", { r: 9, class: "probe", "data-testid": "adlab-probe" });
  /** @param {number[]} values */
  const place = ([x, y]) => setAttributes(point, { cx: frame.toX(x), cy: frame.toY(y) });
  place(probe.point);
  svg.onpointerdown = (event) => {
    svg.setPointerCapture(event.pointerId);
    working.remove();
    place(frame.valuesAt(event));
  };
  svg.onpointermove = (event) => svg.hasPointerCapture(event.pointerId) && place(frame.valuesAt(event));
  svg.onpointerup = (event) => send(frame.valuesAt(event));
}

/** @param {HTMLElement} root @param {Probe} probe @param {(point: number[]) => void} send */
export function mountProbe(root, probe, send) {
  addSaveButtons(findOne(root, ".chart", HTMLElement));
  return drawOnResize([findOne(root, ".plane", SVGSVGElement)], () => drawProbe(root, probe, send));
}
