// Round times for the axis of a timeline.

const [MINUTE, HOUR, DAY, YEAR] = [60, 3600, 86400, 365 * 86400];
const CLOCK_STEPS = [1, 2, 5, 15, 30, ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE), ...[1, 2, 3, 6, 12].map((n) => n * HOUR)];
const DAY_STEPS = [1, 2, 4, 7, 14].map((n) => n * DAY);
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 600];

/** @param {number} seconds */
function isoText(seconds) {
  return new Date(1000 * seconds).toISOString().replace("T", " ");
}

/** @param {number} time @param {boolean} isDated */
export function momentText(time, isDated) {
  return isDated ? isoText(time).slice(0, time % MINUTE ? 19 : 16) : time.toLocaleString("en");
}

/**
 * Gives the function that rounds a time down, to round times at least `least` apart.
 * @param {number} least @param {boolean} isDated
 * @returns {(time: number) => number}
 */
function roundingFor(least, isDated) {
  const power = 10 ** Math.floor(Math.log10(least));
  const steps = isDated ? [...CLOCK_STEPS, ...DAY_STEPS] : [1, 2, 5, 10].map((factor) => factor * power);
  const step = steps.find((each) => each >= least);
  if (step) return (time) => Math.floor(time / step) * step;
  const months = MONTH_STEPS.find((each) => (each * YEAR) / 12 >= least) ?? 1200;
  return (time) => {
    const date = new Date(1000 * time);
    const month = Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / months) * months;
    return Date.UTC(Math.floor(month / 12), month % 12) / 1000;
  };
}

/**
 * The first bucket has its whole date. A later tick repeats the date only on another day.
 * @param {{times: number[], afterGaps: number[]}} picture @param {boolean} isDated @param {number} most
 * @returns {{bucket: number, text: string}[]}
 */
export function timeTicks({ times, afterGaps }, isDated, most) {
  const paused = afterGaps.reduce((sum, bucket) => sum + times[bucket] - times[bucket - 1], 0);
  const least = (times[times.length - 1] - times[0] - paused) / most;
  /** @param {number} time */
  const inFull = (time) => (isDated && least > DAY / 2 ? isoText(time).slice(0, 10) : momentText(time, isDated));
  const ticks = [{ bucket: 0, text: inFull(times[0]) }];
  if (!(least > 0)) return ticks;
  const rounded = roundingFor(least, isDated);
  for (let bucket = 1; bucket < times.length; bucket++) {
    const time = afterGaps.includes(bucket) ? times[bucket] : rounded(times[bucket]);
    if (time <= times[bucket - 1]) continue;
    const isFirstDay = isDated && least <= DAY / 2 && Math.floor(time / DAY) === Math.floor(times[0] / DAY);
    ticks.push({ bucket, text: isFirstDay ? inFull(time).slice(11) : inFull(time) });
  }
  return ticks;
}
