// The browser owns the threshold during a change, and tells the server once, when the change is complete.

import { Burst } from "./burst.js";
import { COST_RULES, stopByCost } from "./costs.js";
import { INSET } from "./distribution.js";
import { drawOnResize, findAll, findOne } from "./dom.js";
import { followDrags, followUprightDrags } from "./drag.js";
import { Fields, typedCost } from "./fields.js";
import { Model } from "./model.js";
import { parseScore, withDecimalPoint } from "./numbers.js";
import { addSaveButtons } from "./saving.js";
import { Sender } from "./sender.js";
import { VIEWS } from "./views.js";

/** @import { Choice, Move, Payload, Redraw, Stop } from "./types.js" */
/** @typedef {((move: Move) => void) | undefined} Send */

/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };

class Control {
  /** @type {Send} */
  send;
  /** @type {Redraw[]} */
  redraws = [];
  key = "";
  /** @type {string | undefined} */
  panel;
  isChanging = false;
  /** @type {Sender<Move>} */
  outbox = new Sender();
  burst = new Burst(() => this.commit());

  /** @param {HTMLElement} root @param {Payload} payload */
  constructor(root, payload) {
    this.root = root;
    this.fields = new Fields(root);
    this.chart = findOne(root, ".distribution", SVGSVGElement);
    this.model = new Model(JSON.parse(payload.fixed));
    /** @type {Choice} */
    this.choice = payload;
    /** What a report was saved with. */
    this.saved = payload;
    this.listenToDrags();
    this.listenToKeys();
    this.listenToFields();
    findAll(root, ".chart", HTMLElement).forEach(addSaveButtons);
    drawOnResize([this.chart, findOne(root, ".series .layers", HTMLElement)], () => this.drawViews());
  }

  /** @param {Payload} payload @param {Send} send */
  update(payload, send) {
    this.send = send;
    this.outbox.acknowledge(payload.ack);
    this.root.classList.toggle("first-look", Boolean(payload.isFirstLook));
    if (payload.isFirstLook) this.root.classList.add("tall"); // it stays, so that the chart keeps its size after a move
    if (payload.key !== this.key) this.load(payload);
    if (payload.panel !== this.panel) this.loadPanel(payload);
    if (this.isChanging || !this.outbox.isEmpty) return;
    this.fields.showCosts(payload.costs);
    this.show(payload);
  }

  /** @param {Payload} payload */
  load(payload) {
    this.key = payload.key;
    this.model = new Model(JSON.parse(payload.fixed));
    this.choice = payload;
    this.isChanging = false;
    this.burst.cancel();
    this.outbox.clear();
    this.fields.prepare(this.model, payload);
    this.loadPanel(payload);
  }

  /** @param {Payload} payload */
  loadPanel({ panel, exact }) {
    this.panel = panel;
    this.model.panel = panel ? JSON.parse(panel) : null;
    this.choice = { ...this.choice, exact };
    this.root.dataset.panel = this.model.panel?.kind ?? "curves";
    this.drawViews();
  }

  drawViews() {
    this.redraws = VIEWS.map((view) => view(this.root, this.model));
    for (const redraw of this.redraws) redraw(this.choice);
  }

  /** @param {Partial<Choice>} changes */
  show(changes) {
    this.choice = { ...this.choice, ...changes };
    // Only the server can apply a rule's parameter.
    this.fields.show(this.choice, this.offeredRule(this.choice.rule)?.param, Boolean(this.send));
    for (const redraw of this.redraws) redraw(this.choice);
  }

  /** @param {string} key */
  offeredRule(key) {
    return this.model.fit.rules.find((rule) => rule.key === key);
  }

  listenToDrags() {
    const { slider } = this.fields;
    const release = () => {
      if (this.isChanging && !this.burst.isOpen) this.commit();
    };
    /** @param {number} x */
    const dragTo = (x) => {
      if (!this.burst.isKeyDown) this.burst.cancel();
      this.moveTo(this.model.nearest(x));
    };
    /** @param {number} pixels */
    const dragToPixel = (pixels) => dragTo((pixels - INSET) / (this.chart.clientWidth - 2 * INSET));
    followDrags(this.chart, dragToPixel, release);
    const scores = findOne(this.root, ".scores", HTMLElement);
    /** @param {number} pixels */
    const dragToHeight = (pixels) => dragTo(1 - (pixels - INSET) / (scores.clientHeight - 2 * INSET));
    followUprightDrags(scores, findOne(scores, ".grip", HTMLElement), dragToHeight, release);
    scores.addEventListener("click", () => slider.focus({ preventScroll: true })); // so the keys can do the fine work

    // The browser moves the handle to a finger as soon as it lands, even one that goes on to scroll. That is undone.
    let isTouched = false;
    followDrags(slider, dragToPixel, release, { fingersOnly: true });
    slider.addEventListener("pointerdown", (event) => (isTouched = event.pointerType === "touch"));
    for (const end of ["touchend", "touchcancel"]) slider.addEventListener(end, () => (isTouched = false));
    slider.addEventListener("input", () => {
      if (isTouched) return this.show({});
      dragTo(slider.valueAsNumber / Number(slider.max));
      if (this.burst.isKeyDown) this.burst.extend(); // Home, End, Page Up or Page Down
    });
    slider.addEventListener("change", release);
    slider.addEventListener("pointerup", release); // a drag that ends where it began has no change event
  }

