// Connect a figure to its anywidget model, and to the models of its controls.

import { createFigure } from "./figure.js";
import { appendElement } from "./figure_dom.js";
import { DragCache } from "./figure_drags.js";
import { createRequestQueue } from "./figure_requests.js";
import { isolateKeyboard } from "./guard.js";

/** @import { Frame, Specification } from "./figure.js" */
/** @import { Drag } from "./figure_input.js" */
/** @import { Model, Request } from "./figure_requests.js" */
/** @typedef {{name: string, type: string, trait: string, model: Model}} Control */

const BUSY_DELAY_MS = 50;
const LARGE_FIGURE_LENGTH = 150_000; // such a figure is always slow, so it shows progress at once
const KERNEL_NOTICE_TEXT =
  "Waiting for the kernel. If no cell is running and nothing changes, choose Run ▸ Run All Cells.";
const PREFETCH_DELAY_MS = 80;
// For this long after a move, only its target is prefetched: another move usually follows.
const FULL_PREFETCH_DELAY_MS = 1000;
const MAX_CACHED_FRAMES = 300;

/**
 * Return whether `control` is at `value`, apart from a slider's rounding error.
 * @param {Control} control
 * @param {number} value
 */
function hasValue({ type, trait, model }, value) {
  const spacing = type === "float" ? model.get("step") : type === "log" ? value : 1;
  return Math.abs(model.get(trait) - value) < spacing / 1000;
}

/**
 * Forward text typed into a slider's readout, which ipywidgets would round to a step.
 * @param {Element} slider
 * @param {(text: string) => void} onSubmit
 */
