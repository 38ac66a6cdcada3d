// The browser's arithmetic against Python's, on real fits.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { stopByCost } from "../../adlab/live/costs.js";
import { Model } from "../../adlab/live/model.js";
import { parseScore } from "../../adlab/live/numbers.js";

const { script, cases } = JSON.parse(execFileSync("python", ["cases.py"], { maxBuffer: Infinity }));

test("the modules still run when they are joined into one script", () => {
  assert.equal(new Function(`"use strict"; ${script}; return typeof mountControl;`)(), "function");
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
