// Dragging across a chart. A finger may be scrolling the page, so it must go sideways before it drags.

const FINGER_SLACK_PX = 8;

/** @param {number} across @param {number} down */
export function isSideways(across, down) {
  return Math.abs(across) > Math.max(FINGER_SLACK_PX, Math.abs(down));
}

/**
 * The chart needs `touch-action: pan-y`, so that the browser cancels the pointer when it starts to scroll.
 * @param {GlobalEventHandlers & Pick<Element, "setPointerCapture" | "getBoundingClientRect">} chart
 * @param {(pixelsFromLeft: number) => void} onMove
 * @param {() => void} onRelease
 */
export function followDrags(chart, onMove, onRelease, { fingersOnly = false } = {}) {
  /** @type {PointerEvent | null} */
  let start = null;
  let isDragging = false;

  /** @param {PointerEvent} event */
  function follow(event) {
    if (event.pointerId !== start?.pointerId) return;
    isDragging ||= event.pointerType === "mouse";
    isDragging ||= isSideways(event.clientX - start.clientX, event.clientY - start.clientY);
    if (isDragging) onMove(event.clientX - chart.getBoundingClientRect().left);
  }

  chart.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    if (fingersOnly && event.pointerType !== "touch") return;
    start = event;
    chart.setPointerCapture(event.pointerId);
    follow(event);
  });
  chart.addEventListener("pointermove", follow);
  chart.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== start?.pointerId) return;
    if (isDragging) onRelease();
    start = null;
    isDragging = false;
  });
}

/**
 * Dragging up and down. A finger must start on the grip, which needs `touch-action: none`.
 * @param {HTMLElement} chart @param {HTMLElement} grip
 * @param {(pixelsFromTop: number) => void} onMove
 * @param {() => void} onRelease
 */
export function followUprightDrags(chart, grip, onMove, onRelease) {
  let isDragging = false;
  let top = 0; // taken once, or a sentence above that gains a line would move the chart, and so the threshold
  /** @param {PointerEvent} event */
  function follow(event) {
    if (isDragging && event.isPrimary) onMove(event.clientY - top);
  }

  chart.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0 || (event.pointerType === "touch" && event.target !== grip)) return;
    isDragging = true;
    top = chart.getBoundingClientRect().top;
    chart.setPointerCapture(event.pointerId);
    follow(event);
  });
  chart.addEventListener("pointermove", follow);
  chart.addEventListener("lostpointercapture", (event) => {
    if (!isDragging || event.target !== chart) return;
    isDragging = false;
    onRelease();
  });
}
