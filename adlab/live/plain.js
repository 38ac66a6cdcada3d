// The result in the data's own nouns, as a sentence and as an icon for each row.

import { addSvg, blankChart, findOne } from "./dom.js";
import { counted, isOrAre, whole } from "./numbers.js";
import { circlePath, diamondPath } from "./plane.js";

/** @import { Nouns, Stop, View } from "./types.js" */

const MOST_ICONS = 800;

/**
 * @param {{fit: {labelled: boolean, anomalies: number}, rows: number}} model
 * @param {Nouns} nouns @param {Pick<Stop, "tp" | "fp">} stop
 */
export function plainSentence({ fit, rows }, nouns, { tp, fp }) {
  const flagged = `Of ${whole(rows)} ${nouns.rows}, ${whole(tp + fp)} ${isOrAre(tp + fp)} flagged.`;
  if (!fit.labelled) return `${flagged} Nobody has yet said which of them are really ${nouns.anomalous}.`;
  const caught = `${whole(tp)} of the ${counted(fit.anomalies, `${nouns.anomalous} one`)} ${isOrAre(tp, fit.anomalies)} caught`;
  return `${flagged} ${caught}; ${whole(fp)} ${nouns.normal} ${fp === 1 ? "one gets" : "ones get"} a false alarm.`;
}

/** @type {View} */
export function plainView(root, model) {
  const { nouns, anomalies, normals } = model.fit;
  const { svg, width, height } = blankChart(root, ".icons svg");
  if (!nouns) return () => {};
  const each = model.rows <= MOST_ICONS ? 1 : 10 ** Math.ceil(Math.log10(model.rows / MOST_ICONS));
  const scale = each > 1 ? `Each mark stands for up to ${whole(each)} ${nouns.rows}.` : "";
  findOne(root, ".icons .caption", HTMLElement).textContent = scale;
  const icons = Math.ceil(model.rows / each) + 3; // each outcome is rounded up, so that none vanishes
  const lines = Math.max(1, Math.ceil(Math.sqrt((icons * height) / (width || 1))));
  const pitch = Math.min(height / lines, width / Math.ceil(icons / lines));
  /** @param {typeof circlePath} shape */
  const drawnAs = (shape) =>
    Array.from({ length: icons }, (_, i) =>
      shape(pitch * (Math.floor(i / lines) + 0.5), pitch * ((i % lines) + 0.5), 0.33 * pitch),
    );
  const [diamonds, circles] = [drawnAs(diamondPath), drawnAs(circlePath)];
  const paths = ["caught", "missed", "flagged", "passed"].map((outcome) => addSvg(svg, "path", { class: outcome }));
  const sentence = findOne(root, ".plain-sentence", HTMLElement);
  return ({ stop }) => {
    sentence.textContent = plainSentence(model, nouns, stop);
    let first = 0;
    [stop.tp, anomalies - stop.tp, stop.fp, normals - stop.fp].forEach((rows, outcome) => {
      const shapes = (outcome < 2 ? diamonds : circles).slice(first, (first += Math.ceil(rows / each)));
      paths[outcome].setAttribute("d", shapes.join(""));
    });
  };
}
