// What payload.py sends, and what the control sends back.

/**
 * A place where the line can stop. A row is flagged when its score is above the stop's score.
 * @typedef {object} Stop
 * @property {number} x Its place along the slider, from 0 to 1.
 * @property {number} score
 * @property {string} text The threshold as the user reads it.
 * @property {number} tp Flagged anomalies.
 * @property {number} fp Flagged normal rows.
 * @property {number} [total] Flagged rows of the whole table, where that has more rows than are counted.
 */

/** @typedef {{x: number[], score: number[], tp: number[], fp: number[], total?: number[]}} CountColumns */
/** @typedef {{title: string, default: number, low: number, high: number}} Param */
/** @typedef {{key: string, param: Param | null, stop: Stop}} Rule */
/** @typedef {{title: string, help: string, aroundPercentage?: string[]}} Method */
/** @typedef {{name: string, anomalies: number, caught: number}} CaughtCause */
/** @typedef {{dots: number[]} | {bins: number[]}} Lane */
/** @typedef {{miss: number, false_alarm: number, capacity: number, prevalence: number | null}} Costs */

/**
 * All that stays the same while the threshold moves.
 * @typedef {object} Fit
 * @property {boolean} isNegated Whether the threshold is shown as the negative of the score.
 * @property {boolean} density Whether the threshold is shown as ε, which falls as the score rises.
 * @property {Nouns | null} nouns Set in plain words only.
 * @property {string} condition
 * @property {boolean} labelled
 * @property {string} part The name of the rows that are counted.
 * @property {number} anomalies
 * @property {number} normals
 * @property {boolean} isSample Whether the rows are independent and drawn at random, as an interval needs.
 * @property {{name: string, ranks: number[]}[]} causes Ranks among the anomalies, from 0 for the highest score.
 * @property {CountColumns & {text: string[]}} stops From left to right.
 * @property {CountColumns | null} everyScore From the highest score down. Null for a large table.
 * @property {Rule[]} rules The threshold methods that are on offer.
 * @property {Record<string, Method>} methods The words for every threshold method.
 * @property {{anomaly: Lane, normal: Lane}} lanes
 * @property {[x: number, text: string][]} ticks
 * @property {[name: string, text: string, score: number][]} top
 */

/**
 * What the user has chosen. `setting` is the value of the rule's parameter.
 * @typedef {{stop: Stop, rule: string, setting: number | string | null, costs: Costs, exact?: Exact, promise?: Pledge}} Choice
 * @typedef {{rule: string, rate: number, holds: boolean, text: string}} Pledge What that rule promises at that rate.
 * @typedef {{score: number, figures: Record<string, number>, event?: {title: string, reason: string} | null}} Exact
 * The panel's figures at the server's threshold.
 */

/**
 * `key` names the fit, and `fixed` holds it as JSON. `ack` is the id of the last move that the server has seen.
 * @typedef {Choice & {key: string, fixed: string, ack?: string, bare?: boolean, isFirstLook?: boolean, panel?: string}} Payload
 */

/**
 * `replaces` lists the earlier moves that are still unanswered, in case one of them arrives later.
 * @typedef {Omit<Choice, "stop"> & {id: string, replaces: string[], key: string}} Move
 */

/**
 * A view draws its fixed parts once, and returns the function that redraws the rest on each move.
 * @typedef {(choice: Choice) => void} Redraw
 * @typedef {(root: HTMLElement, model: import("./model.js").Model) => Redraw} View
 */

/** @typedef {{low: (number | null)[], high: (number | null)[]}} Extremes */

/**
 * A stretch of one series in buckets of rows. Each array of numbers has one item for each bucket.
 * @typedef {object} Picture
 * @property {number[]} places Of the first row, in the order of time.
 * @property {number[]} xs From 0 to 1.
 * @property {number[]} times
 * @property {{title: string, line: Extremes, band: Extremes | null}[]} lanes
 * @property {number[]} peaks The highest score.
 * @property {(number | null)[]} heights The place of that score along the slider. Ignored rows have none.
 * @property {number[]} afterGaps Only the buckets that follow a gap.
 * @property {Record<string, number[][]>} marks Runs of buckets, by what is known about them.
 */

