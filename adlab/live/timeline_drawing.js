// Draws the stacked signals and the score. All that a drag of the threshold changes lies on a layer of its own.

import { INSET } from "./distribution.js";
import { addSvg, blankChart, findOne, setAttributes } from "./dom.js";
import { tickTexts } from "./ticks.js";
import { timeTicks } from "./timeline_ticks.js";
import { runsOf } from "./timeline_words.js";

/** @import { Model } from "./model.js" */
/** @import { Extremes, Picture, Stop, Timeline } from "./types.js" */
/** @typedef {{picture: Picture, xs: number[], left: number, right: number}} Pane A picture at its place, in pixels. */

const STRIP_PX = 5;
const BETWEEN_PANES_PX = 18;
const HANDLE_PX = 28;
const LETTER_EM = 0.58; // a generous width of one letter
const STRIP_LEVELS = /** @type {Record<string, number>} */ ({ incident: 0, healthy: 1, ignore: 1, fault: 1 });

/** @param {Picture} picture @param {number} left @param {number} right @returns {Pane} */
function paneOf(picture, left, right) {
  const [start, span] = [picture.xs[0], picture.xs[picture.xs.length - 1] - picture.xs[0] || 1];
  return { picture, left, right, xs: picture.xs.map((x) => +(left + ((x - start) / span) * (right - left)).toFixed(1)) };
}

/** @param {Picture} picture */
function rowsIn({ places }) {
  return places[places.length - 1] - places[0] + 1;
}

/**
 * The similar stretch stands on the right, with as many pixels for a row as the event has.
 * @param {Picture} picture @param {Picture | undefined} similar @param {number} left @param {number} right
 */
function panesOf(picture, similar, left, right) {
  if (!similar) return [paneOf(picture, left, right)];
  const share = Math.min(0.7, rowsIn(picture) / (rowsIn(picture) + rowsIn(similar)));
  const middle = left + share * (right - left - BETWEEN_PANES_PX);
  return [paneOf(picture, left, middle), paneOf(similar, middle + BETWEEN_PANES_PX, right)];
}

/** @param {Pane} pane @param {number[][]} runs @param {number} top @param {number} bottom */
function boxesPath({ xs, picture }, runs, top, bottom) {
  /** @param {number} bucket @param {number} side Halfway to the bucket on that side, unless a gap lies between. */
  const edge = (bucket, side) =>
    picture.afterGaps.includes(bucket + Math.max(side, 0)) ? xs[bucket] : (xs[bucket] + (xs[bucket + side] ?? xs[bucket])) / 2;
  return runs.map(([from, to]) => `M${edge(from, -1) - 0.7},${top}H${edge(to, 1) + 0.7}V${bottom}H${edge(from, -1) - 0.7}Z`).join("");
}

/**
 * The buckets that have a value, in pieces that end at each gap, and where ignored rows have no value.
 * @param {Picture} picture @param {(number | null)[]} values
 */
function piecesOf({ afterGaps, marks }, values) {
  const holes = marks.ignore.map(([from, to]) => Math.floor((from + to) / 2)).filter((bucket) => values[bucket] === null);
  const breaks = [...afterGaps, ...holes].sort((a, b) => a - b);
  return [0, ...breaks]
    .map((first, i) => values.slice(first, breaks[i]).flatMap((value, j) => (value === null ? [] : [first + j])))
    .filter((piece) => piece.length);
}

/** @param {Pane} pane @param {Extremes} line @param {(value: number | null) => string} toY */
function linePath({ picture, xs }, { low, high }, toY) {
  const pieces = piecesOf(picture, low).map((piece) => piece.map((i) => `${xs[i]},${toY(low[i])}V${toY(high[i])}`));
  return pieces.map((corners) => `M${corners.join("L")}`).join("");
}

/** @param {Pane} pane @param {Extremes} band @param {(value: number | null) => string} toY */
function bandPath({ picture, xs }, { low, high }, toY) {
  /** @param {number[]} piece */
  const outline = (piece) => [...piece.map((i) => `${xs[i]},${toY(high[i])}`), ...piece.map((i) => `${xs[i]},${toY(low[i])}`).reverse()];
  return piecesOf(picture, low).map((piece) => `M${outline(piece).join("L")}Z`).join("");
}

