// Keyboard isolation and kernel monitoring for a form in a notebook.

const RESPONSE_TIMEOUT_MS = 3000;
const KERNEL_NOTICE =
  "The kernel is not responding, so this form can't check or save answers. " +
  "If a cell is running, wait for it. Otherwise choose Run ▸ Run All Cells.";

/** Keep keys pressed inside `element` from reaching the notebook's shortcuts, except Save. */
export function isolateKeyboard(element, signal) {
  const stopPropagation = (event) => {
    const isSave = (event.ctrlKey || event.metaKey) && event.code === "KeyS";
    if (!isSave) event.stopPropagation();
  };
  element.addEventListener("keydown", stopPropagation, { signal });
}

/**
 * Append the notices to `element`, and return `send(action)`. Its promise resolves when the kernel
 * acknowledges the action. The kernel is also pinged whenever the learner enters `formElement`.
 */
export function connectKernel(model, element, formElement, signal) {
  const [storeNotice, kernelNotice] = ["hml-store-notice", "hml-kernel-notice"].map((name) => {
    const notice = document.createElement("p");
    notice.className = `hml-notice ${name}`;
    notice.setAttribute("role", "alert");
    return element.appendChild(notice);
  });
  kernelNotice.textContent = KERNEL_NOTICE;
  const pendingRequests = [];
  let timer = 0;

  function restartTimer() {
    clearTimeout(timer);
    const showNotice = () => kernelNotice.classList.add("hml-timed-out");
    timer = pendingRequests.length ? setTimeout(showNotice, RESPONSE_TIMEOUT_MS) : 0;
  }

  function send(action) {
    const { promise, resolve } = Promise.withResolvers();
    const id = Math.random().toString(36);
    pendingRequests.push({ id, resolve });
    if (timer === 0) restartTimer();
    try {
      model.send({ ...action, id });
    } catch {
      kernelNotice.classList.add("hml-timed-out"); // JupyterLab throws if the kernel is dead.
    }
    return promise;
  }

  function showStoreNotice() {
    storeNotice.textContent = model.get("notice");
  }

  model.on("change:acknowledged_id", () => {
    const index = pendingRequests.findIndex(({ id }) => id === model.get("acknowledged_id"));
    for (const { resolve } of pendingRequests.splice(0, index + 1)) resolve();
    kernelNotice.classList.remove("hml-timed-out");
    restartTimer();
  });
  model.on("change:notice", showStoreNotice);
  showStoreNotice();
  for (const type of ["pointerenter", "focusin", "click", "input"]) {
    const sendPing = () => pendingRequests.length || send({ type: "ping" });
    formElement.addEventListener(type, sendPing, { signal });
  }
  return send;
}
