// Send a figure's requests to the kernel, without letting the positions of a drag accumulate.

/** @import { FigureEvent, Frame } from "./figure.js" */
/** @import { DragFrame } from "./figure_drags.js" */
/**
 * @typedef {object} Model The part of anywidget's model interface that is used here.
 * @property {(name: string) => any} get
 * @property {(name: string, value: unknown) => void} set
 * @property {() => void} save_changes
 * @property {(event: string, listener: (...values: any[]) => void) => void} on
 * @property {(message: object) => void} send
 *
 * @typedef {FigureEvent & {text?: string, keys?: string[], drags?: FigureEvent[]}} Request
 *
 * @typedef {object} Reply
 * @property {number} id
 * @property {number} version
 * @property {Record<string, Frame>} frames
 * @property {DragFrame[]} [dragFrames]
 */

/**
 * Return a queue that holds back a drag, and keeps its last position, while the kernel has input.
 * @param {Model} model
 * @param {(request: Request, reply: Reply) => void} onReply
 */
export function createRequestQueue(model, onReply) {
  /** @type {Map<number, Request>} */
  const sentById = new Map();
  /** @type {Request | null} */
  let heldDrag = null;
  const hasInput = () => [...sentById.values()].some(({ type }) => type !== "prefetch");

  /** @param {Request} request */
  function sendRequest(request) {
    const id = Math.random();
    sentById.set(id, request);
    model.send({ ...request, id });
  }

  function sendHeldDrag() {
    if (heldDrag) sendRequest(heldDrag);
    heldDrag = null;
  }

  model.on("msg:custom", (/** @type {Reply} */ reply) => {
    const request = sentById.get(reply.id);
    if (!request) return; // the reply is for another view of this widget
    sentById.delete(reply.id);
    if (!hasInput()) sendHeldDrag();
    onReply(request, reply);
  });
  return {
    isEmpty: () => sentById.size === 0,
    hasInput,
    sendHeldDrag,
    /** @param {Request} request */
    addRequest(request) {
      const { type, name, index } = request;
      if (heldDrag?.type !== type || heldDrag.name !== name || heldDrag.index !== index)
        sendHeldDrag();
      if (["drag", "move"].includes(type) && hasInput()) heldDrag = request;
      else sendRequest(request);
    },
  };
}
