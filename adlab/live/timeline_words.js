// Events and times in words, for the timelines of a score and of a rule.

import { leastOf } from "./model.js";
import { amount, whole } from "./numbers.js";

/** @import { Model } from "./model.js" */
/** @import { Choice, Timeline } from "./types.js" */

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
export function eventFigures(model, series, { stop, exact }) {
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

/** @param {{times: number[], isDated: boolean, units: string[] | null}} series @param {number} bucket @param {number} span */
export function timeText({ times, isDated, units }, bucket, span) {
  const stamp = () => new Date(1000 * times[bucket]).toISOString().replace("T", " ");
  const time = isDated ? stamp().slice(0, span > 30 * 86400 ? 10 : 16) : times[bucket].toLocaleString("en");
  return units ? `${units[bucket]}, ${time}` : time;
}
