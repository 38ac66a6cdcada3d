// A student's view of the room: the question, the vote, what has been revealed, and the threshold.

import { mountControl } from "./control.js";
import { addHtml, findOne } from "./dom.js";
import { askRoom } from "./following.js";

/** @import { Move, SeatState, SeatStep } from "./types.js" */

const MILLISECONDS_BEFORE_RETRY = 3000;
const FIRST_VOTE = "Choose an answer. You cannot change it afterwards.";

/** @param {SeatStep} step */
function statusOf({ kind, hint, ballot, vote, answer }) {
  if (vote && kind === "choice") return `Your vote is recorded: ${vote}.`;
  if (vote) return `${answer?.isRight ? "✓ " : answer?.isRight === false ? "✗ " : ""}Your answer is recorded: ${vote}`;
  if (answer || kind === "slide") return "";
  return ballot > 1 ? "Talk to your neighbour, then vote again." : hint || FIRST_VOTE;
}

class Seat {
  shown = "";
  controlledPlace = "";
  latestMove = "";
  /** The time of the last vote. A state that was asked for before it is out of date. */
  voted = 0;

  /** @param {HTMLElement} root @param {string} base */
  constructor(root, base) {
    this.root = root;
    this.base = base;
  }

  /** @param {string} selector @param {string | null} [text] */
  part(selector, text) {
    const part = findOne(this.root, selector, HTMLElement);
    if (text !== undefined) Object.assign(part, { textContent: text, hidden: !text });
    return part;
  }

  /** @param {string} selector @param {string} [html] */
  lessonPart(selector, html = "") {
    Object.assign(this.part(selector), { innerHTML: html, hidden: !html });
  }

  /** @param {object} sent */
  async send(sent) {
    this.part(".refusal", "");
    return askRoom(this.base, sent).catch((error) => void this.part(".refusal", error.message));
  }

  /** @param {SeatState} state */
  show(state) {
    if (this.shown === JSON.stringify(state)) return;
    this.shown = JSON.stringify(state);
    const { name, isLive, step, view } = state;
    const waiting = view ? "The class is on another page now." : "This page follows when the lecturer starts.";
    this.part(".waiting", step || !isLive ? "" : `You are in the room as ${name}. ${waiting}`);
    this.part(".step").hidden = !step;
    if (!step) return;
    this.part("h2", step.title);
    this.lessonPart(".text", step.text);
    this.lessonPart(".question", step.kind === "slide" ? "" : step.question);
    this.lessonPart(".answer", step.answer?.reasons);
    this.showChoices(step);
    this.showField(step);
    this.part(".status", statusOf(step));
    this.part(".stage").hidden = step.stage !== "browser";
    if (step.stage === "browser" && this.controlledPlace !== String(step.place)) this.startControl(step);
  }

  /** @param {SeatStep["place"]} place @param {string} choice */
  async vote(place, choice) {
    const state = await this.send({ place, choice });
    this.voted = performance.now();
    if (state) this.show(state);
  }

  /** @param {SeatStep} step */
  showChoices({ place, choices, vote, tallies, answer }) {
    const list = this.part(".choices");
    list.replaceChildren();
    list.hidden = !choices.length;
    choices.forEach((choice, i) => {
      const button = addHtml(list, "button", { "aria-pressed": String(choice === vote) }, choice);
      if (choice === answer?.right) button.prepend("✓ ");
      else if (answer?.right && choice === vote) button.prepend("✗ ");
      button.toggleAttribute("disabled", Boolean(vote || answer));
      const [first, second] = tallies.map((tally) => tally[i]);
      const votes = second === undefined ? `Votes: ${first}` : `First vote: ${first}. Second vote: ${second}.`;
      if (tallies.length) addHtml(button, "small", {}, votes);
      button.addEventListener("click", () => this.vote(place, choice));
    });
  }

  /** @param {SeatStep} step */
  showField({ place, kind, vote, answer }) {
    const form = findOne(this.root, ".typed", HTMLFormElement);
    const line = findOne(form, "input", HTMLInputElement);
    const box = findOne(form, "textarea", HTMLTextAreaElement);
    if (form.dataset.place !== String(place)) {
      form.reset();
      this.part(".refusal", "");
    }
    form.dataset.place = String(place);
    line.hidden = kind !== "number";
    box.hidden = kind !== "text";
    form.hidden = (line.hidden && box.hidden) || Boolean(vote || answer);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.vote(place, line.hidden ? box.value : line.value);
    };
  }

  /** @param {SeatStep} step */
  async startControl({ place }) {
    this.controlledPlace = String(place);
    const control = this.part(".control");
    control.hidden = true;
    const start = await this.send({ place });
    if (!start) this.controlledPlace = this.shown = ""; // the next state tries again
    if (!start || this.controlledPlace !== String(place)) return;
    /** @param {Move} move */
    const release = async (move) => {
      this.latestMove = move.id;
      const isWanted = () => this.latestMove === move.id && this.controlledPlace === String(place);
      const answer = await this.send({ place, id: move.id, setting: move.setting });
      if (answer && this.controlledPlace === String(place)) update(answer);
      // A threshold that the server did not take is sent again, until it is taken or replaced.
      if (!answer) setTimeout(() => (isWanted() ? release(move) : undefined), MILLISECONDS_BEFORE_RETRY);
    };
    /** @param {{payload: import("./types.js").Payload, goal: string | null, isMet: boolean}} answer */
    const update = ({ payload, goal, isMet }) => {
      // Two steps may share a fit, and each must start at its own threshold.
      mountControl(control, { ...start.payload, ...payload, key: String(place) }, release);
      this.part(".goal", goal).classList.toggle("is-met", isMet);
    };
    control.hidden = false;
    update(start);
  }
}

/**
 * Other charts, and the name's form, are drawn by the server. `redraw` asks for that when they must change.
 * @param {HTMLElement & {seat?: Seat}} root
 * @param {{base: string, state: SeatState}} data
 * @param {() => void} redraw
 */
export function mountSeat(root, { base, state: first }, redraw) {
  /** @param {SeatState} state */
  const serversPart = ({ name, isLive, step }) => `${name} ${isLive} ${step?.stage === "server" && step.place}`;
  const isNew = !root.seat;
  const seat = (root.seat ??= new Seat(root, base));
  let drawn = serversPart(first);
  /** @param {Event} event */
  const listen = (event) => {
    const { state, asked } = /** @type {CustomEvent} */ (event).detail;
    if (state.name && asked > seat.voted) seat.show(state);
    if (drawn !== serversPart(state)) redraw();
    drawn = serversPart(state);
  };
  if (isNew) seat.show(first);
  addEventListener("adlab-room", listen);
  return () => removeEventListener("adlab-room", listen);
}
