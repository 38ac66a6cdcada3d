// The browser flags the same rows as Python, for random formulas and rules, also after their limits have moved.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { RuleModel } from "../../adlab/live/rule_model.js";
import { eventCounter } from "../../adlab/live/rule_timeline.js";
import { ruleTexts } from "../../adlab/live/rule_words.js";

const printed = execFileSync("python", ["rule_cases.py"], { maxBuffer: Infinity });
const { script, cases, sampled, partlyLabelled } = JSON.parse(printed);

function modelOf(payload) {
  return new RuleModel(JSON.parse(payload.fixed), payload);
}

function counts(model, countsAll) {
  model.countsAll = countsAll;
  const { tp, fp, fn, tn } = model.figures();
  return { tp, fp, fn, tn };
}

test("the rule's modules still run when they are joined into one script", () => {
  assert.equal(new Function(`"use strict"; ${script}; return typeof mountRuleControl;`)(), "function");
});

test("the flags, the counts and the causes are Python's", () => {
  for (const { name, payload, steps } of cases) {
    const model = modelOf(payload);
    for (const step of steps) {
      const where = `${name}, at ${step.limits}`;
      model.flags.moveTo(step.limits);
      assert.deepEqual([...model.flags.isFlagged], step.flags, where);
      assert.deepEqual(counts(model, true), step.all, where);
      assert.deepEqual(counts(model, false), step.tuning, where);
      assert.deepEqual(model.causes(), step.causes, where);
      assert.equal(ruleTexts(model).onAllRows, step.onAllRows, where);
    }
  }
});

test("the events of a series are Python's", () => {
  const series = cases.filter(({ payload }) => payload.events);
  assert.ok(series.length >= 2);
  for (const { name, payload, steps } of series) {
    const model = modelOf(payload);
    const countEvents = eventCounter(model.table.timeline.rows);
    for (const { limits, events } of steps) {
      model.flags.moveTo(limits);
      const found = countEvents(model.flags.isFlagged, payload.gap);
      assert.deepEqual({ ...found, delay: Number(found.delay.toFixed(3)) }, events, `${name}, at ${limits}`);
    }
  }
});

test("a row without a label is in no figure, but counts as an alert", () => {
  const model = modelOf(partlyLabelled);
  assert.deepEqual(counts(model, true), { tp: 10, fp: 20, fn: 30, tn: 60 });
  assert.match(ruleTexts(model).counted, /all 120 labelled rows.*The rule flags 50 of all 200 rows/);
});

test("a sample gives the server's exact counts at its limits, and says when it estimates", () => {
  const model = modelOf(sampled.payload);
  const [saved, ...moved] = sampled.steps;
  assert.deepEqual(counts(model, true), saved.all);
  assert.equal(ruleTexts(model).estimate, "");
  for (const { limits, all } of moved) {
    model.flags.moveTo(limits);
    const found = counts(model, true);
    assert.match(ruleTexts(model).estimate, /estimates/);
    assert.equal(found.tp, all.tp, "the anomalies are few, so all of them are in the sample");
    assert.ok(Math.abs(found.fp - all.fp) < 0.05 * (all.fp + all.tn), `${found.fp} against ${all.fp}`);
  }
});
