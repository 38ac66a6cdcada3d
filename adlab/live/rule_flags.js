// Which rows meet a rule, kept up to date as its limits move. It follows language/values.py.

/** @import { ByRow, Limit, Logic, Packed, RuleTable } from "./rule_types.js" */

// As bits, so that "and" is & and "or" is |, for four rows at a time.
export const NO = 0b00;
export const UNKNOWN = 0b01;
export const YES = 0b11;
export const OPPOSITE = Uint8Array.of(YES, UNKNOWN, UNKNOWN, NO);
export const MISSING_CODE = 0;
const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float32: Float32Array };

/** @param {Packed} packed @returns {ByRow} */
export function unpack({ type, bytes }) {
  const text = atob(bytes);
  const raw = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) raw[i] = text.charCodeAt(i);
  return new ARRAYS[type](raw.buffer);
}

/**
 * How many of the sorted numbers are below the value.
 * @param {number[]} sorted @param {number} value
 */
export function countBelow(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The truth of a limit's test for each code. An even code lies on an edge, and an odd one between two.
 * @param {number[]} edges @param {Limit["operator"]} operator @param {number} limit
 */
function truthByCode(edges, operator, limit) {
  const below = countBelow(edges, limit);
  const code = 2 * below + (edges[below] === limit ? 2 : 1);
  const truths = new Uint8Array(2 * edges.length + 2);
  if (operator.startsWith(">")) truths.fill(YES, code + 1);
  else truths.fill(YES, 0, code);
  if (operator.endsWith("=")) truths[code] = YES;
  truths[MISSING_CODE] = UNKNOWN;
  return truths;
}

/** @param {Uint8Array} into @param {Uint8Array} table @param {ByRow} keys */
function lookUp(into, table, keys) {
  for (let row = 0; row < keys.length; row++) into[row] = table[keys[row]];
}

/** @param {Uint8Array} into @param {Uint8Array[]} parts @param {boolean} needsAll */
function combine(into, [first, ...others], needsAll) {
  into.set(first);
  const fours = new Uint32Array(into.buffer);
  for (const other of others.map((part) => new Uint32Array(part.buffer))) {
    if (needsAll) for (let i = 0; i < fours.length; i++) fours[i] &= other[i];
    else for (let i = 0; i < fours.length; i++) fours[i] |= other[i];
  }
}

/** The rows in each slot, such as a histogram's bin, and how many of them are flagged. */
export class Tally {
  /** @param {ArrayLike<number>} slotOfRow @param {number} slots @param {RuleFlags} flags */
  constructor(slotOfRow, slots, { weights, isFlagged }) {
    this.slotOfRow = slotOfRow;
    this.rows = new Float64Array(slots);
    this.flagged = new Float64Array(slots);
    for (let row = 0; row < weights.length; row++) {
      this.rows[slotOfRow[row]] += weights[row];
      this.flagged[slotOfRow[row]] += isFlagged[row] * weights[row];
    }
  }
}

export class RuleFlags {
  /**
   * Those that follow each move.
   * @type {Set<Tally>}
   */
  tallies = new Set();
  /** @type {number[]} */
  limits = [];
  /** @type {Map<Logic, Uint8Array>} */
  truths = new Map();

  /** @param {RuleTable} table */
  constructor(table) {
    this.table = table;
    this.weights = unpack(table.weights);
    this.codes = table.charts.map((chart) => unpack(chart.codes));
    this.fixedTruths = table.tests.map((test) => unpack(test.truths));
    this.isFlagged = new Uint8Array(this.weights.length);
    this.changedRows = new Uint32Array(this.weights.length);
  }

  /** @param {number[]} limits */
  moveTo(limits) {
    const { isFlagged, changedRows, weights } = this;
    const { truths } = this.workOut(this.table.logic, limits);
    this.limits = [...limits];
    let changes = 0;
    for (let row = 0; row < isFlagged.length; row++) {
      const flag = truths[row] >> 1; // 1 only for YES
      if (flag === isFlagged[row]) continue;
      isFlagged[row] = flag;
      changedRows[changes++] = row;
    }
    for (const { slotOfRow, flagged } of this.tallies) {
      for (let i = 0; i < changes; i++) {
        const row = changedRows[i];
        flagged[slotOfRow[row]] += (2 * isFlagged[row] - 1) * weights[row];
      }
    }
  }

  /**
   * Each part keeps its last result, so only those that hold a moved limit are worked out again.
   * @param {Logic} logic @param {number[]} limits
   * @returns {{truths: Uint8Array, hasChanged: boolean}}
   */
  workOut(logic, limits) {
    let hasChanged = !this.truths.has(logic);
    const truths = this.truths.get(logic) ?? new Uint8Array(4 * Math.ceil(this.weights.length / 4));
    this.truths.set(logic, truths);
    if ("parts" in logic) {
      const parts = logic.parts.map((part) => this.workOut(part, limits));
      hasChanged ||= parts.some((part) => part.hasChanged);
      if (hasChanged && logic.kind === "not") lookUp(truths, OPPOSITE, parts[0].truths);
      else if (hasChanged) combine(truths, parts.map((part) => part.truths), logic.kind === "all");
    } else if (logic.kind === "limit") {
      const { chart, operator } = this.table.limits[logic.index];
      const limit = limits[logic.index];
      hasChanged ||= limit !== this.limits[logic.index];
      if (hasChanged) lookUp(truths, truthByCode(this.table.charts[chart].edges, operator, limit), this.codes[chart]);
    } else if (hasChanged) {
      lookUp(truths, Uint8Array.of(NO, UNKNOWN, YES), this.fixedTruths[logic.index]);
    }
    return { truths, hasChanged };
  }
}
