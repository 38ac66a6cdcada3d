// What every page needs from the browser: buttons that save charts, Escape for dialogs, and whether the screen is narrow.

import { findAll } from "./dom.js";
import { addSaveButtons } from "./saving.js";

const NARROW = matchMedia("(max-width: 640px)");

/** A dialog hears Escape only while it has the focus, and a download takes that away. @param {KeyboardEvent} event */
function closeDialog({ key, target }) {
  const dialog = document.querySelector("[role=dialog]");
  if (key !== "Escape" || !dialog || target !== document.body) return;
  findAll(dialog, "button[aria-label=Close]", HTMLButtonElement)[0]?.click();
}

/** @param {boolean} knownAsNarrow @param {(isNarrow: boolean) => void} tell */
export function mountPage(knownAsNarrow, tell) {
  const addAll = () => findAll(document.body, ".stPlotlyChart", HTMLElement).forEach(addSaveButtons);
  const observer = new MutationObserver(addAll);
  observer.observe(document.body, { childList: true, subtree: true });
  addAll();
  addEventListener("keydown", closeDialog);
  NARROW.onchange = () => tell(NARROW.matches);
  if (NARROW.matches !== knownAsNarrow) tell(NARROW.matches);
  return () => observer.disconnect();
}
