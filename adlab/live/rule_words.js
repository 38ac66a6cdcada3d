// The rule as a sentence with a field for each limit, and its figures in words and numbers.

import { drawCauses } from "./causes.js";
import { addHtml, findAll, findOne } from "./dom.js";
import { counted, isOrAre, percent, unflattered, whole } from "./numbers.js";
import { plainSentence } from "./plain.js";

/** @import { RuleModel } from "./rule_model.js" */
/** @import { Hands, RuleView } from "./rule_types.js" */

const LONG_SENTENCE = 4; // clauses or limits

/** @param {Element} parent @param {RuleModel} model @param {number} index @param {Hands} hands */
function addLimitField(parent, model, index, hands) {
  const attributes = { "aria-label": `${model.table.limits[index].name}, exactly`, "data-limit": index };
  const plainField = { spellcheck: "false", autocomplete: "off", enterkeyhint: "done", "data-testid": "adlab-limit" };
  const field = /** @type {HTMLInputElement} */ (addHtml(parent, "input", { ...attributes, ...plainField }));
  field.addEventListener("input", () => (field.style.width = `${field.value.length + 0.5}ch`));
  field.addEventListener("change", () => hands.type(index, field.value));
  for (const start of ["pointerenter", "focus"]) field.addEventListener(start, () => hands.point(index));
  for (const end of ["pointerleave", "blur"]) field.addEventListener(end, () => hands.point(null));
}

/** @type {RuleView} */
export function ruleSentenceView(root, model, hands) {
  /** @type {HTMLElement & {key?: string}} */
  const box = findOne(root, ".rule-sentence", HTMLElement);
  const { joint, clauses } = model.table.sentence;
  if (box.key !== model.saved.key) {
    box.key = model.saved.key;
    box.replaceChildren();
    box.classList.toggle("long", Math.max(clauses.length, model.limits.length) >= LONG_SENTENCE);
    addHtml(box, "span", { class: "opening" });
    clauses.forEach((words, i) => {
      const clause = addHtml(box, "span", { class: "clause" });
      if (i) addHtml(clause, "i", {}, `${joint} `);
      const test = addHtml(clause, "span");
      for (const word of words) {
        if (typeof word === "string") test.append(word);
        else addLimitField(test, model, word, hands);
      }
    });
  }
  findOne(box, ".opening", HTMLElement).textContent = `Flag ${model.saved.nouns?.rows ?? "rows"} where`;
  const fields = findAll(box, "input", HTMLInputElement);
  return () => {
    for (const field of fields) {
      const text = String(model.limits[Number(field.dataset.limit)]);
      if (field.dataset.shown === text) continue; // which also leaves alone what is being typed
      field.value = field.dataset.shown = text;
      // It does not shrink during a drag, so that the sentence does not tremble.
      const least = model.isAtSavedLimits ? 0 : parseFloat(field.style.width) || 0;
      field.style.width = `${Math.max(least, text.length + 0.5)}ch`;
    }
  };
}

/** @param {RuleModel} model */
function whatIsCounted(model) {
  const { nouns, part, hasTestRows } = model.saved;
  const { rows } = model.figures();
  if (!model.isLabelled) return "";
  if (model.countsAll) {
    const labelled = nouns ? `${nouns.rows} with a known answer` : "labelled rows";
    const warning = nouns ? "None is kept aside, so there is no independent check." : "The test rows are then no independent check.";
    return `These figures are for all ${whole(rows)} ${labelled}. ${hasTestRows ? warning : ""}`.trim();
  }
  const inAll = model.among(() => true).rows;
  return `These figures are for ${whole(rows)} ${nouns ? `of the ${whole(inAll)} ${nouns.rows}` : part}.`;
}

/**
 * Where only some rows have a label, the figures leave out most of the alerts.
 * @param {RuleModel} model
 */
function alertsInAll(model) {
  if (!model.isLabelled || model.table.groups.every((group) => group.isAnomaly !== null)) return "";
  const { rows, flagged } = model.among(() => true);
  return `The rule flags ${whole(flagged)} of all ${whole(rows)} ${model.saved.nouns?.rows ?? "rows"}.`;
}

