// The names that could stand at the cursor of a formula or a rule.

/** @typedef {{name: string, text: string, categories?: Offer[]}} Offer `text` is the name as it must be typed. */

const BEFORE_A_CATEGORY = / ?(?:is not|is|!=|=) $/i;
const WORD_START = /(?<=^|[\s()=<>+\-*/^,])(?=\S|$)/g;

/**
 * The offers that fit what stands before the cursor, and the place from which one of them replaces it.
 * @param {string} typed @param {Offer[]} columns
 */
export function offersAfter(typed, columns) {
  // The longest ending that fits is tried first, because a name may have several words.
  for (const { index: from = 0 } of typed.matchAll(WORD_START)) {
    const part = typed.slice(from).toLowerCase();
    const fitting = candidates(typed.slice(0, from), columns).filter(({ name }) => hasWordStarting(name, part));
    if (fitting.length) return { from, offers: fitting.sort(startingFirst(part)) };
  }
  return { from: typed.length, offers: [] };
}

/** @param {string} before @param {Offer[]} columns */
function candidates(before, columns) {
  const subject = before.replace(BEFORE_A_CATEGORY, "").toLowerCase();
  const compared = BEFORE_A_CATEGORY.test(before) && columns.find(({ text }) => subject.endsWith(text.toLowerCase()));
  return (compared && compared.categories) || columns;
}

/** @param {string} name @param {string} part */
function hasWordStarting(name, part) {
  const lower = name.toLowerCase();
  return [" ", "_", "."].some((separator) => (separator + lower).includes(separator + part));
}

/** @param {string} part @returns {(one: Offer, other: Offer) => number} */
function startingFirst(part) {
  return (one, other) => +other.name.toLowerCase().startsWith(part) - +one.name.toLowerCase().startsWith(part);
}
