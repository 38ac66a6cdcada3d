import assert from "node:assert/strict";
import { test } from "node:test";

import { counted, isOrAre } from "../../adlab/live/numbers.js";
import { falseAlarmTexts } from "../../adlab/live/promise.js";
import { ticksThatFit, tickTexts } from "../../adlab/live/ticks.js";

test("an axis never has a long number written out beside a power of ten", () => {
  assert.deepEqual(tickTexts([1e-22, 0.0001, 0, 100, 1e5, 1e14]), ["1e-22", "1e-4", "0", "100", "1e5", "1e14"]);
  assert.deepEqual(tickTexts([-0, 0.00005, 3 * 0.1, 2500000]), ["0", "0.00005", "0.3", "2,500,000"]);
});

test("a tick is left out where it would touch another, or leave the chart", () => {
  const ticks = [2, 40, 60, 100, 198].map((x) => ({ x, text: "1e-22" }));
  assert.deepEqual(ticksThatFit(ticks, 200, 14).map(({ x }) => x), [40, 100]);
});

test("one of a thing is singular", () => {
  assert.deepEqual([counted(1, "row"), counted(1200, "row"), isOrAre(0, 1), isOrAre(0, 2)], ["1 row", "1,200 rows", "is", "are"]);
});

test("an interval whose ends read alike is left out", () => {
  assert.equal(falseAlarmTexts({ normals: 1e8, labelled: true, isSample: true }, 1e7).short, "10.0%");
});
