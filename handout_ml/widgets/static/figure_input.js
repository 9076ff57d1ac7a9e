// Convert mouse, touch and keyboard input on a figure to events.

/** @import { FigureEvent } from "./figure.js" */
/**
 * @typedef {FigureEvent & {x: number, y: number, axis: string}} Drag A "drag" or "move" event.
 *
 * @typedef {object} Editor
 * @property {() => string | null} getTool "move", "add", "delete", or null if nothing is editable.
 * @property {() => number} getClassIndex The class of an added point.
 * @property {(row: string | null) => void} highlightRow
 * @property {(event: FigureEvent) => void} emitEvent
 * @property {(drag: Drag) => void} [onTarget] Called when a draggable mark is hovered or selected.
 */

const DRAG_THRESHOLD_PIXELS = 3;
const PROBE_OFFSETS = [0, 5, -5, 10, -10]; // pixels round the pointer at which to look for a point
export const KEY_STEP = 0.02; // of an axis; Shift divides it by 4
const POINT_SELECTOR = "[data-editable] :is(path, g)[data-row]";
/** @type {Record<string, [number, number]>} */
const ARROW_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/**
 * Return the panel of `element`, and a screen position as fractions of that panel's axes.
 * @param {Element} element
 * @param {number} clientX
 * @param {number} clientY
 */
function locatePosition(element, clientX, clientY) {
  const panel = /** @type {HTMLElement} */ (element.closest("[data-panel]"));
  const area = /** @type {Element} */ (panel.querySelector(".hml-area")).getBoundingClientRect();
  const x = (clientX - area.left) / area.width;
  return { panel: Number(panel.dataset.panel), x, y: (area.bottom - clientY) / area.height };
}

/** @param {Element} element */
function locateCenter(element) {
  const box = (element.querySelector("circle") ?? element).getBoundingClientRect();
  return locatePosition(element, box.left + box.width / 2, box.top + box.height / 2);
}

/**
 * Return the event that dragging or clicking `element` sends, without its position.
 * @param {Element} element
 * @param {"handle" | "click"} kind
 */
function describeTarget(element, kind) {
  const name = element.getAttribute(`data-${kind}`);
  if (name === null) return { type: "move", index: Number(element.getAttribute("data-row")) };
  const index = Number(element.getAttribute("data-index"));
  return { type: kind === "handle" ? "drag" : "click", name, index };
}

/**
 * Return the event that drags `element` to where it is.
 * @param {Element} element
 * @returns {Drag}
 */
function createDrag(element) {
  const axis = element.getAttribute("data-axis") ?? "xy";
  return { ...describeTarget(element, "handle"), ...locateCenter(element), axis };
}

/**
 * Return the editable point at or near a screen position.
 * @param {{clientX: number, clientY: number}} position
 */
function findPoint({ clientX, clientY }) {
  for (const dx of PROBE_OFFSETS) {
    for (const dy of PROBE_OFFSETS) {
      const point = document.elementFromPoint(clientX + dx, clientY + dy)?.closest(POINT_SELECTOR);
      if (point) return point;
    }
  }
  return null;
}

/**
 * @param {HTMLElement} figure
 * @param {Editor} editor
 */
export function listenToPointer(figure, { getTool, getClassIndex, emitEvent, onTarget }) {
  /** @type {{onMove: (event: PointerEvent) => void, onTap: () => void} | null} */
  let gesture = null;

  figure.addEventListener("pointerdown", (down) => {
    const target = /** @type {Element} */ (down.target);
    if (down.button !== 0 || !down.isPrimary || !target.closest(".hml-scroll > svg")) return;
    const tool = target.closest("[data-editable]") ? getTool() : null;
    const point = tool && tool !== "add" ? findPoint(down) : null;
    // A line's grip has priority over the points that are drawn on top of it.
    const elements = document.elementsFromPoint(down.clientX, down.clientY);
    const grabbed = elements.find((element) => element.matches(".hml-grip")) ?? target;
    const handle = tool === "add" || tool === "delete" ? null : grabbed.closest("[data-handle]");
    const dragged = handle ?? (tool === "move" ? point : null);
    const clicked = target.closest("[data-click]");
    const start = locatePosition(target, down.clientX, down.clientY);
    const panel = /** @type {Element} */ (target.closest("[data-panel]"));
    const origin = dragged && createDrag(dragged);
    let hasMoved = false;
    gesture = {
      onMove({ clientX, clientY }) {
        const distance = Math.hypot(clientX - down.clientX, clientY - down.clientY);
        hasMoved ||= distance > DRAG_THRESHOLD_PIXELS;
        if (!hasMoved || !origin) return;
        const { x, y } = locatePosition(panel, clientX, clientY);
        emitEvent({
          ...origin,
          x: origin.x + (origin.axis === "y" ? 0 : x - start.x),
          y: origin.y + (origin.axis === "x" ? 0 : y - start.y),
        });
      },
      onTap() {
        if (hasMoved) return;
        if (tool === "add") emitEvent({ type: "add", index: getClassIndex(), ...start });
        else if (tool === "delete" && point) {
          emitEvent({ ...describeTarget(point, "click"), type: "delete", ...start });
        } else if (clicked) emitEvent({ ...describeTarget(clicked, "click"), ...start });
      },
    };
    if (!dragged) return;
    down.preventDefault();
    figure.setPointerCapture(down.pointerId);
    figure.classList.add("hml-dragging");
    (handle instanceof SVGElement ? handle : figure).focus({ preventScroll: true });
  });
  figure.addEventListener("pointermove", (event) => {
    if (gesture) return event.isPrimary && gesture.onMove(event);
    const selector = getTool() === "move" ? `[data-handle], ${POINT_SELECTOR}` : "[data-handle]";
    const hovered = /** @type {Element} */ (event.target).closest(selector);
    if (hovered) onTarget?.(createDrag(hovered));
  });
  for (const type of ["pointerup", "pointercancel"]) {
    figure.addEventListener(type, () => {
      if (type === "pointerup") gesture?.onTap();
      gesture = null;
      figure.classList.remove("hml-dragging");
    });
  }
  // A touch that starts on a handle or a point drags it. Any other touch scrolls the page.
  const preventScroll = (/** @type {Event} */ event) => {
    if (figure.classList.contains("hml-dragging")) event.preventDefault();
  };
  figure.addEventListener("touchstart", preventScroll, { passive: false });
}

