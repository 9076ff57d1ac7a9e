"""Rows over what any model predicts around them: regions, bands of colour, or a curve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isqrt
from typing import Any, Self

import numpy as np

from handout_ml.arrays import FloatArray
from handout_ml.figures.dispatch import View
from handout_ml.figures.labels import shorten_name
from handout_ml.figures.projection import GRID_SIZE, FeatureProjection
from handout_ml.figures.rows import get_rows
from handout_ml.figures.scene import Axis, ColorScale, Line, Mark, Panel, create_axis
from handout_ml.figures.style import FOREGROUND, get_color
from handout_ml.numerics.candidates import MAX_TREE_COLUMNS

MAX_COMPARISONS = 10**10  # grid rows × table cells: a larger table gets a coarser grid


@dataclass(frozen=True, eq=False)
class PredictionFigure:
    """Rows whose `outputs` are indices into `classes`, or else values that `scale` spans.

    The predictions are passed in, so that an explorer can reuse the work that they need.
    """

    projection: FeatureProjection
    outputs: np.ndarray
    classes: Sequence[Any] = ()
    scale: ColorScale | None = None

    @property
    def is_curve(self) -> bool:
        """Whether the target is on the y axis, as for a regressor seen through one column."""
        return self.scale is not None and len(self.projection.columns) == 1

    def with_training_rows(self, model: Any) -> Self:
        """Return the same window and scale over the training rows of `model`."""
        table, outputs = get_rows(model, View())
        projection, classes = self.projection.with_table(table), getattr(model, "classes_", ())
        return replace(self, projection=projection, outputs=outputs, classes=classes)

    def project_rows(self) -> FeatureProjection:
        """Return the projection that puts each row where it is drawn."""
        return self.projection.with_target(self.outputs) if self.is_curve else self.projection

    def create_grid(self, query: FloatArray | None, size: int = GRID_SIZE) -> FloatArray:
        """Return the rows whose predictions `create_marks` needs."""
        projection = self.projection
        if self.is_curve:
            rows = np.tile(projection.compute_medians() if query is None else query, (5 * size, 1))
            rows[:, projection.columns[0]] = self.sample_x_axis(len(rows))
            return rows
        if projection.points.shape[1] > MAX_TREE_COLUMNS:  # a neighbour search is brute force
            size = min(size, max(24, isqrt(MAX_COMPARISONS // projection.points.size)))
        return projection.create_grid(query, size)

    def create_marks(self, predictions: np.ndarray) -> list[Mark]:
        """Return the `predictions` on the grid, and the rows."""
        projection = self.project_rows()
        if self.scale is None:
            groups = projection.create_groups(self.outputs, self.classes)
            return [*projection.create_regions(predictions), *groups]
        if self.is_curve:
            curve = np.column_stack([self.sample_x_axis(len(predictions)), predictions])
            return [
                projection.create_points(color=get_color(0), label="rows"),
                Line(curve, color=get_color(1), width=2.5, label="prediction", name="prediction"),
            ]
        colors = self.scale.get_colors(self.outputs[projection.drawn_rows])
        points = projection.create_points(color=colors, edge=FOREGROUND, name="rows")
        return [*projection.create_bands(predictions, self.scale), points]

    def assemble_panel(self, marks: list[Mark], query: FloatArray | None, **options: Any) -> Panel:
        """Return the panel of `marks`, with the target's axis or colour bar."""
        options |= (
            {"y": self.create_target_axis()} if self.is_curve else {"color_scale": self.scale}
        )
        fixed_row = self.projection.compute_medians() if query is None else query
        return self.projection.create_panel(marks, fixed_row, **options)

    def create_target_axis(self) -> Axis:
        """Return the y axis of a curve."""
        assert self.scale is not None
        return create_axis([self.scale.low, self.scale.high], self.scale.label, 0.1, is_target=True)

    def sample_x_axis(self, count: int) -> FloatArray:
        """Return `count` evenly spaced positions across the window."""
        return np.linspace(self.projection.low[0], self.projection.high[0], count)


def create_target_scale(values: FloatArray, name: Any) -> ColorScale:
    """Return the scale that spans `values` of the target called `name`."""
    return ColorScale(values.min(), values.max(), shorten_name(str(name), 30))
