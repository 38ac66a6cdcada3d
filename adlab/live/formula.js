// A field for a formula or a rule. It offers the columns' names, so that nobody has to type one.

import { addHtml, findOne } from "./dom.js";
import { offersAfter } from "./offers.js";

/**
 * @typedef {{
 *   label: string, button: string, example: string, value: string, revision: string, isCompact: boolean,
 *   columns: import("./offers.js").Offer[],
 * }} Field
 */

const MOST_OFFERS = 12;

/** @param {HTMLFormElement} form @param {Field} field @param {(text: string) => void} submit */
export function mountFormula(form, field, submit) {
  const input = findOne(form, "textarea", HTMLTextAreaElement);
  const list = findOne(form, ".offers", HTMLElement);
  findOne(form, "label", HTMLElement).textContent = field.label;
  findOne(form, "[type=submit]", HTMLElement).textContent = field.button;
  form.classList.toggle("compact", field.isCompact);
  input.placeholder = field.example;
  // Only a new revision replaces the text, so a slow server never takes away what is being typed.
  if (form.dataset.revision !== field.revision) input.value = field.value;
  form.dataset.revision = field.revision;

  const offered = () => offersAfter(input.value.slice(0, input.selectionStart), field.columns);

  /** @param {string} text */
  function insert(text) {
    input.setRangeText(`${text} `, offered().from, input.selectionEnd, "end");
    input.focus();
    redraw();
  }

  function fitHeight() {
    input.style.height = "auto";
    if (input.value) input.style.height = `${input.scrollHeight + 2}px`;
  }

  function redraw() {
    const { offers } = offered();
    fitHeight();
    list.replaceChildren();
    for (const { name, text } of offers.slice(0, MOST_OFFERS)) {
      addHtml(list, "button", { type: "button" }, name).addEventListener("click", () => insert(text));
    }
    if (offers.length > MOST_OFFERS) addHtml(list, "span", {}, `Type a few letters to find the other ${offers.length - MOST_OFFERS}.`);
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    submit(input.value);
  };
  input.onkeydown = (event) => {
    event.stopPropagation(); // the page has shortcuts on single letters
    const { from, offers } = offered();
    const begun = input.value.slice(from, input.selectionStart).trim().toLowerCase();
    if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      form.requestSubmit();
    } else if (event.key === "Tab" && !event.shiftKey && begun && offers.length && begun !== offers[0].text.toLowerCase()) {
      event.preventDefault();
      insert(offers[0].text);
    }
  };
  list.onmousedown = (event) => event.preventDefault(); // the field keeps the focus
  input.oninput = input.onkeyup = input.onclick = redraw;
  redraw();
  const resizing = new ResizeObserver(() => requestAnimationFrame(fitHeight));
  resizing.observe(form);
  return () => resizing.disconnect();
}
