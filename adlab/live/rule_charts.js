// A chart for each quantity, with a line and a handle for each of its limits.

import { addHtml, addSvg, blankChart, findOne, setAttributes } from "./dom.js";
import { followDrags } from "./drag.js";
import { leastOf } from "./model.js";
import { drawLanes } from "./rule_lanes.js";
import { flaggedStretches, placeOn, stopAfter, stopNear } from "./rule_scale.js";
import { addSaveButtons } from "./saving.js";
import { ticksThatFit, tickTexts } from "./ticks.js";

/** @import { RuleModel } from "./rule_model.js" */
/** @import { Hands, RuleView, ValueAxis } from "./rule_types.js" */

const STEM_PX = 8; // between the handles and the lanes
const HANDLE_GAP_PX = 3;

/** @type {Record<string, number>} */
const STOPS_BY_KEY = {
  ...{ ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 },
  ...{ PageUp: 10, PageDown: -10, End: Infinity, Home: -Infinity },
};

/**
 * Moves labels apart until none overlaps or leaves the chart.
 * @param {number[]} wanted Their middles. @param {number[]} widths @param {number} room
 */
export function spreadOut(wanted, widths, room) {
  const order = wanted.map((_, i) => i).sort((one, other) => wanted[one] - wanted[other]);
  const middles = [...wanted];
  let edge = 0;
  for (const i of order) {
    middles[i] = Math.max(middles[i], edge + widths[i] / 2);
    edge = middles[i] + widths[i] / 2 + HANDLE_GAP_PX;
  }
  edge = room;
  for (const i of order.reverse()) {
    middles[i] = Math.min(middles[i], edge - widths[i] / 2);
    edge = middles[i] - widths[i] / 2 - HANDLE_GAP_PX;
  }
  return middles;
}

/** @param {ValueAxis} axis @param {number} width */
function ticksAlong(axis, width) {
  return tickTexts(axis.ticks).map((text, i) => ({ x: width * placeOn(axis, axis.ticks[i]), text }));
}

/**
 * The parts that stay when the chart is drawn afresh, so that a drag or the focus is never lost.
 * @param {Element} parent @param {RuleModel} model @param {number} chart @param {Hands} hands
 */
function addChart(parent, { table }, chart, hands) {
  const { title } = table.charts[chart];
  const box = addHtml(parent, "div", { class: "chart", "data-testid": "adlab-rule-chart" });
  const heading = addHtml(box, "p", { class: "title" });
  addHtml(heading, "b", {}, title);
  addHtml(heading, "span");
  const area = /** @type {HTMLElement} */ (addHtml(box, "div", { class: "area" }));
  const handles = addHtml(area, "div", { class: "handles" });
  addSvg(area, "svg", { role: "img", "aria-label": `The values of ${title}, and the rule's limits` });
  table.limits.forEach((limit, index) => {
    if (limit.chart !== chart) return;
    const attributes = { role: "slider", tabindex: 0, "aria-label": limit.name, "data-limit": index };
    const handle = addHtml(handles, "span", { class: "handle", "data-testid": "adlab-handle", ...attributes });
    for (const start of ["pointerenter", "focus"]) handle.addEventListener(start, () => hands.point(index));
    for (const end of ["pointerleave", "blur"]) handle.addEventListener(end, () => hands.point(null));
  });
  addSaveButtons(/** @type {HTMLElement} */ (box));
}

/** One chart's limits, and the ways to move them. */
class LimitChart {
  /** The limit that is being dragged, and how far from its line the pointer took hold of it. */
  held = { index: 0, offset: 0 };
  /** @type {number | null} */
  restingAt = null;

  /** @param {HTMLElement} box @param {number} chart @param {RuleModel} model @param {Hands} hands */
  constructor(box, chart, model, hands) {
    this.box = box;
    this.chart = chart;
    this.model = model;
    this.area = findOne(box, ".area", HTMLElement);
    this.handles = /** @type {HTMLElement[]} */ ([...findOne(box, ".handles", HTMLElement).children]);
    this.indices = this.handles.map((handle) => Number(handle.dataset.limit));
    this.listen(hands);
  }

  get axis() {
    return this.model.table.charts[this.chart].axis;
  }

