// The numbers along an axis: how they are written, and which of them have room.

import { addSvg } from "./dom.js";

const EVERYDAY_POWER = 2; // of ten
const LONGEST_POWER = 6;
const HALF_DIGIT_EM = 0.28;

/**
 * If one is too long to write out, all but the everyday ones get a power of ten, as in Python's `tick_texts`.
 * @param {number[]} values
 */
export function tickTexts(values) {
  const rounded = values.map((value) => Number(value.toPrecision(14)) + 0);
  const powers = rounded.map((value) => Math.abs(Number(value.toExponential().split("e")[1])));
  const limit = powers.some((power) => power > LONGEST_POWER) ? EVERYDAY_POWER : LONGEST_POWER;
  return rounded.map((value, i) =>
    powers[i] > limit ? value.toExponential().replace("+", "") : value.toLocaleString("en", { maximumSignificantDigits: 14 }),
  );
}

/**
 * Leaves out a tick that would leave the chart, or run into an earlier one.
 * @param {{x: number, text: string}[]} ticks With `x` in pixels. @param {number} width @param {number} em
 */
export function ticksThatFit(ticks, width, em) {
  /** @type {{x: number, text: string, half: number}[]} */
  const placed = [];
  for (const { x, text } of ticks) {
    const half = HALF_DIGIT_EM * em * text.length;
    const isClear = placed.every((other) => Math.abs(other.x - x) > other.half + half + 0.8 * em);
    if (isClear && x >= half && x + half <= width) placed.push({ x, text, half });
  }
  return placed;
}

/**
 * Along the foot of a chart.
 * @param {{svg: Element, width: number, height: number, em: number}} chart
 * @param {[place: number, text: string][]} ticks @param {(place: number) => number} toX
 */
export function addTicks({ svg, width, height, em }, ticks, toX) {
  const wanted = ticks.map(([place, text]) => ({ x: toX(place), text }));
  for (const { x, text } of ticksThatFit(wanted, width, em)) addSvg(svg, "text", { x, y: height - 3, class: "tick middle" }, text);
}
