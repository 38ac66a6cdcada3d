// Clopper and Pearson's 95% interval for a share.

// It runs on every move of the threshold, so it is only as exact as a shown percentage needs.
const NEGLIGIBLE = 1e-7;
const HALVINGS = 14;

/**
 * The binomial probability of at most `most` successes. Terms are summed outward from the likeliest count, and
 * relative to it, so that nothing overflows and a million trials need only a few thousand terms.
 * @param {number} most @param {number} trials @param {number} chance Above 0 and below 1.
 */
function chanceOfAtMost(most, trials, chance) {
  const likeliest = Math.floor((trials + 1) * chance);
  const odds = chance / (1 - chance);
  let total = 0;
  let atMost = 0;
  for (let count = likeliest, term = 1; term > NEGLIGIBLE; count++) {
    total += term;
    if (count <= most) atMost += term;
    term *= (odds * (trials - count)) / (count + 1);
  }
  for (let count = likeliest - 1, term = 1; count >= 0 && term > NEGLIGIBLE; count--) {
    term *= (count + 1) / (odds * (trials - count));
    total += term;
    if (count <= most) atMost += term;
  }
  return atMost / total;
}

/** @param {number} part @param {number} total */
function highestShare(part, total) {
  if (part === total) return 1;
  let low = part / total;
  let high = Math.min(1, (part + 4 * Math.sqrt(part + 1)) / total); // four standard deviations are beyond any bound
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    if (chanceOfAtMost(part, total, middle) > 0.025) low = middle;
    else high = middle;
  }
  return high;
}

/** @param {number} part @param {number} total */
export function shareInterval(part, total) {
  return [1 - highestShare(total - part, total), highestShare(part, total)];
}
