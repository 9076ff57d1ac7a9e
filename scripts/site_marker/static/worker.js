// Runs `session.py` under Pyodide, off the main thread, and keeps its log in the browser's storage.
import { loadPyodide } from "./pyodide/pyodide.mjs";
import { addFile, readFilesAfter } from "./storage.js";

const MAX_FILE_COUNT = 200; // Above this count, the stored files are merged into one.

let session;
let lastFileId = 0;
let fileCount = 0;
const unsavedFiles = [];

// If its WebAssembly file fails to download, `loadPyodide` only logs a warning, and never settles.
const { instantiateStreaming } = WebAssembly;
WebAssembly.instantiateStreaming = (...parameters) => {
  const instance = instantiateStreaming(...parameters);
  instance.catch(reportError);
  return instance;
};

async function fetchBytes(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} has HTTP status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function openSession(archiveNames) {
  const names = ["modules.zip", ...archiveNames];
  const [pyodide, ...archives] = await Promise.all([loadPyodide(), ...names.map(fetchBytes)]);
  for (const [index, name] of names.entries()) pyodide.FS.writeFile(name, archives[index]);
  pyodide.pyimport("sys").path.append("modules.zip");
  return pyodide.pyimport("site_marker.session").open_session(pyodide.toPy(archiveNames));
}

async function loadNewFiles() {
  for (const { id, text } of await readFilesAfter(lastFileId)) {
    session.load_file(text);
    lastFileId = id;
    fileCount += 1;
  }
}

async function saveChanges(text) {
  if (text) unsavedFiles.push(text);
  for (; unsavedFiles.length > 0; unsavedFiles.shift()) await addFile(unsavedFiles[0]);
  if (fileCount > MAX_FILE_COUNT) {
    await addFile(session.encode_log(), lastFileId);
    fileCount = 0;
  }
}

/** If storage fails, the records stay in memory, and the next request tries again. */
async function handleRequest(request) {
  let storageError = "";
  const recordError = (error) => (storageError = describeError(error));
  await loadNewFiles().catch(recordError);
  const { changes, ...response } = JSON.parse(session.handle_request(JSON.stringify(request)));
  await saveChanges(changes).catch(recordError);
  return { ...response, storageError };
}

/** Return the last line of the message, which for a Python traceback is the exception. */
function describeError(error) {
  return String(error).trim().split("\n").at(-1) ?? "";
}

// The first message lists the archives. Each later one is a request, and gets one reply, in order.
let queue;
self.onmessage = ({ data }) => {
  if (queue === undefined) {
    queue = openSession(data).then((result) => {
      session = result;
    });
    queue.catch(reportError);
    return;
  }
  queue = queue.then(async () => {
    self.postMessage(await handleRequest(data).catch((error) => ({ error: describeError(error) })));
  });
};
