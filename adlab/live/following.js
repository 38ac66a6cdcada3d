// A member of the room asks a plain route where the class is, and goes there unless they have wandered off.

import { findOne } from "./dom.js";

/** @import { SeatState } from "./types.js" */

const POLL_MS = 800;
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
  const roomPath = `${base}room`;
  let timer = 0;
  let isMounted = true;

  /** @param {SeatState} state */
  function follow({ name, move, view }) {
    const address = view ? base + view : roomPath;
    const [path] = address.split("?");
    const last = JSON.parse(sessionStorage.getItem(LAST_MOVE) ?? "{}");
    const isWithTheClass = [roomPath, last.path].includes(location.pathname);
    if (name && move !== last.move && isWithTheClass && (view || location.pathname !== roomPath)) openPage(address);
    sessionStorage.setItem(LAST_MOVE, JSON.stringify({ move, path }));
    back.hidden = !name || location.pathname === path;
    back.onclick = () => openPage(address);
  }

  async function poll() {
    const asked = performance.now();
    const state = await askRoom(base).catch(() => null); // the server may be starting again
    if (!isMounted) return;
    timer = setTimeout(poll, POLL_MS);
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
