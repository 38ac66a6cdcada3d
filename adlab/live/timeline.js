// A series against its dates. Flagged stretches light up as the threshold moves, and a drag zooms in.

import { addSvg, blankChart, findOne, setAttributes } from "./dom.js";
import { followDrags } from "./drag.js";
import { leastOf } from "./model.js";
import { amount, whole } from "./numbers.js";

/** @import { Model } from "./model.js" */
/** @import { Choice, Redraw, Timeline, View } from "./types.js" */

const FEWEST_BUCKETS = 8;
const DURATIONS = /** @type {const} */ ([[86400, "days"], [3600, "hours"], [60, "minutes"], [1, "seconds"]]);

/** @param {number} seconds */
export function duration(seconds) {
  const [size, name] = DURATIONS.find(([size]) => seconds >= 2 * size) ?? DURATIONS[3];
  return `${whole(seconds / size)} ${name}`;
}

/**
 * The first and last index of each unbroken run.
 * @param {number[]} indices
 */
export function runsOf(indices) {
  /** @type {[number, number][]} */
  const runs = [];
  for (const index of indices) {
    const last = runs.at(-1);
    if (last && last[1] === index - 1) last[1] = index;
    else runs.push([index, index]);
  }
  return runs;
}

/**
 * The server's own figures for its threshold. During a drag, those that it computed for each stop.
 * @param {Model} model @param {Timeline} series @param {Choice} choice
 */
function eventFigures(model, series, { stop, exact }) {
  if (exact?.score === stop.score) return exact.figures;
  const index = model.stops.indexOf(leastOf(model.stops, (each) => Math.abs(each.score - stop.score)));
  return Object.fromEntries(Object.entries(series.figures).map(([name, values]) => [name, values[index]]));
}

/**
 * @param {Pick<Timeline, "incidents" | "days" | "allDays" | "isDated" | "hidesLabels">} series
 * @param {Record<string, number>} figures
 */
export function eventSentence({ incidents, days, allDays, isDated, hidesLabels }, { events, caught, falseAlarms, delay }) {
  const weekly = isDated && allDays >= 7 ? `, or ${amount((7 * events) / allDays)} a week` : "";
  const opening = `${whole(events)} ${events === 1 ? "event" : "events"}${weekly}.`;
  if (!incidents) return opening;
  const rate = isDated ? `${amount(falseAlarms / days)} false alarms per day` : `${whole(falseAlarms)} false alarms`;
  const late = caught ? `, after ${isDated ? duration(delay) : `${amount(delay)} units of time`} on average` : "";
  const where = hidesLabels ? "Outside the test rows, " : "";
  return `${opening} ${where}${whole(caught)} of ${whole(incidents)} incidents are caught${late}, with ${rate}.`;
}

/** @param {Pick<Timeline, "times" | "isDated" | "units">} series @param {number} bucket @param {number} span */
export function timeText({ times, isDated, units }, bucket, span) {
  const stamp = () => new Date(1000 * times[bucket]).toISOString().replace("T", " ");
  const time = isDated ? stamp().slice(0, span > 30 * 86400 ? 10 : 16) : times[bucket].toLocaleString("en");
  return units ? `${units[bucket]}, ${time}` : time;
}

/**
 * @param {HTMLElement} root @param {Model} model @param {Timeline} series @param {[number, number]} zoom
 * @returns {{redraw: Redraw, bucketAt: (x: number) => number}}
 */
