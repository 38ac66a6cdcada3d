import assert from "node:assert/strict";
import { test } from "node:test";

import { eventSentence } from "../../adlab/live/timeline_words.js";

// The same cases as in tests/evaluation/test_alarms.py.
test("a rate per day needs days", () => {
  const figures = { events: 2, caught: 1, falseAlarms: 1, delay: 1 };
  const over = (/** @type {number} */ days) =>
    eventSentence({ incidents: 1, days, allDays: days, isDated: true, hidesLabels: false }, figures);
  assert.equal(over(2.5 / 24), "2 events. 1 of 1 incident is caught, after 1 second, with 1 false alarm in 2.5 hours.");
  assert.equal(
    over(14),
    "2 events, or 1 a week. 1 of 1 incident is caught, after 1 second, with 0.071 false alarms per day.",
  );
});
