// Worked by hand on five rows with the scores 1, 2, 3, 3 and 4. The anomalies score 3 and 4.

import assert from "node:assert/strict";
import { test } from "node:test";

import { stopByCost, workload } from "../../adlab/live/costs.js";
import { figureTexts } from "../../adlab/live/figures.js";
import { Model } from "../../adlab/live/model.js";
import { parseScore, percent, withDecimalPoint } from "../../adlab/live/numbers.js";
import { plainSentence } from "../../adlab/live/plain.js";
import { contour } from "../../adlab/live/plane.js";

const score = [0.5, 1.5, 2.2, 2.5, 3.5, 4.5];
const model = new Model({
  labelled: true,
  anomalies: 2,
  normals: 3,
  stops: { score, x: score.map((s) => s / 5), text: score.map(String), tp: [2, 2, 2, 2, 1, 0], fp: [3, 2, 1, 1, 0, 0] },
  everyScore: { score: [4, 3, 2, 1], tp: [0, 1, 2, 2], fp: [0, 0, 1, 2] },
});
const costs = { miss: 10, false_alarm: 1, capacity: 50, prevalence: 0.1 };
const stopAt = (threshold) => model.at(threshold, String(threshold));

test("the figures at a threshold", () => {
  const expected = { tp: 2, fp: 1, fn: 0, tn: 2, precision: 2 / 3, recall: 1, f1: 0.8, accuracy: 0.8 };
  assert.deepEqual(model.figures(stopAt(2.5)), expected);
});

test("rows that tie with the threshold pass", () => {
  assert.deepEqual([stopAt(3).tp, stopAt(3).fp], [1, 0]);
});

test("precision is undefined, with the reason, when nothing is flagged", () => {
  const texts = figureTexts(model, { stop: stopAt(9), costs });
  assert.deepEqual([texts.precision, texts.precisionMeans, texts.f1], ["undefined", "nothing is flagged", "0.00"]);
});

test("a key press goes to the next stop that flags other rows, and stays at the end", () => {
  assert.equal(model.step(stopAt(2.2), 1).score, 3.5);
  assert.equal(model.step(stopAt(2.5), -1).score, 1.5);
  assert.equal(model.step(stopAt(4.5), 1).score, 4.5);
});

test("the workload is that of 100 anomalies and 900 normal rows", () => {
  const expected = { alerts: 400, falseAlarms: 300, misses: 0, cost: 300, precision: 0.25 };
  assert.deepEqual(workload(model, stopAt(2.5), costs), expected);
});

test("the cost rules", () => {
  assert.equal(stopByCost(model, "lowest-cost", costs).score, 2.5);
  assert.equal(stopByCost(model, "lowest-cost", { ...costs, miss: 1 }).score, 3.5);
  assert.equal(stopByCost(model, "within-budget", costs).score, 3.5);
  assert.equal(stopByCost(model, "within-budget", { ...costs, capacity: 49 }).score, 4.5);
  assert.equal(stopByCost(model, "cheapest-within-budget", costs).score, 3.5);
  assert.equal(stopByCost(model, "cheapest-within-budget", { ...costs, capacity: 1000 }).score, 2.5);
  assert.equal(stopByCost(model, "cheapest-within-budget", { ...costs, capacity: 1000, miss: 1 }).score, 3.5);
});

test("typed numbers", () => {
  assert.deepEqual([" 0,5 ", "0,125", "-2,25"].map(withDecimalPoint), ["0.5", "0.125", "-2.25"]);
  for (const text of ["", "abc", "1,500", "1,2,3", "1e999"]) assert.equal(parseScore(withDecimalPoint(text), false), null);
  assert.equal(parseScore("-1", true), null);
  assert.equal(parseScore("1e-400", true).toFixed(3), "921.034");
});

test("a near miss is never rounded to perfect", () => {
  assert.deepEqual([1 - 48 / 200000, 1, 0.004, 0.9].map((share) => percent(share)), ["99.98%", "100%", "0.4%", "90%"]);
});

test("plain words", () => {
  const sentence = plainSentence(model, { rows: "patients", anomalous: "ill", normal: "healthy" }, stopAt(2.5));
  assert.equal(sentence, "Of 5 patients, 3 are flagged. 2 of the 2 ill ones are caught; 1 healthy one gets a false alarm.");
});

test("the boundary of a slope is a straight line", () => {
  assert.deepEqual(contour({ x: [0, 4], y: [0, 1], scores: [[0, 8], [0, 8]] }, 2), [[[1, 0], [1, 1]]]);
});
