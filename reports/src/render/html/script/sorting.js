// The columns of the list of shaders, and their orders. Numbers sort with the worst first, whether
// more or less of their metric is better.

/**
 * @typedef {object} Column
 * @property {string} heading
 * @property {(change: Change) => string} text
 * @property {(change: Change) => number} [badness] Without it, the column sorts by its text.
 * @property {boolean} [isColoured]
 */

/** @type {Record<string, Column>} */
const COLUMNS = {
  shader: { heading: "Shader", text: ({ row }) => row.shader },
  stage: { heading: "Stage", text: ({ row }) => row.stage },
  application: { heading: "Application", text: ({ row }) => row.application },
  metric: { heading: "Metric", text: ({ metric }) => metric.name },
  before: {
    heading: "Before",
    text: ({ before }) => valueText(before),
    badness: ({ before, worse }) => before * worse,
  },
  after: {
    heading: "After",
    text: ({ after }) => valueText(after),
    badness: ({ after, worse }) => after * worse,
  },
  difference: {
    heading: "Difference",
    text: differenceText,
    badness: ({ before, after, worse }) => (after - before) * worse,
    isColoured: true,
  },
  change: {
    heading: "Change",
    text: growthText,
    badness: (change) => growthOf(change) * change.worse,
    isColoured: true,
  },
  result: {
    heading: "Result",
    text: ({ result }) => result,
    badness: (change) => growthOf(change) * change.worse,
    isColoured: true,
  },
};

const compareNames = new Intl.Collator("en", { numeric: true }).compare;

/** @param {Change[]} changes @param {Column} column @param {boolean} isReversed */
function sortChanges(changes, { text, badness }, isReversed) {
  /** @type {(a: Change, b: Change) => number} */
  const compare = badness
    ? (a, b) => Number(badness(a) < badness(b)) - Number(badness(a) > badness(b))
    : (a, b) => compareNames(text(a), text(b));
  changes.sort(isReversed ? (a, b) => compare(b, a) : compare);
}

