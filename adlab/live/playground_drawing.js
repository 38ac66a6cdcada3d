// One detector's plot in the playground, large or small, with its words.

import { addSvg, findOne, setAttributes } from "./dom.js";
import { circlePath, contour, diamondPath, Frame } from "./plane.js";
import { estimate, readingText } from "./playground_reading.js";
import { addMarks, drawSurface } from "./surface.js";

/** @import { Plot, Scene, Tool } from "./types.js" */

const USUAL_WIDTH_PX = 480; // where marks have their usual size

export class PlotView {
  /** @param {HTMLElement} box @param {Plot} plot @param {Scene} scene @param {boolean} isLarge */
  constructor(box, plot, scene, isLarge) {
    this.plot = plot;
    this.reading = findOne(box, ".reading", HTMLElement);
    findOne(box, ".name", HTMLElement).textContent = plot.title;
    const mark = plot.survives === null ? "" : plot.survives ? "✓ " : "✗ ";
    findOne(box, ".verdict", HTMLElement).textContent = mark + plot.verdict;

    const frame = (this.frame = new Frame(box, "svg", plot, !isLarge));
    frame.svg.setAttribute("aria-label", `${plot.title}. ${plot.verdict}`);
    this.size = Math.max(0.5, Math.sqrt(Math.max(0, frame.box.width) / USUAL_WIDTH_PX));
    // An inner picture cuts off what lies outside the frame.
    const { x, y, width, height } = frame.box;
    this.layer = addSvg(frame.svg, "svg", frame.isOnScreen ? { ...frame.box, viewBox: `${x} ${y} ${width} ${height}` } : {});
    if (frame.isOnScreen) this.drawRows(scene, isLarge);
    const contours = isLarge && plot.grid && plot.shades && scene.level !== null ? contour(plot.grid, scene.level) : [];
    const lines = isLarge ? [...scene.lines, ...contours] : [];
    this.working = addSvg(this.layer, "path", { d: lines.map((line) => frame.line(line)).join(""), class: "working" });
    this.point = addSvg(frame.svg, "circle", { r: isLarge ? 10 : 5, class: "probe" });
  }

  /** @param {Scene} scene @param {boolean} isLarge */
  drawRows({ painted }, isLarge) {
    const { frame, layer, plot, size } = this;
    if (plot.others && isLarge) {
      addMarks(frame, layer, plot.others.normal, circlePath, 1.4 * size, "other normal");
      addMarks(frame, layer, plot.others.anomalies, diamondPath, 1.4 * size, "other anomaly");
    }
    drawSurface(frame, plot, size, layer);
    if (plot.rows) return;
    this.paint("add", painted.add);
    this.paint("anomaly", painted.anomaly);
  }

  /**
   * Rows that no detector has judged yet.
   * @param {Tool} tool @param {number[][]} points
   */
  paint(tool, points) {
    if (tool === "add") addMarks(this.frame, this.layer, points, circlePath, 2.4 * this.size, "mark normal");
    if (tool === "anomaly") addMarks(this.frame, this.layer, points, diamondPath, 4 * this.size, "mark anomaly");
  }

  /** @param {number[]} point @param {boolean} isExact Whether the server has scored this very point. */
  showPoint(point, isExact) {
    const { grid, scale, exact } = this.plot;
    const reading = isExact ? exact : grid && scale && estimate(grid, scale, point);
    const [x, y] = this.frame.axes.map(({ low, high }, i) => Math.min(high, Math.max(low, point[i])));
    setAttributes(this.point, { cx: this.frame.toX(x), cy: this.frame.toY(y) });
    this.reading.textContent = reading && scale ? readingText(reading, scale.isDensity) : "";
    for (const node of [this.point, this.reading]) node.classList.toggle("is-flagged", Boolean(reading?.isFlagged));
    if (!isExact) this.working.remove();
  }
}
