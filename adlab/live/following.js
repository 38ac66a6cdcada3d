// A member of the room asks a plain route where the class is, and goes there unless they have wandered off.

import { findOne } from "./dom.js";

/** @import { SeatState } from "./types.js" */

const POLL_MS = 1000;
const POLL_MS_WHILE_CLOSED = 4000;
const PATIENCE_MS = 8000;
const LAST_MOVE = "adlab-last-move";

/**
 * Throws an error whose message is for the student.
 * @param {string} base The app's own path, ending in a slash.
 * @param {object} [sent]
 */
export async function askRoom(base, sent) {
  const posting = sent && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(sent) };
  const answer = await fetch(`${base}adlab-room`, { ...posting, signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((response) => response.json())
    .catch(() => ({ problem: "The server did not answer, so this was not recorded. Try again." }));
  if (answer.problem) throw new Error(answer.problem);
  return answer;
}

/** @param {string} address */
function openPage(address) {
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {Element} root @param {string} base */
export function mountFollower(root, base) {
  const back = findOne(root, "button", HTMLButtonElement);
  const room = `${base}class?tab=now`;
  let timer = 0;
  let isMounted = true;

  /** The page of an address, and on Class also the tab. @param {string} address */
  function placeOf(address) {
    const { pathname, searchParams } = new URL(address, location.href);
    return pathname === `${base}class` ? `${pathname} ${searchParams.get("tab") ?? "now"}` : pathname;
  }

  /** @param {SeatState} state */
  function follow({ isLive, move, view }) {
    const address = view ? base + view : room;
    const here = placeOf(location.href);
    const last = JSON.parse(sessionStorage.getItem(LAST_MOVE) ?? "{}");
    const isWithTheClass = [placeOf(room), last.place].includes(here);
    if (isLive && move !== last.move && isWithTheClass && (view || here !== placeOf(room))) openPage(address);
    sessionStorage.setItem(LAST_MOVE, JSON.stringify({ move, place: placeOf(address) }));
    back.hidden = !isLive || placeOf(location.href) === placeOf(address);
    back.onclick = () => openPage(address);
  }

  async function poll() {
    const asked = performance.now();
    const state = await askRoom(base).catch(() => null); // the server may be starting again
    if (!isMounted) return;
    timer = setTimeout(poll, state?.isLive === false ? POLL_MS_WHILE_CLOSED : POLL_MS);
    if (!state) return;
    follow(state);
    dispatchEvent(new CustomEvent("adlab-room", { detail: { state, asked } }));
  }

  poll();
  return () => {
    isMounted = false;
    clearTimeout(timer);
  };
}
