// The dialog that shows every metric of one shader, on both sides.

const dialog = find(document, "dialog", HTMLDialogElement);

dialog.addEventListener("close", () => {
  if (!dialog.open && currentView().shader) goTo(addressWith({ shader: "", "shader-stage": "" }));
});

/** Opens the view's shader, or closes the dialog if it names none. @param {Platform} platform @param {View} view */
function drawShaderDialog(platform, view) {
  if (!view.shader) return dialog.close();
  const stage = view["shader-stage"];
  const row = [...platform.failing, ...platform.listed].find((row) => row.shader === view.shader && row.stage === stage);
  find(dialog, "h2", HTMLElement).textContent = `${view.shader} ${stage}`;
  find(dialog, ".sides", HTMLElement).textContent = row
    ? [view.platform, row.application, row.cause && `cause ${row.cause}`].filter(Boolean).join(" · ")
    : "This page does not hold that shader.";
  Object.assign(find(dialog, ".caveat", HTMLElement), { textContent: row?.failure ?? "", hidden: !row?.failure });
  find(dialog, "table", HTMLElement).hidden = !row;
  const body = find(dialog, "tbody", HTMLElement);
  body.replaceChildren();
  if (row) platform.metrics.forEach((metric, place) => appendMetric(body, row, metric, row.cells[place]));
  const diff = find(dialog, ".diff", HTMLElement);
  diff.replaceChildren();
  for (const line of row?.diff ? row.diff.trimEnd().split("\n") : []) {
    append(diff, "span", `${line}\n`).className = { "+": "added", "-": "removed" }[line[0]] ?? "";
  }
  if (!dialog.open) dialog.showModal();
}

/** @param {Element} body @param {Row} row @param {Metric} metric @param {Row["cells"][number]} cell */
function appendMetric(body, row, metric, cell) {
  if (cell === null) return;
  const line = append(body, "tr");
  append(line, "th", metric.better === "higher" ? `${metric.name}\u00a0↑` : metric.name);
  for (const value of Array.isArray(cell) ? cell : [cell, cell]) {
    append(line, "td", valueText(value)).classList.toggle("label", typeof value === "string");
  }
  const change = changeOf(row, metric, cell);
  for (const text of change ? [growthText(change), change.result] : ["", ""]) {
    append(line, "td", text).className = change?.result.toLowerCase() ?? "";
  }
}

