// Displays the progress chart. It needs no Jupyter.
import { createElement, createSections, createTable, renderOnChange } from "./form_elements.js";

/**
 * Build the chart in `root`, and return `update(view)`. The host supplies `createLink(link)`,
 * `importFile(text)`, and `exportFile()`, which resolves to `{name, text}`.
 */
export function createProgressChart(root, { createLink, importFile, exportFile }) {
  const nextStep = createElement("p");
  const { form, chart, details, buttons, message } = createSections(
    "form chart details buttons message",
  );
  message.role = "status";
  const fileInput = createElement("input", { type: "file", accept: ".jsonl", hidden: true });
  fileInput.onchange = async () => {
    for (const file of fileInput.files) await importFile(await file.text());
    fileInput.value = "";
  };
  async function downloadFile() {
    const { name, text } = await exportFile();
    const href = URL.createObjectURL(new Blob([text]));
    createElement("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  }
  const createButton = (label, onclick) =>
    createElement("button", { className: "hml-button", onclick }, label);
  buttons.append(
    createButton("Download progress", downloadFile),
    createButton("Import progress", () => fileInput.click()),
    fileInput,
  );
  root.appendChild(form).append(nextStep, chart, details, buttons, message);

  return renderOnChange((view) => {
    nextStep.replaceChildren(createElement("strong", {}, "Next: "), createLink(view.next_step));
    chart.replaceChildren(
      ...view.lessons.flatMap(({ link, bars }) => [
        createLink(link),
        createElement("div", {}, ...bars.map(createBar)),
      ]),
    );
    details.replaceChildren(view.table.rows.length ? createTable(view.table, createLink) : "");
    message.textContent = view.message;
  });
}

function createBar({ title, fraction, label, is_due }) {
  const value = createElement("span", {}, is_due ? `${label} · due` : label);
  const name = createElement("span", {}, title);
  const bar = createElement("div", { className: "hml-bar", title }, name, value);
  bar.classList.toggle("hml-due", Boolean(is_due));
  bar.style.setProperty("--hml-fraction", fraction);
  return bar;
}
