// Choose the recorded frame that is nearest to what the reader asked for.

/** @import { FigureEvent } from "../../../handout_ml/widgets/static/figure.js" */
/**
 * @typedef {object} Entry The inputs of one recorded frame.
 * @property {number[]} values Of the controls.
 * @property {boolean[]} atMax Whether each control is an int slider at its maximum.
 * @property {Record<string, [number, number]>} handles Positions, by "name:index:panel".
 * @property {string} click The last click, as "name:index", or "".
 * @property {number} drag An ID for the drags that led to the frame: 0 if there were none.
 *
 * @typedef {object} Control
 * @property {string} name
 * @property {string} type
 * @property {string} label
 * @property {number} min
 * @property {number} max
 * @property {string[]} [options]
 *
 * @typedef {object} Recording
 * @property {Control[]} controls
 * @property {Entry[]} entries
 * @property {Record<string, number[]>} driven The controls that each handle or click target moves.
 * @property {Record<string, string>} placedHandles The handle that a click places, by its target.
 * @property {string[]} clickResets The names of the controls that undo a click.
 *
 * @typedef {"pointer" | "key" | "text"} InputKind An arrow key reaches at least the next value.
 *   A typed value has priority over the values of the other controls.
 *
 * @typedef {(entry: Entry) => number} Cost
 */

// A distance along a slider or an axis is at most about 1, so each cost outweighs the next.
const TARGET_COST = 1e6;
const DISCRETE_COST = 1e3;
const HISTORY_COST = 10;
const OTHER_HANDLE_COST = 0.2;
const TIE_COST = 1e-5;

/** @param {Control} control */
export function isContinuous({ type }) {
  return type === "float" || type === "log";
}

/**
 * Return the position of `value` on a continuous slider, from 0 to 1.
 * @param {Control} control
 * @param {number} value
 */
export function toFraction({ type, min, max }, value) {
  if (min === max) return 0;
  return type === "log" ? Math.log(value / min) / Math.log(max / min) : (value - min) / (max - min);
}

/**
 * Return the cost of the controls that differ between two entries.
 * @param {Control[]} controls
 * @param {Entry} current
 * @param {Entry} entry
 * @param {number[]} freeIndices The controls that are expected to move.
 */
function measureControls(controls, current, entry, freeIndices) {
  let cost = 0;
  for (let index = 0; index < controls.length; index++) {
    const [control, from, to] = [controls[index], current.values[index], entry.values[index]];
    const weight = freeIndices.includes(index) ? TIE_COST / DISCRETE_COST : 1;
    if (isContinuous(control)) {
      cost += weight * (toFraction(control, from) - toFraction(control, to)) ** 2;
    } else if (from === to) {
      cost += current.atMax[index] && !entry.atMax[index] ? weight * TIE_COST : 0;
    } else if (!(entry.atMax[index] && (current.atMax[index] || to < from))) {
      // There is no cost if a slider follows its maximum, or is clamped to it.
      cost += weight * (DISCRETE_COST + Math.abs(from - to));
    }
  }
  return cost;
}

/**
 * Prefer to keep the last click and the drags, and then to drop them.
 * @param {Entry} current
 * @param {Entry} entry
 */
function measureHistory(current, entry) {
  const clickCost = entry.click === current.click ? 0 : entry.click ? 2 : 1;
  return HISTORY_COST * (clickCost + (entry.drag === current.drag ? 0 : entry.drag ? 2 : 1));
}

/**
 * @param {Recording} recording
 * @param {Entry} current
 * @param {number} index Of the control.
 * @param {number} target Its value; for a continuous slider, the fraction.
 * @param {InputKind} inputKind
 * @returns {Cost}
 */
export function createControlCost({ controls, clickResets }, current, index, target, inputKind) {
  const control = controls[index];
  const freeIndices = [index];
  const history = clickResets.includes(control.name) ? { ...current, click: "" } : current;
  return (entry) => {
    const cost = measureControls(controls, current, entry, freeIndices);
    const otherCost = cost + measureHistory(history, entry);
    const value = entry.values[index];
    if (!isContinuous(control)) return otherCost + TARGET_COST * Math.abs(value - target);
    const [start, end] = [toFraction(control, current.values[index]), toFraction(control, value)];
    if (inputKind === "key" && (end - start) * (target - start) <= 0) return Infinity;
    if (inputKind === "text") return otherCost + TARGET_COST * Math.abs(end - target);
    return otherCost + (end - target) ** 2;
  };
}

/**
 * @param {Recording} recording
 * @param {Entry} current
 * @param {Required<FigureEvent>} event A drag or a click.
 * @returns {Cost}
 */
export function createEventCost(recording, current, event) {
  const { controls, driven, placedHandles } = recording;
  if (event.name in placedHandles) return createPlacementCost(recording, current, event);
  const target = `${event.name}:${event.index}`;
  const draggedKey = `${target}:${event.panel}`;
  // A handle in another panel is a second view of the same value, and moves with this one.
  const otherKeys = Object.keys(current.handles).filter((key) => {
    const [name, index, panel] = key.split(":");
    return name === event.name && Number(index) !== event.index && Number(panel) === event.panel;
  });
  // The handles on a line move with its sliders. Any others should stay where they are.
  const movesSliders = driven[event.name]?.some((index) => isContinuous(controls[index]));
  const measureDistance = ([x0, y0], [x1, y1]) => (x0 - x1) ** 2 + (y0 - y1) ** 2;
  return (entry) => {
    const isRecorded = event.type === "click" ? entry.click === target : entry.handles[draggedKey];
    if (!isRecorded || !driven[event.name]) return Infinity;
    if (event.type === "click") {
      // The click sets these controls. Of entries that tie, the first has moved none of them since.
      const values = [...current.values];
      for (const index of driven[event.name]) values[index] = entry.values[index];
      const cost = measureControls(controls, { ...current, values }, entry, []);
      return cost + (entry.drag ? HISTORY_COST : 0);
    }
    let cost = measureControls(controls, current, entry, driven[event.name]);
    cost += measureDistance(entry.handles[draggedKey], [event.x, event.y]);
    for (const key of otherKeys) {
      const distance = entry.handles[key]
        ? measureDistance(entry.handles[key], current.handles[key])
        : 1;
      cost += distance + (distance > 0 && !movesSliders ? OTHER_HANDLE_COST : 0);
    }
    return cost + (entry.click === current.click ? 0 : HISTORY_COST);
  };
}

/**
 * A click that places a handle costs the same as a drag of the next handle to that position.
 * @param {Recording} recording
 * @param {Entry} current
 * @param {Required<FigureEvent>} event
 * @returns {Cost}
 */
function createPlacementCost(recording, current, event) {
  const name = recording.placedHandles[event.name];
  const handleCount = Object.keys(current.handles).filter((key) => key.startsWith(name)).length;
  const index = (Number(current.click.split(":")[1] ?? -1) + 1) % handleCount;
  const click = `${event.name}:${index}`;
  const drag = { ...event, type: "drag", name, index };
  const computeDragCost = createEventCost(recording, { ...current, click }, drag);
  return (entry) => (entry.click === click ? computeDragCost(entry) : Infinity);
}

/**
 * Return the index of the entry with the lowest finite cost, or -1.
 * @param {Entry[]} entries
 * @param {Cost} computeCost
 */
export function findBestEntry(entries, computeCost) {
  let [bestIndex, minCost] = [-1, Infinity];
  for (let index = 0; index < entries.length; index++) {
    const cost = computeCost(entries[index]);
    if (cost < minCost) [bestIndex, minCost] = [index, cost];
  }
  return bestIndex;
}
