"""The figure of a linear classifier: its decision boundary, its two sides and its mistakes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import clone

from handout_ml.algorithms.linear import Line, predict_signs
from handout_ml.arrays import BoolArray, FloatArray
from handout_ml.errors import InputError
from handout_ml.explanations.equation import format_parameters
from handout_ml.explanations.linear import format_output
from handout_ml.figures.clipping import clip_polygon, create_window
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.labels import shorten_name
from handout_ml.figures.points import create_mistake_markers, create_query_marks
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.rows import get_labelled_rows, get_query_point
from handout_ml.figures.scene import Line as Polyline
from handout_ml.figures.scene import Mark, Panel, Region, Scene, Text
from handout_ml.figures.style import get_color
from handout_ml.models.linear import LinearClassifier, LinearModel
from handout_ml.validation import to_float_array

MAX_SMALL_TABLE_ROWS = 12  # a table this small gets a wider window, to show where the line goes
LINEAR_ALT = "Two classes, the line w·x + b = 0, and a square around each misclassified row."


@build_scene.register
def _build_linear_scene(model: LinearClassifier, view: View) -> Scene:
    if not hasattr(model, "X_"):
        if view.X is None and view.query is None:
            raise InputError("Give the rows to draw the line among: plot(model, X, y).")
        rows = model.validate_query_row(view.query) if view.X is None else view.X
        model = clone(model).fit(rows, view.y)
    figure, line = create_linear_figure(model, view), model.line_
    return Scene([figure.create_panel(line, figure.create_arrow(line))], LINEAR_ALT)


def create_linear_figure(model: LinearModel, view: View) -> LinearFigure:
    """Return the figure of the rows, the query and the features in `view`."""
    table, codes = get_labelled_rows(model, view)
    query, points = get_query_point(model, view.query), to_float_array(table)
    points = points if query is None else np.vstack([points, query])
    padding = np.ptp(points, axis=0) * (0.15 if len(table) <= MAX_SMALL_TABLE_ROWS else 0)
    corners = np.array([points.min(axis=0) - padding, points.max(axis=0) + padding])
    projection = FeatureProjection(table, view.features, unit=1.0, include=corners)
    is_positive = model.classes_[codes] == model.get_signed_classes()[1]
    return LinearFigure(model, projection, is_positive, query)


@dataclass(frozen=True, eq=False)
class LinearFigure:
    """Rows of two classes, on which any line can be drawn. `model` gives only its conventions."""

    model: LinearModel
    projection: FeatureProjection
    is_positive: BoolArray
    query: FloatArray | None
    is_query_draggable: bool = False

    @cached_property
    def fixed_row(self) -> FloatArray:
        """The values at which hidden columns are held."""
        return self.projection.compute_medians() if self.query is None else self.query

    @cached_property
    def window(self) -> FloatArray:
        return create_window(self.projection.low, self.projection.high)

    def find_mistakes(self, line: Line) -> BoolArray:
        """Return a mask of the rows that `line` misclassifies, using all their columns."""
        signs = predict_signs(self.projection.points, line, self.model.zero_sign)
        return (signs > 0) != self.is_positive

    def project_line(self, line: Line, score: float = 0) -> Line:
        """Return, in the two axes' coordinates, the line on which w·x + b = `score`."""
        hidden_w = line.w.copy()
        hidden_w[self.projection.columns] = 0
        return Line(
            self.projection.project_rows(line.w)[0], line.b + hidden_w @ self.fixed_row - score
        )

    def clip_line(self, line: Line, score: float = 0) -> FloatArray:
        """Return the two ends of w·x + b = `score` in the window, or no rows if it is outside."""
        return clip_polygon(self.window, self.project_line(line, score))[1]

    def create_arrow(self, line: Line) -> list[Mark]:
        """Return an arrow in the direction of w, if the axes show right angles as right angles."""
        ends, projection = self.clip_line(line), self.projection
        if not projection.aspect or len(line.w) != 2 or len(ends) != 2:
            return []
        w, start = self.project_line(line).w, ends.mean(axis=0)
        step = 0.11 * (projection.high - projection.low).min() * w / np.hypot(*w)
        x, y = start + 1.4 * step
        return [Polyline([start, start + step], arrow=True, name="w"), Text(x, y, "w", halo=True)]

    def format_title(self, line: Line) -> str:
        """Format the mistake count, after w and b if there are at most two weights."""
        count = f"{np.count_nonzero(self.find_mistakes(line)):,} of {len(self.is_positive):,} wrong"
        return f"{format_parameters(line, 2)}: {count}" if len(line.w) <= 2 else count

    def create_panel(
        self, line: Line, marks: Sequence[Mark] = (), title: str = "", handles: Sequence[Mark] = ()
    ) -> Panel:
        """Return the panel of `line`. `marks` are drawn under the rows, and `handles` over them."""
        projection, (w, b) = self.projection, self.project_line(line)
        positive_side, ends = clip_polygon(self.window, Line(w, b))
        negative_side = clip_polygon(self.window, Line(-w, -b))[0]
        if not w.any() and b == 0:
            sides = [positive_side, self.window][:: int(self.model.zero_sign)]
        else:
            sides = [negative_side, positive_side]
        all_marks: list[Mark] = [
            *(
                Region([side], color=get_color(code), opacity=0.16, name=f"region {code}")
                for code, side in enumerate(sides)
                if len(side)
            ),
            Polyline(ends, name="boundary"),
            *marks,
            create_mistake_markers(projection, self.find_mistakes(line)),
            *projection.create_groups(self.is_positive.astype(np.intp), self._get_class_names()),
            *create_query_marks(projection, self.query, draggable=self.is_query_draggable),
            *handles,
            *projection.create_row_labels(),
        ]
        note = "(The line is out of view)" if line.w.any() else "(With w = 0 there is no line)"
        return projection.create_panel(
            all_marks,
            self.fixed_row,
            title=title or self.format_title(line),
            notes=[] if len(ends) else [note],
        )

    def _get_class_names(self) -> list[Any]:
        labels = map(shorten_name, self.model.get_signed_classes().tolist())
        outputs = [format_output(self.model, sign) for sign in (-1, 1)]
        return [
            output if label == output.removeprefix("+") else f"{label} ({output})"
            for label, output in zip(labels, outputs, strict=True)
        ]
