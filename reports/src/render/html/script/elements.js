// Finds and makes elements. Names reach the page as text nodes alone, so they are never markup.

/**
 * The element that the templates always put at `selector`.
 * @template {Element} T
 * @param {ParentNode} parent @param {string} selector @param {new () => T} type @returns {T}
 */
function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * Adds an element at the end of `parent`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent @param {Tag} tag @returns {HTMLElementTagNameMap[Tag]}
 */
function append(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

/**
 * Gives a menu its choices, each a value and its label.
 * @param {HTMLSelectElement} menu @param {[string, string][]} choices
 */
function setChoices(menu, choices) {
  menu.replaceChildren(...choices.map(([value, label]) => new Option(label, value)));
}

