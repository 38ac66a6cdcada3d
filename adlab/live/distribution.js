// The main chart: the rows by score, with the threshold as a line.

import { addSvg, blankChart, setAttributes } from "./dom.js";
import { whole } from "./numbers.js";
import { circlePath, diamondPath } from "./plane.js";
import { addTicks } from "./ticks.js";

/** @import { Model } from "./model.js" */
/** @import { View } from "./types.js" */
/** @typedef {{toX: (x: number) => number, floor: number, height: number}} LaneBox */

const SIDE_EMS = 4.6; // the width of “flagged ▸”
export const INSET = 11; // half of the slider's handle, so that the handle and the line stay one above the other

/**
 * Dots that would overlap are stacked. A tall stack is squeezed to fit the lane.
 * @param {number[]} dots @param {typeof circlePath} shape @param {LaneBox} box
 */
function dotPaths(dots, shape, { toX, floor, height }) {
  const radius = dots.length > 250 ? 2.5 : 3.8;
  /** @type {Map<number, number[]>} */
  const stacks = new Map();
  for (const x of dots.map(toX)) {
    const column = Math.round(x / (2 * radius));
    stacks.set(column, [...(stacks.get(column) ?? []), x]);
  }
  const room = height - 6 - 2 * radius;
  return [...stacks.values()].flatMap((stack) => {
    const spacing = Math.min(2 * radius + 0.5, room / stack.length);
    return stack.map((x, level) => shape(x, floor - radius - 1 - level * spacing, radius));
  });
}

/** @param {number[]} bins @param {LaneBox} box */
function barPaths(bins, { toX, floor, height }) {
  const tallest = Math.max(...bins);
  return bins.flatMap((rows, i) => {
    if (!rows) return [];
    const top = floor - Math.max(2, ((height - 8) * rows) / tallest);
    return `M${toX(i / bins.length)},${floor} V${top} H${toX((i + 1) / bins.length)} V${floor} Z`;
  });
}

/** @param {Model} model */
function lanesOf({ fit, rows }) {
  const { anomaly, normal } = fit.lanes;
  const { nouns } = fit;
  if (!fit.labelled) {
    return [{ lane: normal, kind: "unknown", shape: circlePath, title: `● ${whole(rows)} ${nouns?.rows ?? fit.part}` }];
  }
  return [
    { lane: anomaly, kind: "anomaly", shape: diamondPath, title: `◆ ${whole(fit.anomalies)} ${nouns?.anomalous ?? (fit.anomalies === 1 ? "anomaly" : "anomalies")}` },
    { lane: normal, kind: "normal", shape: circlePath, title: `● ${whole(fit.normals)} ${nouns?.normal ?? "normal"}` },
  ];
}

/** @type {View} */
export function distributionView(root, model) {
  const { svg, width, height, em } = blankChart(root, ".distribution");
  if (!width) return () => {};
  const { ticks } = model.fit;
  /** @param {number} x */
  const toX = (x) => INSET + x * (width - 2 * INSET);
  const top = 1.2 * em;
  const bottom = height - 1.4 * em;
  const shade = addSvg(svg, "rect", { y: 0, height: bottom, class: "shade" });

  const lanes = lanesOf(model);
  const laneHeight = (bottom - top) / lanes.length;
  lanes.forEach(({ lane, kind, shape, title }, i) => {
    const floor = top + (i + 1) * laneHeight;
    const box = { toX, floor, height: laneHeight };
    const paths = "dots" in lane ? dotPaths(lane.dots, shape, box) : barPaths(lane.bins, box);
    addSvg(svg, "line", { x1: 0, x2: width, y1: floor, y2: floor, class: "grid" });
    for (const path of paths) addSvg(svg, "path", { d: path, class: `mark ${kind}` });
    addSvg(svg, "text", { x: width - 4, "text-anchor": "end", y: floor - laneHeight + 1.1 * em, class: "lane" }, title);
  });
  addTicks({ svg, width, height, em }, ticks, toX);

  const line = addSvg(svg, "line", { y1: 0, y2: bottom, class: "rule" });
  const left = addSvg(svg, "text", { y: em, class: "side", "text-anchor": "end" }, "◂ passed");
  const right = addSvg(svg, "text", { y: em, class: "side" }, "flagged ▸");
  return ({ stop }) => {
    const x = toX(stop.x);
    setAttributes(line, { x1: x, x2: x });
    // A word that has no room on its side of the line is left out.
    setAttributes(left, { x: x - 6, visibility: x < SIDE_EMS * em ? "hidden" : "visible" });
    setAttributes(right, { x: x + 6, visibility: width - x < SIDE_EMS * em ? "hidden" : "visible" });
    setAttributes(shade, { x, width: width - x });
  };
}
