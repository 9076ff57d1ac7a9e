// The anywidget entry point of FormGuard, which protects the ipywidgets box that contains it.
import { connectKernel, isolateKeyboard } from "./guard.js";

export default {
  render({ model, el, signal }) {
    // The parent box attaches this view after it is rendered.
    const attachGuard = () => {
      if (signal.aborted) return;
      if (!el.parentElement) return void setTimeout(attachGuard, 20);
      isolateKeyboard(el.parentElement, signal);
      connectKernel(model, el, el.parentElement, signal);
    };
    attachGuard();
  },
};
