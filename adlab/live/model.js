// Where the line can stop, and the figures at each stop.

/** @import { Fit, Stop } from "./types.js" */

/** @param {number} part @param {number} total */
export function ratio(part, total) {
  return total ? part / total : null;
}

/**
 * The first item with the smallest measure.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} measure
 */
export function leastOf(items, measure) {
  let best = items[0];
  let least = Infinity;
  for (const item of items) {
    const value = measure(item);
    if (value < least) {
      best = item;
      least = value;
    }
  }
  return best;
}

export class Model {
  /** @param {Fit} fit */
  constructor(fit) {
    const { x, score, text, tp, fp, total } = fit.stops;
    this.fit = fit;
    /** @type {import("./types.js").Panel | null} */
    this.panel = null;
    /** @type {Stop[]} */
    this.stops = x.map((_, i) => ({ x: x[i], score: score[i], text: text[i], tp: tp[i], fp: fp[i], total: total?.[i] }));
    this.strictestFirst = [...this.stops].reverse();
    this.rows = fit.anomalies + fit.normals;
    this.bothClasses = fit.anomalies > 0 && fit.normals > 0;
  }

  /**
   * A figure that is undefined is null.
   * @param {Stop} stop
   */
  figures({ tp, fp }) {
    const { anomalies, normals } = this.fit;
    const fn = anomalies - tp;
    const tn = normals - fp;
    const precision = ratio(tp, tp + fp);
    const recall = ratio(tp, anomalies);
    const f1 = anomalies ? (2 * tp) / (2 * tp + fp + fn) : null;
    const accuracy = (tp + tn) / this.rows;
    return { tp, fp, fn, tn, precision, recall, f1, accuracy };
  }

  /** @param {number} x */
  nearest(x) {
    return leastOf(this.stops, (stop) => Math.abs(stop.x - x));
  }

  /**
   * The next stop along the slider that flags other rows.
   * @param {Stop} from
   * @param {number} direction 1 for right, and -1 for left.
   */
  step(from, direction) {
    const onward = direction > 0 ? this.stops : this.strictestFirst;
    const ahead = onward.filter((stop) => (stop.score - from.score) * direction > 0);
    return ahead.find((stop) => stop.tp + stop.fp !== from.tp + from.fp) ?? from;
  }

  /**
   * The stop for a typed threshold. Without every score, it is the nearest stop under that stop's own text.
   * @param {number} score
   * @param {string} text
   * @returns {Stop}
   */
  at(score, text) {
    const { everyScore } = this.fit;
    // All stops would be equally far from a huge score, because of rounding.
    const capped = Math.min(score, this.strictestFirst[0].score);
    const near = leastOf(this.stops, (stop) => Math.abs(stop.score - capped));
    if (!everyScore) return near;
    const firstPassed = everyScore.score.findIndex((rowScore) => rowScore <= score);
    if (firstPassed < 0) return { x: near.x, score, text, tp: this.fit.anomalies, fp: this.fit.normals };
    return { x: near.x, score, text, tp: everyScore.tp[firstPassed], fp: everyScore.fp[firstPassed] };
  }
}
