// Places along a quantity's axis, and the parts of it that a rule flags.

import { leastOf } from "./model.js";
import { NO, OPPOSITE, UNKNOWN, YES } from "./rule_flags.js";

/** @import { Limit, Logic, RuleTable, ValueAxis } from "./rule_types.js" */

/** @type {Record<Limit["operator"], (value: number, limit: number) => boolean>} */
const MEETS = {
  ">": (value, limit) => value > limit,
  ">=": (value, limit) => value >= limit,
  "<": (value, limit) => value < limit,
  "<=": (value, limit) => value <= limit,
};

/**
 * From 0 to 1. A value beyond the axis lies at its end.
 * @param {ValueAxis} axis @param {number} value
 */
export function placeOn({ low, high, centre, scale }, value) {
  const stretched = scale ? Math.asinh((value - centre) / scale) : value;
  return Math.min(1, Math.max(0, (stretched - low) / (high - low)));
}

/** @param {ValueAxis} axis @param {number} place */
export function stopNear(axis, place) {
  return leastOf(axis.stops, (stop) => Math.abs(placeOn(axis, stop) - place));
}

/**
 * @param {ValueAxis} axis @param {number} from
 * @param {number} steps Up if positive, and down if negative.
 */
export function stopAfter({ stops }, from, steps) {
  const ahead = steps > 0 ? stops.filter((stop) => stop > from) : stops.filter((stop) => stop < from).reverse();
  return ahead[Math.min(Math.abs(steps), ahead.length) - 1] ?? from;
}

/**
 * The rule's truth for a row with this value on one chart.
 * @param {Logic} logic @param {(limit: number) => number | null} truthOfLimit Null for another chart's limit.
 * @param {number | null} others The truth of all other tests. With null, they are left out.
 * @returns {number | null}
 */
function truthOnChart(logic, truthOfLimit, others) {
  if (!("parts" in logic)) return (logic.kind === "limit" ? truthOfLimit(logic.index) : null) ?? others;
  const parts = logic.parts.flatMap((part) => truthOnChart(part, truthOfLimit, others) ?? []);
  if (!parts.length) return null;
  if (logic.kind === "not") return OPPOSITE[parts[0]];
  return logic.kind === "all" ? Math.min(...parts) : Math.max(...parts);
}

/**
 * The stretches of a chart that count towards a flag. In one that `isEnough`, no other condition is needed.
 * @param {RuleTable} table @param {number} chart @param {number[]} values Of all limits.
 */
export function flaggedStretches({ logic, limits }, chart, values) {
  const cuts = [-Infinity, ...values.filter((_, i) => limits[i].chart === chart).sort((a, b) => a - b), Infinity];
  return cuts.slice(1).flatMap((to, i) => {
    const from = cuts[i];
    /** @param {number} index */
    const truthOfLimit = (index) => {
      if (limits[index].chart !== chart) return null;
      return MEETS[limits[index].operator](from / 2 + to / 2, values[index]) ? YES : NO;
    };
    if (from === to || truthOnChart(logic, truthOfLimit, null) !== YES) return [];
    return [{ from, to, isEnough: truthOnChart(logic, truthOfLimit, UNKNOWN) === YES }];
  });
}
