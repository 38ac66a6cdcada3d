// The figures in words and numbers, and the list of the most unusual rows.

import { isWithinBudget, workload } from "./costs.js";
import { addHtml, findAll, findOne } from "./dom.js";
import { amount, percent, unflattered, whole } from "./numbers.js";

/** @import { Model } from "./model.js" */
/** @import { Choice, View } from "./types.js" */

/**
 * The text of each element, by the name in its `data-show` attribute.
 * @param {Model} model @param {Choice} choice
 * @returns {Record<string, string>}
 */
export function figureTexts(model, { stop, costs }) {
  const { tp, fp, fn, tn, precision, recall, f1, accuracy } = model.figures(stop);
  const work = workload(model, stop, costs);
  const inAll = stop.total === undefined ? "" : `; ${whole(stop.total)} in the whole table`;
  const noAnomaly = "no anomaly among these rows";
  return {
    tp: whole(tp),
    fp: whole(fp),
    fpNoun: fp === 1 ? "false alarm" : "false alarms",
    fn: whole(fn),
    tn: whole(tn),
    precision: percent(precision),
    precisionMeans: precision === null ? "nothing is flagged" : "of alerts are real",
    recall: percent(recall),
    recallMeans: recall === null ? noAnomaly : "of anomalies are caught",
    f1: f1 === null ? "undefined" : unflattered(f1, 2, 1),
    f1Means: f1 === null ? noAnomaly : "balances the two",
    accuracy: percent(accuracy),
    accuracyMeans: `flagging nothing gets ${percent(model.fit.normals / model.rows)}`,
    alerts: whole(tp + fp),
    alertsMeans: `of ${whole(model.rows)} ${model.fit.part}${inAll}`,
    share: percent((tp + fp) / model.rows, 1),
    workAlerts: amount(work.alerts),
    overBudget: isWithinBudget(work.alerts, costs) ? "" : " (over budget)",
    falseAlarms: amount(work.falseAlarms),
    misses: amount(work.misses),
    cost: amount(work.cost),
    workPrecision: percent(work.precision ?? null),
  };
}

/** @type {View} */
export function figuresView(root, model) {
  const outputs = findAll(root, "[data-show]", HTMLElement);
  return (choice) => {
    const texts = figureTexts(model, choice);
    /** @type {Record<string, number | null>} */
    const figures = model.figures(choice.stop);
    for (const output of outputs) {
      const name = output.dataset.show ?? "";
      if (output.textContent !== texts[name]) output.textContent = texts[name];
      if (name in figures) output.dataset.value = String(figures[name] ?? "");
    }
  };
}

/** @type {View} */
export function topRowsView(root, model) {
  const list = findOne(root, ".top ol", HTMLElement);
  list.replaceChildren();
  const rows = model.fit.top.map(([name, text, score]) => {
    const item = addHtml(list, "li");
    addHtml(item, "span", {}, name);
    addHtml(item, "span", {}, text);
    return { score, verdict: addHtml(item, "b") };
  });
  return ({ stop }) => {
    for (const { score, verdict } of rows) verdict.textContent = score > stop.score ? "flagged" : "passed";
  };
}
