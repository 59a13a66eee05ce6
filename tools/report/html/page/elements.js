// Users' text reaches the page only as text nodes, never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Shows one of the page's parts, and adds to it.
 * @param {string} id
 * @param {...(Node | string)} children
 */
function show(id, ...children) {
  const part = byId(id);
  part.hidden = false;
  part.append(...children);
  return part;
}

/** @param {string} text */
function note(text) {
  return element("p", "note", text);
}

/**
 * @param {string} className
 * @param {string} background
 */
function painted(className, background) {
  const patch = element("span", className);
  patch.style.background = background;
  return patch;
}

/** @param {{name: string, colour: string}[]} entries */
function legend(entries) {
  const keys = entries.map(({name, colour}) => element("span", "", painted("swatch", colour), name));
  return element("div", "legend", ...keys);
}

/**
 * Leaves out the columns that are empty in every row.
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 */
function table(rows, columns) {
  const filled = columns
      .map(([title, cellOf, className = ""]) => ({title, className, cells: rows.map(cellOf)}))
      .filter(({cells}) => cells.some(Boolean));
  const head = element("tr", "", ...filled.map(({title, className}) => element("th", className, title)));
  const body = rows.map((_, row) =>
    element("tr", "", ...filled.map(({className, cells}) => element("td", className, cells[row] || ""))));
  return element("div", "table", element("table", "", element("thead", "", head), element("tbody", "", ...body)));
}

/**
 * @param {MouseEvent} event
 * @param {string} text nothing hides the tip
 */
function showTip(event, text) {
  const tip = byId("tip");
  tip.textContent = text;
  tip.hidden = !text;
  tip.style.left = `${Math.min(event.clientX + 14, document.documentElement.clientWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 8)}px`;
}

/**
 * @template {GlobalEventHandlers} Target
 * @param {Target} target
 * @param {(event: MouseEvent) => string} describe
 */
function withTip(target, describe) {
  target.addEventListener("mousemove", (event) => showTip(event, describe(event)));
  target.addEventListener("mouseleave", (event) => showTip(event, ""));
  return target;
}

/**
 * A canvas for a chart, which takes its size from a parent that must already be in the page.
 * @param {HTMLElement} parent
 * @param {number} height
 */
function addCanvas(parent, height) {
  const canvas = element("canvas", "");
  parent.appendChild(element("div", "chart", canvas)).style.height = `${height}px`;
  return canvas;
}

/**
 * @param {string} text
 * @param {number} length
 */
function shortened(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