/**
 * The least and the greatest value of a lane in all panes, each with a text that tells it from the other.
 * @param {Picture[]} pictures @param {number} lane
 */
function rangeOf(pictures, lane) {
  const lines = pictures.flatMap(({ lanes }) => [lanes[lane].line, lanes[lane].band]);
  const values = lines.flatMap((line) => (line ? [...line.low, ...line.high] : [])).filter((value) => value !== null);
  if (!values.length) return { least: 0, most: 0, texts: ["", ""] };
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const size = Math.max(Math.abs(least), Math.abs(most));
  const digits = Math.min(9, 3 + Math.max(0, Math.floor(Math.log10(size / (most - least || size || 1)))));
  return { least, most, texts: tickTexts([least, most].map((value) => Number(value.toPrecision(digits)))) };
}

/** @param {string} text @param {number} room @param {number} em */
function cutToFit(text, room, em) {
  const letters = Math.floor(room / (LETTER_EM * em));
  return text.length > letters ? `${text.slice(0, Math.max(1, letters - 1))}…` : text;
}

/** @param {Element} svg @param {Pane} pane @param {boolean} isDated @param {number} y @param {number} em */
function drawTimes(svg, pane, isDated, y, em) {
  let free = pane.left;
  for (const { bucket, text } of timeTicks(pane.picture, isDated, (pane.right - pane.left) / (8 * em))) {
    const [x, width] = [pane.xs[bucket], text.length * LETTER_EM * em];
    if (bucket && (x < free || x + width > pane.right + BETWEEN_PANES_PX)) continue;
    addSvg(svg, "line", { x1: x, x2: x, y1: y, y2: y + em, class: "grid" });
    addSvg(svg, "text", { x: x + 3, y: y + 1.15 * em }, bucket ? text : cutToFit(text, pane.right - x + em, em));
    free = x + width + em / 2;
  }
}

/** @param {Element} svg @param {Pane} pane @param {number} scoreTop @param {number} floor */
function drawMarks(svg, pane, scoreTop, floor) {
  for (const [name, runs] of Object.entries(pane.picture.marks)) {
    const top = name in STRIP_LEVELS ? STRIP_LEVELS[name] * (STRIP_PX + 1) : scoreTop; // only a score is provisional
    addSvg(svg, "path", { d: boxesPath(pane, runs, top, name in STRIP_LEVELS ? top + STRIP_PX : floor), class: `stretch ${name}` });
  }
  const gaps = pane.picture.afterGaps.map((bucket) => `M${pane.xs[bucket - 1]},0H${pane.xs[bucket]}V${floor}H${pane.xs[bucket - 1]}Z`);
  addSvg(svg, "path", { d: gaps.join(""), class: "stretch gap" });
}

/**
 * @param {HTMLElement} box @param {Model} model @param {Timeline} series @param {Picture} picture
 * @returns {{pane: Pane, redraw: (stop: Stop) => void}}
 */
