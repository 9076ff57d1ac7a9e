"""The figure of least squares: a line with its residuals or, for two columns, a colour map."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from handout_ml import metrics
from handout_ml.arrays import FloatArray
from handout_ml.explanations.equation import format_equation
from handout_ml.explanations.numbers import format_number
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.labels import shorten_name
from handout_ml.figures.predictions import PredictionFigure, create_target_scale
from handout_ml.figures.projection import FeatureProjection, create_query_marker
from handout_ml.figures.regression_errors import create_residuals, format_errors_title
from handout_ml.figures.rows import get_query_point, get_valued_rows
from handout_ml.figures.scene import Axis, Line, Mark, Scene, create_axis
from handout_ml.figures.style import get_color
from handout_ml.models.regression import LinearRegression

REGRESSION_ALT = "Rows as dots, a straight line, and a vertical segment for each residual."


@build_scene.register
def _build_regression_scene(model: LinearRegression, view: View) -> Scene:
    table, actual = get_valued_rows(model, view)
    query, predicted = get_query_point(model, view.query), model.predict(table)
    projection = FeatureProjection(table, view.features, include=query)
    fixed_row = projection.compute_medians() if query is None else query
    query_values = np.empty(0) if query is None else model.predict([query])
    title = format_errors_title(metrics.errors(actual, predicted))
    values = np.concatenate([actual, predicted, query_values])
    options: dict[str, Any] = {"title": title}
    if len(projection.columns) == 1:
        slope = model.coef_[projection.columns[0]]
        intercept = model.predict([fixed_row])[0] - slope * fixed_row[projection.columns[0]]
        equation = format_equation(model.get_line(), map(shorten_name, table.columns))
        label = f"ŷ = {equation}" if table.shape[1] == 1 else "ŷ"
        line = create_straight_line(projection, slope, intercept, label=label, name="predicted")
        marks = create_fit_marks(projection, actual, predicted, [line])
        options["y"], alt = create_target_axis(values, model.y_.name), REGRESSION_ALT
    else:
        options["color_scale"] = scale = create_target_scale(values, model.y_.name)
        figure = PredictionFigure(projection, actual, scale=scale)
        marks = figure.create_marks(model.predict(projection.create_grid(fixed_row)))
        alt = "The prediction as a colour across the plane, and each row in its actual colour."
    if query is not None:
        xy = projection.project_rows(query)[0]
        xy[1] = query_values[0] if len(projection.columns) == 1 else xy[1]
        marks.append(create_query_marker(xy, f"query: {format_number(query_values[0])}"))
    return Scene([projection.create_panel(marks, fixed_row, **options)], alt)


def create_target_axis(values: FloatArray, name: Any, padding: float = 0.1) -> Axis:
    """Return a y axis for the target, which covers `values`."""
    return create_axis(values, shorten_name(str(name), 44), padding, is_target=True)


def create_straight_line(
    projection: FeatureProjection, slope: float, intercept: float, **style: Any
) -> Line:
    """Return y = slope × x + intercept across the window."""
    x = np.array([projection.low[0], projection.high[0]])
    return Line(np.column_stack([x, slope * x + intercept]), **style)


def create_fit_marks(
    projection: FeatureProjection, actual: FloatArray, predicted: FloatArray, lines: Sequence[Mark]
) -> list[Mark]:
    """Return the residuals, `lines` and the rows, with the target on the y axis."""
    projection = projection.with_target(actual)
    rows = projection.create_points(color=get_color(0), label="actual")
    return [create_residuals(projection, predicted), *lines, rows]
