// The browser owns a rule's limits during a change, and tells the server once, when the change is complete.

import { Burst } from "./burst.js";
import { drawOnResize, findAll, findOne } from "./dom.js";
import { leastOf } from "./model.js";
import { parseScore, withDecimalPoint } from "./numbers.js";
import { ruleChartsView } from "./rule_charts.js";
import { RuleModel } from "./rule_model.js";
import { ruleTimelineView } from "./rule_timeline.js";
import { fixedTestsView, ruleFiguresView, ruleSentenceView } from "./rule_words.js";
import { Sender } from "./sender.js";

/** @import { Hands, RuleMove, RulePayload } from "./rule_types.js" */
/** @typedef {((move: RuleMove) => void) | undefined} SendRuleMove */

const RULE_VIEWS = [ruleSentenceView, ruleFiguresView, fixedTestsView, ruleChartsView, ruleTimelineView];

/**
 * The server does not send again the table of the last move that it got, so that table must outlive a change of page.
 * A few are kept, because Back drops a move that has not yet arrived.
 * @type {typeof globalThis & {adlabRuleTables?: {version: string, fixed: string}[]}}
 */
const TAB = globalThis;
const KEPT_TABLES = 5;

/** @param {string} version @param {string} fixed */
function keepTable(version, fixed) {
  const others = (TAB.adlabRuleTables ?? []).filter((table) => table.version !== version);
  TAB.adlabRuleTables = [{ version, fixed }, ...others].slice(0, KEPT_TABLES);
}

class RuleControl {
  /** @type {SendRuleMove} */
  send;
  /** @type {(() => void)[]} */
  redraws = [];
  isChanging = false;
  /**
   * Typed limits at which only the server can count, by their index. The next move carries them.
   * @type {Map<number, number>}
   */
  awaited = new Map();
  /** @type {Sender<RuleMove>} */
  outbox = new Sender();
  burst = new Burst(() => this.commit());

  /** @type {Hands} */
  hands = {
    move: (index, value) => {
      this.burst.cancel();
      this.move(index, value);
    },
    moveByKey: (index, value) => {
      this.move(index, value);
      this.burst.extend();
    },
    type: (index, text) => this.type(index, text),
    release: () => this.isChanging && this.commit(),
    point: (index) => {
      for (const part of findAll(this.root, "[data-limit]", Element)) {
        part.classList.toggle("pointed", part.getAttribute("data-limit") === String(index));
      }
    },
  };

  /** @param {HTMLElement} root @param {RulePayload} payload @param {string} fixed */
  constructor(root, payload, fixed) {
    this.root = root;
    this.fixed = fixed;
    this.model = new RuleModel(JSON.parse(fixed), payload);
    this.problem = findOne(root, ".problem", HTMLElement);
    this.countsAll = findOne(root, ".counts-all input", HTMLInputElement);
    this.listen();
    let width = 0;
    drawOnResize([root], () => {
      if (width !== root.clientWidth) this.drawViews();
      width = root.clientWidth;
    });
  }

  /** @param {RulePayload} payload @param {string} fixed @param {SendRuleMove} send */
  update(payload, fixed, send) {
    const before = this.model;
    const look = this.look;
    this.send = send;
    this.outbox.acknowledge(payload.ack);
    const isOtherRule = payload.key !== before.saved.key;
    if (isOtherRule) {
      this.isChanging = false;
      this.burst.cancel();
      this.outbox.clear();
    }
    const isSettled = !this.isChanging && this.outbox.isEmpty;
    const { limits, countsAll } = isSettled ? payload : before;
    if (isSettled) this.awaited.clear();
    if (isOtherRule || payload.version !== before.saved.version) {
      this.fixed = fixed;
      this.model = new RuleModel(JSON.parse(fixed), payload);
    }
    Object.assign(this.model, { saved: payload, countsAll });
    this.model.flags.moveTo(limits);
    if (this.model !== before || look !== this.look || !this.redraws.length) this.drawViews();
    else this.redraw();
  }

  /** All that the views' fixed parts depend on, apart from the table. */
  get look() {
    const { nouns, isTyped, bare } = this.model.saved;
    return JSON.stringify([nouns, isTyped, bare, this.model.countsAll]);
  }

