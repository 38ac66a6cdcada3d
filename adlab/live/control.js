// The browser owns the threshold. It tells `send` on release, and takes the server's word only once that has caught up.

const KEY_STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };
const KEY_PAUSE_MS = 350;
const COST_RULES = ["lowest-cost", "within-budget"];

class Control {
  constructor(root) {
    this.root = root;
    this.find = (selector) => root.querySelector(selector);
    this.slider = this.find(".slider");
    this.typed = this.find(".typed");
    this.setting = this.find(".setting input");
    this.outputs = [...root.querySelectorAll("[data-show]")];
    this.costInputs = [...root.querySelectorAll("[data-cost]")];
    this.listen();
    new ResizeObserver(() => this.drawCharts()).observe(this.find(".distribution"));
  }

  update(data, send) {
    this.send = send;
    const isNewFit = data.key !== this.key;
    if (isNewFit) this.load(data);
    if (isNewFit || (!this.busy && (!this.lastSent || data.ack === this.lastSent))) {
      Object.assign(this, { costs: data.costs, settingValue: data.setting });
      for (const input of this.costInputs) {
        const value = data.costs[input.dataset.cost];
        if (!input.matches(":focus")) input.value = value === null ? "" : +(value * (input.dataset.times ?? 1)).toPrecision(12);
      }
      this.show(data.stop, data.rule);
    }
  }

  load(data) {
    const model = (this.model = new Model(JSON.parse(data.fixed)));
    Object.assign(this, { key: data.key, lastSent: null, busy: false });
    clearTimeout(this.pause);
    this.root.classList.toggle("unlabelled", !model.labelled);
    this.root.classList.toggle("one-class", !model.bothClasses);
    this.root.classList.toggle("bare", Boolean(data.bare));
    this.find(".costs").open ||= COST_RULES.includes(data.rule);
    this.find(".condition").textContent = model.condition;
    this.find(".axis-name").textContent = model.density ? "ε" : "the threshold";
    this.find("[data-cost=prevalence]").placeholder = (100 * (model.anomalies / model.rows)).toPrecision(3);
    const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const buttons = model.rules.map(({ key, title, help }) => element("button", { value: key, textContent: title, title: help }));
    this.find(".rules").replaceChildren(...buttons);
    const rows = model.top.map(([name, text]) => {
      const row = element("li");
      row.append(element("span", { textContent: name }), element("span", { textContent: text }), element("b"));
      return row;
    });
    this.find(".top ol").replaceChildren(...rows);
    this.stop = data.stop;
    this.drawCharts();
  }

  listen() {
    const { slider, typed } = this;
    const chart = this.find(".distribution");
    const dragTo = (x) => this.move(this.model.nearest(x));
    const pointerTo = (event) => dragTo((event.clientX - chart.getBoundingClientRect().left - INSET) / (chart.clientWidth - 2 * INSET));
    slider.oninput = () => dragTo(slider.value / slider.max);
    slider.onchange = slider.onpointerup = chart.onlostpointercapture = () => this.busy && this.release();
    chart.onpointerdown = (event) => {
      chart.setPointerCapture(event.pointerId);
      pointerTo(event);
    };
    chart.onpointermove = (event) => chart.hasPointerCapture(event.pointerId) && pointerTo(event);
    slider.onkeydown = (event) => {
      if (!(event.key in KEY_STEPS)) return;
      event.preventDefault();
      this.move(this.model.step(this.stop, KEY_STEPS[event.key]));
      this.pause = setTimeout(() => this.release(), KEY_PAUSE_MS);
    };
    typed.onchange = () => this.type(typed.value.trim().replace(/^(-?\d+),(?!\d{3}$)|^(-?0),/, "$1$2."));
    this.setting.onchange = () => this.setting.reportValidity() && this.release({ setting: +this.setting.value });
    for (const input of this.costInputs) {
      input.oninput = () => this.changeCost(input);
      input.onchange = () => input.reportValidity() && this.release();
    }
    this.root.addEventListener("click", ({ target }) => target.matches("button") && this.jump(target.value));
    // Streamlit's one-letter shortcuts cannot see that the focus is in a field of this shadow root.
    this.root.addEventListener("keydown", (event) => event.target.matches("input") && event.stopPropagation());
  }

  move(stop) {
    clearTimeout(this.pause);
    this.busy = true;
    this.show(stop, "manual");
  }

