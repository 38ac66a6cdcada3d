// Streamlit adds a history entry for each write to the URL, and two for a change of page. These two cases need fewer.

/** @param {string} query */
function sorted(query) {
  const parameters = new URLSearchParams(query);
  parameters.sort();
  return parameters.toString();
}

/** @param {{data: {received?: string | string[], complete?: string, destination?: string, id?: string}}} component */
export default function ({ data }) {
  const { dataset } = document.documentElement;
  if (data.destination && dataset.adlabJourney !== data.id) {
    dataset.adlabJourney = data.id;
    history.pushState({}, "", data.destination);
    dispatchEvent(new PopStateEvent("popstate"));
  } else if (data.complete && [data.received ?? ""].flat().map(sorted).includes(sorted(location.search))) {
    history.replaceState({}, "", `${location.pathname}?${data.complete}`);
  }
}
