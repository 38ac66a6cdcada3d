import assert from "node:assert/strict";
import { test } from "node:test";

import { spreadOut } from "../../adlab/live/rule_charts.js";
import { flaggedStretches, placeOn, stopAfter, stopNear } from "../../adlab/live/rule_scale.js";

const axis = { low: 0, high: 10, centre: 0, scale: 0, stops: [0, 2, 4, 6, 8, 10] };
const limit = (index) => ({ kind: "limit", index });
const node = (kind, ...parts) => ({ kind, parts });
const limits = [">=", "<=", ">"].map((operator, index) => ({ operator, chart: index < 2 ? 0 : 1 }));
const between = node("all", limit(0), limit(1));

test("a limit beyond the axis lies at its end", () => {
  assert.deepEqual([-5, 2.5, 1e300].map((value) => placeOn(axis, value)), [0, 0.25, 1]);
});

test("a drag snaps to the nearest stop, and a key goes to the next one", () => {
  assert.equal(stopNear(axis, 0.53), 6);
  assert.deepEqual([1, -1, 2, Infinity, -Infinity].map((steps) => stopAfter(axis, 4.5, steps)), [6, 4, 8, 10, 0]);
  assert.equal(stopAfter(axis, 99, 1), 99);
});

test("the shade lies between two limits, or outside them under a not", () => {
  const shaded = (logic, values) => flaggedStretches({ logic, limits }, 0, values).map(({ from, to }) => [from, to]);
  assert.deepEqual(shaded(between, [2, 5, 0]), [[2, 5]]);
  assert.deepEqual(shaded(between, [5, 2, 0]), []);
  assert.deepEqual(shaded(node("not", between), [2, 5, 0]), [[-Infinity, 2], [5, Infinity]]);
});

test("a stretch is enough only if no other condition is needed", () => {
  const isEnough = (kind) => flaggedStretches({ logic: node(kind, between, limit(2)), limits }, 0, [2, 5, 0])[0].isEnough;
  assert.deepEqual([isEnough("any"), isEnough("all")], [true, false]);
});

test("handles keep their order, do not overlap, and stay on the chart", () => {
  assert.deepEqual(spreadOut([100, 98, 0], [20, 20, 20], 100), [90, 67, 10]);
});
