// A report has no server to draw a zoom, so it cuts the zoom out of the picture that it brings.

import { eventRuns, flaggedBuckets } from "./timeline_drawing.js";

/** @import { Extremes, Picture, Stop, Timeline, Wish } from "./types.js" */

const LEAST_MARGIN = 20; // buckets on each side of an event

/** @param {Picture} picture @param {number} first @param {number} last @returns {Picture} */
function cutOut(picture, first, last) {
  /** @type {<T>(values: T[]) => T[]} */
  const cut = (values) => values.slice(first, last + 1);
  /** @param {Extremes} line */
  const cutLine = ({ low, high }) => ({ low: cut(low), high: cut(high) });
  /** @param {number[][]} runs */
  const cutRuns = (runs) =>
    runs.filter(([from, to]) => to >= first && from <= last).map(([from, to]) => [Math.max(from, first) - first, Math.min(to, last) - first]);
  return {
    places: cut(picture.places),
    xs: cut(picture.xs),
    times: cut(picture.times),
    peaks: cut(picture.peaks),
    heights: cut(picture.heights),
    lanes: picture.lanes.map(({ title, line, band }) => ({ title, line: cutLine(line), band: band && cutLine(band) })),
    afterGaps: picture.afterGaps.filter((bucket) => bucket > first && bucket <= last).map((bucket) => bucket - first),
    marks: Object.fromEntries(Object.entries(picture.marks).map(([name, runs]) => [name, cutRuns(runs)])),
  };
}

/** @param {Timeline} timeline */
export function wholePicture({ pictures, shown }) {
  return pictures.find(({ places }) => places[0] === shown) ?? pictures[0];
}

/**
 * Does what the server does in the dashboard, as far as the report's pictures allow.
 * @param {Timeline} timeline @param {Wish} wish @param {Stop} stop
 */
export function grantOffline(timeline, { action, first = 0, last = 0 }, stop) {
  if (action === "series") timeline.shown = first;
  const picture = wholePicture(timeline);
  let [from, to] = [first, last].map((place) => picture.places.filter((each) => each <= place).length - 1);
  if (action === "event") {
    const run = eventRuns(picture, flaggedBuckets(picture, stop), timeline.gap).find(([, end]) => end >= from) ?? [from, to];
    [from, to] = [Math.max(0, run[0] - LEAST_MARGIN), run[1] + LEAST_MARGIN];
  }
  timeline.isZoomed = action === "zoom" || action === "event";
  timeline.cut = timeline.isZoomed ? cutOut(picture, from, to) : undefined;
}