  /** @param {Hands} hands */
  listen(hands) {
    const { area } = this;
    area.addEventListener("pointerdown", (event) => {
      const x = event.clientX - area.getBoundingClientRect().left;
      /** @param {number} index */
      const offsetOf = (index) => x - area.clientWidth * placeOn(this.axis, this.model.limits[index]);
      const onHandle = this.handles.indexOf(/** @type {HTMLElement} */ (event.target));
      const index = onHandle < 0 ? leastOf(this.indices, (each) => Math.abs(offsetOf(each))) : this.indices[onHandle];
      this.held = { index, offset: onHandle < 0 ? 0 : offsetOf(index) };
      this.restingAt = onHandle < 0 ? null : x;
    });
    // The handle takes the focus, so that the arrow keys go on from where a drag ended.
    area.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.handles[this.indices.indexOf(this.held.index)].focus({ preventScroll: true });
    });
    /** @param {number} x */
    const dragTo = (x) => {
      if (x === this.restingAt) return; // a click on a handle must not round a typed limit
      this.restingAt = null;
      hands.point(this.held.index);
      hands.move(this.held.index, stopNear(this.axis, (x - this.held.offset) / area.clientWidth));
    };
    followDrags(area, dragTo, hands.release);
    this.handles.forEach((handle, i) =>
      handle.addEventListener("keydown", (event) => {
        if (!(event.key in STOPS_BY_KEY) || event.altKey || event.metaKey) return; // with these, an arrow means Back
        event.preventDefault();
        const index = this.indices[i];
        hands.moveByKey(index, stopAfter(this.axis, this.model.limits[index], STOPS_BY_KEY[event.key]));
      }),
    );
  }

  /** @param {RuleModel} model */
  draw(model) {
    this.model = model;
    const { axis, chart, handles, indices } = this;
    const { svg, width, height, em } = blankChart(this.box, ".area svg");
    if (!width) return () => {};
    /** @param {number} value */
    const toX = (value) => width * placeOn(axis, value);
    const floor = height - 1.4 * em;
    const shades = ["enough", "needs-more"].map((kind) => addSvg(svg, "path", { class: `shade ${kind}` }));
    const lanes = drawLanes(svg, model, chart, { toX, floor, height: floor - STEM_PX, width });
    const notes = [axis.scale ? "stretched scale" : "", lanes.note];
    findOne(this.box, ".title span", HTMLElement).textContent = notes.filter(Boolean).join(" · ");
    for (const { x, text } of ticksThatFit(ticksAlong(axis, width), width, em)) {
      addSvg(svg, "path", { d: `M${x},${floor}v4`, class: "grid" });
      addSvg(svg, "text", { x, y: height - 3, class: "middle" }, text);
    }
    const lines = indices.map((index) => addSvg(svg, "path", { class: "rule", "data-limit": index }));
    const letter = parseFloat(getComputedStyle(handles[0]).fontSize);
    let shown = "";
    return () => {
      lanes.redraw();
      const values = indices.map((index) => model.limits[index]);
      if (String(values) === shown) return; // the limit that moved is on another chart
      shown = String(values);
      const widths = values.map((value) => letter * (1.5 + 0.58 * String(value).length));
      spreadOut(values.map(toX), widths, width).forEach((middle, i) => {
        handles[i].textContent = String(values[i]);
        Object.assign(handles[i].style, { width: `${widths[i]}px`, left: `${middle - widths[i] / 2}px` });
        const [least, most] = [Math.min(axis.stops[0], values[i]), Math.max(...axis.stops.slice(-1), values[i])];
        setAttributes(handles[i], { "aria-valuenow": values[i], "aria-valuemin": least, "aria-valuemax": most });
        lines[i].setAttribute("d", `M${middle},0L${toX(values[i])},${STEM_PX}V${floor}`);
      });
      const stretches = flaggedStretches(model.table, chart, model.limits);
      [true, false].forEach((isEnough, i) => {
        const own = stretches.filter((stretch) => stretch.isEnough === isEnough);
        shades[i].setAttribute("d", own.map(({ from, to }) => `M${toX(from)},${STEM_PX}H${toX(to)}V${floor}H${toX(from)}Z`).join(""));
      });
    };
  }
}

/** @type {RuleView} */
export function ruleChartsView(root, model, hands) {
  /** @type {HTMLElement & {key?: string, charts?: LimitChart[]}} */
  const grid = findOne(root, ".rule-charts", HTMLElement);
  if (grid.key !== model.saved.key || !grid.charts) {
    grid.key = model.saved.key;
    grid.replaceChildren();
    grid.dataset.charts = String(model.table.charts.length);
    grid.charts = model.table.charts.map((_, chart) => {
      addChart(grid, model, chart, hands);
      return new LimitChart(/** @type {HTMLElement} */ (grid.lastElementChild), chart, model, hands);
    });
  }
  const redraws = grid.charts.map((chart) => chart.draw(model));
  return () => redraws.forEach((redraw) => redraw());
}
