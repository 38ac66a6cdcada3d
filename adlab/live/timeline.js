// The main picture of a series. It follows the threshold by itself, and asks the server for another zoom or event.

import { findAll, findOne } from "./dom.js";
import { leastOf } from "./model.js";
import { drawTimeline, flaggedBuckets } from "./timeline_drawing.js";
import { grantOffline, wholePicture } from "./timeline_offline.js";
import { Selecting } from "./timeline_selecting.js";
import { seriesPicker } from "./timeline_series.js";
import { momentText } from "./timeline_ticks.js";
import { eventFigures, eventSentence } from "./timeline_words.js";

/** @import { Model } from "./model.js" */
/** @import { Choice, Picture, Timeline, View, Wish } from "./types.js" */

const NEAR_EVENT_PX = 12;

/** One for each control. It outlives the drawings, and so do its listeners. */
class TimelineBox {
  /** @type {Choice | undefined} */
  choice;
  /** The places of the selected stretch. */
  selected = { first: 0, last: 0 };

  /** @param {HTMLElement} box @param {Model} model @param {Timeline} timeline */
  constructor(box, model, timeline) {
    this.box = box;
    this.model = model;
    this.timeline = timeline;
    this.selecting = new Selecting(box, (x) => this.openEventNear(x), (from, to) => this.describe(from, to));
    for (const button of findAll(box, "[data-action]", HTMLButtonElement)) {
      button.addEventListener("click", () => {
        const isOffer = this.selecting.offer.contains(button);
        if (isOffer || button.dataset.action === "out") this.selecting.close();
        if (button.dataset.action) this.ask({ action: button.dataset.action, ...(isOffer && this.selected) });
      });
    }
  }

  draw() {
    const { box, timeline } = this;
    const picture = timeline.cut ?? wholePicture(timeline);
    const focused = box.querySelector(".steps :focus");
    box.classList.toggle("offline", Boolean(timeline.isOffline));
    box.classList.toggle("zoomed", Boolean(timeline.isZoomed));
    box.classList.toggle("has-event", Boolean(timeline.hasEvent));
    // A button that has done its job is hidden now, so the focus goes on to the one that comes next.
    if (focused && !focused.checkVisibility()) findOne(box, timeline.hasEvent ? '[data-action="next"]' : ".signals", HTMLElement).focus();
    this.showLegend(picture);
    this.selecting.clear();
    this.drawn = drawTimeline(box, this.model, timeline, picture);
    this.redrawPicker = seriesPicker(box, timeline, (first) => this.ask({ action: "series", first }));
  }

  /** Only what the picture shows. @param {Picture} picture */
  showLegend({ marks, afterGaps, lanes }) {
    /** @type {Record<string, unknown[]>} */
    const present = { ...marks, gap: afterGaps, band: lanes.filter(({ band }) => band) };
    for (const entry of findAll(this.box, "[data-mark]", HTMLElement)) entry.hidden = !present[entry.dataset.mark ?? ""]?.length;
    findOne(this.box, '[data-mark="provisional"]', HTMLElement).title = this.timeline.hindsight;
  }

  /** @param {Choice} choice */
  redraw(choice) {
    const { box, timeline } = this;
    const figures = eventFigures(this.model, timeline, choice);
    const event = choice.exact?.event;
    const lacksSimilar = event?.title && !timeline.similar ? " There is no normal stretch to show beside it." : "";
    this.choice = choice;
    box.dataset.events = String(figures.events);
    this.write(".events", eventSentence(timeline, figures, this.model.fit.nouns));
    this.write(".reason b", event?.title ?? "");
    this.write(".reason span", `${event?.reason ?? ""}${lacksSimilar}`);
    for (const button of findAll(box, ".steps .to-event", HTMLButtonElement)) button.disabled = !figures.events;
    this.drawn?.redraw(choice.stop);
    this.redrawPicker?.(choice.stop);
  }

  /** A screen reader repeats a text that is set again. @param {string} selector @param {string} text */
  write(selector, text) {
    const node = findOne(this.box, selector, HTMLElement);
    if (node.textContent !== text) node.textContent = text;
  }

  /** @param {number} x */
  openEventNear(x) {
    if (!this.drawn || !this.choice) return;
    const { picture, xs } = this.drawn.pane;
    const bucket = leastOf(flaggedBuckets(picture, this.choice.stop), (each) => Math.abs(xs[each] - x));
    const reach = Math.max(NEAR_EVENT_PX, (xs[xs.length - 1] - xs[0]) / xs.length);
    if (Math.abs(xs[bucket] - x) <= reach) this.ask({ action: "event", ...placesOf(picture, bucket, bucket) });
  }

  /** @param {number} from @param {number} to */
  describe(from, to) {
    if (!this.drawn) return false;
    const { picture, xs } = this.drawn.pane;
    const [first, last] = [from, to].map((x) => xs.indexOf(leastOf(xs, (each) => Math.abs(each - x))));
    const [start, end] = [first, last].map((bucket) => momentText(picture.times[bucket], this.timeline.isDated));
    this.selected = { first: picture.places[first], last: picture.places[last] };
    this.write(".offer p", `${start} to ${end}`);
    return last > first;
  }

  /** @param {Wish} wish */
  ask(wish) {
    if (!this.timeline.isOffline) {
      this.box.dispatchEvent(new CustomEvent("wish", { detail: wish, bubbles: true }));
    } else if (this.choice) {
      grantOffline(this.timeline, wish, this.choice.stop);
      this.draw();
      this.redraw(this.choice);
    }
  }
}

/** @param {Picture} picture @param {number} first @param {number} last Buckets. */
function placesOf({ places }, first, last) {
  return { first: places[first], last: last + 1 < places.length ? places[last + 1] - 1 : places[last] };
}

/** @type {WeakMap<HTMLElement, TimelineBox>} */
const TIMELINE_BOXES = new WeakMap();

/** @type {View} */
export function timelineView(root, model) {
  const timeline = model.panel?.kind === "timeline" ? model.panel : null;
  const box = findOne(root, ".series", HTMLElement);
  box.hidden = !timeline;
  // The one slider stands upright beside the score, or else lies above the histogram.
  const slider = findOne(root, ".slider", HTMLInputElement);
  const neighbour = findOne(root, timeline ? ".grip" : ".distribution", Element);
  if (slider.nextElementSibling !== neighbour) neighbour.before(slider);
  if (!timeline) return () => {};
  const view = TIMELINE_BOXES.get(box) ?? new TimelineBox(box, model, timeline);
  TIMELINE_BOXES.set(box, Object.assign(view, { model, timeline }));
  view.draw();
  return (choice) => view.redraw(choice);
}