function drawStretch(root, model, series, [first, last]) {
  const { svg, width, height, em } = blankChart(root, ".timeline svg");
  const buckets = Array.from({ length: last - first + 1 }, (_, i) => first + i);
  // Several units lie side by side, so only one unit can be drawn to the scale of time.
  const places = series.units ? series.times.map((_, i) => i) : series.times;
  const span = places[last] - places[first] || 1;
  /** @param {number} bucket */
  const toX = (bucket) => ((places[bucket] - places[first]) / span) * (width - 2);
  const floor = height - 1.4 * em;
  const middle = 0.58 * floor;
  /** @param {number[]} indices @param {number} top */
  const bands = (indices, top) =>
    runsOf(indices)
      .map(([from, to]) => `M${toX(from)},${top}H${Math.max(toX(Math.min(to + 1, last)), toX(from) + 2)}V${floor}H${toX(from)}Z`)
      .join("");
  const incidents = series.incident.filter((bucket) => bucket >= first && bucket <= last);
  addSvg(svg, "path", { d: bands(incidents, 0), class: "incident" });
  const lit = addSvg(svg, "path", { class: "lit" });

  const known = buckets.filter((bucket) => series.low[bucket] !== null);
  const least = Math.min(...known.map((bucket) => Number(series.low[bucket])));
  const most = Math.max(...known.map((bucket) => Number(series.high[bucket])));
  /** @param {number | null} value */
  const signalY = (value) => (middle - 4 - ((Number(value) - least) / (most - least || 1)) * (middle - 6)).toFixed(1);
  const corners = known.map((i) => `${toX(i).toFixed(1)},${signalY(series.low[i])}V${signalY(series.high[i])}`);
  /** @param {number} x A place along the slider. */
  const scoreY = (x) => floor - (model.fit.flagsLeft ? 1 - x : x) * (floor - middle);
  const peaks = buckets.map((i) => `${toX(i).toFixed(1)},${scoreY(series.heights[i]).toFixed(1)}`);
  // The lines never change during a drag, so they lie on a layer of their own that is not painted again.
  const still = blankChart(root, ".timeline svg + svg").svg;
  if (known.length) addSvg(still, "path", { d: `M${corners.join("L")}`, class: "signal" });
  addSvg(still, "path", { d: `M${peaks.join("L")}`, class: "signal score" });
  addSvg(still, "text", { x: 3, y: em, class: "lane" }, `${series.signal}, ${least} to ${most}`);
  addSvg(still, "text", { x: 3, y: middle + em, class: "lane" }, "Score");
  /** @param {number} x */
  const bucketAt = (x) => leastOf(buckets, (bucket) => Math.abs(toX(bucket) - x));
  const ticks = Math.max(1, Math.floor(width / (16 * em)));
  for (let tick = 0; tick <= ticks; tick++) {
    const bucket = bucketAt((tick * width) / ticks);
    const anchor = tick === 0 ? "start" : tick === ticks ? "end" : "middle";
    addSvg(still, "text", { x: toX(bucket), y: height - 3, "text-anchor": anchor }, timeText(series, bucket, span));
  }
  const line = addSvg(svg, "line", { x1: 0, x2: width, class: "rule thin" });
  return {
    bucketAt,
    redraw({ stop }) {
      lit.setAttribute("d", bands(buckets.filter((bucket) => series.peaks[bucket] > stop.score), middle));
      setAttributes(line, { y1: scoreY(stop.x), y2: scoreY(stop.x) });
    },
  };
}

/** @type {View} */
export function timelineView(root, model) {
  const series = model.panel?.kind === "timeline" ? model.panel : null;
  const box = findOne(root, ".timeline", HTMLElement);
  box.hidden = !series;
  if (!series) return () => {};
  const sentence = findOne(box, ".events", HTMLElement);
  const zoomOut = findOne(box, "button", HTMLButtonElement);
  const selection = findOne(box, ".selection", HTMLElement);
  // A fresh copy has none of the listeners of an earlier drawing.
  const old = findOne(box, ".surface", HTMLElement);
  const surface = /** @type {HTMLElement} */ (old.cloneNode());
  old.replaceWith(surface);
  /** @type {[number, number]} */
  const all = [0, series.times.length - 1];
  let drawn = drawStretch(root, model, series, series.zoom ?? all);
  /** @type {Choice} */
  let current;
  /** @type {number[]} */
  let dragged = [];

  /** @param {[number, number] | undefined} zoom */
  const zoomTo = (zoom) => {
    series.zoom = zoom;
    zoomOut.hidden = !zoom;
    drawn = drawStretch(root, model, series, zoom ?? all);
    drawn.redraw(current);
  };
  /** @param {number} x */
  const select = (x) => {
    dragged = [dragged[0] ?? x, x];
    Object.assign(selection.style, { left: `${Math.min(...dragged)}px`, width: `${Math.abs(x - dragged[0])}px` });
  };
  followDrags(surface, select, () => {
    const [from, to] = [Math.min(...dragged), Math.max(...dragged)].map(drawn.bucketAt);
    dragged = [];
    selection.style.width = "0";
    if (to - from >= FEWEST_BUCKETS) zoomTo([from, to]);
  });
  zoomOut.hidden = !series.zoom;
  zoomOut.onclick = () => zoomTo(undefined);
  return (choice) => {
    const figures = eventFigures(model, series, choice);
    current = choice;
    box.dataset.events = String(figures.events);
    sentence.textContent = eventSentence(series, figures);
    drawn.redraw(choice);
  };
}
