// The dragged point's score, estimated from a grid, so that a drag needs no server.

/** @import { Grid, PlotScale, Reading } from "./types.js" */

/**
 * The cell that holds a value, and how far across the cell it lies.
 * @param {number[]} lines @param {number} value
 */
function cellOf(lines, value) {
  const after = lines.findIndex((line) => line > value);
  const cell = after < 0 ? lines.length - 2 : Math.max(0, after - 1);
  return [cell, Math.min(1, Math.max(0, (value - lines[cell]) / (lines[cell + 1] - lines[cell])))];
}

/**
 * Bilinear interpolation between the four nearest places.
 * @param {Grid} grid @param {number[]} point
 */
export function gridValueAt({ x, y, scores }, point) {
  const [column, across] = cellOf(x, point[0]);
  const [row, up] = cellOf(y, point[1]);
  const [below, above] = [scores[row], scores[row + 1]].map((line) => line[column] * (1 - across) + line[column + 1] * across);
  return below * (1 - up) + above * up;
}

/**
 * A density is e to the power of minus the score, which may lie beyond a float's range.
 * @param {number} score
 */
function densityText(score) {
  if (Math.abs(score) < 9) return Math.exp(-score).toPrecision(2);
  const exponent = Math.floor(-score / Math.LN10);
  return `${(10 ** (-score / Math.LN10 - exponent)).toFixed(1)}e${exponent}`;
}

/** @param {Grid} grid @param {PlotScale} scale @param {number[]} point @returns {Reading} */
export function estimate(grid, { line, spread, isDensity }, point) {
  const pastLine = gridValueAt(grid, point);
  const score = line + spread * Math.sinh(pastLine);
  return { value: isDensity ? densityText(score) : String(Number(score.toPrecision(3))), isFlagged: pastLine > 0 };
}

/**
 * Only an exact reading has a rank.
 * @param {Reading} reading @param {boolean} isDensity
 */
export function readingText({ value, isFlagged, rank }, isDensity) {
  const score = `${isDensity ? "p(x)" : "score"} ${rank ? "=" : "≈"} ${value}`;
  return `Your point ${isFlagged ? "is flagged" : "passes"}: ${score}${rank ? `, ${rank}` : ""}`;
}
