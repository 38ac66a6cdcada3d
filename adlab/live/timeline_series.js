// The choice among several series. A full dot shows which of them have events at the threshold.

import { addHtml, findOne } from "./dom.js";
import { whole } from "./numbers.js";

/** @import { Stop, Timeline } from "./types.js" */

const MOST_BUTTONS = 5;

/**
 * @param {HTMLElement} box @param {Timeline} timeline @param {(first: number) => void} choose
 * @returns {(stop: Stop) => void}
 */
export function seriesPicker(box, { series, shown, seriesInAll }, choose) {
  const picker = findOne(box, ".picker", HTMLElement);
  const hadFocus = picker.matches(":focus-within");
  picker.replaceChildren();
  picker.hidden = seriesInAll < 2;
  const list = series.length > MOST_BUTTONS ? addHtml(picker, "select", { "aria-label": "Series" }) : null;
  const items = series.map(({ first }) => {
    if (list) return addHtml(list, "option", { value: first, ...(first === shown && { selected: "" }) });
    const button = addHtml(picker, "button", { "aria-pressed": String(first === shown) });
    button.addEventListener("click", () => choose(first));
    return button;
  });
  if (list instanceof HTMLSelectElement) list.onchange = () => choose(Number(list.value));
  if (hadFocus) findOne(picker, 'select, [aria-pressed="true"]', HTMLElement).focus();
  const tally = addHtml(picker, "small");
  const among = series.length < seriesInAll ? `the ${whole(series.length)} oddest of ${whole(seriesInAll)}` : whole(seriesInAll);
  return ({ score }) => {
    series.forEach(({ name, peak }, i) => {
      const text = `${peak > score ? "●" : "○"} ${name}`;
      if (items[i].textContent !== text) items[i].textContent = text;
    });
    tally.textContent = `● Events in ${whole(series.filter(({ peak }) => peak > score).length)} of ${among}`;
  };
}
