// The threshold methods that plain words offer, as the questions that a domain expert asks.

/** @import { Fit, Method } from "./types.js" */

/**
 * Those that the labels can answer, by their key.
 * @param {Fit} fit
 * @returns {Record<string, Method>}
 */
export function questionsFor({ nouns, labelled, anomalies, normals }) {
  const byHand = { manual: { title: "by hand", help: "" } };
  if (!nouns || !labelled || !normals) return byHand;
  const catchAtLeast = {
    title: "to catch enough",
    help: "It does so with as few alerts as possible.",
    aroundPercentage: ["Catch at least", ` % of the ${nouns.anomalous} ones`],
  };
  const fewFalseAlarms = {
    title: "for few false alarms",
    help: `This is a promise about new ${nouns.rows} too.`,
    aroundPercentage: ["False alarms for at most", ` % of the ${nouns.normal} ones`],
  };
  const lowestCost = { title: "for the lowest cost", help: "Say what a miss and a false alarm cost." };
  if (!anomalies) return { ...byHand, "false-alarm-rate": fewFalseAlarms };
  return { ...byHand, "target-recall": catchAtLeast, "false-alarm-rate": fewFalseAlarms, "lowest-cost": lowestCost };
}
