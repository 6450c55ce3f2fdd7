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
    const metric = metricOn(platform, view.metric, allPlatforms());
    list?.draw({ ...view, metric }, stagesOn(platform, view.stage, allPlatforms()));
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

function* allPlatforms() {
  for (const section of sections) yield section.contents.platform;
}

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
    tabs[place]?.setAttribute("href", addressWith({ platform: element.dataset.name, cause: isChosen ? view.cause : "" }));
  });
  chosen.draw(view);
  drawShaderDialog(chosen.contents.platform, view);
}

/** Brings into sight what the view asks for: a folded list, the list of shaders, or a platform. */
function reveal() {
  const view = currentView();
  const section = chosenSection(view).element;
  const folded = [...section.querySelectorAll("details")].find(({ dataset }) => dataset.list === view.open);
  if (folded) folded.open = true;
  const asksForList = view.shader || view.filter || MENUS.some((name) => view[name]);
  const list = asksForList ? section.querySelector(".shader-list h3") : null;
  const platform = asksForList || view.platform ? (document.querySelector(".tabs") ?? section) : null;
  const target = folded?.querySelector("summary") ?? list ?? platform;
  if (!(target instanceof HTMLElement)) return;
  target.scrollIntoView();
  if (!view.shader) target.focus({ preventScroll: true });
}

/** After Back or a reload, the browser itself returns to where the reader was. */
function revealNewAddress() {
  if (history.state === SEEN) return;
  history.replaceState(SEEN, "");
  reveal();
}

/** A browser would jump to the top for a link to the default view. @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goTo(link.hash || "#");
  // A tab is already in sight, and closing a shader should leave the reader where they were.
  if (!tabs.includes(link) && !currentView().shader) reveal();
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
  revealNewAddress();
  addEventListener("hashchange", revealNewAddress);
  addEventListener("click", followLink);
  addEventListener("beforeprint", prepareForPaper);
}
