// Choosing a point or a stretch of the signals, with a mouse, a finger or the keys.

import { findOne } from "./dom.js";
import { followDrags } from "./drag.js";

const CLICK_SLACK_PX = 5;
const KEY_STEP_PX = 12;

export class Selecting {
  /** Where the selection began and where it ends now, in pixels. @type {[number, number] | null} */
  ends = null;
  isDragging = false;

  /**
   * @param {HTMLElement} box @param {(x: number) => void} onPoint
   * @param {(from: number, to: number) => boolean} onStretch Says whether there is anything to offer for it.
   */
  constructor(box, onPoint, onStretch) {
    this.surface = findOne(box, ".signals", HTMLElement);
    this.shade = findOne(box, ".selection", HTMLElement);
    this.offer = findOne(box, ".offer", HTMLElement);
    this.onPoint = onPoint;
    this.onStretch = onStretch;
    /** @param {number} x */
    const dragTo = (x) => {
      this.select(this.isDragging && this.ends ? this.ends[0] : x, x);
      this.isDragging = true;
    };
    followDrags(this.surface, dragTo, () => this.finish());
    // A finger that only taps never starts a drag.
    this.surface.addEventListener("pointerup", (event) => {
      if (!this.isDragging && event.pointerType !== "mouse") this.point(event.offsetX);
    });
    this.surface.addEventListener("keydown", (event) => this.press(event));
    box.addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && this.ends) this.close();
    });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === "Enter") {
      event.preventDefault();
      this.finish();
    }
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [from, to] = this.ends ?? [this.surface.clientWidth / 2, this.surface.clientWidth / 2];
    const next = to + direction * KEY_STEP_PX;
    this.select(event.shiftKey ? from : next, next);
  }

  /** @param {number} from @param {number} to */
  select(from, to) {
    const [start, end] = [from, to].map((x) => Math.min(Math.max(x, 0), this.surface.clientWidth));
    this.ends = [start, end];
    this.offer.hidden = true;
    this.shade.hidden = false;
    Object.assign(this.shade.style, { left: `${Math.min(start, end)}px`, width: `${Math.abs(end - start)}px` });
  }

  finish() {
    this.isDragging = false;
    if (!this.ends) return;
    const [from, to] = [Math.min(...this.ends), Math.max(...this.ends)];
    if (to - from < CLICK_SLACK_PX) return this.point(from);
    if (!this.onStretch(from, to)) return this.clear();
    this.offer.hidden = false;
    const room = this.surface.clientWidth - this.offer.offsetWidth;
    this.offer.style.left = `${Math.max(0, Math.min(room, (from + to - this.offer.offsetWidth) / 2))}px`;
    findOne(this.offer, "button", HTMLButtonElement).focus({ preventScroll: true });
  }

  /** @param {number} x */
  point(x) {
    this.clear();
    this.onPoint(x);
  }

  clear() {
    this.ends = null;
    this.shade.hidden = this.offer.hidden = true;
  }

  close() {
    this.clear();
    this.surface.focus({ preventScroll: true });
  }
}
