// The visitor may go on to something else before the server has answered a move. That move must then travel with them.

/** @import { Move } from "./types.js" */

// A pointer, the Tab key and the focus announce themselves before the click. A screen reader may only click.
const SIGNS_OF_LEAVING = ["pointerdown", "keyup", "focusin", "click"];

/**
 * Announces an unanswered move to ui/state/address.js. Gives the function that stops watching.
 * @param {HTMLElement} root @param {{leave: () => Move | undefined}} control
 */
export function watchLeaving(root, control) {
  const watching = new AbortController();
  const options = { capture: true, signal: watching.signal };
  const leave = () => {
    const move = control.leave();
    if (move) dispatchEvent(new CustomEvent("adlab-unanswered", { detail: move }));
  };
  for (const sign of SIGNS_OF_LEAVING) {
    document.addEventListener(sign, (event) => event.composedPath().includes(root) || leave(), options);
  }
  root.addEventListener("row", leave, options); // a click on a row opens another page
  return () => watching.abort();
}
