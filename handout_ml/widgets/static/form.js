// Displays the view of an exercise, practice, review or mock exam form. It needs no Jupyter.
import {
  createElement,
  createInline,
  createSections,
  createTable,
  renderOnChange,
} from "./form_elements.js";

/**
 * Build a form in `root`, and return `update(view)`. `send(action)` returns a promise that resolves
 * once `update` has been called with the action's result. `createLink(link)` returns an element.
 */
export function createForm(root, { send, createLink }) {
  const sections = createSections("controls plan problems message buttons footnotes tables");
  sections.message.setAttribute("role", "status");
  root.append(createElement("div", { className: "hml-form" }, ...Object.values(sections)));

  async function sendAction(action) {
    await send(action);
    if (action.type !== "next") return;
    sections.problems.querySelector("h4").focus({ preventScroll: true });
    root.scrollIntoView({ block: "start" });
  }

  const updateControls = createKeyedList(sections.controls, "type", (c) => createControl(c, send));
  const updateProblems = createKeyedList(sections.problems, "key", (p) =>
    createProblem(p, sendAction),
  );
  const updateButtons = createButtonList(sections.buttons, sendAction);
  const updateMessage = renderOnChange((text) => sections.message.replaceChildren(text));
  const updateNotes = renderOnChange((notes) => {
    const createNote = (note) =>
      createElement("p", {}, ...note.map((item) => createInline(item, createLink)));
    sections.footnotes.replaceChildren(...notes.map(createNote));
  });
  const updateTables = renderOnChange((tables) =>
    sections.tables.replaceChildren(...tables.map((table) => createTable(table, createLink))),
  );
  return (view) => {
    sections.plan.textContent = view.plan;
    updateControls(view.controls);
    updateProblems(view.problems);
    updateMessage(view.message);
    updateButtons(view.buttons);
    updateNotes(view.footnotes);
    updateTables(view.tables);
  };
}

/** Return `update(items)`. An item keeps its element, and so the focus, while its key is listed. */
function createKeyedList(container, keyName, createItem) {
  const components = new Map();
  return (items) => {
    for (const [key, { element }] of components) {
      if (items.some((item) => item[keyName] === key)) continue;
      element.remove();
      components.delete(key);
    }
    for (const item of items) {
      if (!components.has(item[keyName])) {
        components.set(item[keyName], createItem(item));
        container.append(components.get(item[keyName]).element);
      }
      components.get(item[keyName]).update(item);
    }
  };
}

function createButtonList(container, send) {
  return createKeyedList(container, "type", ({ type }) => {
    const className = `hml-button hml-${type}`;
    const element = createElement("button", { type: "button", className });
    element.onclick = () => element.ariaDisabled === "true" || send({ type });
    function update(button) {
      element.textContent = button.label;
      element.ariaDisabled = button.is_disabled; // `disabled` would move the focus out of the form.
    }
    return { element, update };
  });
}

function createControl({ type, label, kind, options }, send) {
  const input =
    kind === "select"
      ? createElement("select", {}, ...options.map(([value, text]) => new Option(text, value)))
      : createElement("input", { type: kind });
  if (kind === "text") {
    Object.assign(input, {
      inputMode: "numeric",
      pattern: "\\p{Nd}{1,9}",
      title: "A whole number",
    });
  }
  input.ariaLabel = label;
  input.onchange = () => input.reportValidity() && send({ type, value: input.value });
  function update({ value }) {
    if (document.activeElement !== input) input.value = value;
  }
  return { element: createElement("label", {}, label, input), update };
}

function createProblem({ key, title, question_html }, send) {
  const sendForProblem = (action) => send({ ...action, key });
  const sections = createSections("parts buttons summary hints solution");
  const { parts, buttons, summary, hints, solution } = sections;
  const heading = createElement("h4", { tabIndex: -1 }, title);
  const question = createElement("div", { innerHTML: question_html });
  const element = createElement("section", { className: "hml-problem" });
  element.append(heading, question, parts, buttons, summary, hints, solution);
  const clickCheck = () => buttons.querySelector(".hml-check")?.click();
  const updateParts = createKeyedList(parts, "name", (part) =>
    createPart(part, sendForProblem, clickCheck),
  );
  const updateButtons = createButtonList(buttons, sendForProblem);
  const updateHints = renderOnChange((html) => (hints.innerHTML = html));
  const updateSolution = renderOnChange((html) => (solution.innerHTML = html));
  function update(problem) {
    updateParts(problem.parts.map((part) => ({ ...part, is_locked: problem.is_locked })));
    updateButtons(problem.buttons);
    summary.textContent = problem.summary;
    updateHints(problem.hints_html);
    updateSolution(problem.solution_html);
  }
  return { element, update };
}

function createPart(part, send, clickCheck) {
  const field = FIELD_BUILDERS[part.kind](part);
  const markElement = createElement("div", { role: "status" });
  const updateMark = renderOnChange((mark) => {
    markElement.className = `hml-mark hml-${mark?.status ?? "unanswered"}`;
    markElement.replaceChildren();
    if (mark) markElement.append(createElement("strong", {}, mark.verdict), ` ${mark.feedback}`);
    if (mark?.details) markElement.append(createElement("pre", {}, mark.details));
  });
  // While an edit is unacknowledged, the view is older than the field and must not replace it.
  let pendingEditCount = 0;
  function update(latestPart) {
    part = latestPart;
    if (pendingEditCount === 0) field.setAnswer(part.answer, part.is_locked);
    updateMark(pendingEditCount === 0 ? part.mark : null);
  }
  field.element.oninput = async (event) => {
    pendingEditCount += 1;
    update(part);
    await send({ type: "answer", name: part.name, text: event.target.value });
    pendingEditCount -= 1;
    update(part);
  };
  field.element.onkeydown = (event) => {
    // During composition, Enter belongs to the input method.
    if (event.key === "Enter" && !event.isComposing && event.target.matches("input")) clickCheck();
  };
  return { element: createElement("div", {}, field.element, markElement), update };
}

const FIELD_BUILDERS = {
  text({ prompt, placeholder, line_count }) {
    const input =
      line_count > 1 ? createElement("textarea", { rows: line_count }) : createElement("input");
    Object.assign(input, { placeholder, dir: "auto", spellcheck: false, autocapitalize: "off" });
    input.ariaLabel = prompt || "Answer";
    function setAnswer(answer, isLocked) {
      if (input.value !== answer) input.value = answer;
      input.readOnly = isLocked;
    }
    const label = createElement("span", {}, prompt);
    return { element: createElement("label", { className: "hml-field" }, label, input), setAnswer };
  },

  choice({ prompt, options }) {
    const name = Math.random().toString(36);
    const inputs = options.map((value) => createElement("input", { type: "radio", name, value }));
    const labels = inputs.map((input) => createElement("label", {}, input, input.value));
    const element = createElement("fieldset", {}, createElement("legend", {}, prompt), ...labels);
    function setAnswer(answer, isLocked) {
      for (const input of inputs) input.checked = input.value === answer;
      element.disabled = isLocked;
    }
    return { element, setAnswer };
  },

  function({ prompt }) {
    const code = createElement("code", {}, prompt);
    const instruction = ["Run the cell that defines ", code, ", then press Check."];
    const source = createElement("pre");
    const summary = createElement("summary", {}, "The code that you last checked");
    const details = createElement("details", {}, summary, source);
    function setAnswer(answer) {
      source.textContent = answer;
      details.hidden = !answer;
    }
    const paragraph = createElement("p", {}, ...instruction);
    return { element: createElement("div", {}, paragraph, details), setAnswer };
  },
};
