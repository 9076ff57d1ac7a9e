// Replay each recorded explorer on the page, with the display code that Jupyter uses.
// The controls always take their values from the frame that is shown.

import { createFigure } from "../../../handout_ml/widgets/static/figure.js";
import { appendElement } from "../../../handout_ml/widgets/static/figure_dom.js";
import { createControlCost, createEventCost, findBestEntry } from "./frame_search.js";
import { createControl } from "./replay_controls.js";

/** @import { Frame } from "../../../handout_ml/widgets/static/figure.js" */
/** @import { Cost, Entry, InputKind, Recording } from "./frame_search.js" */

const GRID_NOTICE = "On this page, sliders and handles jump to the nearest recorded position.";
const EDITING_NOTICE = "To add, move or delete points, open the lesson in Jupyter.";
const UNRECORDED_NOTICE = "This page has no recording of that. It needs Jupyter.";
const DRAG_RESET_NOTICE = "What you dragged is back at its default position.";
const NETWORK_NOTICE = "That position could not be loaded. Check your connection, and try again.";

/**
 * Return the JSON data in a script that `recording.py` wrote.
 * @param {string} url
 */
async function loadData(url) {
  const script = appendElement(document.head, "script", { src: url });
  await new Promise((onload, onerror) => Object.assign(script, { onload, onerror })).finally(() =>
    script.remove(),
  );
  const bytes = Uint8Array.from(atob(script.dataset.content ?? ""), (text) => text.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

/**
 * Return a loader that requests each file of a recording once, or again after a failure.
 * @param {string} directoryUrl
 */
function createLoader(directoryUrl) {
  /** @type {Map<string | number, Promise<any>>} */
  const cache = new Map();
  return (/** @type {string | number} */ name) => {
    const promise = cache.get(name) ?? loadData(`${directoryUrl}/${name}.js`);
    cache.set(name, promise);
    promise.catch(() => cache.delete(name));
    return promise;
  };
}

/** @param {HTMLElement} root */
function mountReplay(root) {
  const initial = JSON.parse(root.querySelector("script")?.textContent ?? "");
  const { specification } = initial;
  const { controls } = specification;
  const load = createLoader(root.dataset.url ?? "");
  /** @type {Frame} */
  let shownFrame = initial.frame;
  // `targetIndex` is the entry that was last asked for. It is ahead of `shownIndex` during a load.
  let [shownIndex, targetIndex, latestRequest] = [0, 0, 0];

  const panel = appendElement(root, "div", { className: "hml-replay-controls" });
  const updaters = controls.map((control, index) =>
    createControl(panel, control, (target, inputKind) => {
      moveControl(index, target, inputKind);
    }),
  );
  const view = createFigure(
    appendElement(root, "div", {}),
    { ...specification, editable: false, resettable: true },
    {
      onEvent(event) {
        if (event.type === "reset")
          showNearest((recording) => (e) => +(e !== recording.entries[0]));
        else
          showNearest(
            (recording, current) => createEventCost(recording, current, /** @type {any} */ (event)),
            { handleName: event.name },
          );
      },
      setControl(name, value) {
        const index = controls.findIndex((control) => control.name === name);
        moveControl(index, value, "pointer");
      },
    },
  );
  const status = appendElement(root, "p", { className: "hml-replay-status", role: "status" });
  const notices = [initial.isOnGrid && GRID_NOTICE, specification.editable && EDITING_NOTICE];
  const textContent = notices.filter(Boolean).join(" ");
  appendElement(root, "p", { className: "hml-replay-notice", textContent });

  function updateView() {
    view.showFrame(shownFrame);
    view.setBusy(false);
    for (const [index, { name }] of controls.entries()) updaters[index](shownFrame.controls[name]);
  }

  /**
   * @param {number} index
   * @param {number} target
   * @param {InputKind} inputKind
   */
  function moveControl(index, target, inputKind) {
    showNearest(
      (recording, current) => createControlCost(recording, current, index, target, inputKind),
      { controlIndex: index },
    );
  }

  /**
   * Show the frame with the lowest cost, unless a later request replaces this one while it loads.
   * @param {(recording: Recording, current: Entry) => Cost} createCost
   * @param {{controlIndex?: number, handleName?: string}} [source] What the reader moved or clicked.
   */
  async function showNearest(createCost, { controlIndex, handleName = "" } = {}) {
    const request = ++latestRequest;
    let message = "";
    view.setBusy(true);
    try {
      const recording = { controls, ...(await load("index")) };
      const { entries, driven, placedHandles, chunkSize } = recording;
      const cost = createCost(recording, entries[targetIndex]);
      const index = findBestEntry(entries, cost);
      if (index >= 0) targetIndex = index;
      else if (handleName) message = UNRECORDED_NOTICE;
      const { frames, fragments } = await load(Math.floor(targetIndex / chunkSize));
      if (request !== latestRequest) return;
      const frame = frames[targetIndex % chunkSize];
      const decode = (/** @type {number[]} */ indices) => indices.map((i) => fragments[i]).join("");
      const isControl = controlIndex !== undefined;
      const movedIndices = isControl
        ? [controlIndex]
        : driven[placedHandles[handleName] ?? handleName];
      if (movedIndices) message ||= describeSideEffects(frame, movedIndices);
      if (isControl && entries[shownIndex].drag && !entries[targetIndex].drag) {
        message += ` ${DRAG_RESET_NOTICE}`;
      }
      shownFrame = { ...frame, figure: decode(frame.figure), numbers: decode(frame.numbers) };
      shownIndex = targetIndex;
    } catch {
      if (request !== latestRequest) return;
      [targetIndex, message] = [shownIndex, NETWORK_NOTICE];
    }
    status.textContent = message;
    updateView();
  }

  /**
   * @param {Frame} frame
   * @param {number[]} movedIndices The controls that were expected to move.
   */
  function describeSideEffects(frame, movedIndices) {
    const labels = controls
      .filter((_, index) => !movedIndices.includes(index))
      .filter(({ name }) => frame.controls[name].value !== shownFrame.controls[name].value)
      .map(({ name }) => panel.querySelector(`[name="${name}"]`)?.previousSibling?.textContent);
    return labels.length ? `Also moved: ${labels.join(", ")}.` : "";
  }

  updateView();
  for (const type of ["pointerenter", "focusin"]) {
    root.addEventListener(type, () => load("index"), { once: true });
  }
}

for (const root of document.querySelectorAll(".hml-replay")) {
  mountReplay(/** @type {HTMLElement} */ (root));
}
