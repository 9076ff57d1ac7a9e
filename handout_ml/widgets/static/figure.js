// Display frames. This module depends on no widget or kernel, so a static page can use it.

import { appendElement, patchMarkup } from "./figure_dom.js";
import { listenToKeyboard, listenToPointer } from "./figure_input.js";

/** @import { Editor } from "./figure_input.js" */
/**
 * @typedef {object} Frame The result of `Explorer.render_frame`.
 * @property {string} figure The markup of the panels.
 * @property {string} numbers The markup of the numbers.
 * @property {string} alt
 * @property {Record<string, number[]>} rows The data row of each line, by table index.
 * @property {boolean} is_error Whether `numbers` is an error message, beside the previous figure.
 * @property {string} key The values of the controls, separated by commas.
 * @property {Record<string, {value: number, max?: number}>} controls
 * @property {string} [table] The markup of the data, or "" to hide it. If absent, it is unchanged.
 *
 * @typedef {object} Specification The result of `Explorer.get_specification`.
 * @property {{name: string, type: string}[]} controls
 * @property {string | null} play The name of the slider that Play steps through.
 * @property {boolean} editable
 * @property {boolean} resettable
 * @property {string[]} classes
 *
 * @typedef {object} FigureEvent
 * @property {string} type "drag", "click", "move", "add", "delete", "reset" or "table".
 * @property {string} [name] The handle or the click target.
 * @property {number} [index] Its index; the row to move or delete; or the class to add.
 * @property {number} [panel]
 * @property {number} [x] A fraction of the x axis, from the left.
 * @property {number} [y] A fraction of the y axis, from the bottom.
 *
 * @typedef {object} Host
 * @property {(event: FigureEvent) => void} onEvent
 * @property {(name: string, value: number) => void} setControl
 * @property {Editor["onTarget"]} [onTarget]
 */

const PLAY_INTERVAL_MS = 900;
const EDITING_HELP =
  "Keyboard: Tab to the figure. Page Down and Page Up select a point, the arrow keys move it, " +
  "Delete deletes it and Enter adds one. To get the edited table, write " +
  "box = hml.explore(…) and then box on the next line; in a later cell, use box.table.";

/**
 * Build a figure inside `root`, and return the functions that update it.
 * @param {HTMLElement} root
 * @param {Specification} specification
 * @param {Host} host
 */
export function createFigure(root, specification, host) {
  root.classList.add("hml-view", "tex2jax_ignore", "mathjax_ignore");
  const toolbar = appendElement(root, "div", { className: "hml-toolbar" });
  appendElement(root, "div", { className: "hml-progress", role: "progressbar", ariaLabel: "Busy" });
  const body = appendElement(root, "div", { className: "hml-body" });
  const figure = appendElement(body, "div", { className: "hml-figure", role: "group" });
  const numbers = appendElement(body, "div", { className: "hml-numbers" });
  const dataBox = appendElement(numbers, "div", { className: "hml-data", hidden: true });
  const status = appendElement(root, "div", { className: "hml-status", role: "status" });
  /** @type {Frame | undefined} */
  let shownFrame;
  /** @type {string | null} */
  let highlightedRow = null;

  /** @param {string | null} row */
  function highlightRow(row) {
    const line = row === highlightedRow ? null : dataBox.querySelector(`[data-row="${row}"]`);
    if (line && !dataBox.matches(":hover")) {
      const offset = line.getBoundingClientRect().top - dataBox.getBoundingClientRect().top;
      dataBox.scrollTop += offset - dataBox.clientHeight / 2;
    }
    highlightedRow = row;
    for (const element of root.querySelectorAll(".hml-highlight")) {
      element.classList.remove("hml-highlight");
    }
    for (const element of row ? root.querySelectorAll(`[data-row="${row}"]`) : []) {
      element.classList.add("hml-highlight");
    }
  }
  body.addEventListener("pointerover", ({ target }) => {
    if (figure.classList.contains("hml-dragging")) return;
    const row = /** @type {Element} */ (target).closest("[data-row]");
    highlightRow(row?.getAttribute("data-row") ?? null);
  });

  if (specification.play) addPlayButton(toolbar, specification.play, host, () => shownFrame);
  const tools = specification.editable
    ? addEditingTools(toolbar, figure, specification.classes)
    : { getTool: () => null, getClassIndex: () => 0 };
  const showTable = specification.editable && addTableButton(toolbar, dataBox, host);
  if (specification.resettable) {
    const onclick = () => host.onEvent({ type: "reset" });
    appendElement(toolbar, "button", { textContent: "Reset", onclick });
  }
  if (specification.editable) {
    const help = appendElement(toolbar, "details", { textContent: EDITING_HELP });
    appendElement(help, "summary", { textContent: "Help" });
  }
  const editor = { ...tools, highlightRow, emitEvent: host.onEvent, onTarget: host.onTarget };
  listenToPointer(figure, editor);
  listenToKeyboard(figure, editor);

  return {
    /** @param {Frame} frame */
    showFrame(frame) {
      const previous = shownFrame;
      shownFrame = frame;
      if (frame.alt !== previous?.alt) figure.ariaLabel = frame.alt;
      if (showTable && frame.table !== undefined) showTable(frame.table);
      if (frame.figure === previous?.figure && frame.numbers === previous.numbers) return;
      patchMarkup(figure, frame.figure);
      if (frame.numbers !== previous?.numbers) {
        dataBox.previousElementSibling?.remove();
        dataBox.insertAdjacentHTML("beforebegin", frame.numbers);
      }
      const tables = numbers.querySelectorAll("tbody");
      for (const [table, rows] of Object.entries(frame.rows)) {
        for (const [line, row] of rows.entries()) {
          tables[Number(table)].rows[line]?.setAttribute("data-row", String(row));
        }
      }
      if (previous) status.textContent = figure.querySelector(".hml-title")?.textContent ?? "";
      figure.style.setProperty("--panel-count", String(figure.childElementCount));
      if (highlightedRow) highlightRow(highlightedRow);
    },
    /** @param {boolean} isBusy */
    setBusy(isBusy) {
      root.ariaBusy = String(isBusy);
    },
  };
}

