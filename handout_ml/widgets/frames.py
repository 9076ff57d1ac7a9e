"""Turn an explorer's state and an event into the next frame. Nothing here changes a widget."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from ipywidgets import Widget

from handout_ml.errors import InputError
from handout_ml.figures.scene import Axis, Panel, Scene
from handout_ml.figures.svg_backend import render_html
from handout_ml.widgets.controls import encode_value
from handout_ml.widgets.state import NumbersPage, PointerEvent, State

ERROR_LEAD = "The figure can't be updated."

type SceneRenderer = Callable[[State, NumbersPage], Scene]
type Handler = Callable[[State, PointerEvent], None]
type Event = Mapping[str, Any]  # see `FigureEvent` in static/figure.js
type Target = tuple[str, str, int, int]  # an event's type, name, index and panel


@dataclass(frozen=True, eq=False)
class Frame:
    """A state, with the scene and the numbers that it gives.

    After a drag, `drag` is its last event and `origin` is the frame from before its first event.
    """

    state: State
    scene: Scene
    page: NumbersPage
    is_error: bool = False
    drag: Event | None = None
    origin: Frame | None = None

    @cached_property
    def without_drag(self) -> Frame:
        """A copy that keeps no earlier frame alive."""
        return replace(self, drag=None, origin=None)


@dataclass(frozen=True, eq=False)
class FrameRenderer:
    """An explorer's callbacks."""

    controls: Mapping[str, Widget]
    render_scene: SceneRenderer
    on_drag: Mapping[str, Handler]
    on_click: Mapping[str, Handler]

    def create_frame(self, state: State) -> Frame:
        """Call `render_scene`, which may adjust `state`."""
        page = NumbersPage()
        return Frame(state, self.render_scene(state, page), page)

    def apply_values(self, frame: Frame, values: Mapping[str, Any]) -> Frame:
        """Return the frame after controls move to `values`. An InputError becomes its numbers."""
        state = frame.state.create_successor(next(reversed(list(values)), None))
        state.update(values)
        try:
            return self.create_frame(state)
        except InputError as error:
            return create_error_frame(state, frame.scene, error)

    def apply_event(self, frame: Frame, event: Event) -> Frame:
        """Return the frame after a drag, a click or an edit. An InputError cancels the event.

        Consecutive drags of one target all apply to the same origin. The result then depends only
        on the last position, so the browser can cache it.
        """
        target, origin = _get_target(event), frame.without_drag
        if frame.drag and frame.origin and _get_target(frame.drag) == target:
            origin = frame.origin
        panel = origin.scene.panels[event["panel"]]
        x, y = _to_coordinate(panel.x, event["x"]), _to_coordinate(panel.y, event["y"])
        try:
            result = _dispatch_event(self, origin, target, x, y)
        except InputError as error:
            result = create_error_frame(frame.state, frame.scene, error)
        is_drag = event["type"] in ("drag", "move")
        return replace(result, drag=event, origin=origin) if is_drag else result

    def get_key(self, values: Mapping[str, Any]) -> str:
        """Return the controls' values as a key for the browser's frame cache."""
        return ",".join(str(encode_value(c, values[name])) for name, c in self.controls.items())

    def serialize_frame(self, frame: Frame) -> dict[str, Any]:
        """Return the frame as JSON data: see `Frame` in static/figure.js."""
        return {
            "figure": render_html(frame.scene),
            "numbers": frame.page._repr_html_(),
            "alt": frame.scene.get_alt_text(),
            "rows": {str(table): rows for table, rows in frame.page.linked_rows.items()},
            "is_error": frame.is_error,
            "key": self.get_key(frame.state),
            "controls": {
                name: frame.state.settings[name] | {"value": encode_value(c, frame.state[name])}
                for name, c in self.controls.items()
            },
        }


def create_error_frame(state: State, scene: Scene, error: InputError) -> Frame:
    """Return a frame that keeps `scene`, and shows the error in place of the numbers."""
    page = NumbersPage()
    page.add_paragraph(str(error), lead=ERROR_LEAD)
    return Frame(state, scene, page, is_error=True)


def _get_target(event: Event) -> Target:
    return event["type"], event.get("name", "data"), event["index"], event["panel"]


@lru_cache(maxsize=16)  # so that a prefetched drag is not computed again
def _dispatch_event(
    renderer: FrameRenderer, frame: Frame, target: Target, x: float, y: float
) -> Frame:
    event_type, name, index, panel_index = target
    state, panel = frame.state.create_successor(name), frame.scene.panels[panel_index]
    match event_type:
        case "drag":
            renderer.on_drag[name](state, PointerEvent(index, x, y))
        case "click":
            renderer.on_click[name](state, PointerEvent(index, x, y))
        case "add":
            state.data = state.data.add_row(*_to_cells(panel, x, y), index)
        case _ if index >= len(state.data.X):
            return frame  # the row was deleted while this event was queued
        case "move":
            state.data = state.data.move_row(index, *_to_cells(panel, x, y))
        case "delete":
            state.data = state.data.delete_row(index)
    return renderer.create_frame(state)


def _to_coordinate(axis: Axis, fraction: float) -> float:
    """Convert a fraction of `axis`, keeping only the digits that a pointer can resolve."""
    value = axis.from_fraction(min(max(fraction, 0), 1))
    if axis.log:
        return float(f"{value:.3g}")
    return round(value, -math.floor(math.log10(abs(axis.high - axis.low) / 150)))


def _to_cells(panel: Panel, x: float, y: float) -> tuple[dict[Any, float], float | None]:
    """Return the column values and the target value of a point in `panel`."""
    coordinates = [(panel.x, x), (panel.y, y)]
    values = {axis.column: value for axis, value in coordinates if axis.column is not None}
    return values, y if panel.y.is_target else None
