// A rule's limits, and the figures that follow from them.

import { ratio } from "./model.js";
import { RuleFlags, Tally, unpack } from "./rule_flags.js";

/** @import { Group, RulePayload, RuleTable } from "./rule_types.js" */

export class RuleModel {
  /** The index of the limit that was moved last. */
  lastMoved = 0;

  /** @param {RuleTable} table @param {RulePayload} payload */
  constructor(table, payload) {
    this.table = table;
    /** What the server said last. */
    this.saved = payload;
    this.countsAll = payload.countsAll;
    this.flags = new RuleFlags(table);
    this.flags.moveTo(payload.limits);
    this.groupOfRow = unpack(table.groupOfRow);
    this.byGroup = new Tally(this.groupOfRow, table.groups.length, this.flags);
    this.dropTallies();
  }

  get limits() {
    return this.flags.limits;
  }

  get isAtSavedLimits() {
    return this.limits.every((limit, index) => limit === this.saved.limits[index]);
  }

  /** A very large table is sent as a sample, so only the server's own counts are exact. */
  get isEstimate() {
    return this.table.isSample && !this.isAtSavedLimits;
  }

  get hasLabels() {
    return this.table.groups.some((group) => group.isAnomaly !== null);
  }

  /** Whether the rows that are counted have labels. */
  get isLabelled() {
    return this.countsAll ? this.hasLabels : this.saved.tunesWithLabels;
  }

  /** @param {Group} group */
  isCounted(group) {
    if (!this.isLabelled) return true;
    return this.countsAll ? group.isAnomaly !== null : group.isTuning;
  }

  /** @param {ArrayLike<number>} slotOfRow @param {number} slots */
  addTally(slotOfRow, slots) {
    const tally = new Tally(slotOfRow, slots, this.flags);
    this.flags.tallies.add(tally);
    return tally;
  }

  /** For when the views that added them are drawn afresh. */
  dropTallies() {
    this.flags.tallies = new Set([this.byGroup]);
  }

  /**
   * The rows of the wanted groups, and how many of them are flagged.
   * @param {(group: Group) => boolean | null} isWanted
   */
  among(isWanted) {
    const byGroup = this.table.isSample && this.isAtSavedLimits ? this.saved.flagged : this.byGroup.flagged;
    let [rows, flagged] = [0, 0];
    this.table.groups.forEach((group, index) => {
      if (!isWanted(group)) return;
      rows += group.rows;
      flagged += Math.abs(Math.round(byGroup[index]));
    });
    return { rows, flagged };
  }

  /**
   * A figure that is undefined is null. Without labels, every row counts as normal.
   * @param {(group: Group) => boolean} isWanted
   */
  figures(isWanted = (group) => this.isCounted(group)) {
    const { rows, flagged } = this.among(isWanted);
    const { rows: anomalies, flagged: tp } = this.among((group) => isWanted(group) && group.isAnomaly);
    const [fp, fn] = [flagged - tp, anomalies - tp];
    const f1 = anomalies ? (2 * tp) / (2 * tp + fp + fn) : null;
    const shares = { precision: ratio(tp, flagged), recall: ratio(tp, anomalies), f1 };
    return { rows, flagged, anomalies, tp, fp, fn, tn: rows - anomalies - fp, ...shares };
  }

  /** Those that occur among the counted rows. */
  causes() {
    const all = this.table.causes.map((name, index) => {
      const { rows, flagged } = this.among((group) => this.isCounted(group) && group.causes.includes(index));
      return { name, anomalies: rows, caught: flagged };
    });
    return this.isLabelled ? all.filter((cause) => cause.anomalies) : [];
  }

  /**
   * Whether the browser can count exactly at this limit.
   * @param {number} index @param {number} value
   */
  canCountAt(index, value) {
    const { edges, hasEveryValue } = this.table.charts[this.table.limits[index].chart];
    return hasEveryValue || edges.includes(value);
  }
}
