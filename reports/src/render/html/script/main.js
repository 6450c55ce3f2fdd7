// Draws the view: one platform at a time on the screen, and all of them on paper.

class PlatformSection {
  /** @type {{platform: Platform, list: ShaderList | null} | undefined} */
  #contents;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  /** The data is read when the platform is first shown, which keeps a large page quick to open. */
  get contents() {
    if (!this.#contents) {
      const platform = readPlatform(this.element);
      const list = this.element.querySelector(".shader-list");
      this.#contents = { platform, list: list instanceof HTMLElement ? new ShaderList(list, platform) : null };
    }
    return this.#contents;
  }

  /** @param {View} view */
  draw(view) {
    const { platform, list } = this.contents;
    const isKnown = view.metric === ALL_METRICS || platform.metrics.some(({ name, changed }) => changed && name === view.metric);
    const metric = isKnown ? view.metric : platform.firstMetric;
    list?.draw({ ...view, metric });
    for (const plots of this.element.querySelectorAll(".plots")) {
      const isShown = !list || [ALL_METRICS, plots.getAttribute("data-metric")].includes(metric);
      plots.toggleAttribute("hidden", !isShown);
    }
  }
}

const sections = [...document.querySelectorAll("section.platform")].map(
  (element) => new PlatformSection(/** @type {HTMLElement} */ (element)),
);
const tabs = [...document.querySelectorAll(".tabs a")];

/** @param {View} view */
function chosenSection(view) {
  return sections.find(({ element }) => element.dataset.name === view.platform) ?? sections[0];
}

/** @param {View} view */
function drawPage(view) {
  const chosen = chosenSection(view);
  sections.forEach(({ element }, place) => {
    const isChosen = element === chosen.element;
    element.classList.toggle("only-on-paper", !isChosen);
    tabs[place]?.setAttribute("aria-current", String(isChosen));
    tabs[place]?.setAttribute("href", addressWith({ platform: element.dataset.name }));
  });
  chosen.draw(view);
  drawShaderDialog(chosen.contents.platform, view);
}

/** Brings the list into sight if the view says what to list. */
function revealList() {
  const view = currentView();
  if (view.shader || !(view.filter || MENUS.some((name) => view[name]))) return;
  const heading = chosenSection(view).element.querySelector(".shader-list h3");
  if (!(heading instanceof HTMLElement)) return;
  heading.scrollIntoView();
  heading.focus();
}

/** A browser would jump to the top for a link to the default view. @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goTo(link.hash || "#");
  if (!tabs.includes(link)) revealList();
}

function prepareForPaper() {
  for (const section of sections) section.draw(currentView());
  const folded = [...document.querySelectorAll("details")].filter(({ open }) => !open);
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
}

if (sections.length > 0) {
  document.body.classList.add("has-script");
  followView(drawPage);
  revealList();
  addEventListener("click", followLink);
  addEventListener("beforeprint", prepareForPaper);
}
