// Numbers as text, and typed text as numbers.

const NUMBER = /^([+-]?(?:\d+\.?\d*|\.\d+))(?:e([+-]?\d{1,300}))?$/i;
const MAY_BE_THOUSANDS = /^-?[1-9]\d*,\d{3}$/;
const SCORE_OF_ZERO_DENSITY = 1e300;

/** @param {number} number */
export function whole(number) {
  return Math.round(number).toLocaleString("en");
}

/** @param {number} number @param {string} one @param {string} several */
export function counted(number, one, several = `${one}s`) {
  return `${whole(number)} ${number === 1 ? one : several}`;
}

/** For “3 are”, or with two numbers for “0 of 1 row is”. @param {number[]} numbers */
export function isOrAre(...numbers) {
  return numbers.includes(1) ? "is" : "are";
}

/**
 * With more decimals where rounding would turn a near miss into perfect, or a few into none.
 * @param {number} value @param {number} decimals @param {number} perfect
 */
export function unflattered(value, decimals, perfect) {
  const isRoundedToAnEnd = () => [0, perfect].some((end) => value !== end && Number(value.toFixed(decimals)) === end);
  while (decimals < 7 && isRoundedToAnEnd()) decimals++;
  return value.toFixed(decimals);
}

/** @param {number | null} share */
export function percent(share, decimals = 0) {
  return share === null ? "undefined" : `${unflattered(100 * share, decimals, 100)}%`;
}

/** @param {number | undefined} value */
export function amount(value) {
  if (value === undefined) return "unknown";
  return value < 100 ? value.toFixed(1) : whole(value);
}

/**
 * "0,5" means 0.5. "1,500" has two meanings, so it is left to be refused.
 * @param {string} typed
 */
export function withDecimalPoint(typed) {
  const text = typed.trim();
  return MAY_BE_THOUSANDS.test(text) ? text : text.replace(",", ".");
}

/**
 * The score that a text stands for, or null. The score of a density ε is −ln ε.
 * @param {string} text @param {boolean} isDensity
 */
export function parseScore(text, isDensity, isNegated = false) {
  const match = NUMBER.exec(text);
  if (!match) return null;
  const mantissa = Number(match[1]);
  const exponent = Number(match[2] ?? 0);
  if (isDensity && mantissa === 0) return SCORE_OF_ZERO_DENSITY;
  // The two parts stay apart because ε may lie beyond a float's range, as 1e-400 does.
  const score = isDensity ? -(Math.log(mantissa) + exponent * Math.LN10) : Number(text) * (isNegated ? -1 : 1);
  return Number.isFinite(score) ? score : null;
}
