// Reads a platform's data, which `report/shaders.rs` writes, and puts its numbers into words.

/** @typedef {number | string | null} Value A count, a label, or nothing. */
/** @typedef {{name: string, id: string, role: string | null, better: "lower" | "higher", changed: number}} Metric */
/** @typedef {[string, number, number, (Value | [Value, Value])[], number[]]} StoredRow */

/**
 * @typedef {object} Row
 * @property {string} shader
 * @property {string} stage With the `#2` of a repeat.
 * @property {string} stageGroup Without it.
 * @property {string} commonStage What every driver's spelling of the stage has in common.
 * @property {string} application
 * @property {string | null} [failure] Why the after side has no statistics for it.
 * @property {string} cause Empty without `--explain`.
 * @property {string} diff
 * @property {StoredRow[3]} cells One for each metric: a pair if the sides differ.
 */

/**
 * @typedef {object} Platform
 * @property {Metric[]} metrics
 * @property {string} firstMetric
 * @property {string[]} causes
 * @property {Row[]} listed
 * @property {Row[]} failing The rows that the verdict names.
 */

/**
 * @typedef {object} Change One metric of one row, with different numbers on the two sides.
 * @property {Row} row
 * @property {Metric} metric
 * @property {number} before
 * @property {number} after
 * @property {1 | -1} worse The sign of a difference that is worse.
 * @property {"helped" | "HURT"} result
 */

/** @param {Element} section @returns {Platform} */
function readPlatform(section) {
  const data = JSON.parse(find(section, "script", HTMLScriptElement).text);
  /** @param {StoredRow} stored @returns {Row} */
  const readRow = ([shader, stage, application, cells, [cause, job]]) => ({
    shader,
    stage: data.stages[stage][0],
    stageGroup: data.stages[stage][1],
    commonStage: data.stages[stage][2],
    application: data.applications[application],
    cause: data.causes[cause] ?? "",
    diff: data.diffs[job] ?? (cause === undefined ? "" : "This page does not hold the diff."),
    cells,
  });
  return {
    metrics: data.metrics,
    firstMetric: data.first_metric ?? "",
    causes: data.causes,
    listed: data.listed.map(readRow),
    failing: data.failing.map((/** @type {[StoredRow, string | null]} */ [row, failure]) => ({ ...readRow(row), failure })),
  };
}

/** @param {Row} row @param {Metric} metric @param {Row["cells"][number]} cell @returns {Change | null} */
function changeOf(row, metric, cell) {
  if (!Array.isArray(cell)) return null;
  const [before, after] = cell;
  if (typeof before !== "number" || typeof after !== "number" || before === after) return null;
  const worse = metric.better === "lower" ? 1 : -1;
  return { row, metric, before, after, worse, result: (after - before) * worse > 0 ? "HURT" : "helped" };
}

/** The changes that the page holds, of the metrics that the report shows. @param {Platform} platform */
function listedChanges({ listed, metrics }) {
  return listed.flatMap((row) =>
    metrics.flatMap((metric, place) => (metric.changed > 0 && changeOf(row, metric, row.cells[place])) || []),
  );
}

/** As a fraction, which is infinite from zero. @param {Change} change */
function growthOf({ before, after }) {
  return (after - before) / Math.abs(before);
}

/** @param {Value} value */
function valueText(value) {
  return typeof value === "number" ? String(Number(value.toFixed(6))) : (value ?? "none");
}

/** @param {Change} change */
function differenceText({ before, after }) {
  return (after > before ? "+" : "") + valueText(after - before);
}

/** @param {Change} change */
function growthText(change) {
  const growth = growthOf(change);
  return Number.isFinite(growth) ? `${growth > 0 ? "+" : ""}${(growth * 100).toFixed(2)}%` : "from zero";
}

