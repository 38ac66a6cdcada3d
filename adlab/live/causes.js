// Recall for each named cause, as a sentence and a bar for each.

import { addHtml, findOne } from "./dom.js";
import { whole } from "./numbers.js";

/** @import { CaughtCause, Fit, View } from "./types.js" */

const NO_CAUSE = "No named cause";
const FEWEST_TO_COMPARE = 5;
const CLEAR_GAP = 0.2;
const MOST_CAUSE_BARS = 12;

/**
 * @param {Fit["causes"]} causes @param {number} caughtInAll
 * @returns {CaughtCause[]}
 */
export function caughtByCause(causes, caughtInAll) {
  return causes.map(({ name, ranks }) => {
    const firstMissed = ranks.findIndex((rank) => rank >= caughtInAll);
    return { name, anomalies: ranks.length, caught: firstMissed < 0 ? ranks.length : firstMissed };
  });
}

/** @param {CaughtCause} cause */
function recallOfCause({ caught, anomalies }) {
  return caught / anomalies;
}

/** @param {CaughtCause} cause */
function casesOfCause({ name, caught, anomalies }) {
  return `${whole(caught)} of ${whole(anomalies)} “${name}” ${anomalies === 1 ? "case" : "cases"}`;
}

/**
 * The same sentence as `in_words` in evaluation/causes.py.
 * @param {CaughtCause[]} causes
 */
export function causesSentence(causes) {
  const named = causes.filter((cause) => cause.name !== NO_CAUSE);
  const common = named.filter((cause) => cause.anomalies >= FEWEST_TO_COMPARE);
  const ranked = (common.length > 1 ? common : named).sort((one, other) => recallOfCause(other) - recallOfCause(one));
  if (!ranked.length) return "";
  const [best, worst] = [ranked[0], ranked[ranked.length - 1]];
  const opening = `${casesOfCause(best)} ${best.caught === 1 ? "is" : "are"} caught`;
  if (best === worst) return `${opening}.`;
  const contrast = worst.caught ? "but only" : "but";
  const link = recallOfCause(best) - recallOfCause(worst) >= CLEAR_GAP ? contrast : "and";
  return `${opening}, ${link} ${casesOfCause(worst)}.`;
}

/**
 * Draws a bar for each of the first causes, and returns the function that shows their counts.
 * @param {HTMLElement} box Holds a paragraph and a list. @param {string[]} names
 */
export function drawCauses(box, names) {
  const sentence = findOne(box, "p", HTMLElement);
  const list = findOne(box, "ul", HTMLElement);
  box.hidden = !names.length;
  list.replaceChildren();
  const bars = names.slice(0, MOST_CAUSE_BARS).map((name) => {
    const item = addHtml(list, "li");
    addHtml(item, "span", { title: name }, name);
    return { counts: addHtml(item, "b"), share: addHtml(item, "span", { class: "share" }) };
  });
  if (names.length > bars.length) addHtml(list, "li", {}, `and ${whole(names.length - bars.length)} more`);
  return (/** @type {CaughtCause[]} */ causes) => {
    sentence.textContent = causesSentence(causes);
    bars.forEach(({ counts, share }, i) => {
      counts.textContent = `${whole(causes[i].caught)} of ${whole(causes[i].anomalies)}`;
      /** @type {HTMLElement} */ (share).style.setProperty("--caught", `${100 * recallOfCause(causes[i])}%`);
    });
  };
}

/** @type {View} */
export function causesView(root, { fit }) {
  const show = drawCauses(findOne(root, ".causes", HTMLElement), fit.causes.map((cause) => cause.name));
  let shownFor = -1;
  return ({ stop }) => {
    if (stop.tp !== shownFor) show(caughtByCause(fit.causes, stop.tp)); // most moves pass only normal rows
    shownFor = stop.tp;
  };
}
