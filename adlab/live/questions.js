// The threshold methods that plain words offer, as the questions that a domain expert asks.

/** @import { Fit } from "./types.js" */
/** @typedef {{key: string, title: string, help: string, aroundPercentage?: string[]}} Question */

/**
 * Those that the labels can answer.
 * @param {Fit} fit
 * @returns {Question[]}
 */
export function questionsFor({ nouns, labelled, anomalies, normals }) {
  if (!nouns || !labelled || !normals) return [];
  const catchAtLeast = {
    key: "target-recall",
    title: "Catch at least …",
    help: `Catches enough of these ${nouns.anomalous} ${nouns.rows}, with as few alerts as possible.`,
    aroundPercentage: ["Catch at least", ` % of the ${nouns.anomalous} ones`],
  };
  const fewFalseAlarms = {
    key: "false-alarm-rate",
    title: "At most … false alarms",
    help: `Promises that few new ${nouns.normal} ${nouns.rows} get a false alarm.`,
    aroundPercentage: ["False alarms for at most", ` % of the ${nouns.normal} ones`],
  };
  const lowestCost = { key: "lowest-cost", title: "Lowest cost", help: "Say what a miss and a false alarm cost." };
  return anomalies ? [catchAtLeast, fewFalseAlarms, lowestCost] : [fewFalseAlarms];
}
