// The browser's arithmetic against Python's, on real fits.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { caughtByCause, causesSentence } from "../../adlab/live/causes.js";
import { stopByCost } from "../../adlab/live/costs.js";
import { shareInterval } from "../../adlab/live/interval.js";
import { Model } from "../../adlab/live/model.js";
import { parseScore } from "../../adlab/live/numbers.js";

const { script, cases, intervals, causes } = JSON.parse(execFileSync("python", ["cases.py"], { maxBuffer: Infinity }));

test("the modules still run when they are joined into one script", () => {
  assert.equal(new Function(`"use strict"; ${script}; return typeof mountControl;`)(), "function");
});

test("the interval of a share is SciPy's", () => {
  for (const [part, total, expected] of intervals) {
    shareInterval(part, total).forEach((end, i) => assert.ok(Math.abs(end - expected[i]) < 2e-4 * (expected[1] - expected[0]), `${part} of ${total}`));
  }
});

test("each cause has the same count and sentence at every stop", () => {
  assert.equal(causes.fit.causes.length, 3);
  const found = causes.fit.stops.tp.map((tp) => {
    const counts = caughtByCause(causes.fit.causes, tp);
    return { caught: Object.fromEntries(counts.map(({ name, caught }) => [name, caught])), sentence: causesSentence(counts) };
  });
  assert.deepEqual(found, causes.expected);
});

for (const { name, fit, typed, costs, rules } of cases) {
  const model = new Model(fit);

  test(`${name}: a typed threshold flags the same rows`, () => {
    for (const expected of typed) {
      const { text, tp, fp } = model.at(parseScore(expected.text, fit.density), expected.text);
      assert.deepEqual({ text, tp, fp }, expected);
    }
  });

  test(`${name}: the cost rules flag the same rows`, () => {
    for (const [rule, expected] of Object.entries(rules)) {
      const { tp, fp } = stopByCost(model, rule, costs);
      assert.deepEqual([tp, fp], [expected.tp, expected.fp], rule);
    }
  });
}
