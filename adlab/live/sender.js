// Sends a control's moves to the server. The newest move replaces all that are still unanswered.

import { findAll } from "./dom.js";
import { Outbox } from "./outbox.js";

/** @template {{id: string, replaces: string[]}} Sent */
export class Sender extends Outbox {
  isLeaving = false;
  /** @type {Sent | undefined} */
  lastMove;

  /** @param {Omit<Sent, "id" | "replaces">} change @param {(move: Sent) => void} send */
  post(change, send) {
    const replaces = [...this.unanswered];
    this.lastMove = /** @type {Sent} */ ({ id: this.add(), replaces, ...change });
    // Streamlit would put this message and the visitor's click into one, and then redraw only the control.
    if (!this.isLeaving) send(this.lastMove);
  }

  /**
   * Ends a change that is still being typed, and gives the last move if the server has not answered it.
   * @param {HTMLElement} root @param {{end: () => void}} burst
   */
  leave(root, burst) {
    this.isLeaving = true;
    for (const field of findAll(root, "input:focus", HTMLInputElement)) field.blur();
    burst.end();
    this.isLeaving = false;
    return this.isEmpty ? undefined : this.lastMove;
  }
}