  listenToKeys() {
    this.fields.slider.addEventListener("keydown", (event) => {
      if (!(event.key in KEY_STEPS) || event.altKey || event.metaKey) return; // with these, an arrow means Back
      event.preventDefault();
      this.moveTo(this.model.step(this.choice.stop, KEY_STEPS[event.key]));
      this.burst.extend();
    });
    this.root.addEventListener("keydown", (event) => {
      this.burst.noteKey(true);
      // Streamlit's one-letter shortcuts cannot see that the focus is in a field of this shadow root.
      if (event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement) event.stopPropagation();
    });
    this.root.addEventListener("keyup", () => this.burst.noteKey(false));
    this.root.addEventListener("focusout", () => {
      this.burst.noteKey(false);
      this.burst.end();
    });
  }

  listenToFields() {
    const { typed, method, setting, costs } = this.fields;
    method.addEventListener("change", () => {
      if (method.value !== "manual") return this.applyRule(method.value);
      this.moveTo(this.choice.stop);
      this.commit();
    });
    typed.addEventListener("change", () => this.type(withDecimalPoint(typed.value)));
    setting.addEventListener("change", () => {
      if (!setting.reportValidity()) return;
      this.isChanging = true;
      this.show({ setting: this.fields.typedSetting });
      this.burst.extend();
    });
    for (const input of costs) {
      input.addEventListener("input", () => this.changeCost(input));
      input.addEventListener("change", () => {
        if (input.reportValidity()) this.burst.extend();
      });
      input.addEventListener("blur", () => {
        if (this.isChanging) this.commit(); // an edit that was undone, or left invalid, does not end by itself
      });
    }
    this.root.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement && target.value) this.applyRule(target.value);
    });
  }

  /** @param {Stop} stop */
  moveTo(stop) {
    this.isChanging = true;
    this.show({ stop, rule: "manual", setting: stop.text });
  }

  /** @param {string} text */
  type(text) {
    const { density, isNegated, everyScore } = this.model.fit;
    const score = parseScore(text, density, isNegated);
    if (score === null) {
      this.fields.problem.textContent = `Type a number such as 0.5 or 1e-18${density ? ", not below 0" : ""}.`;
      return;
    }
    // For a large table only the server has the exact counts, so its answer is worth the wait.
    if (everyScore || !this.send) this.moveTo(this.model.at(score, text));
    this.choice = { ...this.choice, rule: "manual", setting: text };
    this.commit();
  }

  /** @param {string} key */
  applyRule(key) {
    const rule = this.offeredRule(key);
    const usual = { stop: rule?.stop ?? stopByCost(this.model, key, this.choice.costs), setting: rule?.param?.default ?? null };
    // A report has no field for a parameter, so its method goes back to the saved value.
    const { stop, setting } = !this.send && rule && key === this.saved.rule ? this.saved : usual;
    this.show({ stop, rule: key, setting });
    this.commit();
  }

  /** @param {HTMLInputElement} input */
  changeCost(input) {
    if (!input.checkValidity()) return;
    const { rule, stop } = this.choice;
    const costs = { ...this.choice.costs, ...typedCost(input) };
    this.isChanging = true;
    this.show({ costs, stop: COST_RULES.includes(rule) ? stopByCost(this.model, rule, costs) : stop });
  }

  commit() {
    const { stop, rule, setting, costs } = this.choice;
    this.isChanging = false;
    this.burst.cancel();
    if (this.send) this.outbox.post({ key: this.key, rule, setting, costs }, this.send);
    this.root.dispatchEvent(new CustomEvent("threshold", { detail: stop }));
  }

  leave() {
    return this.outbox.leave(this.root, this.burst);
  }
}

/**
 * Safe to call again with a new payload. Without `send` there is no server, as in a report.
 * @param {HTMLElement & {control?: Control}} root @param {Payload} payload @param {Send} [send]
 */
export function mountControl(root, payload, send) {
  root.control ??= new Control(root, payload);
  root.control.update(payload, send);
}