  type(text) {
    const score = this.model.parse(text);
    if (score === null) {
      this.find(".problem").textContent = `Type a number such as 0.5 or 1e-18${this.model.density ? ", not below 0" : ""}.`;
      return;
    }
    if (this.model.everyScore || !this.send) this.show(this.model.at(score, text), "manual");
    this.release({ rule: "manual", setting: text });
  }

  jump(key) {
    const rule = this.model.rules.find((offered) => offered.key === key);
    this.settingValue = rule?.param?.default;
    this.show(rule ? rule.stop : this.model.costRule(key, this.costs), key);
    this.release();
  }

  changeCost(input) {
    if (!input.checkValidity()) return;
    this.costs = { ...this.costs, [input.dataset.cost]: input.value === "" ? null : input.value / (input.dataset.times ?? 1) };
    this.busy = true;
    this.show(COST_RULES.includes(this.rule) ? this.model.costRule(this.rule, this.costs) : this.stop, this.rule);
  }

  release(changes = {}) {
    this.busy = false;
    this.lastSent = Math.random().toString(36).slice(2);
    const setting = this.rule === "manual" ? this.stop.text : this.settingValue;
    this.send?.({ id: this.lastSent, key: this.key, rule: this.rule, setting, costs: this.costs, ...changes });
    this.root.dispatchEvent(new CustomEvent("threshold", { detail: this.stop }));
  }

  drawCharts() {
    if (!this.model) return;
    const charts = { ".distribution": distributionChart, ".metric-curves": metricChart, ".trade-off": tradeOffChart };
    const visible = Object.entries(charts).filter(([selector]) => this.find(selector).clientWidth);
    this.markers = visible.map(([selector, chart]) => chart(this.find(selector), this.model));
    for (const moveTo of this.markers) moveTo(this.stop);
  }

  show(stop, rule) {
    Object.assign(this, { stop, rule });
    const figures = this.model.figures(stop);
    const texts = this.texts(figures, this.model.workload(stop, this.costs));
    for (const output of this.outputs) {
      const name = output.dataset.show;
      if (output.textContent !== texts[name]) output.textContent = texts[name];
      if (name in figures) output.dataset.value = figures[name] ?? "";
    }
    this.slider.value = stop.x * this.slider.max;
    this.slider.setAttribute("aria-valuetext", `${stop.text}: ${texts.alerts} flagged`);
    this.typed.value = stop.text;
    this.find(".problem").textContent = "";
    for (const button of this.root.querySelectorAll("button")) button.ariaPressed = button.value === rule;
    this.root.querySelectorAll(".top b").forEach((cell, i) => (cell.textContent = this.model.top[i][2] > stop.score ? "flagged" : "passed"));
    for (const moveTo of this.markers) moveTo(stop);
    const param = this.send && this.model.rules.find(({ key }) => key === rule)?.param;
    this.find(".setting").hidden = !param;
    if (param) {
      this.find(".setting span").textContent = param.title;
      Object.assign(this.setting, { min: param.low, max: param.high, value: this.settingValue });
    }
  }

  texts({ tp, fp, fn, tn, precision, recall, f1, accuracy }, work) {
    const { rows, normals, part } = this.model;
    const amount = (value) => (value === undefined ? "unknown" : value < 100 ? value.toFixed(1) : whole(value));
    const noAnomaly = "no anomaly among these rows";
    return {
      tp: whole(tp), fp: whole(fp), fn: whole(fn), tn: whole(tn),
      precision: percent(precision),
      precisionMeans: precision === null ? "nothing is flagged" : "of alerts are real",
      recall: percent(recall),
      recallMeans: recall === null ? noAnomaly : "of anomalies are caught",
      f1: f1 === null ? "undefined" : f1.toFixed(2),
      f1Means: f1 === null ? noAnomaly : "balances the two",
      accuracy: percent(accuracy),
      accuracyMeans: `flagging nothing gets ${percent(normals / rows)}`,
      alerts: whole(tp + fp),
      alertsMeans: `of ${whole(rows)} ${part}`,
      share: percent((tp + fp) / rows, 1),
      workAlerts: amount(work.alerts),
      overBudget: work.alerts > this.costs.capacity + 1e-9 ? " (over budget)" : "",
      falseAlarms: amount(work.falseAlarms),
      misses: amount(work.misses),
      cost: amount(work.cost),
      workPrecision: percent(work.precision ?? null),
    };
  }
}

// Safe to call again with new data. Without `send` there is no server, as in a report.
function mountControl(root, data, send) {
  root.control ??= new Control(root);
  root.control.update(data, send);
}