/**
 * @typedef {object} Timeline
 * @property {"timeline"} kind
 * @property {boolean} isDated Whether the times are seconds since 1970.
 * @property {number} incidents
 * @property {number} days Those that the labelled rows cover.
 * @property {number} allDays
 * @property {boolean} hidesLabels
 * @property {Record<string, number[]>} figures One item for each stop.
 * @property {string} hindsight
 * @property {number} gap The most passed rows inside one event.
 * @property {{name: string, first: number, peak: number}[]} series Those on offer, each with its first place.
 * @property {number} seriesInAll
 * @property {number} shown The first place of the series on screen.
 * @property {Picture[]} pictures One in the dashboard, and one for each series in a report.
 * @property {Picture & {source: string}} [similar] The normal stretch beside the open event.
 * @property {Picture} [cut] A report's zoom.
 * @property {boolean} [isOffline]
 * @property {boolean} [isZoomed]
 * @property {boolean} [hasEvent]
 */

/** @typedef {{action: string, first?: number, last?: number}} Wish What the user asks of the timeline, with places. */

/** @typedef {{rows: string, anomalous: string, normal: string}} Nouns */
/** @typedef {{axes: {title: string, low: number, high: number, hasTicks: boolean}[], isEqual: boolean}} Plane */
/** @typedef {{x: number[], y: number[], scores: number[][]}} Grid One list of scores for each y. */

/**
 * @typedef {Plane & {
 *   kind: "map", rows: number[], names: string[], x: number[], y: number[], scores: number[], isAnomaly: boolean[],
 *   grid: Grid | null, caption: string,
 * }} RowMap
 */

/**
 * `lines` are the detector's own, such as cuts. With a `level`, the line of equal scores through the point is drawn.
 * @typedef {Plane & {
 *   x: number[], y: number[], point: number[], grid: Grid, threshold: number, lines: number[][][], level: number | null,
 * }} Probe
 */

/**
 * `rows` holds points by outcome. `grid` crosses 0 at the threshold.
 * @typedef {Plane & {
 *   rows: Record<string, number[][]>, grid: Grid | null, shades: number[][] | null, about: string,
 * }} Surface
 */

/**
 * One detector in the playground. Its grid holds asinh((score − line) / spread). `others` are the rows that are not
 * judged, and `exact` is the server's reading of the point.
 * @typedef {{line: number, spread: number, isDensity: boolean}} PlotScale
 * @typedef {{value: string, isFlagged: boolean, rank?: string}} Reading
 * @typedef {Plane & {
 *   key: string, title: string, verdict: string, survives: boolean | null, rows: Record<string, number[][]> | null,
 *   others: {normal: number[][], anomalies: number[][]} | null, grid: Grid | null, shades: number[][] | null,
 *   scale: PlotScale | null, exact: Reading | null,
 * }} Plot
 */

/**
 * `room` is the number of rows that can still be painted. `lines` and `level` are as for a Probe, on the grid's scale.
 * @typedef {"probe" | "add" | "anomaly"} Tool
 * @typedef {{
 *   plots: Plot[], large: string, tool: Tool, point: number[], painted: {add: number[][], anomaly: number[][]},
 *   room: number, lines: number[][][], level: number | null, ack?: string,
 * }} Scene
 * @typedef {{id: string, tool?: Tool, points?: number[][], large?: string}} SceneMove
 */

/** @typedef {Timeline | RowMap} Panel What takes the place of the two curves. */

/**
 * `stage` says who draws the step's control: nobody yet, the browser or the server.
 * @typedef {{
 *   place: [string, number], title: string, text: string, kind: "slide" | "choice" | "number" | "text",
 *   question: string, hint: string, choices: string[], ballot: number, vote: string | null, tallies: number[][],
 *   answer: {right: string, isRight: boolean | null, reasons: string} | null, stage: "" | "browser" | "server",
 * }} SeatStep `text`, `question` and `reasons` are HTML that the server has cleaned.
 * @typedef {{name: string | null, isLive?: boolean, move?: string, view?: string, step?: SeatStep | null}} SeatState
 */

export {};
