// Events and times in words, for the timelines of a score and of a rule.

import { leastOf } from "./model.js";
import { isOrAre, whole } from "./numbers.js";

/** @import { Model } from "./model.js" */
/** @import { Choice, Nouns, Timeline } from "./types.js" */

const DURATIONS = /** @type {const} */ ([[86400, "day"], [3600, "hour"], [60, "minute"], [1, "second"]]);
const FEWEST_DAYS = 2; // for a rate per day, as in series/cover.py

/** @param {number} value */
function twoDigits(value) {
  return value >= 10 ? whole(value) : String(Number(value.toPrecision(2)));
}

/** @param {string} number @param {string} noun */
function withNoun(number, noun) {
  return `${number} ${noun}${number === "1" ? "" : "s"}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  const [size, name] = DURATIONS.find(([size]) => seconds >= 2 * size) ?? DURATIONS[3];
  return withNoun(twoDigits(seconds / size), name);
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
 * The same as `EventFigures.sentence` in Python.
 * @param {Pick<Timeline, "incidents" | "days" | "allDays" | "isDated" | "hidesLabels">} series
 * @param {Record<string, number>} figures @param {Nouns | null} [nouns] In plain words.
 */
export function eventSentence({ incidents, days, allDays, isDated, hidesLabels }, { events, caught, falseAlarms, delay }, nouns) {
  const weekly = isDated && allDays >= 7 ? `, or ${twoDigits((7 * events) / allDays)} a week` : "";
  const opening = `${whole(events)} ${events === 1 ? "event" : "events"}${weekly}.`;
  if (!incidents) return opening;
  const inAll = withNoun(whole(falseAlarms), "false alarm") + (isDated ? ` in ${duration(86400 * days)}` : "");
  const hasRate = isDated && days >= FEWEST_DAYS;
  const rate = hasRate ? `${withNoun(twoDigits(falseAlarms / days), "false alarm")} per day` : inAll;
  const waited = isDated ? duration(delay) : `${withNoun(twoDigits(delay), "unit")} of time`;
  const late = caught ? `, ${delay ? `after ${waited}${caught > 1 ? " on average" : ""}` : "at once"}` : "";
  const found = `${whole(caught)} of ${withNoun(whole(incidents), "incident")} ${isOrAre(caught, incidents)}`;
  const where = hidesLabels ? `Outside the ${nouns ? `${nouns.rows} kept aside` : "test rows"}, ` : "";
  return `${opening} ${where}${found} caught${late}, with ${rate}.`;
}

/** @param {{times: number[], isDated: boolean, units: string[] | null}} series @param {number} bucket @param {number} span */
export function timeText({ times, isDated, units }, bucket, span) {
  const stamp = () => new Date(1000 * times[bucket]).toISOString().replace("T", " ");
  const time = isDated ? stamp().slice(0, span > 30 * 86400 ? 10 : 16) : times[bucket].toLocaleString("en");
  return units ? `${units[bucket]}, ${time}` : time;
}