  drawViews() {
    const { model, root } = this;
    const { nouns, isTyped, bare } = model.saved;
    root.classList.toggle("plain", Boolean(nouns));
    root.classList.toggle("unlabelled", !model.isLabelled);
    root.classList.toggle("bare", Boolean(bare));
    root.classList.toggle("series", Boolean(model.table.timeline));
    const hasOtherLabels = model.table.groups.some((group) => group.isAnomaly !== null && !group.isTuning);
    findOne(root, ".counts-all", HTMLElement).hidden = !isTyped || Boolean(bare) || !hasOtherLabels;
    this.countsAll.checked = model.countsAll;
    model.dropTallies();
    this.redraws = RULE_VIEWS.map((view) => view(root, model, this.hands));
    this.redraw();
  }

  redraw() {
    for (const redraw of this.redraws) redraw();
  }

  listen() {
    this.countsAll.addEventListener("change", () => {
      this.model.countsAll = this.countsAll.checked;
      this.drawViews();
      this.commit();
    });
    this.root.addEventListener("keydown", (event) => {
      this.burst.noteKey(true);
      // Streamlit's one-letter shortcuts cannot see that the focus is in a field of this shadow root.
      if (event.target instanceof HTMLInputElement) event.stopPropagation();
    });
    this.root.addEventListener("keyup", () => this.burst.noteKey(false));
    this.root.addEventListener("focusout", () => {
      this.burst.noteKey(false);
      this.burst.end();
    });
  }

  /** @param {number} index @param {number} value */
  move(index, value) {
    const { model } = this;
    this.problem.textContent = "";
    this.awaited.delete(index);
    if (value === model.limits[index]) return;
    this.isChanging = true;
    model.lastMoved = index;
    model.flags.moveTo(model.limits.map((limit, i) => (i === index ? value : limit)));
    this.redraw();
  }

  /** @param {number} index @param {string} text */
  type(index, text) {
    const { model } = this;
    const value = parseScore(withDecimalPoint(text.replace("−", "-")), false);
    // So that the field shows the limit in force again, even if that has not changed.
    delete findOne(this.root, `input[data-limit="${index}"]`, HTMLElement).dataset.shown;
    if (value === null) {
      this.problem.textContent = `“${text}” is not a number. Type one such as 6 or 0.25, with no thousands separator.`;
      return this.redraw();
    }
    if (model.canCountAt(index, value)) {
      this.move(index, value);
    } else if (this.send) {
      this.awaited.set(index, value);
      return this.commit();
    } else {
      const { stops } = model.table.charts[model.table.limits[index].chart].axis;
      const nearest = leastOf(stops, (stop) => Math.abs(stop - value));
      this.move(index, nearest);
      this.problem.textContent = `This report holds exact counts only at round limits. The nearest is ${nearest}.`;
    }
    this.redraw();
    this.hands.release();
  }

  commit() {
    const { saved, countsAll } = this.model;
    const { key, version } = saved;
    const limits = this.model.limits.map((limit, index) => this.awaited.get(index) ?? limit);
    const isAsSaved = countsAll === saved.countsAll && limits.every((limit, index) => limit === saved.limits[index]);
    this.isChanging = false;
    this.burst.cancel();
    this.root.dispatchEvent(new CustomEvent("limits", { detail: limits }));
    if (!this.send || (isAsSaved && this.outbox.isEmpty)) return;
    keepTable(version, this.fixed);
    this.outbox.post({ key, version, limits, countsAll }, this.send);
  }

  leave() {
    return this.outbox.leave(this.root, this.burst);
  }
}

/**
 * Safe to call again with a new payload. Without `send` there is no server, as in a report.
 * @param {HTMLElement & {control?: RuleControl}} root @param {RulePayload} payload @param {SendRuleMove} [send]
 */
export function mountRuleControl(root, payload, send) {
  const fixed = payload.fixed ?? TAB.adlabRuleTables?.find((table) => table.version === payload.version)?.fixed;
  if (!fixed) throw new Error("The rule's rows are missing. Load the page again.");
  root.control ??= new RuleControl(root, payload, fixed);
  root.control.update(payload, fixed, send);
}
