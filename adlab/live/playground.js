// The playground: a large plot to drag and paint on, and small plots of the other detectors.

import { addHtml, addSvg, drawOnResize, findOne } from "./dom.js";
import { Outbox } from "./outbox.js";
import { PlotView } from "./playground_drawing.js";
import { addSaveButtons } from "./saving.js";

/** @import { Plot, Scene, SceneMove } from "./types.js" */

/** A dab of `rows` rows is laid each time that the pointer has gone `gapPx`. */
const BRUSHES = { add: { rows: 3, radiusPx: 20, gapPx: 14 }, anomaly: { rows: 1, radiusPx: 0, gapPx: 30 } };
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ARROW_STEPS = 60; // across the plot

class Playground {
  outbox = new Outbox();
  /** @type {SceneMove[]} What the server has yet to answer. It is drawn over the scene, and sent again with each move. */
  moves = [];
  /** @type {Required<Pick<SceneMove, "tool" | "points">> | null} The drag or stroke that is going on. */
  gesture = null;
  /** @type {PlotView[]} The large one comes first. */
  views = [];
  lastDab = [Infinity, Infinity];

  /** @param {HTMLElement} root @param {Scene} scene @param {(moves: SceneMove[]) => void} send */
  constructor(root, scene, send) {
    this.root = root;
    this.scene = scene;
    this.send = send;
    this.large = findOne(root, ".large", HTMLElement);
    const pad = (this.pad = findOne(root, ".pad", HTMLElement));
    pad.onpointerdown = (event) => this.press(event);
    pad.onpointermove = (event) => pad.hasPointerCapture(event.pointerId) && this.follow(event);
    pad.onlostpointercapture = pad.onblur = () => this.finish();
    pad.onkeydown = (event) => this.type(event);
    pad.onkeyup = (event) => event.key in ARROWS && this.finish();
    addSaveButtons(findOne(root, ".chart", HTMLElement));
  }

  /** @param {Scene} scene @param {(moves: SceneMove[]) => void} send */
  receive(scene, send) {
    Object.assign(this, { scene, send });
    this.outbox.acknowledge(scene.ack);
    this.moves = this.moves.filter(({ id }) => this.outbox.unanswered.includes(id));
  }

  get unanswered() {
    return this.gesture ? [...this.moves, { id: "", ...this.gesture }] : this.moves;
  }

  get movedPoint() {
    return this.unanswered.filter(({ tool }) => tool === "probe").at(-1)?.points?.[0];
  }

  draw() {
    const { plots, tool } = this.scene;
    const chosen = this.moves.filter((move) => move.large).at(-1)?.large ?? this.scene.large;
    const large = plots.find(({ key }) => key === chosen) ?? plots[0];
    const scene = large.key === this.scene.large ? this.scene : { ...this.scene, lines: [], level: null };
    this.root.dataset.tool = tool;
    const others = plots.filter((plot) => plot !== large);
    const boxes = this.smallBoxes(others);
    this.views = [large, ...others].map((plot, i) => new PlotView([this.large, ...boxes][i], plot, scene, i === 0));
    for (const move of this.unanswered) if (move.tool && move.points) this.views[0].paint(move.tool, move.points);
    this.showPoint();
  }

  /**
   * The buttons are used again, so that one that has the keyboard's focus keeps it.
   * @param {Plot[]} plots
   */
  smallBoxes(plots) {
    const list = findOne(this.root, ".smalls", HTMLElement);
    while (list.children.length > plots.length) list.lastElementChild?.remove();
    while (list.children.length < plots.length) {
      const button = addHtml(list, "button", { class: "small", title: "Make this the large plot" });
      addSvg(button, "svg", { "aria-hidden": "true" });
      const words = addHtml(button, "span");
      for (const part of ["name", "verdict", "reading"]) addHtml(words, "span", { class: part });
    }
    return plots.map(({ key }, i) => {
      const button = /** @type {HTMLElement} */ (list.children[i]);
      button.onclick = () => {
        this.post({ large: key });
        this.draw();
      };
      return button;
    });
  }

  showPoint() {
    const moved = this.movedPoint;
    for (const view of this.views) view.showPoint(moved ?? this.scene.point, !moved);
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (!event.isPrimary || event.button !== 0) return;
    this.finish();
    this.pad.setPointerCapture(event.pointerId);
    this.gesture = { tool: this.scene.tool, points: [] };
    this.lastDab = [Infinity, Infinity];
    this.follow(event);
  }

  /** @param {PointerEvent} event */
  follow(event) {
    const tool = this.gesture?.tool;
    if (!tool) return;
    const place = this.views[0].frame.valuesAt(event);
    if (tool === "probe") return this.movePoint(place);
    if (Math.hypot(event.clientX - this.lastDab[0], event.clientY - this.lastDab[1]) < BRUSHES[tool].gapPx) return;
    this.lastDab = [event.clientX, event.clientY];
    this.dab(tool, place);
  }

  /** @param {KeyboardEvent} event */
  type(event) {
    const [point, { tool }] = [this.movedPoint ?? this.scene.point, this.scene];
    if (event.key in ARROWS) {
      const share = (event.shiftKey ? 5 : 1) / ARROW_STEPS;
      const { axes } = this.views[0].frame;
      this.movePoint(this.inside(axes.map(({ low, high }, i) => point[i] + ARROWS[event.key][i] * share * (high - low))));
    } else if (["Enter", " "].includes(event.key) && tool !== "probe") {
      this.finish();
      this.dab(tool, point);
      this.finish();
    } else return;
    event.preventDefault();
  }

  /** @param {number[]} point */
  inside(point) {
    return this.views[0].frame.axes.map(({ low, high }, i) => Math.min(high, Math.max(low, point[i])));
  }

  /** @param {number[]} point */
  movePoint(point) {
    if (this.gesture?.tool !== "probe") this.finish();
    this.gesture = { tool: "probe", points: [point] };
    this.showPoint();
  }

  /** @param {"add" | "anomaly"} tool @param {number[]} centre */
  dab(tool, centre) {
    const [{ rows, radiusPx }, { frame, size }] = [BRUSHES[tool], this.views[0]];
    const points = Array.from({ length: rows }, () => {
      const [reach, angle] = [size * radiusPx * Math.sqrt(Math.random()), 2 * Math.PI * Math.random()];
      return this.inside([Math.cos(angle), Math.sin(angle)].map((way, i) => centre[i] + (way * reach) / frame.scales[i]));
    });
    this.gesture ??= { tool, points: [] };
    // The first row too many is still sent, so that the server says why the brush has stopped.
    if (this.gesture.points.length > this.scene.room) return;
    this.gesture.points.push(...points);
    this.views[0].paint(tool, points);
  }

  finish() {
    const { gesture } = this;
    this.gesture = null;
    if (gesture) this.post(gesture);
  }

  /** @param {Omit<SceneMove, "id">} move */
  post(move) {
    this.moves.push({ id: this.outbox.add(), ...move });
    this.send([...this.moves]);
  }
}

/**
 * This runs again for all new data, which may arrive in the middle of a stroke.
 * @param {HTMLElement & {playground?: Playground}} root @param {Scene} scene @param {(moves: SceneMove[]) => void} send
 */
export function mountPlayground(root, scene, send) {
  const playground = (root.playground ??= new Playground(root, scene, send));
  playground.receive(scene, send);
  return drawOnResize([playground.pad], () => playground.draw());
}
