// Streamlit adds a history entry for each write to the URL, and two for a change of page. The cases here need fewer.

/** @param {string} query */
function sorted(query) {
  const parameters = new URLSearchParams(query);
  parameters.sort();
  return parameters.toString();
}

/**
 * @param {{
 *   data: {
 *     session: string, received?: string | string[], complete?: string, destination?: string, replaces?: boolean,
 *     whole?: string, id?: string,
 *   },
 *   setStateValue: (name: string, value: object) => void,
 * }} component
 */
export default function ({ data, setStateValue }) {
  const { dataset } = document.documentElement;
  if (location.hash.startsWith("#link&")) {
    // A link that is too long for a proxy (see link.py). From here its query travels through the WebSocket.
    history.replaceState({}, "", `${location.pathname}?${location.hash.slice("#link&".length)}`);
    dispatchEvent(new PopStateEvent("popstate"));
  } else if (data.destination && dataset.adlabJourney !== data.id) {
    dataset.adlabJourney = data.id;
    history[data.replaces ? "replaceState" : "pushState"]({}, "", data.destination);
    dispatchEvent(new PopStateEvent("popstate"));
  } else if (data.complete && [data.received ?? ""].flat().map(sorted).includes(sorted(location.search))) {
    history.replaceState({}, "", `${location.pathname}?${data.complete}`);
  } else if (!location.search && data.whole?.startsWith(`${location.pathname}?`)) {
    // After quick clicks on several pages, Streamlit may empty the query without telling the server.
    history.replaceState({}, "", data.whole);
  }

  // This component's state is part of every message, even one that opens another page. See moves.py.
  /** @param {Event} event */
  function carry(event) {
    const move = /** @type {CustomEvent<{id: string}>} */ (event).detail;
    if (dataset.adlabCarried === move.id) return;
    dataset.adlabCarried = move.id;
    setStateValue("carried", { session: data.session, move });
  }
  addEventListener("adlab-unanswered", carry);
  return () => removeEventListener("adlab-unanswered", carry);
}
