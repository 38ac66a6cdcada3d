"""Times the moves of a live view, from the input to the painted frame."""

from collections.abc import Iterable
from statistics import median, quantiles
from typing import Any

SLOWDOWN = 4

# A message posted during a frame arrives once that frame is laid out and painted.
_TIMED_MOVES = """async (target, [move, places]) => {
  const moveTo = new Function("target", "place", move);
  const timed = (place) => new Promise((done) => requestAnimationFrame(() => {
    const started = performance.now(), channel = new MessageChannel();
    moveTo(target, place);
    channel.port1.onmessage = () => done(performance.now() - started);
    channel.port2.postMessage(0);
  }));
  const times = [];
  for (const place of places) times.push(await timed(place));
  return times;
}"""
SLIDE = 'target.value = place; target.dispatchEvent(new Event("input"));'
POINT = 'target.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, pointerType: "mouse", ...place }));'


def move_times(target: Any, move: str, places: Iterable[object]) -> list[float]:
    """The milliseconds that each move takes. `move` is `SLIDE` for a slider, or `POINT` while the mouse is down."""
    return target.evaluate(_TIMED_MOVES, [move, list(places)])


def at_both_speeds(target: Any, move: str, places: Iterable[object]) -> str:
    """Makes the moves at full speed, and again with Chromium's processor slowed down."""
    session, places, figures = target.page.context.new_cdp_session(target.page), list(places), []
    for rate in (1, SLOWDOWN):
        session.send("Emulation.setCPUThrottlingRate", {"rate": rate})
        times = move_times(target, move, places)
        figures.append(f"{median(times):.1f} ms (p95 {quantiles(times, n=20)[-1]:.1f})")
    session.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    return f"{figures[0]}; slowed {SLOWDOWN} times, {figures[1]}"
