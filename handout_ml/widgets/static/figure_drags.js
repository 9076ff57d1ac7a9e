// Cache the frames of one handle or point by position, so that a drag need not wait for the kernel.

import { KEY_STEP } from "./figure_input.js";

/** @import { Frame } from "./figure.js" */
/** @import { Drag } from "./figure_input.js" */
/** @typedef {Frame & {drag: Drag}} DragFrame */

const MAX_DRAG_FRAMES = 150;
const POSITION_TOLERANCE = 1e-4; // as a fraction of an axis

/**
 * @param {Drag} first
 * @param {Drag} second
 */
function measureDistance(first, second) {
  return Math.hypot(first.x - second.x, first.y - second.y);
}

/** The frames stay valid until anything else changes: see `FrameRenderer.apply_event`. */
export class DragCache {
  /** @type {DragFrame[]} */
  #frames = [];
  #isPrefetchable = true;
  #isPending = false; // whether the kernel's frame for `#position` is still to come
  #position;
  #previousPosition;
  #shownPosition;

  /** @param {Drag} gridOrigin The target. Frames are prefetched whole key steps from here. */
  constructor(gridOrigin) {
    this.gridOrigin = this.#position = this.#previousPosition = this.#shownPosition = gridOrigin;
  }

  /** @param {Drag} drag */
  hasTarget(drag) {
    const fields = /** @type {const} */ (["type", "name", "index", "panel"]);
    return fields.every((field) => drag[field] === this.gridOrigin[field]);
  }

  /**
   * Record `drag`, and return a cached frame if one is much nearer to it than the frame shown.
   * @param {Drag} drag
   */
  moveTarget(drag) {
    [this.#previousPosition, this.#position, this.#isPending] = [this.#position, drag, true];
    const getDistance = (/** @type {DragFrame} */ frame) => measureDistance(frame.drag, drag);
    const [nearest] = this.#frames.toSorted((a, b) => getDistance(a) - getDistance(b));
    if (!nearest || 2 * getDistance(nearest) >= measureDistance(this.#shownPosition, drag)) return;
    this.#shownPosition = nearest.drag;
    return nearest;
  }

  /**
   * Cache the kernel's `frame`. Return false if the frame shown is nearer to the target's position.
   * @param {DragFrame} frame
   */
  acceptFrame(frame) {
    this.addFrames([frame]);
    const distance = measureDistance(frame.drag, this.#position);
    this.#isPending &&= distance > 0;
    const isStale =
      this.#isPending && distance > measureDistance(this.#shownPosition, this.#position);
    if (!isStale) this.#shownPosition = frame.drag;
    return !isStale;
  }

  /** @param {DragFrame[]} frames The kernel sends none if they take too long. */
  addFrames(frames) {
    this.#isPrefetchable &&= frames.length > 0;
    this.#frames = [...this.#frames, ...frames].slice(-MAX_DRAG_FRAMES);
  }

  /** Return the uncached grid positions round the target, or along its only axis, nearest first. */
  listMissingDrags() {
    if (!this.#isPrefetchable) return [];
    const [origin, position] = [this.gridOrigin, this.#position];
    const stepCount = origin.axis === "xy" ? 1 : 1 / KEY_STEP;
    const [xs, ys] = /** @type {const} */ (["x", "y"]).map((axis) => {
      if (!origin.axis.includes(axis)) return [origin[axis]];
      const firstStep = Math.round((position[axis] - origin[axis]) / KEY_STEP) - stepCount;
      const getValue = (/** @type {unknown} */ _, /** @type {number} */ index) =>
        origin[axis] + (firstStep + index) * KEY_STEP;
      return Array.from({ length: 2 * stepCount + 1 }, getValue).filter((v) => v >= 0 && v <= 1);
    });
    const knownDrags = [position, ...this.#frames.map((frame) => frame.drag)];
    // Of equally near positions, the one straight ahead comes first.
    const getRank = (/** @type {Drag} */ drag) =>
      measureDistance(drag, position) - measureDistance(drag, this.#previousPosition) / 10;
    return xs
      .flatMap((x) => ys.map((y) => ({ ...origin, x, y })))
      .filter((drag) =>
        knownDrags.every((known) => measureDistance(known, drag) > POSITION_TOLERANCE),
      )
      .sort((a, b) => getRank(a) - getRank(b));
  }
}