function interceptTypedValue(slider, onSubmit) {
  const readout = /** @type {Element} */ (slider.querySelector(".widget-readout"));
  /** @type {string | null} */
  let textBeforeEdit = null;
  readout.addEventListener("beforeinput", () => {
    textBeforeEdit ??= readout.textContent;
  });
  const submitText = (/** @type {Event} */ event) => {
    if (event.target !== readout) return;
    if (event instanceof KeyboardEvent && event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    if (textBeforeEdit === null) return;
    onSubmit(readout.textContent ?? "");
    readout.textContent = textBeforeEdit; // until the kernel accepts the value
    textBeforeEdit = null;
  };
  slider.addEventListener("keydown", submitText, true);
  slider.addEventListener("blur", submitText, true);
}

/**
 * Put `marker` at the position of a drag. Any other request hides it.
 * @param {HTMLElement} marker
 * @param {Request | null} request
 */
function moveDragMarker(marker, request) {
  const root = /** @type {HTMLElement} */ (marker.parentElement);
  const { panel, x = 0, y = 0, type = "" } = request ?? {};
  const area = root.querySelector(`[data-panel="${panel}"] .hml-area`);
  marker.hidden = !area || !["drag", "move"].includes(type);
  if (!area) return;
  const [box, origin] = [area.getBoundingClientRect(), root.getBoundingClientRect()];
  const clamp = (/** @type {number} */ fraction) => Math.min(1, Math.max(0, fraction));
  marker.style.left = `${box.left + clamp(x) * box.width - origin.left}px`;
  marker.style.top = `${box.bottom - clamp(y) * box.height - origin.top}px`;
}

/**
 * @param {object} context
 * @param {Model} context.model
 * @param {HTMLElement} context.el
 * @param {AbortSignal} context.signal
 * @param {{getModel: (reference: string) => Promise<Model>}} context.host
 */
async function render({ model, el, signal, host }) {
  /** @type {Specification} */
  const specification = model.get("specification");
  const controls = await Promise.all(
    specification.controls.map(async ({ name, type }, index) => ({
      name,
      type,
      trait: type === "menu" ? "index" : "value",
      model: await host.getModel(model.get("control_references")[index]),
    })),
  );
  /** @type {Map<string, Frame>} By a frame's key, or by "name:key": see `FramePrefetcher`. */
  const cache = new Map();
  let [cacheVersion, busyTimer, prefetchTimer, isVisible] = [-1, 0, 0, false];
  let [inputTime, wasSlow] = [0, false];
  /** @type {Frame | undefined} The frame for the controls' values, if it was cached. */
  let cachedFrame;
  /** @type {DragCache | undefined} */
  let dragCache;
  /** @type {DragCache | undefined} The cache for which frames were last requested. */
  let prefetchingCache;
  /** @type {string | undefined} The control that was last pointed at or used, until it is cached. */
  let activeName;
  /** @type {Request | null} The last event from the figure, unless a control was used since. */
  let lastEvent = null;
  const isLarge = () => model.get("frame").figure.length > LARGE_FIGURE_LENGTH;
  const isCurrentKey = (/** @type {string} */ key) =>
    key.split(",").every((text, index) => !text || hasValue(controls[index], Number(text)));

  const requests = createRequestQueue(model, (request, { version, frames, dragFrames }) => {
    if (dragFrames) prefetchingCache?.addFrames(dragFrames);
    const entries = Object.entries(frames);
    for (const [key, frame] of version === cacheVersion ? entries : []) cache.set(key, frame);
    if (request.type !== "prefetch") return finishInput();
    if (!entries.length && request.name === activeName) activeName = undefined;
    if ((entries.length || dragFrames || request.name) && !prefetchTimer) schedulePrefetch(0);
  });
  const view = createFigure(el, specification, {
    onEvent: sendEvent,
    onTarget(drag) {
      getDragCache(drag).gridOrigin = drag;
      schedulePrefetch();
    },
    setControl(name, value) {
      const control = controls.find((candidate) => candidate.name === name);
      control?.model.set("value", value);
      control?.model.save_changes();
    },
  });
  appendElement(el, "div", { className: "hml-timeout-notice", textContent: KERNEL_NOTICE_TEXT });
  const dragMarker = appendElement(el, "div", { className: "hml-drag-marker" });
  el.addEventListener("pointerup", requests.sendHeldDrag);

  /** @param {Drag} drag */
  function getDragCache(drag) {
    if (!dragCache?.hasTarget(drag)) dragCache = new DragCache(drag);
    return dragCache;
  }

  /** @param {Request} request */
  function sendEvent(request) {
    [lastEvent, activeName, cachedFrame] = [request, undefined, undefined];
    inputTime = performance.now();
    requests.addRequest(request);
    if (el.ariaBusy === "true") moveDragMarker(dragMarker, request);
    if ("axis" in request) {
      const drag = /** @type {Drag} */ (request);
      const frame = getDragCache(drag).moveTarget(drag);
      if (frame) view.showFrame(frame);
    } else dragCache = undefined;
    startBusyTimer();
  }

  // The kernel answers the ping after the change, even if the change gives no new frame.
  function startBusyTimer() {
    if (busyTimer) return;
    const showProgress = () => {
      moveDragMarker(dragMarker, lastEvent);
      view.setBusy(true);
    };
    if (isLarge()) showProgress();
    busyTimer = setTimeout(() => {
      showProgress();
      if (!requests.hasInput()) requests.addRequest({ type: "ping" });
    }, BUSY_DELAY_MS);
  }

  function finishInput() {
    schedulePrefetch();
    if (requests.hasInput() && el.ariaBusy === "true") return; // a later result is pending too
    wasSlow = el.ariaBusy === "true";
    clearTimeout(busyTimer);
    busyTimer = 0;
    view.setBusy(false);
    if (requests.hasInput()) startBusyTimer();
  }

  function schedulePrefetch(delay = PREFETCH_DELAY_MS) {
    clearTimeout(prefetchTimer);
    prefetchTimer = setTimeout(sendPrefetch, delay);
  }

  function sendPrefetch() {
    prefetchTimer = 0;
    if (!isVisible || signal.aborted) return;
    const drags = dragCache?.listMissingDrags() ?? [];
    const isDue =
      drags.length || activeName || performance.now() > inputTime + FULL_PREFETCH_DELAY_MS;
    // While the pointer holds a mark, a slow prefetch would delay its next move.
    const isBlocked = busyTimer || (wasSlow && el.querySelector(".hml-dragging"));
    if (!isDue || isBlocked || !requests.isEmpty()) schedulePrefetch();
    else if (drags.length) {
      prefetchingCache = dragCache;
      requests.addRequest({ type: "prefetch", drags });
    } else requests.addRequest({ type: "prefetch", name: activeName, keys: [...cache.keys()] });
  }

  function receiveFrame() {
    requests.sendHeldDrag(); // the kernel computes the next frame while this one is displayed
    const frame = model.get("frame");
    const keptCount = frame.version === cacheVersion ? MAX_CACHED_FRAMES : 0;
    for (const key of [...cache.keys()].reverse().slice(keptCount)) cache.delete(key);
    cacheVersion = frame.version;
    if (!frame.drag || !dragCache?.hasTarget(frame.drag)) dragCache = undefined;
    // A frame for an earlier position must not replace the cached, current one.
    const isCurrent = dragCache?.acceptFrame(frame) ?? true;
    if (cachedFrame ? isCurrentKey(frame.key) : isCurrent) view.showFrame(frame);
    if (!frame.is_error) cache.set(frame.key, frame);
    finishInput();
  }

  /** @param {Control} control */
  function handleControlChange(control) {
    // The kernel sends a frame first, then any values that it has changed.
    const latest = model.get("frame");
    const isInFrame = hasValue(control, latest.controls[control.name].value);
    if (isInFrame && lastEvent) return;
    [lastEvent, dragCache] = [null, undefined];
    if (!isInFrame) [activeName, inputTime] = [control.name, performance.now()];
    // The kernel's frame comes first, because a typed value can be very near to a cached one.
    const key = [latest.key, ...cache.keys()].map((k) => k.replace(/.*:/, "")).find(isCurrentKey);
    cachedFrame = cache.get(`${control.name}:${key}`) ?? cache.get(key ?? "");
    const showCachedFrame = () => cachedFrame && view.showFrame(cachedFrame);
    if (!isInFrame && (!cachedFrame || isLarge())) startBusyTimer();
    // A large figure is slow to update, so the browser paints the progress bar first.
    if (isLarge()) requestAnimationFrame(() => setTimeout(showCachedFrame));
    else showCachedFrame();
    schedulePrefetch();
  }

  /** @param {Element} explorer */
  function connectControls(explorer) {
    isolateKeyboard(explorer, signal);
    for (const [index, element] of explorer.querySelectorAll(".hml-control").entries()) {
      const { name, type } = controls[index];
      // ipywidgets gives a slider's handle no accessible name.
      const [handle, label] = [".noUi-handle", "label"].map((s) => element.querySelector(s));
      if (handle && label) handle.ariaLabelledByElements = [label];
      const activateControl = () => {
        [activeName, dragCache] = [name, undefined];
        schedulePrefetch(0);
      };
      element.addEventListener("pointerenter", activateControl);
      element.addEventListener("focusin", activateControl);
      if (type === "float" || type === "log") {
        interceptTypedValue(element, (text) => sendEvent({ type: "type", name, text }));
      }
    }
  }

  for (const control of controls) {
    control.model.on(`change:${control.trait}`, () => handleControlChange(control));
  }
  model.on("change:frame", receiveFrame);
  receiveFrame();

  // `el` is not in the document yet. The observer's first call with a parent comes when it is.
  let isConnected = false;
  const observer = new IntersectionObserver((entries) => {
    isVisible = entries.at(-1)?.isIntersecting ?? false;
    schedulePrefetch();
    const explorer = el.closest(".hml-explorer");
    if (isConnected || !explorer) return;
    isConnected = true;
    connectControls(explorer);
  });
  observer.observe(el);
  signal.addEventListener("abort", () => observer.disconnect());
}

export default { render };
