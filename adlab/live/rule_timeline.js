// A series under a rule. The flagged stretches light up, and the limits lie across the quantity that was last moved.

import { addSvg, blankChart, findOne } from "./dom.js";
import { unpack } from "./rule_flags.js";
import { placeOn } from "./rule_scale.js";
import { eventSentence, runsOf, timeText } from "./timeline_words.js";
import { addSaveButtons } from "./saving.js";

/** @import { RowsInTime, RuleView } from "./rule_types.js" */

/**
 * Gives the function that counts events as `EventFigures` in series/events.py does.
 * @param {RowsInTime} rows In order of time.
 */
export function eventCounter(rows) {
  const packed = [rows.places, rows.units, rows.isNormal, rows.incidents, rows.waits];
  const [places, units, isNormal, incidents, waits] = packed.map(unpack);
  /** @param {Uint8Array} isFlagged @param {number} gap */
  return (isFlagged, gap) => {
    let [events, falseAlarms, caught, waited] = [0, 0, 0, 0];
    let last = -1;
    for (let row = 0; row < isFlagged.length; row++) {
      if (!isFlagged[row]) continue;
      if (last < 0 || units[row] !== units[last] || places[row] - places[last] > gap + 1) {
        events++;
        falseAlarms += isNormal[row];
      }
      if (incidents[row] && (last < 0 || incidents[row] !== incidents[last])) {
        caught++;
        waited += waits[row];
      }
      last = row;
    }
    return { events, falseAlarms, caught, delay: waited / Math.max(caught, 1) };
  };
}

/** @type {RuleView} */
export function ruleTimelineView(root, model) {
  const { timeline: series, charts, limits } = model.table;
  const box = findOne(root, ".timeline", HTMLElement);
  box.hidden = !series;
  if (!series) return () => {};
  addSaveButtons(box);
  const { svg, width, height, em } = blankChart(box, "svg");
  const still = blankChart(box, "svg + svg").svg; // a layer of its own, which a drag does not paint again
  const sentence = findOne(box, ".events", HTMLElement);
  const buckets = series.times.map((_, i) => i);
  const last = buckets.length - 1;
  // Several units lie side by side, so only one unit can be drawn to the scale of time.
  const places = series.units ? buckets : series.times;
  const span = places[last] - places[0] || 1;
  const xs = places.map((place) => ((place - places[0]) / span) * (width - 2));
  const floor = height - 1.4 * em;
  /** @param {number[]} indices @param {number} top */
  const bands = (indices, top) =>
    runsOf(indices)
      .map(([from, to]) => `M${xs[from]},${top}H${Math.max(xs[Math.min(to + 1, last)], xs[from] + 2)}V${floor}H${xs[from]}Z`)
      .join("");
  addSvg(svg, "path", { d: bands(series.incident, 0), class: "incident" });
  const lit = addSvg(svg, "path", { class: "lit" });
  const lines = addSvg(svg, "path", { class: "rule thin" });
  const signal = addSvg(still, "path", { class: "signal" });
  const title = addSvg(still, "text", { x: 3, y: em, class: "lane" });
  const ticks = Math.max(1, Math.floor(width / (16 * em)));
  for (let tick = 0; tick <= ticks; tick++) {
    const bucket = Math.round((tick * last) / ticks);
    const anchor = tick === 0 ? "start" : tick === ticks ? "end" : "middle";
    addSvg(still, "text", { x: xs[bucket], y: height - 3, "text-anchor": anchor }, timeText(series, bucket, span));
  }
  const tally = model.addTally(unpack(series.buckets), buckets.length);
  const strip = charts.length ? floor - em : 0; // the flags lie in a strip under the signal
  /** @param {number} chart @param {number | null} value */
  const toY = (chart, value) => ((1 - placeOn(charts[chart].axis, Number(value))) * strip).toFixed(1);
  const countEvents = series.rows && eventCounter(series.rows);
  let shown = -1;

  return () => {
    lit.setAttribute("d", bands(buckets.filter((bucket) => tally.flagged[bucket] > 0.5), strip));
    const figures = countEvents?.(model.flags.isFlagged, model.saved.gap) ?? model.saved.events;
    sentence.textContent = figures && eventSentence(series, figures, model.saved.nouns);
    sentence.classList.toggle("stale", !countEvents && !model.isAtSavedLimits);
    if (!charts.length) return;
    const { chart } = limits[model.lastMoved];
    const own = model.limits.filter((_, index) => limits[index].chart === chart);
    lines.setAttribute("d", own.map((limit) => `M0,${toY(chart, limit)}H${width}`).join(""));
    if (chart === shown) return;
    shown = chart;
    const [lows, highs] = [series.lows[chart], series.highs[chart]];
    const known = buckets.filter((bucket) => lows[bucket] !== null);
    const corners = known.map((i) => `${xs[i].toFixed(1)},${toY(chart, lows[i])}V${toY(chart, highs[i])}`);
    signal.setAttribute("d", known.length ? `M${corners.join("L")}` : "");
    title.textContent = charts[chart].title;
  };
}