/**
 * @param {HTMLElement} figure
 * @param {Editor} editor
 */
export function listenToKeyboard(
  figure,
  { getTool, getClassIndex, highlightRow, emitEvent, onTarget },
) {
  // Arrow keys accumulate here, so that they also move a handle that snaps to coarse positions.
  /** @type {Drag | null} */
  let drag = null;
  let selectedRow = -1;
  const getSelectedPoint = () =>
    figure.querySelector(`${POINT_SELECTOR}[data-row="${selectedRow}"]`);
  for (const type of ["focusout", "pointerdown"]) {
    figure.addEventListener(type, () => {
      drag = null;
    });
  }
  figure.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.matches("[data-handle]"))
      onTarget?.(createDrag(target));
  });

  /**
   * @param {Element} element
   * @param {KeyboardEvent} event
   */
  function moveByArrow(element, event) {
    const [dx, dy] = ARROW_DIRECTIONS[event.key];
    const step = event.shiftKey ? KEY_STEP / 4 : KEY_STEP;
    const clamp = (/** @type {number} */ fraction) => Math.min(1, Math.max(0, fraction));
    drag = { ...(drag ?? createDrag(element)) };
    if (drag.axis !== "y") drag.x = clamp(drag.x + dx * step);
    if (drag.axis !== "x") drag.y = clamp(drag.y + dy * step);
    emitEvent(drag);
  }

  /** @param {KeyboardEvent} event */
  function editPoints(event) {
    const area = figure.querySelector("[data-editable] .hml-area");
    if (!area || !getTool()) return false;
    const point = getSelectedPoint();
    if (point && event.key in ARROW_DIRECTIONS) {
      moveByArrow(point, event);
      return true;
    }
    const points = [...figure.querySelectorAll(POINT_SELECTOR)];
    const rows = points.map((point) => Number(point.getAttribute("data-row")));
    if (event.key === "PageDown" || event.key === "PageUp") {
      const sortedRows = [...new Set(rows)].sort((a, b) => a - b);
      const index = sortedRows.indexOf(selectedRow);
      const next = event.key === "PageDown" ? index + 1 : Math.max(index, 0) - 1;
      selectedRow = sortedRows.at(next % sortedRows.length) ?? -1;
    } else if (event.key === "Enter") {
      emitEvent({ type: "add", index: getClassIndex(), ...locateCenter(area) });
      selectedRow = Math.max(...rows) + 1;
    } else if (point && (event.key === "Delete" || event.key === "Backspace")) {
      emitEvent({ type: "delete", index: selectedRow, ...locateCenter(point) });
      selectedRow = -1;
    } else return false;
    drag = null;
    highlightRow(String(selectedRow));
    const nextPoint = getSelectedPoint();
    if (nextPoint) onTarget?.(createDrag(nextPoint));
    return true;
  }

  figure.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (target.matches("[data-handle]") && event.key in ARROW_DIRECTIONS) {
      moveByArrow(target, event);
    } else if (target.matches("[data-click]") && ["Enter", " "].includes(event.key)) {
      emitEvent({ ...describeTarget(target, "click"), ...locateCenter(target) });
    } else if (target !== figure || !editPoints(event)) return;
    event.preventDefault();
  });
}
