"""Project a table onto two feature columns for scatter plots."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from handout_ml.arrays import BoolArray, FloatArray, IndexArray
from handout_ml.errors import InputError
from handout_ml.explanations.numbers import format_count, format_number
from handout_ml.figures.labels import MAX_POINT_LABELS, shorten_name
from handout_ml.figures.regions import trace_bands, trace_classes
from handout_ml.figures.scene import Axis, ColorScale, Handle, Mark, Panel, PointLabels, Points
from handout_ml.figures.style import FOREGROUND, GRAY, get_color, get_marker
from handout_ml.validation import find_name, get_row_names, to_float_array

MAX_POINTS = 3_000  # a fixed sample of a longer table is drawn
GRID_SIZE = 120  # decision regions are predicted at GRID_SIZE × GRID_SIZE points
MAX_ELONGATION = 8  # a more elongated window is unreadable with equal scales


class FeatureProjection:
    """Two columns of `table`, and the window from `low` to `high` that shows them.

    `features` names the columns (by default the first two). `include` holds further whole rows,
    such as a query, that must be in the window. Where distance matters, `unit` is the length of
    each column that counts as 1, so that equal distances look equal.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        features: Sequence[Any] | None = None,
        unit: FloatArray | float | None = None,
        include: FloatArray | None = None,
    ) -> None:
        self.columns = _find_column_indices(table, features)
        self.names = [table.columns[index] for index in self.columns]
        self._store_table(table)
        xy = self.xy if include is None else np.vstack([self.xy, self.project_rows(include)])
        low, high = xy.min(axis=0), xy.max(axis=0)
        center = (low + high) / 2
        span = np.where(high > low, 1.2 * (high - low), np.maximum(2, 1e-6 * np.abs(center)))
        self.aspect: float | None = None
        self.is_distorted = False
        if unit is not None and len(self.columns) == 2:
            units = np.broadcast_to(unit, table.shape[1])[self.columns]
            width, height = span / units
            is_elongated = not 1 / MAX_ELONGATION < width / height < MAX_ELONGATION
            self.is_distorted = all(high > low) and is_elongated
            if not self.is_distorted:
                span = np.array([max(width, height), max(height, 0.6 * width)]) * units
                self.aspect = float(units[0] / units[1])
        self.low, self.high = center - span / 2, center + span / 2

    def _store_table(self, table: pd.DataFrame) -> None:
        self.table, self.points = table, to_float_array(table)
        self.xy = self.project_rows(self.points)
        self.drawn_rows = np.arange(len(table))
        if len(table) > MAX_POINTS:
            # The last rows are always drawn, because an explorer appends added points there.
            keys = np.random.default_rng(0).random(len(table))
            keys[-20:] = 0
            self.drawn_rows = np.sort(keys.argpartition(MAX_POINTS)[:MAX_POINTS])
        self.point_size = 10 if len(table) <= 40 else 7 if len(table) <= 500 else 4.5

    def with_table(self, table: pd.DataFrame) -> Self:
        """Return the same window over an edited table, so the axes stay fixed during a drag."""
        projection = copy.copy(self)
        if table is not self.table:
            projection._store_table(table)
        return projection

    def with_target(self, values: FloatArray) -> Self:
        """Return a projection of one column that draws each row at the height of its target."""
        projection = copy.copy(self)
        projection.xy = np.column_stack([self.xy[:, 0], values])
        return projection

    def project_rows(self, points: FloatArray) -> FloatArray:
        """Return the (x, y) of whole rows. With one column, y is 0."""
        xy = np.atleast_2d(points)[:, self.columns]
        return xy if xy.shape[1] == 2 else np.column_stack([xy, np.zeros(len(xy))])

    def compute_medians(self) -> FloatArray:
        """Return the row at which hidden columns are held, unless a query fixes them."""
        return np.median(self.points, axis=0)

    def create_grid(self, fixed_row: FloatArray | None = None, size: int = GRID_SIZE) -> FloatArray:
        """Return size × size whole rows that cover the window, hidden columns from `fixed_row`."""
        rows = np.tile(self.compute_medians() if fixed_row is None else fixed_row, (size**2, 1))
        coordinates = np.meshgrid(*np.linspace(self.low, self.high, size).T)
        for column, values in zip(self.columns, coordinates, strict=False):
            rows[:, column] = values.ravel()
        return rows

    def create_regions(self, codes: IndexArray, outlined: bool = False) -> list[Mark]:
        """Return a region for each class or cluster, given its index at each grid row."""
        return trace_classes(codes, self.low, self.high, outlined)

    def create_bands(self, values: FloatArray, scale: ColorScale) -> list[Mark]:
        """Return regions coloured by the number predicted at each grid row."""
        return trace_bands(values, self.low, self.high, scale)

    def create_points(self, mask: BoolArray | None = None, **style: Any) -> Points:
        """Return the rows that `mask` selects (by default all), gray unless set in `style`."""
        rows = self.drawn_rows if mask is None else self.drawn_rows[mask[self.drawn_rows]]
        defaults: dict[str, Any] = {"color": GRAY, "size": self.point_size, "rows": rows}
        return Points(self.xy[rows], **defaults | style)

    def create_groups(self, codes: IndexArray, names: Sequence[Any] = ()) -> list[Mark]:
        """Return the rows, with a colour and marker for each code. `names` go in the legend."""
        groups = range(len(names)) if len(names) else np.unique(codes[self.drawn_rows]).tolist()
        return [
            self.create_points(
                codes == group,
                color=get_color(group),
                marker=get_marker(group),
                label=shorten_name(names[group], 40) if len(names) else "",
            )
            for group in groups
        ]

    def create_rings(self, mask: BoolArray, **style: Any) -> Points:
        """Return a ring round each row that `mask` selects."""
        ring = {"color": FOREGROUND, "size": self.point_size + 8, "hollow": True, "rows": None}
        return self.create_points(mask, **ring | style)

    def create_row_labels(self) -> list[Mark]:
        """Return the rows' names as labels, or nothing if the table is too long to label."""
        if len(self.table) > MAX_POINT_LABELS:
            return []
        names = [shorten_name(name, 14) for name in get_row_names(self.table)]
        return [PointLabels(self.xy, names, name="row labels")]

    def create_panel(
        self, marks: Sequence[Mark], fixed_row: FloatArray | None = None, **options: Any
    ) -> Panel:
        """Return a panel with this window. `options`, such as `title` or `y`, go to `Panel`.

        Pass `fixed_row` if hidden columns are held at its values, as they are for regions.
        """
        axes = [
            Axis(low, high, shorten_name(str(name), 44), column=name)
            for low, high, name in zip(self.low, self.high, self.names, strict=False)
        ]
        x, y = axes if len(axes) == 2 else (axes[0], Axis(self.low[1], self.high[1], visible=False))
        notes = [*self._describe_omissions(fixed_row), *options.pop("notes", ())]
        defaults: dict[str, Any] = {"x": x, "y": y, "aspect": self.aspect, "notes": notes}
        return Panel(marks, **defaults | options)

    def _describe_omissions(self, fixed_row: FloatArray | None) -> list[str]:
        notes = []
        if hidden := [c for c in range(self.table.shape[1]) if c not in self.columns]:
            parts = [
                shorten_name(str(self.table.columns[c]), 30)
                + ("" if fixed_row is None else f" = {format_number(fixed_row[c], 2)}")
                for c in hidden[:2]
            ]
            if len(hidden) > 2:
                parts.append(format_count(len(hidden) - 2, "more column"))
            notes.append(
                f"({'Not shown' if fixed_row is None else 'Held fixed'}: {', '.join(parts)})"
            )
        if self.is_distorted:
            notes.append("(The axes have different scales)")
        if len(self.drawn_rows) < len(self.table):
            notes.append(f"({len(self.drawn_rows):,} of {len(self.table):,} rows drawn)")
        return notes


def create_query_marker(xy: FloatArray, label: str = "query", draggable: bool = False) -> Points:
    """Return the star that marks a query. If `draggable`, it has the handle "query"."""
    handle = Handle("query", f"The {label}") if draggable else None
    return Points(xy, marker="star", size=19, label=label, name="query", handle=handle)


def _find_column_indices(table: pd.DataFrame, features: Sequence[Any] | None) -> list[int]:
    if features is None:
        return list(range(min(2, table.shape[1])))
    indices = [table.columns.get_loc(find_name(name, table.columns)) for name in features]
    if len(indices) not in (1, 2) or len(set(indices)) < len(indices):
        raise InputError(f"features must name two different columns, but it is {features!r}.")
    return indices
