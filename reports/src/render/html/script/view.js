// What the reader has chosen to see. It is kept in the address and nowhere else, so a reload, a
// link and the Back button all give the same view. `report/link.rs` writes the same fields.

const VIEW_FIELDS = /** @type {const} */ ([
  "platform",
  "metric",
  "application",
  "stage",
  "cause",
  "direction",
  "filter",
  "sort",
  "reversed",
  "rows",
  "open",
  "shader",
  "shader-stage",
]);

/** The value of `metric` that chooses them all. */
const ALL_METRICS = "*";

/** The state of each entry in the history that the page has shown. One that the reader types has none. */
const SEEN = "seen";

/** @typedef {Record<typeof VIEW_FIELDS[number], string>} View An empty field has its default. */

/** @returns {View} */
function currentView() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const entries = VIEW_FIELDS.map((field) => [field, fields.get(field) ?? ""]);
  return /** @type {View} */ (Object.fromEntries(entries));
}

/** The address of the current view with some fields changed. @param {Partial<View>} changes */
function addressWith(changes) {
  const fields = Object.entries({ ...currentView(), open: "", ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(fields)}`;
}

/**
 * Goes to a view. One that replaces the current view adds no step for the Back button.
 * @param {string} address
 */
function goTo(address, { replace = false } = {}) {
  if (replace || address === (location.hash || "#")) history.replaceState(SEEN, "", address);
  else history.pushState(SEEN, "", address);
  dispatchEvent(new Event("viewchange"));
}

/** Calls `draw` now, and whenever the view changes. @param {(view: View) => void} draw */
function followView(draw) {
  for (const type of ["viewchange", "hashchange"]) addEventListener(type, () => draw(currentView()));
  draw(currentView());
}

