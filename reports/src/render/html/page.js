// @ts-check
// Names reach the page through textContent alone, so they are never read as markup.
"use strict";

/** @typedef {{name: string, better: string, changed: number, changes: number[][]}} Metric */
/** @typedef {{names: string[][], metrics: Metric[]}} Data */
/** @typedef {{metric: number, hurt: boolean, words: string, cells: (string | number)[]}} Row */

const HEADINGS = ["Shader", "Stage", "Application", "Metric", "Before", "After", "Difference", "Change", "Result"];
const [DIFFERENCE, CHANGE, RESULT] = [6, 7, 8];
const STEP = 50;

/** @param {Element} parent @param {string} tag @param {string} text */
function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

/** @param {string | number} value @param {number} column */
function show(value, column) {
  if (typeof value === "string") return value;
  if (!Number.isFinite(value)) return "from zero";
  const sign = column >= DIFFERENCE && value > 0 ? "+" : "";
  return sign + (column === CHANGE ? `${(value * 100).toFixed(2)}%` : String(+value.toFixed(6)));
}

/** @param {Data} data @returns {Row[]} */
function rowsOf(data) {
  return data.metrics.flatMap(({ name, better, changes }, metric) =>
    changes.map(([index, before, after]) => {
      const hurt = after > before === (better === "lower");
      const change = (after - before) / Math.abs(before);
      const cells = [...data.names[index], name, before, after, after - before, change, hurt ? "HURT" : "helped"];
      return { metric, hurt, cells, words: data.names[index].join(" ").toLowerCase() };
    }),
  );
}

/** Fills a platform's table of shaders, and keeps it in step with its controls. @param {Element} section */
function startTable(section) {
  /** @param {string} selector */
  const part = (selector) => /** @type {HTMLInputElement} */ (section.querySelector(selector));
  if (!part("script")) return;
  /** @type {Data} */
  const data = JSON.parse(part("script").textContent ?? "");
  const rows = rowsOf(data);
  const [metric, filter, direction, all] = [".metric", ".filter", ".direction", ".all"].map(part);
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  let [column, order, shown] = [DIFFERENCE, -1, STEP];

  /** @param {Row} a @param {Row} b */
  function compare(a, b) {
    const [x, y] = [a.cells[column], b.cells[column]];
    if (typeof x === "string" || typeof y === "string") return order * byName(String(x), String(y));
    return order * (Number(x > y) - Number(x < y));
  }

  function draw() {
    const chosen = Number(metric.value);
    const words = filter.value.toLowerCase().split(/\s+/);
    const found = rows
      .filter((row) => all.checked || row.metric === chosen)
      .filter((row) => !direction.value || row.cells[RESULT] === direction.value)
      .filter((row) => words.every((word) => row.words.includes(word)))
      .sort(compare);
    const body = part(".shaders tbody");
    body.replaceChildren();
    for (const row of found.slice(0, shown)) {
      const line = add(body, "tr");
      row.cells.forEach((value, place) => {
        const cell = add(line, "td", show(value, place));
        if (place >= DIFFERENCE) cell.className = row.hurt ? "hurt" : "helped";
      });
    }
    const { changed, changes } = data.metrics[chosen];
    const among = all.checked || changed === changes.length ? "" : ` (of the largest ${changes.length} of ${changed})`;
    part("output").textContent = `${found.length} found${among}`;
    part(".more").hidden = found.length <= shown;
    section.querySelectorAll(".plots").forEach((plots, place) => plots.toggleAttribute("hidden", place !== chosen));
    headings.forEach((heading, place) => {
      heading.ariaSort = place !== column ? null : order > 0 ? "ascending" : "descending";
    });
  }

  const headings = HEADINGS.map((name, place) => {
    const heading = add(part(".shaders thead tr"), "th");
    add(heading, "button", name).addEventListener("click", () => {
      order = place === column ? -order : typeof rows[0]?.cells[place] === "string" ? 1 : -1;
      column = place;
      draw();
    });
    return heading;
  });
  data.metrics.forEach(({ name }, place) => add(metric, "option", name).setAttribute("value", String(place)));
  metric.value = String(Math.max(0, data.metrics.findIndex(({ name }) => name === "instructions")));
  for (const control of [metric, filter, direction, all]) {
    control.addEventListener("input", () => {
      shown = STEP;
      draw();
    });
  }
  part(".more").addEventListener("click", () => {
    shown *= 4;
    draw();
  });
  section.querySelectorAll(".scripted").forEach((element) => element.removeAttribute("hidden"));
  draw();
}

/** Shows one platform at a time. @param {HTMLElement} nav @param {Element[]} sections */
function startTabs(nav, sections) {
  const tabs = sections.map((section) => add(nav, "button", section.querySelector("h2")?.textContent ?? ""));
  /** @param {number} chosen */
  const choose = (chosen) =>
    sections.forEach((section, place) => {
      section.toggleAttribute("hidden", place !== chosen);
      tabs[place].ariaPressed = String(place === chosen);
    });
  tabs.forEach((tab, place) => tab.addEventListener("click", () => choose(place)));
  nav.hidden = false;
  choose(0);
}

const platforms = [...document.querySelectorAll(".platform")];
platforms.forEach(startTable);
document.querySelectorAll("nav").forEach((nav) => startTabs(nav, platforms));
