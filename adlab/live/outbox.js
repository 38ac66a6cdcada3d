// The moves that the server has yet to answer. Until it has, its threshold is out of date and must not be shown.

export class Outbox {
  /** @type {string[]} */
  unanswered = [];
  /** @type {string | undefined} */
  lastAck;

  /** Gives the id for a new move. */
  add() {
    const id = Math.random().toString(36).slice(2);
    this.unanswered.push(id);
    return id;
  }

  /** @param {string | undefined} ack */
  acknowledge(ack) {
    if (ack === this.lastAck) return;
    this.lastAck = ack;
    const position = this.unanswered.indexOf(ack ?? "");
    // An unknown id comes from a new session, as after a restart. That session will never answer the older moves.
    this.unanswered = position < 0 ? [] : this.unanswered.slice(position + 1);
  }

  clear() {
    this.unanswered = [];
  }

  get isEmpty() {
    return this.unanswered.length === 0;
  }
}
