"""The widget that `explore` returns: controls above, the figure and its numbers below."""

import math
import sys
import time
from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from anywidget import AnyWidget
from IPython.display import display
from ipywidgets import Box, IntSlider, Layout, Widget
from traitlets import Dict, List, Unicode

from handout_ml.errors import InputError
from handout_ml.figures.display import (
    create_figure,
    create_image_bundle,
    format_figure_text,
    to_png,
)
from handout_ml.figures.scene import Scene
from handout_ml.text import normalize_characters
from handout_ml.validation import MAX_MAGNITUDE
from handout_ml.widgets.box import RUN_INSTRUCTION, Bundle, StaticFallbackBox
from handout_ml.widgets.controls import (
    ExactSlider,
    LogSlider,
    describe_control,
    is_discrete,
    update_control,
)
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.forms.guard import concatenate_assets
from handout_ml.widgets.frames import (
    Event,
    Frame,
    FrameRenderer,
    Handler,
    SceneRenderer,
    create_error_frame,
)
from handout_ml.widgets.prefetch import SLOW_FRAME_SECONDS, FramePrefetcher
from handout_ml.widgets.state import NumbersPage, State

# A control is prefetched this far in each direction.
MAX_PREFETCH_STEPS, PREFETCH_BYTES = 64, 3_000_000


class FigureWidget(AnyWidget):
    """Displays frames, and forwards the learner's events as custom messages."""

    _esm = concatenate_assets(
        "guard.js",
        "figure_dom.js",
        "figure_input.js",
        "figure.js",
        "figure_drags.js",
        "figure_requests.js",
        "figure_widget.js",
    )
    _css = concatenate_assets("figure.css")
    frame = Dict().tag(sync=True)
    specification = Dict().tag(sync=True)
    control_references = List(Unicode()).tag(sync=True)


