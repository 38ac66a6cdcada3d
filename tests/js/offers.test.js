import assert from "node:assert/strict";
import { test } from "node:test";

import { offersAfter } from "../../adlab/live/offers.js";

const offer = (name) => ({ name, text: name });
const columns = [
  { ...offer("Type"), categories: [offer("L"), offer("M")] },
  ...["Air temperature [K]", "Torque [Nm]", "Tool wear [min]"].map(offer),
];

for (const [typed, kept, names] of [
  ["Power = to", "Power = ", ["Torque [Nm]", "Tool wear [min]"]],
  ["Heat = 2*air te", "Heat = 2*", ["Air temperature [K]"]],
  ["abs(wear", "abs(", ["Tool wear [min]"]],
  ["Type is ", "Type is ", ["L", "M"]],
  ["Torque [Nm] above 3", "Torque [Nm] above 3", []],
]) {
  test(`the offers after “${typed}”`, () => {
    const { from, offers } = offersAfter(typed, columns);
    assert.equal(typed.slice(0, from), kept);
    assert.deepEqual(offers.map(({ name }) => name), names);
  });
}
