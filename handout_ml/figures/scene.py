"""A scene: the plain-data description of a figure, which both backends draw.

Positions are in data coordinates. Sizes, widths and offsets are in pixels. Marks are drawn in
order, so a later mark covers an earlier one.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Normalize, to_hex
from numpy.typing import ArrayLike

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.figures.style import BACKGROUND, FONT_SIZE, FOREGROUND, REGION_OPACITY

MAX_LEGEND_ENTRIES = 12

type Dash = Literal["solid", "dashed", "dotted"]
type Coordinates = Any  # any array-like is accepted, and is stored as a 2-D float array


@dataclass(frozen=True)
class Handle:
    """Makes a mark draggable. The explorer calls `on_drag[name]` with `index` and the position.

    `description` is the accessible name. Point i of a `Points` mark has the index `index + i`.
    """

    name: str
    description: str
    index: int = 0
    axis: Literal["xy", "x", "y"] = "xy"


@dataclass(frozen=True)
class Click:
    """Makes a mark or a panel clickable. The explorer calls `on_click[name]` with `index`."""

    name: str
    description: str
    index: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """`label` adds a legend entry. `name` identifies the mark between frames, and in tests."""

    label: str = ""
    name: str = ""


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """Markers at `xy`, of shape (n, 2). `color` and `size` (a diameter) may be given per point.

    `rows` holds each point's row index in the table: such points are highlighted with their table
    rows and can be edited. With `animated` and a `name`, points move smoothly between frames.
    """

    xy: Coordinates
    _: KW_ONLY
    color: str | Sequence[str] = FOREGROUND
    marker: str = "circle"
    size: float | FloatArray = 9
    edge: str | None = BACKGROUND
    hollow: bool = False
    rows: IndexArray | None = None
    animated: bool = False
    handle: Handle | None = None
    click: Click | None = None

    def __post_init__(self) -> None:
        _store_array(self, "xy", 2)


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A polyline through `xy`. A row of NaN leaves a gap. `arrow` puts a head on the last point."""

    xy: Coordinates
    _: KW_ONLY
    color: str = FOREGROUND
    width: float = 2
    dash: Dash = "solid"
    opacity: float = 1
    arrow: bool = False
    handle: Handle | None = None

    def __post_init__(self) -> None:
        _store_array(self, "xy", 2)


@dataclass(frozen=True, eq=False)
class Region(Mark):
    """A filled area. `rings` are closed outlines; a hole runs in the opposite direction."""

    rings: Sequence[FloatArray]
    _: KW_ONLY
    color: str = FOREGROUND
    opacity: float = REGION_OPACITY
    edge: str | None = None


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Rectangles, such as bars, cells and nodes. Each row of `bounds` is (x0, y0, x1, y1).

    `opacity` applies to the fill only. Box i has the click index `click.index + i`.
    """

    bounds: Coordinates
    _: KW_ONLY
    color: str = FOREGROUND
    opacity: float = 1
    edge: str | None = None
    edge_width: float = 1
    rows: IndexArray | None = None
    click: Click | None = None

    def __post_init__(self) -> None:
        _store_array(self, "bounds", 4)


@dataclass(frozen=True, eq=False)
class Text(Mark):
    """One line of text, centred vertically on `y`, then moved by `offset` (right, up).

    `halo` outlines it in the background colour. Text is not clipped to the axes.
    """

    x: float
    y: float
    text: str
    _: KW_ONLY
    anchor: Literal["start", "middle", "end"] = "middle"
    color: str = FOREGROUND
    size: float = FONT_SIZE
    bold: bool = False
    halo: bool = False
    offset: tuple[float, float] = (0, 0)


@dataclass(frozen=True, eq=False)
class PointLabels(Mark):
    """A text beside each point, on the side where it covers the least."""

    xy: Coordinates
    texts: Sequence[str]

    def __post_init__(self) -> None:
        _store_array(self, "xy", 2)


@dataclass(frozen=True)
class Axis:
    """`low` is the value at the left or bottom, and may exceed `high`.

    `ticks` is a list of (position, text), or None for automatic ticks. `column` names the table
    column along this axis, or `is_target` says that it is y: an explorer needs them to edit points.
    """

    low: float
    high: float
    label: str = ""
    _: KW_ONLY
    ticks: Sequence[tuple[float, str]] | None = None
    integer: bool = False
    log: bool = False
    visible: bool = True
    column: Any = None
    is_target: bool = False

    def __hash__(self) -> int:
        return hash((self.low, self.high, self.label))  # `ticks` may be a list

    def to_fraction(self, values: ArrayLike) -> FloatArray:
        """Convert data coordinates to fractions of the axis: 0 at `low` and 1 at `high`."""
        if self.log:
            return np.log(np.divide(values, self.low)) / np.log(self.high / self.low)
        return (np.asarray(values, dtype=float) - self.low) / (self.high - self.low)

    def from_fraction(self, fraction: float) -> float:
        """Convert a fraction of the axis to a data coordinate."""
        if self.log:
            return float(self.low * (self.high / self.low) ** fraction)
        return float(self.low + fraction * (self.high - self.low))


@dataclass(frozen=True)
class ColorScale:
    """Maps numbers from `low` to `high` to colours. A panel shows it as a colour bar."""

    low: float
    high: float
    label: str = ""

    def get_colors(self, values: ArrayLike) -> list[str]:
        """Return the colour of each value."""
        fractions = np.asarray(Normalize(self.low, self.high, clip=True)(np.asarray(values, float)))
        return [SCALE_COLORS[i] for i in np.rint(fractions * (len(SCALE_COLORS) - 1)).astype(int)]


SCALE_COLORS = [to_hex(color) for color in colormaps["viridis"](np.linspace(0.1, 1, 64))]


@dataclass(frozen=True, eq=False)
class Panel:
    """One pair of axes and its marks.

    `aspect` is the length of one y unit divided by that of one x unit, or None to fill the panel.
    `size` is the plot area's largest (width, height). `notes` are written under the x label.
    A `diagram` has no axes, and its coordinates are pixels: see `create_diagram`.
    """

    marks: Sequence[Mark]
    x: Axis
    y: Axis
    _: KW_ONLY
    title: str = ""
    notes: Sequence[str] = ()
    aspect: float | None = None
    size: tuple[float, float] = (340, 280)
    color_scale: ColorScale | None = None
    click: Click | None = None
    diagram: bool = False

    def get_plot_size(self) -> tuple[float, float]:
        """Return the plot area's width and height in pixels, after applying `aspect`."""
        width, height = self.size
        if self.aspect is None:
            return width, height
        ratio = abs(self.aspect * (self.y.high - self.y.low) / (self.x.high - self.x.low))
        return min(width, height / ratio), min(height, width * ratio)

    def get_legend_entries(self) -> list[Mark]:
        """Return the first drawn mark with each label. Labels past the limit become one entry."""
        mark_by_label: dict[str, Mark] = {}
        for mark in self.marks:
            if mark.label and not _is_empty(mark):
                mark_by_label.setdefault(mark.label, mark)
        entries = list(mark_by_label.values())
        if (excess := len(entries) - MAX_LEGEND_ENTRIES) > 0:
            return [*entries[:MAX_LEGEND_ENTRIES], Mark(label=f"and {excess:,} more")]
        return entries