class Explorer(StaticFallbackBox):
    """Controls, with a figure and numbers that follow them.

    `X`, `y` and `table` give the data as it is after adding, moving and deleting points.

    Parameters
    ----------
    controls : the widgets from `widgets.controls`, by name.
    render_scene : given `state` and `page`, returns the scene and writes the numbers. It is also
        called for frames that are never shown, so it must read and change only its arguments.
    variables : the initial values of any further entries of `state`.
    data : the table, which becomes `state.data`.
    is_editable : whether the points of `data` can be edited.
    on_drag, on_click : `handler(state, event)`, by the name of a `Handle` or a `Click`. The first
        drag handler is the main one, which a page with no kernel replays.
    play : the name of an int slider that a Play button steps through.
    """

    def __init__(
        self,
        controls: Mapping[str, Widget],
        render_scene: SceneRenderer,
        *,
        variables: Mapping[str, Any] | None = None,
        data: Dataset | None = None,
        is_editable: bool = True,
        on_drag: Mapping[str, Handler] | None = None,
        on_click: Mapping[str, Handler] | None = None,
        play: str | None = None,
    ) -> None:
        self.controls_by_name, self.controls = dict(controls), list(controls.values())
        self.renderer = FrameRenderer(controls, render_scene, on_drag or {}, on_click or {})
        self._play, self._is_editable = play, is_editable and data is not None
        self._version, self._is_updating, self._is_table_shown = 0, False, False
        state = State({name: c.value for name, c in controls.items()} | dict(variables or {}))
        state.data = data or Dataset(pd.DataFrame())
        state.settings = {
            name: {"min": c.min, "max": c.max} if isinstance(c, IntSlider) else {}
            for name, c in controls.items()
        }
        start_time = time.thread_time()
        self.frame = self.renderer.create_frame(state)
        is_slow = time.thread_time() - start_time > SLOW_FRAME_SECONDS
        slow_names = {name for name in controls if is_slow and name != play}
        self._prefetcher = FramePrefetcher(self.renderer, slow_names)
        self._initial_state = state
        self.figure_widget = FigureWidget(
            control_references=[f"anywidget:{c.model_id}" for c in self.controls]
        )
        self._show_frame(self.frame)
        self.figure_widget.specification = self.get_specification()
        self.figure_widget.on_msg(self._handle_message)
        for name, control in controls.items():
            control.add_class("hml-control")
            control.observe(
                lambda change, name=name: self._handle_change(name, change.new), "value"
            )
        layout = Layout(flex_flow="row wrap", align_items="center")
        super().__init__([Box(self.controls, layout=layout), self.figure_widget])
        self.add_class("hml-explorer")

    @property
    def scene(self) -> Scene:
        """The scene that is shown."""
        return self.frame.scene

    @property
    def page(self) -> NumbersPage:
        """The numbers that are shown."""
        return self.frame.page

    @property
    def X(self) -> pd.DataFrame:
        """A copy of the features, with the edits made in the figure."""
        return self._get_dataset().X.copy()

    @property
    def y(self) -> pd.Series | None:
        """A copy of the target, with the edits made in the figure, or None if there is none."""
        y = self._get_dataset().y
        return None if y is None else y.copy()

    @property
    def table(self) -> pd.DataFrame:
        """`X` and `y` side by side."""
        return pd.concat([self.X, self.y], axis="columns")

    def _get_dataset(self) -> Dataset:
        if not self._is_editable:
            raise AttributeError("This explorer has no points to edit, so it has no X, y or table.")
        return self.frame.state.data

    def get_specification(self) -> dict[str, Any]:
        """Return the controls, the main handle and the tools as JSON data."""
        renderer, data = self.renderer, self.frame.state.data
        return {
            "controls": [{"name": n} | describe_control(c) for n, c in renderer.controls.items()],
            "handle": next(iter(renderer.on_drag), None),
            "play": self._play,
            "editable": self._is_editable,
            "resettable": bool(self._is_editable or renderer.on_drag or renderer.on_click),
            "classes": [str(label) for label in data.classes],
        }

    def render_frame(self) -> dict[str, Any]:
        """Return the frame that is shown, as JSON data."""
        return self.renderer.serialize_frame(self.frame)

    def handle_event(self, event: Event) -> None:
        """Apply an event from the figure, and show the result."""
        if event["type"] == "reset":
            self._show_frame(
                self.renderer.create_frame(self._initial_state.create_successor("reset"))
            )
        elif event["type"] == "table":
            self._is_table_shown, self._version = not self._is_table_shown, self._version + 1
            self._show_frame(self.frame)
        elif event["type"] == "type":
            self._show_frame(self._apply_typed_value(event["name"], event["text"]))
        else:
            self._show_frame(self.renderer.apply_event(self.frame, event))

    def _handle_change(self, name: str, value: Any) -> None:
        if not self._is_updating:
            self._show_frame(self.renderer.apply_values(self.frame, {name: value}))

    def _handle_message(self, _widget: Widget, message: Event, _buffers: Any) -> None:
        """Reply to every message, because the browser sends the next only after the reply."""
        reply = {"id": message["id"], "frames": {}}
        # This lets the kernel's output thread send the "busy" status now. JupyterLab then handles
        # that while the frame is computed, and not just before it displays the frame.
        sys.stdout.flush()
        try:
            if "drags" in message:
                reply["dragFrames"] = self.prefetch_drags(message["drags"])
            elif message["type"] == "prefetch":
                reply["frames"] = self.prefetch_frames(set(message["keys"]), message.get("name"))
            elif message["type"] != "ping":
                self.handle_event(message)
        finally:
            self.figure_widget.send(reply | {"version": self._version})

    def _apply_typed_value(self, name: str, text: str) -> Frame:
        control = self.controls_by_name[name]
        try:
            value = float(normalize_characters(text))
        except ValueError:
            value = math.nan
        minimum = 1 / MAX_MAGNITUDE if isinstance(control, LogSlider) else -MAX_MAGNITUDE
        if not minimum <= value <= MAX_MAGNITUDE:
            message = f"{control.description} can't be {text!r:.30}. Type a number, such as 2.5."
            return create_error_frame(self.frame.state, self.scene, InputError(message))
        return self.renderer.apply_values(self.frame, {name: value})

    def _show_frame(self, frame: Frame) -> None:
        previous, self.frame = self.frame.state, frame
        state = frame.state
        # A cache key has every control's value, so cached frames stay valid until something else
        # changes. What a continuous slider changes, such as the query, follows from its value.
        is_slider_move = isinstance(self.controls_by_name.get(state.changed or ""), ExactSlider)
        names = [name for name in state if not is_discrete(self.controls_by_name.get(name))]
        is_same = is_slider_move or all(_is_equal(state[n], previous.get(n)) for n in names)
        if state.data is not previous.data or not is_same:
            self._version += 1
        table = state.data.table_html if self._is_table_shown else ""
        extras = {"version": self._version, "table": table, "drag": frame.drag}
        self.figure_widget.frame = self.render_frame() | extras
        self._is_updating = True
        try:
            for name, control in self.controls_by_name.items():
                update_control(control, state[name], state.settings[name])
        finally:
            self._is_updating = False

    def prefetch_frames(
        self, known_keys: set[str], active_name: str | None = None
    ) -> dict[str, dict[str, Any]]:
        """Return the next batch of frames. `active_name` is the control under the pointer."""
        steps_within_budget = PREFETCH_BYTES // len(self.figure_widget.frame["figure"])
        max_steps = min(max(steps_within_budget, 1), MAX_PREFETCH_STEPS)
        return self._prefetcher.compute_batch(self.frame, known_keys, active_name, max_steps)

    def prefetch_drags(self, drags: list[Event]) -> list[dict[str, Any]]:
        """Return the frames that the first few of `drags` would each give."""
        return self._prefetcher.compute_drag_batch(self.frame, drags)

    def get_static_bundle(self) -> Bundle:
        figure = create_figure(self.scene)
        text = f"{format_figure_text(figure)}\n\n{self.page}"
        return create_image_bundle(to_png(figure), self.scene.get_alt_text(), text)

    def _ipython_display_(self) -> None:
        """Display the widget, then its alt text and numbers, which a saved image does not show."""
        data, metadata = self._repr_mimebundle_()
        display(data, metadata=metadata, raw=True)
        html = (
            '<div class="hml-saved-numbers tex2jax_ignore mathjax_ignore">'
            f"<p>Figure: {escape(self.scene.get_alt_text())}</p>{self.page._repr_html_()}"
            f'<p class="hml-run-instruction"><em>To use the controls, {RUN_INSTRUCTION}.</em></p>'
            "</div>"
        )
        display({"text/html": html}, raw=True)


def _is_equal(first: Any, second: Any) -> bool:
    return first is second or np.array_equal(first, second)
