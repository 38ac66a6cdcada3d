// The rows as points, which turn caught, missed or false alarm as the threshold moves.

import { addSvg, findOne, setAttributes } from "./dom.js";
import { leastOf } from "./model.js";
import { circlePath, contour, diamondPath, Frame } from "./plane.js";

/** @import { View } from "./types.js" */

const REACH_PX = 14;

/** @param {boolean} isAnomaly @param {boolean} isFlagged */
function outcomeOf(isAnomaly, isFlagged) {
  if (isAnomaly) return isFlagged ? "caught" : "missed";
  return isFlagged ? "flagged" : "passed";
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
  const marks = points
    .map((point) => ({ point, node: /** @type {Element | null} */ (null), outcome: "" }))
    .sort((a, b) => Number(a.point.isAnomaly) - Number(b.point.isAnomaly) || a.point.score - b.point.score);
  for (const mark of marks) mark.node = addSvg(frame.svg, "path", { d: mark.point.path });
  const boundary = addSvg(frame.svg, "path", { class: "rule boundary" });
  const ring = addSvg(frame.svg, "circle", { class: "rule boundary" });
  const caption = findOne(box, ".caption", HTMLElement);
  caption.textContent = map.caption;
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
    caption.textContent = point ? `${point.name}: ${word}. Click to see why.` : map.caption;
  };
  frame.svg.onclick = (event) => {
    const point = pointAt(event);
    if (point) root.dispatchEvent(new CustomEvent("row", { detail: point.row }));
  };
  return ({ stop }) => {
    threshold = stop.score;
    for (const mark of marks) {
      const outcome = outcomeOf(mark.point.isAnomaly, mark.point.score > threshold);
      if (outcome !== mark.outcome) mark.node?.setAttribute("class", (mark.outcome = outcome));
    }
    box.dataset.flagged = String(points.filter((point) => point.score > threshold).length);
    const segments = map.grid ? contour(map.grid, threshold) : [];
    boundary.setAttribute("d", segments.map((segment) => frame.line(segment)).join(""));
  };
}
