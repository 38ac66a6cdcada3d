// The slider, the fields and the buttons, and how they show a choice.

import { COST_RULES } from "./costs.js";
import { addHtml, findAll, findOne, setAttributes } from "./dom.js";
import { whole } from "./numbers.js";
import { questionsFor } from "./questions.js";

/** @import { Model } from "./model.js" */
/** @import { Choice, Costs, Payload } from "./types.js" */

/**
 * A field in percent holds 100 times its cost.
 * @param {HTMLInputElement} input
 */
function costFactor(input) {
  return Number(input.dataset.times ?? 1);
}

/** @param {HTMLInputElement} input */
export function typedCost(input) {
  const value = input.value === "" ? null : input.valueAsNumber / costFactor(input);
  return { [input.dataset.cost ?? ""]: value };
}

/**
 * Rounding hides the float error of a percentage, as in 0.07 × 100.
 * @param {number} number
 */
function withoutFloatError(number) {
  return Number(number.toPrecision(12));
}

/**
 * Writes a text only if it is new, so that a late answer of the server leaves alone what is being typed.
 * @param {HTMLInputElement} input @param {string} text
 */
function showText(input, text) {
  if (input.dataset.shown !== text) input.value = input.dataset.shown = text;
}

/** @param {import("./types.js").Fit} fit */
function directionOf({ density, isNegated }) {
  return density ? "more unusual, so a smaller ε" : isNegated ? "more unusual, so a lower score" : "more unusual";
}

export class Fields {
  /** @type {Record<string, import("./types.js").Method>} */
  methods = {};
  /** What the field of a method's parameter multiplies it by. It is 100 for a percentage. */
  settingFactor = 1;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.slider = findOne(root, ".slider", HTMLInputElement);
    this.typed = findOne(root, ".typed", HTMLInputElement);
    this.method = findOne(root, ".rules select", HTMLSelectElement);
    this.setting = findOne(root, ".setting input", HTMLInputElement);
    this.costs = findAll(root, "[data-cost]", HTMLInputElement);
    this.problem = findOne(root, ".problem", HTMLElement);
    // Once an edit has ended, the field may be written again.
    for (const input of [this.typed, this.setting]) input.addEventListener("change", () => delete input.dataset.shown);
  }

  /** @param {Model} model @param {Payload} payload */
  prepare({ fit, rows, bothClasses }, payload) {
    const { root } = this;
    root.classList.toggle("unlabelled", !fit.labelled);
    root.classList.toggle("one-class", !bothClasses);
    root.classList.toggle("plain", Boolean(fit.nouns));
    root.classList.toggle("bare", Boolean(payload.bare));
    findOne(root, ".costs", HTMLDetailsElement).open ||= COST_RULES.includes(payload.rule);
    findOne(root, ".condition", HTMLElement).textContent = fit.condition;
    findOne(root, ".axis-name", HTMLElement).textContent = fit.density ? "ε" : "the threshold";
    const prevalence = findOne(root, "[data-cost=prevalence]", HTMLInputElement);
    prevalence.placeholder = ((100 * fit.anomalies) / rows).toPrecision(3);
    findOne(root, ".direction", HTMLElement).textContent = `${directionOf(fit)} ▸`;
    this.methods = fit.nouns ? questionsFor(fit) : fit.methods;
    const offered = fit.nouns ? Object.keys(this.methods) : ["manual", ...fit.rules.map((rule) => rule.key)];
    this.method.replaceChildren();
    for (const key of offered) addHtml(this.method, "option", { value: key }, this.methods[key].title);
    const prices = findOne(root, ".prices", HTMLElement);
    if (fit.nouns) findOne(root, ".setting", HTMLElement).after(prices);
    else findOne(root, ".costs .bar", HTMLElement).prepend(prices);
  }

  get typedSetting() {
    return withoutFloatError(this.setting.valueAsNumber / this.settingFactor);
  }

  /** @param {Choice} choice @param {import("./types.js").Param | null | undefined} param @param {boolean} isEditable */
  show({ stop, rule, setting }, param, isEditable) {
    this.slider.valueAsNumber = stop.x * Number(this.slider.max);
    const value = this.root.classList.contains("plain") ? "" : `${stop.text}: `;
    this.slider.setAttribute("aria-valuetext", `${value}${whole(stop.tp + stop.fp)} flagged`);
    showText(this.typed, stop.text);
    this.problem.textContent = "";
    for (const button of findAll(this.root, "button[value]", HTMLButtonElement)) {
      button.ariaPressed = String(button.value === rule);
    }
    this.showMethod(rule);
    const words = this.methods[rule]?.aroundPercentage;
    // A question such as “Catch at least …” is not whole without its number, even where that cannot be changed.
    const isShown = this.root.classList.contains("plain") ? words : isEditable;
    findOne(this.root, ".setting", HTMLElement).hidden = !(param && isShown);
    this.setting.readOnly = !isEditable;
    if (param) this.showSetting(Number(setting), param, words);
  }

  /** A method that came with a link, or from the costs, is listed only while it is in use. @param {string} key */
  showMethod(key) {
    const { title, help } = this.methods[key] ?? { title: "automatically", help: "" };
    this.method.querySelector(":disabled")?.remove();
    if (![...this.method.options].some((option) => option.value === key)) {
      addHtml(this.method, "option", { value: key, disabled: "" }, title);
    }
    this.method.value = key;
    findOne(this.root, ".method-help", HTMLElement).textContent = help;
  }

  /** @param {number} setting @param {import("./types.js").Param} param @param {string[]} [aroundPercentage] */
  showSetting(setting, param, aroundPercentage) {
    const [before, after] = aroundPercentage ?? [param.title, ""];
    findOne(this.root, ".setting span", HTMLElement).textContent = before;
    findOne(this.root, ".setting .unit", HTMLElement).textContent = after;
    this.settingFactor = aroundPercentage ? 100 : 1;
    const [min, max, value] = [param.low, param.high, setting].map((each) => withoutFloatError(each * this.settingFactor));
    setAttributes(this.setting, { min, max });
    showText(this.setting, String(value));
  }

  /** @param {Costs} costs */
  showCosts(costs) {
    for (const input of this.costs) {
      const cost = costs[/** @type {keyof Costs} */ (input.dataset.cost)];
      const text = cost === null ? "" : String(withoutFloatError(cost * costFactor(input)));
      if (input.value !== text) input.value = text;
    }
  }
}
