// What rule_payload.py sends, and what the rule's control sends back.

/** @import { Nouns } from "./types.js" */

/** @typedef {{type: "uint8" | "uint16" | "uint32" | "float32", bytes: string}} Packed One number for each row. */
/** @typedef {Uint8Array | Uint16Array | Uint32Array | Float32Array} ByRow */
/** @typedef {{kind: "all" | "any" | "not", parts: Logic[]} | {kind: "limit" | "fixed", index: number}} Logic */
/** @typedef {{chart: number, operator: ">" | ">=" | "<" | "<=", name: string}} Limit */
/** @typedef {{rows: number, isAnomaly: boolean | null, isTuning: boolean, causes: number[]}} Group */

/**
 * With a `scale`, `low` and `high` are stretched: asinh((value − centre) / scale).
 * @typedef {{
 *   low: number, high: number, centre: number, scale: number, bins: number[], stops: number[], ticks: number[],
 * }} ValueAxis
 */

/**
 * `codes` gives each row's place among the `edges`. See `codes_of` in rule_rows.py.
 * @typedef {{title: string, axis: ValueAxis, edges: number[], hasEveryValue: boolean, codes: Packed}} RuleChart
 */

/**
 * `lows` and `highs` hold a list of buckets for each chart. A very long series has no `rows`.
 * @typedef {Pick<
 *   import("./types.js").Timeline,
 *   "isDated" | "incidents" | "days" | "allDays" | "hidesLabels"
 * > & {
 *   times: number[], units: string[] | null, incident: number[], lows: (number | null)[][], highs: (number | null)[][],
 *   buckets: Packed, rows: RowsInTime | null,
 * }} RuleTimeline
 * @typedef {Record<"places" | "units" | "isNormal" | "incidents" | "waits", Packed>} RowsInTime
 */

/**
 * All that stays the same while the limits move. In the sentence, a number stands for the limit with that index.
 * @typedef {object} RuleTable
 * @property {Logic} logic
 * @property {Limit[]} limits
 * @property {{joint: string, clauses: (string | number)[][]}} sentence
 * @property {RuleChart[]} charts
 * @property {{text: string, truths: Packed}[]} tests Those that cannot move. 0 is no, 1 is unknown, and 2 is yes.
 * @property {Group[]} groups
 * @property {Packed} groupOfRow
 * @property {Packed} weights How many of the table's rows each row stands for.
 * @property {boolean} isSample
 * @property {string[]} causes
 * @property {RuleTimeline | null} timeline
 */

/**
 * @typedef {object} RulePayload
 * @property {string} key Names the rule, apart from its limits.
 * @property {string} version Names the table.
 * @property {string} [fixed] The table as JSON. It is left out when the browser is known to have it.
 * @property {number[]} limits
 * @property {boolean} countsAll
 * @property {number[]} flagged The server's own count for each group, at these limits.
 * @property {Record<string, number> | null} events At these limits.
 * @property {number} gap The most passed rows inside one event.
 * @property {boolean} isTyped
 * @property {boolean} tunesWithLabels
 * @property {boolean} hasTestRows
 * @property {string} part
 * @property {Nouns | null} nouns
 * @property {string} [ack]
 * @property {boolean} [bare]
 */

/** @typedef {{id: string, replaces: string[], key: string, version: string, limits: number[], countsAll: boolean}} RuleMove */

/**
 * What a view may ask of the control.
 * @typedef {object} Hands
 * @property {(index: number, value: number) => void} move
 * @property {(index: number, value: number) => void} moveByKey
 * @property {(index: number, text: string) => void} type
 * @property {() => void} release
 * @property {(index: number | null) => void} point Highlights a limit wherever it is shown.
 */

/**
 * A view draws its fixed parts once, and returns the function that redraws the rest on each move.
 * @typedef {(root: HTMLElement, model: import("./rule_model.js").RuleModel, hands: Hands) => () => void} RuleView
 */

export {};
