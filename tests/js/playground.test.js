// The score that a drag shows, against the detector's own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { parseScore } from "../../adlab/live/numbers.js";
import { estimate, gridValueAt } from "../../adlab/live/playground_reading.js";

const { script, cases } = JSON.parse(execFileSync("python", ["playground_cases.py"], { maxBuffer: Infinity }));

test("the playground's modules still run when they are joined into one script", () => {
  assert.equal(new Function(`"use strict"; ${script}; return typeof mountPlayground;`)(), "function");
});

test("a plane is interpolated exactly, and the edge stands for what lies beyond it", () => {
  const grid = { x: [0, 1, 5], y: [0, 2], scores: [[0, 1, 5], [20, 21, 25]] };
  assert.deepEqual([[3, 0.5], [5, 2], [-4, 9]].map((point) => gridValueAt(grid, point)), [8, 25, 20]);
});

for (const { name, plot: { grid, scale }, points, scores } of cases) {
  test(`the estimate is near the exact score: ${name}`, () => {
    const readings = points.map((point) => estimate(grid, scale, point));
    const errors = readings.map(({ value }, i) => Math.abs(parseScore(value, scale.isDensity) - scores[i]) / scale.spread);
    const agreeing = readings.filter(({ isFlagged }, i) => isFlagged === scores[i] > scale.line).length / points.length;
    errors.sort((a, b) => a - b); // as shares of the normal rows' range of scores
    assert.ok(errors[errors.length / 2] < 0.02, `the median error is ${errors[errors.length / 2]}`);
    assert.ok(errors.at(-1) < 0.15, `the largest error is ${errors.at(-1)}`);
    assert.ok(agreeing >= 0.97, `${agreeing} have the exact verdict`);
  });
}