@dataclass(frozen=True, eq=False)
class Scene:
    """Panels side by side. `alt` describes them for a reader who cannot see them."""

    panels: Sequence[Panel]
    alt: str

    def get_alt_text(self) -> str:
        """Return `alt`, followed by the titles, which hold the key numbers."""
        return " ".join([self.alt, *(f"{panel.title}." for panel in self.panels if panel.title)])


def create_segments(starts: ArrayLike, ends: ArrayLike, **style: Any) -> Line:
    """Return one `Line` that joins each start to its end. One start or end may serve for all."""
    first, second = np.broadcast_arrays(np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2)))
    return Line(np.hstack([first, second, np.full(first.shape, np.nan)]), **style)


def create_bars(
    positions: ArrayLike,
    lengths: ArrayLike,
    base: ArrayLike = 0,
    thickness: float = 0.7,
    horizontal: bool = False,
    **style: Any,
) -> Boxes:
    """Return `Boxes` centred on `positions`, that run from `base` to `base + lengths`."""
    arrays = [np.asarray(values, dtype=float) for values in (positions, base, lengths)]
    centers, start, length = np.broadcast_arrays(*arrays)
    lower, upper = centers - thickness / 2, centers + thickness / 2
    bounds = np.column_stack([lower, start, upper, start + length])
    return Boxes(bounds[:, [1, 0, 3, 2]] if horizontal else bounds, **style)


def create_axis(values: ArrayLike, label: str = "", padding: float = 0.08, **options: Any) -> Axis:
    """Return an axis that covers `values`, plus `padding` times their range at each end."""
    array = np.asarray(values, dtype=float)
    low, high = float(array.min()), float(array.max())
    margin = padding * (high - low) if high > low else 0.1 * abs(high) or 1
    return Axis(low - margin, high + margin, label, **options)


def create_diagram(marks: Sequence[Mark], width: float, height: float, **options: Any) -> Panel:
    """Return a panel in pixels from the top left corner. Its text shrinks with it, to fit."""
    x, y = Axis(0, width, visible=False), Axis(height, 0, visible=False)
    return Panel(marks, x, y, size=(width, height), diagram=True, **options)


def _is_empty(mark: Mark) -> bool:
    """A class with no rows is not empty, because its legend entry names its region's colour."""
    if isinstance(mark, Line):
        return not np.isfinite(np.diff(mark.xy[:, 0])).any()
    return isinstance(mark, Points) and not len(mark.xy) and mark.rows is None


def _store_array(mark: Mark, field_name: str, column_count: int) -> None:
    array = np.asarray(getattr(mark, field_name), dtype=float).reshape(-1, column_count)
    object.__setattr__(mark, field_name, array)
