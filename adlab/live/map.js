// The rows as points, which turn caught, missed or false alarm as the threshold moves.

import { addSvg, findOne, setAttributes } from "./dom.js";
import { leastOf } from "./model.js";
import { whole } from "./numbers.js";
import { circlePath, contour, diamondPath, Frame } from "./plane.js";

/** @import { Model } from "./model.js" */
/** @import { Stop, View } from "./types.js" */

const REACH_PX = 14;
const BOTTOM_TO_TOP = ["passed", "caught", "flagged", "missed"]; // mistakes lie on top

/** @param {boolean} isAnomaly @param {boolean} isFlagged */
function outcomeOf(isAnomaly, isFlagged) {
  if (isAnomaly) return isFlagged ? "caught" : "missed";
  return isFlagged ? "flagged" : "passed";
}

/**
 * What a sample leaves out at this threshold.
 * @param {Model} model @param {Stop} stop @param {Record<string, number>} drawn The number of marks of each outcome.
 */
function aboutSample({ fit, rows }, stop, { passed, caught, flagged, missed }) {
  const shown = passed + caught + flagged + missed;
  if (shown === rows) return "";
  const wanted = stop.fp + fit.anomalies - stop.tp;
  const kind = fit.labelled ? "mistake" : fit.nouns ? "alert" : "flagged row";
  const part = flagged + missed === wanted ? `every ${kind}` : `${whole(flagged + missed)} of the ${whole(wanted)} ${kind}s`;
  return `It shows ${whole(shown)} of ${whole(rows)} ${fit.nouns?.rows ?? "rows"}, with ${part}.`;
}

/** @type {View} */
export function mapView(root, model) {
  const map = model.panel?.kind === "map" ? model.panel : null;
  const box = findOne(root, ".map", HTMLElement);
  box.hidden = !map;
  if (!map) return () => {};
  const frame = new Frame(root, ".map .plane", map);
  const radius = map.rows.length > 500 ? 2.6 : 3.8;
  const points = map.rows.map((row, i) => {
    const [x, y] = [frame.toX(map.x[i]), frame.toY(map.y[i])];
    const isAnomaly = map.isAnomaly[i];
    const path = isAnomaly ? diamondPath(x, y, radius + 0.6) : circlePath(x, y, radius);
    return { row, x, y, isAnomaly, path, score: map.scores[i], name: map.names[i] };
  });
  // A mark is painted again only when its outcome changes.
  const layers = Object.fromEntries(BOTTOM_TO_TOP.map((outcome) => [outcome, addSvg(frame.svg, "g", {})]));
  const marks = points.map((point) => ({ point, node: addSvg(layers.passed, "path", { d: point.path }), outcome: "" }));
  const boundary = addSvg(frame.svg, "path", { class: "rule boundary" });
  const ring = addSvg(frame.svg, "circle", { class: "rule boundary" });
  const caption = findOne(box, ".caption", HTMLElement);
  let about = map.caption;
  let threshold = Infinity;

  /** @param {MouseEvent} event */
  const pointAt = (event) => {
    const { left, top } = frame.svg.getBoundingClientRect();
    /** @param {{x: number, y: number}} point */
    const distance = ({ x, y }) => Math.hypot(x - event.clientX + left, y - event.clientY + top);
    const nearest = leastOf(points, distance);
    return distance(nearest) <= REACH_PX ? nearest : null;
  };
  frame.svg.onpointermove = frame.svg.onpointerleave = (event) => {
    const point = event.type === "pointerleave" ? null : pointAt(event);
    setAttributes(ring, point ? { cx: point.x, cy: point.y, r: 8 } : { r: 0 });
    frame.svg.style.cursor = point ? "pointer" : "";
    const outcome = point && outcomeOf(point.isAnomaly, point.score > threshold);
    const word = outcome === "flagged" && model.fit.labelled ? "a false alarm" : outcome;
    caption.textContent = point ? `${point.name}: ${word}. Click to see why.` : about;
  };
  frame.svg.onclick = (event) => {
    const point = pointAt(event);
    if (point) root.dispatchEvent(new CustomEvent("row", { detail: point.row }));
  };
  return ({ stop }) => {
    threshold = stop.score;
    for (const mark of marks) {
      const outcome = outcomeOf(mark.point.isAnomaly, mark.point.score > threshold);
      if (outcome === mark.outcome) continue;
      mark.outcome = outcome;
      mark.node.setAttribute("class", outcome);
      layers[outcome].append(mark.node);
    }
    const drawn = Object.fromEntries(BOTTOM_TO_TOP.map((outcome) => [outcome, layers[outcome].childElementCount]));
    box.dataset.flagged = String(drawn.caught + drawn.flagged);
    about = `${map.caption} ${aboutSample(model, stop, drawn)}`.trim();
    if (caption.textContent !== about) caption.textContent = about;
    const segments = map.grid ? contour(map.grid, threshold) : [];
    boundary.setAttribute("d", segments.map((segment) => frame.line(segment)).join(""));
  };
}
