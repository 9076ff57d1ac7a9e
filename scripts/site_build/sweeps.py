"""The axes of a recording. Each yields the frames that one control or gesture leads to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from handout_ml.figures.scene import Line, Points, Scene
from handout_ml.widgets.controls import encode_value, is_discrete, list_values
from handout_ml.widgets.frames import Frame, FrameRenderer

type Position = tuple[float, float]  # fractions of a panel's x and y axes


@dataclass(frozen=True)
class Node:
    """A frame, with the last click and the drags that led to it."""

    frame: Frame
    click: str = ""
    drags: tuple[tuple[str, int, Position], ...] = ()  # each handle's name and index


@dataclass(frozen=True)
class Control:
    """Sets the control `name` to each of `values`: by default, to every discrete value."""

    name: str
    values: Sequence[object] | None = None

    def iterate_nodes(self, node: Node, renderer: FrameRenderer) -> Iterator[Node]:
        state = node.frame.state
        settings, control = state.settings[self.name], renderer.controls[self.name]
        if settings.get("disabled"):
            return
        values = self.values
        if "max" in settings:  # an int slider's range depends on the other controls
            valid_values = range(settings["min"], settings["max"] + 1)
            values = [value for value in values or valid_values if value in valid_values]
        elif not is_discrete(control):  # `render_scene` expects floats, as a slider gives
            values = [float(value) for value in values]
        for value in list_values(control) if values is None else values:
            if encode_value(control, value) != encode_value(control, state[self.name]):
                yield replace(node, frame=renderer.apply_values(node.frame, {self.name: value}))


@dataclass(frozen=True)
class Drag:
    """Drags the handle `name` to each of `positions`. Without `index`, each handle in turn."""

    name: str
    positions: Sequence[Position]
    index: int | None = None

    def iterate_nodes(self, node: Node, renderer: FrameRenderer) -> Iterator[Node]:
        visited_indices = set()
        for name, index, panel in locate_handles(node.frame.scene):
            if name != self.name or self.index not in (None, index) or index in visited_indices:
                continue
            visited_indices.add(index)
            for x, y in self.positions:
                event = {"type": "drag", "name": name, "index": index, "panel": panel}
                frame = renderer.apply_event(node.frame, event | {"x": x, "y": y})
                if not frame.is_error:
                    yield Node(frame, node.click, (*node.drags, (name, index, (x, y))))


@dataclass(frozen=True)
class LineDrag:
    """Like `Drag`, for a threshold line: moves it to `count` positions along its own axis."""

    name: str
    count: int

    def iterate_nodes(self, node: Node, renderer: FrameRenderer) -> Iterator[Node]:
        fractions = [(step + 0.5) / self.count for step in range(self.count)]
        return Drag(self.name, [(f, f) for f in fractions]).iterate_nodes(node, renderer)


@dataclass(frozen=True)
class ValueDrag:
    """Like `LineDrag`, to each of `values` on the x axis of the last panel."""

    name: str
    values: Sequence[float]

    def iterate_nodes(self, node: Node, renderer: FrameRenderer) -> Iterator[Node]:
        fractions = node.frame.scene.panels[-1].x.to_fraction(self.values).tolist()
        return Drag(self.name, [(f, f) for f in fractions]).iterate_nodes(node, renderer)


@dataclass(frozen=True)
class RowDrag:
    """Like `Drag`, to every `step`th row of the table that the first panel shows."""

    name: str
    index: int
    step: int = 1

    def iterate_nodes(self, node: Node, renderer: FrameRenderer) -> Iterator[Node]:
        panel, table = node.frame.scene.panels[0], node.frame.state.data.X[:: self.step]
        xs, ys = (axis.to_fraction(table[axis.column]).tolist() for axis in (panel.x, panel.y))
        drag = Drag(self.name, list(zip(xs, ys, strict=True)), self.index)
        return drag.iterate_nodes(node, renderer)


@dataclass(frozen=True)
class Placements:
    """Follows the drags of `handle_name`: yields the frames in which a click did the last of them.

    Each click on the target `name` places the next handle. The state's `counter_name` says which.
    """

    name: str
    handle_name: str
    counter_name: str

    def iterate_nodes(self, node: Node, renderer: FrameRenderer) -> Iterator[Node]:
        for _, index, _ in node.drags:
            frame = renderer.apply_values(node.frame, {self.counter_name: index + 1})
            yield Node(frame, f"{self.name}:{index}", node.drags)


@dataclass(frozen=True)
class Clicks:
    """Clicks each target called `name`. Moving the control `reset_by` undoes the click."""

    name: str
    reset_by: str = ""

    def iterate_nodes(self, node: Node, renderer: FrameRenderer) -> Iterator[Node]:
        panel_by_index = {
            click.index + offset: panel_index
            for panel_index, panel in enumerate(node.frame.scene.panels)
            for mark in panel.marks
            if (click := getattr(mark, "click", None)) and click.name == self.name
            for offset in range(len(mark.xy if isinstance(mark, Points) else mark.bounds))
        }
        for index, panel in panel_by_index.items():
            event = {"type": "click", "name": self.name, "index": index, "panel": panel}
            frame = renderer.apply_event(node.frame, event | {"x": 0.5, "y": 0.5})
            yield Node(frame, f"{self.name}:{index}", node.drags)


HandleSweep = Drag | LineDrag | ValueDrag | RowDrag
type Sweep = Control | HandleSweep | Placements | Clicks


def iterate_product(node: Node, sweeps: Sequence[Sweep], renderer: FrameRenderer) -> Iterator[Node]:
    """Yield every combination of `sweeps`, applied in order. Each one may also be skipped."""
    if not sweeps:
        yield node
        return
    yield from iterate_product(node, sweeps[1:], renderer)
    for child in sweeps[0].iterate_nodes(node, renderer):
        yield from iterate_product(child, sweeps[1:], renderer)


def locate_handles(scene: Scene) -> dict[tuple[str, int, int], Position]:
    """Return the position of each handle's grip, by its name, its index and its panel's index."""
    positions = {}
    for panel_index, panel in enumerate(scene.panels):
        for mark in panel.marks:
            if not isinstance(mark, Points | Line) or not mark.handle or not len(mark.xy):
                continue
            xs, ys = panel.x.to_fraction(mark.xy[:, 0]), panel.y.to_fraction(mark.xy[:, 1])
            if isinstance(mark, Line):
                xs, ys = xs.clip(0, 1).mean(keepdims=True), ys.clip(0, 1).mean(keepdims=True)
            for index, (x, y) in enumerate(zip(xs, ys, strict=True), mark.handle.index):
                key = mark.handle.name, index, panel_index
                positions[key] = round(float(x), 3), round(float(y), 3)
    return positions


def create_range(start: float, stop: float, step: float) -> list[float]:
    """Return the numbers from `start` to `stop` inclusive, `step` apart."""
    return [round(start + step * i, 9) for i in range(round((stop - start) / step) + 1)]


def create_grid(column_count: int, row_count: int) -> list[Position]:
    """Return the centres of a grid's cells."""
    cells = product(range(column_count), range(row_count))
    return [((column + 0.5) / column_count, (row + 0.5) / row_count) for column, row in cells]