export function drawTimeline(box, model, series, picture) {
  const { svg: moving, width, em } = blankChart(box, ".moving");
  const { svg } = blankChart(box, ".still");
  const scoreTop = findOne(box, ".signals", HTMLElement).offsetHeight;
  const floor = scoreTop + findOne(box, ".scores", HTMLElement).offsetHeight;
  const ranges = picture.lanes.map((_, lane) => rangeOf(series.similar ? [picture, series.similar] : [picture], lane));
  const sideTexts = [...ranges.flatMap(({ texts }) => texts), ...model.fit.ticks.map(([, text]) => text)];
  const left = Math.max(3, ...sideTexts.map((text) => text.length)) * LETTER_EM * em + 6;
  const panes = panesOf(picture, series.similar, left, width - HANDLE_PX);
  const [pane, beside] = panes;
  const stripsEnd = 2 * (STRIP_PX + 1);
  const laneHeight = (scoreTop - stripsEnd) / ranges.length;
  /** @param {string} text @param {number} y */
  const addSideText = (text, y) => addSvg(svg, "text", { x: left - 5, y, "text-anchor": "end" }, text);
  /** @param {string} text @param {number} top @param {Pane} on */
  const addTitle = (text, top, on) => addSvg(svg, "text", { x: on.left + 3, y: top + 1.1 * em, class: "lane" }, cutToFit(text, on.right - on.left + em, em));

  for (const each of panes) drawMarks(svg, each, scoreTop, floor);
  ranges.forEach(({ least, most, texts }, lane) => {
    const laneTop = stripsEnd + lane * laneHeight;
    const [top, bottom] = [laneTop + 1.5 * em, laneTop + laneHeight - 5];
    /** @param {number | null} value */
    const toY = (value) => (bottom - (most > least ? (Number(value) - least) / (most - least) : 0) * (bottom - top)).toFixed(1);
    for (const each of panes) {
      const { line, band } = each.picture.lanes[lane];
      if (band) addSvg(svg, "path", { d: bandPath(each, band, toY), class: "band" });
      addSvg(svg, "path", { d: linePath(each, line, toY), class: "signal" });
      addSvg(svg, "line", { x1: each.left, x2: each.right, y1: bottom + 5, y2: bottom + 5, class: "grid" });
    }
    addTitle(picture.lanes[lane].title, laneTop, pane);
    addSideText(texts[0], bottom);
    if (most > least) addSideText(texts[1], top + 0.6 * em);
  });
  if (beside) {
    const source = series.similar?.source;
    addTitle(width < 50 * em ? "Normal" : `Most similar normal stretch${source ? `, in ${source}` : ""}`, stripsEnd, beside);
  }

  /** @param {number | null} x A place along the slider. */
  const scoreY = (x) => floor - INSET - Number(x) * (floor - scoreTop - 2 * INSET);
  for (const each of panes) {
    const { heights } = each.picture;
    addSvg(svg, "path", { d: linePath(each, { low: heights, high: heights }, (x) => scoreY(x).toFixed(1)), class: "signal score" });
    addSvg(svg, "line", { x1: each.left, x2: each.right, y1: floor, y2: floor, class: "grid" });
    drawTimes(svg, each, series.isDated, floor, em);
  }
  addTitle(model.fit.nouns ? "How unusual. A lower line gives more alerts." : model.fit.density ? "Density, lowest at the top" : "Score", scoreTop, pane);
  let lastY = Infinity;
  for (const [x, text] of model.fit.ticks) {
    if (Math.abs(scoreY(x) - lastY) < 1.5 * em) continue;
    lastY = scoreY(x);
    addSideText(text, lastY + 0.35 * em);
  }

  const shade = addSvg(moving, "path", { class: "stretch flagged-rows" });
  const strip = addSvg(moving, "path", { class: "lit" });
  const line = addSvg(moving, "line", { x1: left, x2: width - INSET, class: "rule" });
  return {
    pane,
    redraw(stop) {
      const flagged = flaggedBuckets(picture, stop);
      shade.setAttribute("d", boxesPath(pane, eventRuns(picture, flagged, series.gap), stripsEnd, floor));
      strip.setAttribute("d", boxesPath(pane, runsOf(flagged), floor - STRIP_PX, floor));
      setAttributes(line, { y1: scoreY(stop.x), y2: scoreY(stop.x) });
    },
  };
}

/** @param {Picture} picture @param {Stop} stop */
export function flaggedBuckets({ peaks }, stop) {
  return peaks.map((_, bucket) => bucket).filter((bucket) => peaks[bucket] > stop.score);
}

/**
 * The first and the last bucket of each event.
 * @param {Pick<Picture, "places" | "afterGaps">} picture @param {number[]} flagged Buckets. @param {number} gap In rows.
 */
export function eventRuns({ places, afterGaps }, flagged, gap) {
  /** @type {number[][]} */
  const runs = [];
  for (const bucket of flagged) {
    const run = runs.at(-1);
    const isNear = run && places[bucket] - places[run[1] + 1] <= gap;
    if (isNear && !afterGaps.some((after) => after > run[1] && after <= bucket)) run[1] = bucket;
    else runs.push([bucket, bucket]);
  }
  return runs;
}
