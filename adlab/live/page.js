// What every page needs from the browser: buttons that save Plotly's charts, and whether the screen is narrow.

import { findAll } from "./dom.js";
import { addSaveButtons } from "./saving.js";

const NARROW = matchMedia("(max-width: 640px)");

/** @param {boolean} knownAsNarrow @param {(isNarrow: boolean) => void} tell */
export function mountPage(knownAsNarrow, tell) {
  const addAll = () => findAll(document.body, ".stPlotlyChart", HTMLElement).forEach(addSaveButtons);
  const observer = new MutationObserver(addAll);
  observer.observe(document.body, { childList: true, subtree: true });
  addAll();
  NARROW.onchange = () => tell(NARROW.matches);
  if (NARROW.matches !== knownAsNarrow) tell(NARROW.matches);
  return () => observer.disconnect();
}
