// Two axes with rows as points: the frame, the marks, and the line along which a grid of scores crosses a level.

import { addSvg, blankChart } from "./dom.js";
import { ticksThatFit, tickTexts } from "./ticks.js";

/** @import { Grid, Plane } from "./types.js" */

const TICK_STEPS = [1, 2, 5, 10];

/** @param {number} x @param {number} y @param {number} radius */
export function diamondPath(x, y, radius) {
  const reach = radius + 1;
  return `M${x},${y - reach} L${x + reach},${y} L${x},${y + reach} L${x - reach},${y} Z`;
}

/** @param {number} x @param {number} y @param {number} radius */
export function circlePath(x, y, radius) {
  const arc = `A${radius},${radius} 0 1 0`;
  return `M${x - radius},${y} ${arc} ${x + radius},${y} ${arc} ${x - radius},${y}`;
}

/** @param {number} low @param {number} high */
function roundValues(low, high) {
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * (TICK_STEPS.find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step + 0);
}

export class Frame {
  /** @param {Element} root @param {string} selector @param {Plane} plane @param {boolean} isBare With no words. */
  constructor(root, selector, { axes, isEqual }, isBare = false) {
    const { svg, width, height, em } = blankChart(root, selector);
    const [across, up] = axes;
    this.svg = svg;
    this.axes = axes;
    this.left = isBare ? 1 : (up.hasTicks ? 4.6 : 1.6) * em;
    this.floor = height - (isBare ? 1 : (across.hasTicks ? 2.7 : 1.6) * em);
    this.scales = [(width - this.left - 6) / (across.high - across.low), (this.floor - 2) / (up.high - up.low)];
    if (isEqual) this.scales.fill(Math.min(...this.scales));
    const right = this.toX(across.high);
    const top = this.toY(up.high);
    this.box = { x: this.left, y: top, width: right - this.left, height: this.floor - top };
    this.isOnScreen = this.box.width > 0;
    addSvg(svg, "path", { d: `M${this.left},${top}H${right}V${this.floor}H${this.left}Z`, class: "grid", fill: "none" });
    if (isBare) return;
    addSvg(svg, "text", { x: (this.left + right) / 2, y: height - 4, class: "middle" }, across.title);
    const turned = `translate(${em},${(top + this.floor) / 2}) rotate(-90)`;
    addSvg(svg, "text", { transform: turned, class: "middle" }, up.title);
    const [xs, ys] = axes.map(({ low, high, hasTicks }) => (hasTicks ? roundValues(low, high) : []));
    const along = tickTexts(xs).map((text, i) => ({ x: this.toX(xs[i]), text }));
    for (const { x, text } of ticksThatFit(along, width, em)) {
      addSvg(svg, "text", { x, y: this.floor + 1.1 * em, class: "middle" }, text);
    }
    tickTexts(ys).forEach((text, i) => addSvg(svg, "text", { x: this.left - 4, y: this.toY(ys[i]) + 4, "text-anchor": "end" }, text));
  }

  /** @param {number} x */
  toX(x) {
    return Math.round(10 * (this.left + (x - this.axes[0].low) * this.scales[0])) / 10;
  }

  /** @param {number} y */
  toY(y) {
    return Math.round(10 * (this.floor - (y - this.axes[1].low) * this.scales[1])) / 10;
  }

  /**
   * The values under the pointer, kept inside the frame.
   * @param {MouseEvent} event
   */
  valuesAt({ clientX, clientY }) {
    const box = this.svg.getBoundingClientRect();
    const pixels = [clientX - box.left - this.left, this.floor - (clientY - box.top)];
    return this.axes.map(({ low, high }, i) => Math.min(high, Math.max(low, low + pixels[i] / this.scales[i])));
  }

  /** @param {number[][]} corners */
  line(corners) {
    return `M${corners.map(([x, y]) => `${this.toX(x)},${this.toY(y)}`).join("L")}`;
  }
}

/**
 * Marching squares: in each cell, the places on its sides where the score crosses the level are joined in pairs.
 * @param {Grid} grid @param {number} level
 */
export function contour({ x, y, scores }, level) {
  const segments = [];
  for (let row = 0; row + 1 < y.length; row++) {
    for (let column = 0; column + 1 < x.length; column++) {
      const corners = [[row, column], [row, column + 1], [row + 1, column + 1], [row + 1, column]];
      const crossings = [];
      for (let side = 0; side < 4; side++) {
        const [fromRow, fromColumn] = corners[side];
        const [toRow, toColumn] = corners[(side + 1) % 4];
        const from = scores[fromRow][fromColumn];
        const to = scores[toRow][toColumn];
        if (from > level === to > level) continue;
        const share = (level - from) / (to - from);
        crossings.push([
          x[fromColumn] + share * (x[toColumn] - x[fromColumn]),
          y[fromRow] + share * (y[toRow] - y[fromRow]),
        ]);
      }
      while (crossings.length) segments.push(crossings.splice(0, 2));
    }
  }
  return segments;
}
