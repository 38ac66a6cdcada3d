// What a threshold costs in real use, and the rules that choose by it.

import { leastOf, ratio } from "./model.js";

/** @import { Model } from "./model.js" */
/** @import { Costs, Stop } from "./types.js" */

export const COST_RULES = ["lowest-cost", "within-budget", "cheapest-within-budget"];
const PER_ROWS = 1000;
const ROUNDING_ERROR = 1e-9;

/**
 * Per 1,000 rows, at the prevalence expected in real use. Without both classes only the alerts are known.
 * @param {Model} model @param {Stop} stop @param {Costs} costs
 * @returns {{alerts: number, falseAlarms?: number, misses?: number, cost?: number, precision?: number | null}}
 */
export function workload(model, stop, costs) {
  if (!model.bothClasses) return { alerts: (PER_ROWS * (stop.tp + stop.fp)) / model.rows };
  const anomalies = PER_ROWS * (costs.prevalence ?? model.fit.anomalies / model.rows);
  const caught = (anomalies * stop.tp) / model.fit.anomalies;
  const falseAlarms = ((PER_ROWS - anomalies) * stop.fp) / model.fit.normals;
  const alerts = caught + falseAlarms;
  const misses = anomalies - caught;
  const cost = misses * costs.miss + falseAlarms * costs.false_alarm;
  return { alerts, falseAlarms, misses, cost, precision: ratio(caught, alerts) };
}

/** @param {number} alerts @param {Costs} costs */
export function isWithinBudget(alerts, costs) {
  return alerts <= costs.capacity + ROUNDING_ERROR;
}

/**
 * Among equally good stops, the one with the fewest alerts wins.
 * @param {Model} model @param {string} rule @param {Costs} costs
 */
export function stopByCost(model, rule, costs) {
  const stops = model.strictestFirst;
  /** @param {Stop} stop */
  const costOf = (stop) => workload(model, stop, costs).cost ?? 0;
  if (rule === "lowest-cost") return leastOf(stops, costOf);
  const affordable = stops.filter((stop) => isWithinBudget(workload(model, stop, costs).alerts, costs));
  if (rule === "within-budget") return leastOf(affordable, (stop) => (model.fit.anomalies ? -stop.tp : -stop.fp));
  const lowest = Math.min(...affordable.map(costOf));
  return affordable.filter((stop) => costOf(stop) <= lowest * (1 + ROUNDING_ERROR))[0];
}
