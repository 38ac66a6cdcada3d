// The rows along one quantity, in a lane for each label. Few rows are marks, and many are bars, in their outcome's colour.

import { addSvg } from "./dom.js";
import { whole } from "./numbers.js";
import { circlePath, diamondPath } from "./plane.js";
import { countBelow, MISSING_CODE } from "./rule_flags.js";

/** @import { RuleModel } from "./rule_model.js" */
/** @typedef {{toX: (value: number) => number, floor: number, height: number, width: number}} RuleLaneBox */
/** @typedef {() => string[][]} Outlines Gives the shapes of the passed rows, and those of the flagged ones. */

const PIXELS_FOR_A_MARK = 130; // of a lane's area. A more crowded lane has bars
const TITLE_PX = 90;
const LEAST_BAR_PX = 3; // so that a single row among thousands stays visible

/**
 * A row on an edge has that value. One between two edges is drawn halfway.
 * @param {number[]} edges @param {number} code
 */
function valueOfCode(edges, code) {
  const [before, after] = [edges[Math.floor(code / 2) - 1], edges[Math.ceil(code / 2) - 1]];
  return (before ?? after) / 2 + (after ?? before) / 2;
}

/**
 * Marks that would overlap are stacked. A tall stack is squeezed to fit the lane.
 * @param {RuleModel} model @param {number} chart @param {number[]} rows @param {RuleLaneBox} box
 * @param {typeof circlePath} shape @returns {Outlines}
 */
function markOutlines({ flags, table }, chart, rows, { toX, floor, height, width }, shape) {
  const each = rows.flatMap((row) => Array(Math.round(flags.weights[row])).fill(row));
  const radius = Math.max(2.4, Math.min(5, 0.2 * Math.sqrt((width * height) / each.length)));
  /** @type {Map<number, {row: number, x: number}[]>} */
  const stacks = new Map();
  for (const row of each) {
    const x = Math.round(10 * toX(valueOfCode(table.charts[chart].edges, flags.codes[chart][row]))) / 10;
    const column = Math.round(x / (2 * radius + 1));
    stacks.set(column, [...(stacks.get(column) ?? []), { row, x }]);
  }
  const marks = [...stacks.values()].flatMap((stack) => {
    const spacing = Math.min(2 * radius + 2, (height - 6 - 2 * radius) / stack.length);
    // Hollow marks that lie too close would merge into a solid one, which means flagged. So some are left out.
    const every = Math.ceil(radius / spacing);
    return stack.map(({ row, x }, level) => {
      const path = shape(x, Math.round(floor - radius - 2 - level * spacing), radius);
      return { row, byFlag: [level % every ? "" : path, path] };
    });
  });
  return () =>
    [0, 1].map((flag) => marks.filter(({ row }) => flags.isFlagged[row] === flag).map(({ byFlag }) => byFlag[flag]));
}

/**
 * Each bar's flagged rows lie at its foot.
 * @param {RuleModel} model @param {number} chart @param {number[]} rows @param {RuleLaneBox} box @returns {Outlines}
 */
function barOutlines(model, chart, rows, { toX, floor, height }) {
  const { edges, axis } = model.table.charts[chart];
  const bins = axis.bins.length - 1;
  const binOfCode = Uint8Array.from({ length: 2 * edges.length + 2 }, (_, code) =>
    Math.min(bins - 1, Math.max(0, countBelow(axis.bins, valueOfCode(edges, code)) - 1)),
  );
  const codes = model.flags.codes[chart];
  const slots = new Uint8Array(codes.length).fill(bins); // one more slot, for the rows of other lanes
  for (const row of rows) slots[row] = binOfCode[codes[row]];
  const tally = model.addTally(slots, bins + 1);
  const tallest = Math.max(...tally.rows.subarray(0, bins));
  const xs = axis.bins.map((edge) => Math.round(toX(edge)));
  /** @param {number} count */
  const pixels = (count) => (count < 0.5 ? 0 : Math.max(LEAST_BAR_PX, Math.round(((height - 10) * count) / tallest)));
  /** @param {number} bin @param {number} foot @param {number} size */
  const bar = (bin, foot, size) => (size ? [`M${xs[bin] + 0.5},${foot}v${-size}H${xs[bin + 1] - 1.5}v${size}Z`] : []);
  return () => {
    const flagged = Array.from(tally.flagged.subarray(0, bins), pixels);
    return [
      flagged.flatMap((size, bin) => bar(bin, floor - size, pixels(tally.rows[bin] - tally.flagged[bin]))),
      flagged.flatMap((size, bin) => bar(bin, floor, size)),
    ];
  };
}

