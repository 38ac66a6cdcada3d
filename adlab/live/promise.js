// The false alarm rate with its interval, and what is promised about it.

import { findOne } from "./dom.js";
import { shareInterval } from "./interval.js";
import { percent } from "./numbers.js";

/** @import { Fit, View } from "./types.js" */

/**
 * For the confusion matrix and for plain words. A series, or rows that were picked by hand, get no interval.
 * @param {Fit} fit @param {number} falseAlarms
 */
export function falseAlarmTexts({ normals, labelled, isSample, nouns }, falseAlarms) {
  if (!labelled || !normals) return { short: "", plain: "" };
  const rate = percent(falseAlarms / normals, 1);
  const plain = `${rate} of the ${nouns?.normal} ones get a false alarm.`;
  if (!isSample) return { short: rate, plain };
  const [low, high] = shareInterval(falseAlarms, normals).map((end) => percent(end, 1));
  if (low === high) return { short: rate, plain };
  const range = `${low} to ${high}`;
  return { short: `${rate} (${range})`, plain: `${plain} For new ones, expect ${range}.` };
}

/** @type {View} */
export function promiseView(root, { fit }) {
  const inMatrix = findOne(root, ".matrix .rate", HTMLElement);
  const inWords = findOne(root, ".rate-in-words", HTMLElement);
  const sentence = findOne(root, ".promise", HTMLElement);
  inMatrix.title = fit.isSample ? "The false alarm rate, with its 95% interval" : "The false alarm rate";
  return ({ stop, rule, setting, promise }) => {
    const { short, plain } = falseAlarmTexts(fit, stop.fp);
    inMatrix.textContent = short;
    inWords.textContent = fit.nouns ? plain : "";
    const text = rule === promise?.rule && setting === promise.rate ? promise.text : "";
    if (sentence.textContent !== text) sentence.textContent = text;
    sentence.hidden = !text;
    sentence.classList.toggle("broken", !promise?.holds);
  };
}
