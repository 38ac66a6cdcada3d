// Arithmetic on the payload. A stop is {x, score, text, tp, fp}; a row is flagged when its score > stop.score.

const ratio = (part, whole) => (whole ? part / whole : null);
const whole = (number) => Math.round(number).toLocaleString("en");
const percent = (share, decimals = 0) => (share === null ? "undefined" : `${(100 * share).toFixed(decimals)}%`);

class Model {
  constructor(fixed) {
    Object.assign(this, fixed);
    const { x, score, text, tp, fp } = fixed.stops;
    this.stops = x.map((_, i) => ({ x: x[i], score: score[i], text: text[i], tp: tp[i], fp: fp[i] }));
    this.strictestFirst = this.density ? this.stops : this.stops.toReversed();
    this.rows = this.anomalies + this.normals;
    this.bothClasses = this.anomalies > 0 && this.normals > 0;
  }

  figures({ tp, fp }) {
    const fn = this.anomalies - tp;
    const tn = this.normals - fp;
    return {
      tp, fp, fn, tn,
      precision: ratio(tp, tp + fp),
      recall: ratio(tp, this.anomalies),
      f1: this.anomalies ? (2 * tp) / (2 * tp + fp + fn) : null,
      accuracy: (tp + tn) / this.rows,
    };
  }

  nearest(x) {
    return leastOf(this.stops, (stop) => Math.abs(stop.x - x));
  }

  // The next stop along the slider that flags other rows.
  step(from, direction) {
    const rising = this.density ? -direction : direction;
    const onward = direction > 0 ? this.stops : this.stops.toReversed();
    const differs = (stop) => stop.tp + stop.fp !== from.tp + from.fp;
    return onward.find((stop) => (stop.score - from.score) * rising > 0 && differs(stop)) ?? from;
  }

  // The score that typed text stands for, or null. ε may lie beyond a float's range, as 1e-400 does.
  parse(text) {
    const match = /^([+-]?(?:\d+\.?\d*|\.\d+))(?:e([+-]?\d{1,300}))?$/i.exec(text);
    if (!match) return null;
    const score = this.density ? -(Math.log(+match[1]) + (+match[2] || 0) * Math.LN10) : +text;
    if (this.density && +match[1] === 0) return 1e300;
    return Number.isFinite(score) ? score : null;
  }

  // Exact where every score is known; otherwise the nearest stop, under its own text.
  at(score, text) {
    const { stops, everyScore } = this;
    const lowest = this.strictestFirst.at(-1);
    const near = score > this.strictestFirst[0].score ? this.strictestFirst[0] : leastOf(stops, (stop) => Math.abs(stop.score - score));
    if (!everyScore) return near;
    const i = everyScore.score.findIndex((rowScore) => rowScore <= score);
    const counts = i < 0 ? lowest : { tp: everyScore.tp[i], fp: everyScore.fp[i] };
    return { x: near.x, score, text, tp: counts.tp, fp: counts.fp };
  }

  // Per 1,000 rows, at the prevalence expected in real use.
  workload(stop, costs) {
    if (!this.bothClasses) return { alerts: (1000 * (stop.tp + stop.fp)) / this.rows };
    const anomalies = 1000 * (costs.prevalence ?? this.anomalies / this.rows);
    const caught = (anomalies * stop.tp) / this.anomalies;
    const falseAlarms = ((1000 - anomalies) * stop.fp) / this.normals;
    const misses = anomalies - caught;
    const cost = misses * costs.miss + falseAlarms * costs.false_alarm;
    return { alerts: caught + falseAlarms, falseAlarms, misses, cost, precision: ratio(caught, caught + falseAlarms) };
  }

  costRule(rule, costs) {
    if (rule === "lowest-cost") return leastOf(this.strictestFirst, (stop) => this.workload(stop, costs).cost);
    const affordable = this.strictestFirst.filter((stop) => this.workload(stop, costs).alerts <= costs.capacity + 1e-9);
    return leastOf(affordable, (stop) => -(this.anomalies ? stop.tp : stop.fp));
  }
}

function leastOf(items, measure) {
  let best = items[0];
  let least = Infinity;
  for (const item of items) {
    const value = measure(item);
    if (value < least) [best, least] = [item, value];
  }
  return best;
}
