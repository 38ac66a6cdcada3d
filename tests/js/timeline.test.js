import assert from "node:assert/strict";
import { test } from "node:test";

import { eventRuns } from "../../adlab/live/timeline_drawing.js";
import { timeTicks } from "../../adlab/live/timeline_ticks.js";

const upTo = (count) => Array.from({ length: count }, (_, i) => i);

test("flagged rows join into one event over a short lull, but never over a gap in the recording", () => {
  const picture = { places: upTo(20), afterGaps: [12] };
  assert.deepEqual(eventRuns(picture, [1, 4, 8, 11, 12, 19], 2), [[1, 4], [8, 11], [12, 12], [19, 19]]);
});

test("ticks fall on round times, and name the date again on another day", () => {
  const start = Date.UTC(2024, 1, 28, 21, 40) / 1000;
  const ticks = timeTicks({ times: upTo(240).map((minute) => start + 60 * minute), afterGaps: [] }, true, 4);
  assert.deepEqual(ticks.map(({ text }) => text), ["2024-02-28 21:40", "22:00", "23:00", "2024-02-29 00:00", "2024-02-29 01:00"]);
  assert.equal(ticks[1].bucket, 20);
});

test("ticks over a year fall on the first of a month", () => {
  const start = Date.UTC(2023, 10, 20) / 1000;
  const ticks = timeTicks({ times: upTo(300).map((day) => start + 86400 * day), afterGaps: [] }, true, 4);
  assert.deepEqual(ticks.map(({ text }) => text), ["2023-11-20", "2024-01-01", "2024-04-01", "2024-07-01"]);
});
