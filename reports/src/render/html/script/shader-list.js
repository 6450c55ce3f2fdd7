// A platform's list of shaders, with its controls. They only change the view: `draw` does the rest.

const FIRST_ROWS = 50;
const MENUS = /** @type {const} */ (["metric", "application", "stage", "cause", "direction"]);

class ShaderList {
  /** @param {HTMLElement} section @param {Platform} platform */
  constructor(section, platform) {
    this.section = section;
    this.platform = platform;
    this.changes = listedChanges(platform);
    this.filter = find(section, "[name=filter]", HTMLInputElement);
    this.more = find(section, ".more", HTMLButtonElement);
    this.menus = MENUS.filter((name) => name !== "cause" || platform.causes.length > 0);
    this.startControls();
    this.startHeadings();
  }

  /** @param {string} name */
  menu(name) {
    return find(this.section, `[name=${name}]`, HTMLSelectElement);
  }

  startControls() {
    find(this.section, "form", HTMLElement).addEventListener("submit", (event) => event.preventDefault());
    for (const name of this.menus) {
      const menu = this.menu(name);
      menu.addEventListener("input", () => goTo(addressWith({ [name]: menu.value, rows: "" })));
    }
    // Back undoes a whole filter, not its last letter.
    this.filter.addEventListener("input", () => {
      goTo(addressWith({ filter: this.filter.value, rows: "" }), { replace: currentView().filter !== "" });
    });
    this.more.addEventListener("click", () => {
      goTo(addressWith({ rows: String(rowsToShow(currentView()) * 4) }), { replace: true });
    });
  }

  startHeadings() {
    const line = find(this.section, "thead tr", HTMLElement);
    for (const [name, { heading }] of Object.entries(COLUMNS)) {
      const cell = append(line, "th");
      cell.className = name;
      append(cell, "button", heading).addEventListener("click", () => {
        const view = currentView();
        goTo(addressWith({ sort: name, reversed: sortColumn(view) === name && !view.reversed ? "yes" : "" }));
      });
    }
  }

  /**
   * @param {View} view Its `metric` is in this platform's words.
   * @param {string[]} stages The platform's names for the view's stage.
   */
  draw(view, stages) {
    const inMetric = this.changes.filter(({ metric }) => isChosen(metric, view));
    const words = view.filter.toLowerCase().split(/\s+/);
    const found = inMetric.filter(({ row, result }) => {
      const name = `${row.shader} ${row.stage} ${row.application}`.toLowerCase();
      return (
        ["", row.application].includes(view.application) &&
        (stages.length === 0 || stages.includes(row.stageGroup)) &&
        ["", row.cause].includes(view.cause) &&
        ["", result].includes(view.direction) &&
        words.every((word) => name.includes(word))
      );
    });
    sortChanges(found, COLUMNS[sortColumn(view)], Boolean(view.reversed));
    const shown = found.slice(0, rowsToShow(view));
    this.drawControls(stages.length === 1 ? { ...view, stage: stages[0] } : view);
    this.drawTable(shown, view);
    this.drawCount(shown.length, found.length, inMetric.length, view);
    this.more.hidden = shown.length === found.length;
  }

  /** @param {View} view */
  drawControls(view) {
    const { listed, metrics } = this.platform;
    /** @param {string[]} names */
    const sorted = (names) => [...new Set(names)].sort(compareNames);
    /** @type {Record<typeof MENUS[number], [string, string, string[]]>} */
    const menus = {
      metric: [ALL_METRICS, "all metrics", metrics.filter(({ changed }) => changed).map(({ name }) => name)],
      application: ["", "all", sorted(listed.map((row) => row.application))],
      stage: ["", "all", sorted(listed.map((row) => row.stageGroup))],
      cause: ["", "all", this.platform.causes],
      direction: ["", "helped and HURT", ["helped", "HURT"]],
    };
    for (const name of this.menus) {
      // The view may name what has no change here. The menu then shows it, as the empty list does.
      const [all, label, names] = menus[name];
      const choices = [...new Set([all, ...names, view[name]])];
      const menu = this.menu(name);
      if (menu.length !== choices.length || choices.some((choice, place) => menu.options[place].value !== choice)) {
        setChoices(menu, choices.map((choice) => [choice, choice === all ? label : choice]));
      }
      menu.value = view[name];
    }
    this.filter.value = view.filter;
  }

  /** @param {Change[]} changes @param {View} view */
  drawTable(changes, view) {
    for (const [name, column] of Object.entries(COLUMNS)) {
      const order = Boolean(column.badness) === Boolean(view.reversed) ? "ascending" : "descending";
      find(this.section, `th.${name}`, HTMLElement).ariaSort = name === sortColumn(view) ? order : null;
    }
    const body = find(this.section, "tbody", HTMLElement);
    // A row that stays keeps the keyboard's focus, which the dialog gives back when it closes.
    const address = addressWith({ shader: "", "shader-stage": "" });
    if (body.dataset.address === address) return;
    body.dataset.address = address;
    body.replaceChildren();
    for (const change of changes) appendChange(body, change);
  }

  /** @param {number} shown @param {number} found @param {number} held @param {View} view */
  drawCount(shown, found, held, view) {
    const chosen = this.platform.metrics.filter((metric) => isChosen(metric, view));
    const changed = chosen.reduce((sum, metric) => sum + metric.changed, 0);
    const { heading, badness } = COLUMNS[sortColumn(view)];
    const order = badness ? `, the ${view.reversed ? "best" : "worst"} first` : "";
    const count = `${shown < found ? `${shown} of ` : ""}${found} change${found === 1 ? "" : "s"}`;
    const output = find(this.section, "output", HTMLElement);
    const none = chosen.length > 0 ? "No change matches." : `This platform has no metric like ${view.metric}.`;
    output.textContent = found ? `${count}, by ${heading.toLowerCase()}${order}.` : none;
    if (held < changed) {
      append(output, "strong", ` This list is partial: the page holds ${held} of ${changed} changes, the largest among them.`);
    }
  }
}

/** @param {Metric} metric @param {View} view */
function isChosen(metric, view) {
  return [ALL_METRICS, metric.name].includes(view.metric);
}

/** Differences of unlike metrics cannot be compared, but percentages can. @param {View} view */
function sortColumn(view) {
  if (Object.hasOwn(COLUMNS, view.sort)) return view.sort;
  return view.metric === ALL_METRICS ? "change" : "difference";
}

/** @param {View} view */
function rowsToShow(view) {
  return Math.max(FIRST_ROWS, Number(view.rows) || 0);
}

/** @param {Element} body @param {Change} change */
function appendChange(body, change) {
  const line = append(body, "tr");
  for (const [name, { heading, text, isColoured }] of Object.entries(COLUMNS)) {
    const cell = append(line, "td", name === "shader" ? "" : text(change));
    cell.className = isColoured ? `${name} ${change.result.toLowerCase()}` : name;
    if (name === "shader") {
      append(cell, "a", text(change)).href = addressWith({ shader: change.row.shader, "shader-stage": change.row.stage });
    } else if (name !== "result") {
      cell.dataset.label = heading;
    }
  }
}