/**
 * @param {HTMLElement} toolbar
 * @param {string} name The slider to step through.
 * @param {Host} host
 * @param {() => Frame | undefined} getFrame
 */
function addPlayButton(toolbar, name, host, getFrame) {
  const button = appendElement(toolbar, "button", { textContent: "Play" });
  let timer = 0;
  const getSlider = () => ({ value: 0, min: 0, max: 0, ...getFrame()?.controls[name] });
  function stopPlaying() {
    clearInterval(timer);
    timer = 0;
    button.textContent = "Play";
  }
  function advanceSlider() {
    const { value, max } = getSlider();
    if (value < max) host.setControl(name, value + 1);
    if (value + 1 >= max || !button.isConnected) stopPlaying();
  }
  button.addEventListener("click", () => {
    if (timer) return stopPlaying();
    const { value, min, max } = getSlider();
    button.textContent = "Pause";
    timer = setInterval(advanceSlider, PLAY_INTERVAL_MS);
    if (value < max) advanceSlider();
    else host.setControl(name, min);
  });
}

/**
 * Add the button that shows the data in `dataBox`, and return the function that updates both.
 * @param {HTMLElement} toolbar
 * @param {HTMLElement} dataBox
 * @param {Host} host
 */
function addTableButton(toolbar, dataBox, host) {
  const onclick = () => host.onEvent({ type: "table" });
  const properties = { textContent: "Table", ariaPressed: "false", onclick };
  const button = appendElement(toolbar, "button", properties);
  Object.assign(dataBox, { tabIndex: 0, role: "region", ariaLabel: "The table of points" });
  let shownMarkup = "";
  return (/** @type {string} */ markup) => {
    if (markup === shownMarkup) return;
    shownMarkup = markup;
    button.ariaPressed = String(markup !== "");
    Object.assign(dataBox, { hidden: markup === "", innerHTML: markup });
    for (const [row, line] of dataBox.querySelectorAll("tbody tr").entries()) {
      line.setAttribute("data-row", String(row));
    }
  };
}

/**
 * @param {HTMLElement} toolbar
 * @param {HTMLElement} figure
 * @param {string[]} classes
 */
function addEditingTools(toolbar, figure, classes) {
  figure.tabIndex = 0;
  appendElement(toolbar, "span", { textContent: "Points:" });
  const buttons = ["Move", "Add", "Delete"].map((textContent) => {
    const onclick = () => selectTool(textContent.toLowerCase());
    return appendElement(toolbar, "button", { textContent, onclick });
  });
  const menu = appendElement(toolbar, "select", { ariaLabel: "Class of an added point" });
  menu.append(...classes.map((label) => new Option(label)));
  buttons[1].after(menu);

  /** @param {string} tool */
  function selectTool(tool) {
    figure.dataset.tool = tool;
    menu.hidden = tool !== "add" || classes.length === 0;
    for (const button of buttons) {
      button.ariaPressed = String(button.textContent?.toLowerCase() === tool);
    }
  }
  selectTool("move");
  return {
    getTool: () => figure.dataset.tool ?? null,
    getClassIndex: () => Math.max(0, menu.selectedIndex),
  };
}