/**
 * The same sentence as `Result.on_all_rows`.
 * @param {RuleModel} model
 */
function onAllRows(model) {
  const { nouns, isTyped, bare } = model.saved;
  const { rows, anomalies, tp, fp } = model.figures((group) => group.isAnomaly !== null);
  if (!isTyped || bare || !rows || (model.isLabelled && rows === model.figures().rows)) return "";
  const all = nouns ? `${whole(rows)} ${nouns.rows} with a known answer` : counted(rows, "labelled row");
  const ofAnomalies = nouns ? counted(anomalies, `${nouns.anomalous} one`) : counted(anomalies, "anomaly", "anomalies");
  const caught = `${whole(tp)} of ${ofAnomalies} ${isOrAre(tp, anomalies)} caught`;
  return `On all ${all}: ${caught}, with ${counted(fp, "false alarm")}.`;
}

/**
 * The text of each element, by the name in its `data-show` attribute.
 * @param {RuleModel} model @returns {Record<string, string>}
 */
export function ruleTexts(model) {
  const { rows, flagged, anomalies, tp, fp, fn, tn, precision, recall, f1 } = model.figures();
  const { nouns } = model.saved;
  const counts = { fit: { labelled: model.isLabelled, anomalies }, rows };
  return {
    tp: whole(tp),
    fn: whole(fn),
    fp: whole(fp),
    tn: whole(tn),
    falseAlarms: fp === 1 ? "false alarm" : "false alarms",
    flagged: whole(flagged),
    passed: whole(rows - flagged),
    share: percent(flagged / rows, 1),
    precision: percent(precision),
    precisionMeans: precision === null ? "nothing is flagged" : "of alerts are real",
    recall: percent(recall),
    recallMeans: recall === null ? "no anomaly here" : "are caught",
    f1: f1 === null ? "undefined" : unflattered(f1, 2, 1),
    f1Means: f1 === null ? "no anomaly here" : "balances the two",
    plain: nouns ? plainSentence(counts, nouns, { tp, fp }) : "",
    counted: `${whatIsCounted(model)} ${alertsInAll(model)}`.trim(),
    onAllRows: onAllRows(model),
    estimate: model.isEstimate ? "This table is very large, so these are estimates from a sample of it." : "",
  };
}

/** @type {RuleView} */
export function ruleFiguresView(root, model) {
  const outputs = findAll(root, "[data-show]", HTMLElement);
  const showCauses = drawCauses(findOne(root, ".causes", HTMLElement), model.causes().map(({ name }) => name));
  return () => {
    const texts = ruleTexts(model);
    /** @type {Record<string, number | null>} */
    const figures = model.figures();
    for (const output of outputs) {
      const name = output.dataset.show ?? "";
      if (output.textContent !== texts[name]) output.textContent = texts[name];
      if (name in figures) output.dataset.value = String(figures[name] ?? "");
    }
    showCauses(model.causes());
  };
}

/**
 * A test on a category, a date or a missing cell has no line. This says how many rows meet it.
 * @type {RuleView}
 */
export function fixedTestsView(root, model) {
  const { weights, fixedTruths } = model.flags;
  const { nouns } = model.saved;
  const isCounted = model.table.groups.map((group) => model.isCounted(group));
  const sentences = model.table.tests.map(({ text }, test) => {
    let [rows, anomalies] = [0, 0];
    fixedTruths[test].forEach((truth, row) => {
      const group = model.groupOfRow[row];
      if (truth !== 2 || !isCounted[group]) return;
      rows += weights[row];
      if (model.table.groups[group].isAnomaly) anomalies += weights[row];
    });
    const all = nouns ? `${whole(rows)} of the ${nouns.rows}` : counted(rows, "row");
    const odd = nouns ? `${whole(anomalies)} ${nouns.anomalous}` : counted(anomalies, "anomaly", "anomalies");
    return `“${text}” holds for ${model.table.isSample ? "about " : ""}${all}${model.isLabelled ? ` (${odd})` : ""}.`;
  });
  const opening = model.limits.length ? [] : ["This rule has no limit to drag."];
  findOne(root, ".fixed-tests", HTMLElement).textContent = [...opening, ...sentences].join(" ");
  return () => {};
}
