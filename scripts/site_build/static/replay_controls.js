// The sliders, menus and checkboxes of a recorded explorer.

import { appendElement } from "../../../handout_ml/widgets/static/figure_dom.js";
import { isContinuous, toFraction } from "./frame_search.js";

/** @import { Control, InputKind } from "./frame_search.js" */

/**
 * Append a control to `parent`, and return the function that shows a frame's settings on it.
 * @param {HTMLElement} parent
 * @param {Control} control
 * @param {(target: number, inputKind: InputKind) => void} onInput See `createControlCost`.
 */
export function createControl(parent, control, onInput) {
  const label = appendElement(parent, "label", { className: `hml-replay-${control.type}` });
  const caption = appendElement(label, "span", { textContent: control.label });
  const { name, type, options } = control;
  const input = /** @type {HTMLInputElement} */ (
    appendElement(label, options ? "select" : "input", { name })
  );
  if (options) input.append(...options.map((text, index) => new Option(text, String(index))));
  else input.type = type === "checkbox" ? "checkbox" : "range";
  const readout = type === "int" ? appendElement(label, "span", { ariaHidden: true }) : null;
  const field = isContinuous(control) ? createNumberField(label, control, onInput) : null;
  if (field) Object.assign(input, { min: 0, max: 1, step: "any" });

  /** @type {InputKind} */
  let inputKind = "pointer";
  for (const eventType of ["keydown", "pointerdown"]) {
    input.addEventListener(eventType, () => {
      inputKind = eventType === "keydown" ? "key" : "pointer";
    });
  }
  input.addEventListener("input", () => {
    onInput(Number(type === "checkbox" ? input.checked : input.value), inputKind);
  });

  /** @param {{value: number, min?: number, max?: number, disabled?: boolean, description?: string}} settings */
  return ({ value, min, max, disabled, description }) => {
    caption.textContent = description ?? control.label;
    input.disabled = Boolean(disabled);
    input.dataset.value = String(value);
    if (type === "int") Object.assign(input, { min, max });
    if (type === "checkbox") input.checked = Boolean(value);
    else input.value = String(isContinuous(control) ? toFraction(control, value) : value);
    if (readout) readout.textContent = String(value);
    if (!field) return;
    const text = String(Number(value.toPrecision(type === "log" ? 3 : 7)));
    input.ariaValueText = field.value = field.defaultValue = text;
    field.disabled = input.disabled;
    field.ariaLabel = `${caption.textContent}, as a number`;
  };
}

/**
 * Append the field that shows a continuous slider's value, and in which a value can be typed.
 * @param {HTMLElement} parent
 * @param {Control} control
 * @param {(target: number, inputKind: InputKind) => void} onInput
 */
function createNumberField(parent, control, onInput) {
  const field = /** @type {HTMLInputElement} */ (
    appendElement(parent, "input", { type: "number", step: "any" })
  );
  field.addEventListener("change", () => {
    const value = Math.min(Math.max(field.valueAsNumber, control.min), control.max);
    if (Number.isNaN(value)) field.value = field.defaultValue;
    else onInput(toFraction(control, value), "text");
  });
  // The field's own arrow keys would step by 1, which suits no grid. The slider has them.
  field.addEventListener("keydown", (event) => {
    if (event.key === "ArrowUp" || event.key === "ArrowDown") event.preventDefault();
  });
  return field;
}