/** @param {RuleModel} model */
function lanesOfRule({ isLabelled, saved: { nouns } }) {
  const normal = { isAnomaly: false, shape: circlePath, outcomes: ["passed", "flagged"] };
  if (!isLabelled) return [{ ...normal, isAnomaly: null, title: "" }];
  return [
    { isAnomaly: true, shape: diamondPath, outcomes: ["missed", "caught"], title: `◆ ${nouns?.anomalous ?? "anomalies"}` },
    { ...normal, title: `● ${nouns?.normal ?? "normal"}` },
  ];
}

/**
 * The end of the first chart at which a lane's title hides fewer rows.
 * @param {RuleModel} model @param {number[]} rows @param {RuleLaneBox} box
 */
function emptierEnd({ table, flags }, rows, { toX, width }) {
  let [left, right] = [0, 0];
  for (const row of rows) {
    const x = toX(valueOfCode(table.charts[0].edges, flags.codes[0][row]));
    if (x < TITLE_PX) left += flags.weights[row];
    if (x > width - TITLE_PX) right += flags.weights[row];
  }
  return left < right ? { x: 4, "text-anchor": "start" } : { x: width - 4, "text-anchor": "end" };
}

/** @param {RuleModel} model @param {number[]} byLane */
function missingNote({ isLabelled, saved: { nouns } }, byLane) {
  const inAll = byLane.reduce((sum, rows) => sum + rows);
  const anomalies = isLabelled && byLane[0] ? `, ${whole(byLane[0])} of them ${nouns?.anomalous ?? "anomalous"}` : "";
  return inAll ? `${whole(inAll)} without a value${anomalies}` : "";
}

/**
 * Each lane has its own scale of height. Gives a note on the rows that have no value, and the function that redraws.
 * @param {SVGSVGElement} svg @param {RuleModel} model @param {number} chart @param {RuleLaneBox} box
 */
export function drawLanes(svg, model, chart, box) {
  const { weights, codes } = model.flags;
  const lanes = lanesOfRule(model);
  const shares = lanes.length > 1 ? [0.42, 0.58] : [1];
  const missing = lanes.map(() => 0);
  let floor = box.floor - box.height;
  const redraws = lanes.map(({ isAnomaly, shape, outcomes, title }, i) => {
    const isInLane = model.table.groups.map((each) => model.isCounted(each) && [null, each.isAnomaly].includes(isAnomaly));
    const rows = [];
    let drawn = 0;
    for (let row = 0; row < weights.length; row++) {
      if (!isInLane[model.groupOfRow[row]]) continue;
      if (codes[chart][row] === MISSING_CODE) {
        missing[i] += weights[row];
      } else {
        drawn += weights[row];
        rows.push(row);
      }
    }
    const height = shares[i] * box.height;
    floor += height;
    const lane = { ...box, height, floor: Math.round(floor) - 0.5 }; // so that a bar's edge fills whole pixels
    const isRoomy = drawn * PIXELS_FOR_A_MARK <= lane.width * height;
    const outlines = isRoomy ? markOutlines(model, chart, rows, lane, shape) : barOutlines(model, chart, rows, lane);
    addSvg(svg, "line", { x1: 0, x2: box.width, y1: floor, y2: floor, class: "grid" });
    const paths = outcomes.map((outcome) => addSvg(svg, "path", { class: `${outcome} ${isRoomy ? "marks" : "bars"}` }));
    // The other charts have the same lanes.
    if (chart === 0) addSvg(svg, "text", { ...emptierEnd(model, rows, lane), y: floor - height + 14, class: "lane" }, title);
    return () =>
      outlines().forEach((shapes, flag) => {
        const path = shapes.join("");
        if (paths[flag].getAttribute("d") !== path) paths[flag].setAttribute("d", path);
      });
  });
  return { note: missingNote(model, missing), redraw: () => redraws.forEach((redraw) => redraw()) };
}
