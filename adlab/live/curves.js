// The two small charts: each metric against the threshold, and precision against recall.

import { addSvg, blankChart, setAttributes } from "./dom.js";
import { percent } from "./numbers.js";
import { addTicks } from "./ticks.js";

/** @import { View } from "./types.js" */
/** @typedef {{x: number | null, y: number | null}} Point A point with an undefined figure is not drawn. */

const PERCENT_TICKS = [0, 0.5, 1];
const CURVE_METRICS = /** @type {const} */ (["precision", "recall", "f1"]);

/** A chart whose two axes run from 0 to 1. */
class UnitChart {
  /** @param {HTMLElement} root @param {string} selector */
  constructor(root, selector) {
    this.box = blankChart(root, selector);
    for (const share of PERCENT_TICKS) {
      const y = this.toY(share);
      // The lowest stands on its line, clear of the first tick beneath.
      const label = { x: this.toX(0) - 5, y: share ? y + 4 : y - 1, class: "tick", "text-anchor": "end" };
      addSvg(this.box.svg, "line", { x1: this.toX(0), x2: this.toX(1), y1: y, y2: y, class: "grid" });
      addSvg(this.box.svg, "text", label, percent(share));
    }
  }

  /** @param {number} x */
  toX(x) {
    const { width, em } = this.box;
    return 3 * em + x * (width - 4.5 * em);
  }

  /** @param {number} y */
  toY(y) {
    const { height, em } = this.box;
    return 7 + (1 - y) * (height - 7 - 1.5 * em);
  }

  /**
   * Gives the function that moves the curve's marker.
   * @param {Point[]} points @param {string} style
   * @returns {(point: Point) => void}
   */
  addCurve(points, style) {
    const corners = points.flatMap(({ x, y }) => {
      if (x === null || y === null) return [];
      return `${this.toX(x).toFixed(1)},${this.toY(y).toFixed(1)}`;
    });
    if (corners.length) addSvg(this.box.svg, "path", { d: `M${corners.join("L")}`, class: `curve ${style}` });
    const marker = addSvg(this.box.svg, "circle", { class: "marker" });
    return ({ x, y }) => {
      if (x === null || y === null) setAttributes(marker, { r: 0 });
      else setAttributes(marker, { cx: this.toX(x), cy: this.toY(y), r: 5 });
    };
  }
}

/** @type {View} */
export function metricCurvesView(root, model) {
  const chart = new UnitChart(root, ".metric-curves");
  addTicks(chart.box, model.fit.ticks, (x) => chart.toX(x));
  const line = addSvg(chart.box.svg, "line", { y1: chart.toY(0), y2: chart.toY(1), class: "rule" });
  const curves = CURVE_METRICS.map((metric) => {
    const points = model.stops.map((stop) => ({ x: stop.x, y: model.figures(stop)[metric] }));
    return { metric, moveMarker: chart.addCurve(points, metric) };
  });
  return ({ stop }) => {
    setAttributes(line, { x1: chart.toX(stop.x), x2: chart.toX(stop.x) });
    for (const { metric, moveMarker } of curves) moveMarker({ x: stop.x, y: model.figures(stop)[metric] });
  };
}

/** @type {View} */
export function tradeOffView(root, model) {
  const chart = new UnitChart(root, ".trade-off");
  addTicks(chart.box, PERCENT_TICKS.map((x) => [x, percent(x)]), (x) => chart.toX(x));
  /** @param {import("./types.js").Stop} stop */
  const pointAt = (stop) => {
    const { recall, precision } = model.figures(stop);
    return { x: recall, y: precision };
  };
  const moveMarker = chart.addCurve(model.stops.map(pointAt), "f1");
  return ({ stop }) => moveMarker(pointAt(stop));
}
