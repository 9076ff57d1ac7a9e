"""The least-squares explorer: fit a line by hand, and compare it with the best line."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from handout_ml import metrics
from handout_ml.algorithms.least_squares import fit_least_squares
from handout_ml.algorithms.linear import Line
from handout_ml.arrays import FloatArray
from handout_ml.explanations.equation import format_equation, format_substitution
from handout_ml.figures.clipping import clip_polygon, create_window
from handout_ml.figures.dispatch import View
from handout_ml.figures.projection import FeatureProjection, create_query_marker
from handout_ml.figures.regression import (
    REGRESSION_ALT,
    create_fit_marks,
    create_straight_line,
    create_target_axis,
)
from handout_ml.figures.regression_errors import format_errors_title
from handout_ml.figures.rows import get_query_point
from handout_ml.figures.scene import Axis, Scene
from handout_ml.figures.style import get_color
from handout_ml.models.regression import LinearRegression
from handout_ml.validation import find_name, to_column, to_float_vector
from handout_ml.widgets.controls import create_checkbox, create_dropdown, create_float_slider
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.explorers.line_handles import (
    create_line_handles,
    move_anchor,
    round_to_scale,
)
from handout_ml.widgets.state import NumbersPage, PointerEvent, State, cached


@dataclass(frozen=True, eq=False)
class ColumnWindow:
    """One column of the original table against the target. It stays fixed during edits."""

    projection: FeatureProjection
    y_axis: Axis
    query: FloatArray | None

    def get_bounds(self) -> tuple[FloatArray, FloatArray]:
        """Return the bottom left and top right corners."""
        x_low, x_high = self.projection.low[0], self.projection.high[0]
        return np.array([x_low, self.y_axis.low]), np.array([x_high, self.y_axis.high])


@build_explorer.register
def _build_regression_explorer(model: LinearRegression, view: View) -> Explorer:
    model = clone(model).fit(view.X, view.y)
    names, query = list(model.X_.columns), get_query_point(model, view.query)
    initial_column = find_name((view.features or names)[0], names)
    fixed_b = model.get_fixed_intercept() if model.w is None or not model.fit_intercept else None
    controls = {name: create_float_slider(name, 0, -1, 1) for name in ("slope", "intercept")}
    controls["show_best"] = create_checkbox("show least squares", False)
    if len(names) > 1:
        controls["column"] = create_dropdown("x axis", [(str(n), n) for n in names], initial_column)

    @cached(1)
    def create_column_window(column: Any) -> ColumnWindow:
        x = None if query is None else query[[names.index(column)]]
        projection, values = FeatureProjection(model.X_[[column]], include=x), model.values_
        if x is not None:
            w, b = fit_least_squares(projection.points, values, fixed_b).line
            values = np.append(values, w @ x + b)
        return ColumnWindow(projection, create_target_axis(values, model.y_.name, 0.25), x)

    def render_scene(state: State, page: NumbersPage) -> Scene:
        column = state.get("column", initial_column)
        window = create_column_window(column)
        if state.changed in (None, "column"):
            _initialize_sliders(state, model, window.projection.xy[:, 0], fixed_b)
        projection = window.projection.with_table(state.data.X[[column]])
        actual = to_float_vector(to_column(state.data.y))
        line = Line(np.array([state["slope"]]), state["intercept"])
        best_line = fit_least_squares(projection.points, actual, fixed_b).line
        errors, best_errors = (
            metrics.errors(actual, projection.points @ w + b) for w, b in (line, best_line)
        )
        page.add_paragraph(f"ŷ = {format_equation(line, [column])}", lead="Your line:")
        lines = [create_straight_line(projection, line.w[0], line.b, label="your line")]
        if state["show_best"]:
            page.add_paragraph(f"ŷ = {format_equation(best_line, [column])}", lead="Least squares:")
            style = {"color": get_color(2), "dash": "dashed", "label": "least squares"}
            lines.append(create_straight_line(projection, best_line.w[0], best_line.b, **style))
        marks = create_fit_marks(projection, actual, actual + errors.residuals, lines)
        if window.query is not None:
            predicted = line.w @ window.query + line.b
            substitution = format_substitution(line, window.query)
            page.add_formula("query's ŷ", substitution, page.format_number(predicted))
            marks.append(create_query_marker(np.append(window.query, predicted)))
        _write_comparison(page, errors, best_errors)
        if len(names) > 1:
            page.add_paragraph(f"Both lines use only {column}, and no other column.")
        corners = create_window(*window.get_bounds())
        ends = clip_polygon(corners, Line(np.append(line.w, -1), line.b))[1]
        marks += create_line_handles(state, ends, 2 if fixed_b is None else 1)
        title = format_errors_title(errors)
        return Scene([projection.create_panel(marks, y=window.y_axis, title=title)], REGRESSION_ALT)

    def drag_line(state: State, event: PointerEvent) -> None:
        low, high = create_column_window(state.get("column", initial_column)).get_bounds()
        spans = high - low
        if fixed_b is None:
            # The line must not become vertical, so only the distance along x counts.
            anchors = move_anchor(state, event, np.array([spans[0], np.inf]))
        else:
            anchors = np.array([[0, fixed_b], [event.x, event.y]])
        if (difference := anchors[1] - anchors[0])[0]:
            max_x = max(spans[0], 0 if fixed_b is None else abs(event.x))
            state["slope"] = round_to_scale(difference[1] / difference[0], spans[1] / max_x)
        if fixed_b is None:
            x, y = anchors.mean(axis=0)
            state["intercept"] = round_to_scale(y - state["slope"] * x, spans[1])

    return Explorer(
        controls, render_scene, data=Dataset(model.X_, model.y_), on_drag={"line": drag_line}
    )


def _initialize_sliders(
    state: State, model: LinearRegression, x: FloatArray, fixed_b: float | None
) -> None:
    """Start at the given line if there is one, and otherwise at a horizontal line."""
    y_mean, y_deviation = float(model.values_.mean()), model.values_.std() or 1
    max_slope = 2 * y_deviation / (x.std() or 1)
    max_shift = max_slope * abs(x.mean()) + 2 * y_deviation
    state["slope"], state["intercept"] = 0.0, y_mean if fixed_b is None else fixed_b
    if model.w is not None and len(model.coef_) == 1:
        state["slope"], state["intercept"] = float(model.coef_[0]), model.intercept_
    elif fixed_b is not None:  # a horizontal line could be out of view
        state["slope"] = float(f"{(y_mean - fixed_b) / (x.mean() or np.inf):.3g}")
    max_slope += abs(state["slope"])
    state.configure_control("slope", bounds=(-max_slope, max_slope))
    bounds = (y_mean - max_shift, y_mean + max_shift)
    state.configure_control("intercept", bounds=bounds, disabled=fixed_b is not None)


def _write_comparison(
    page: NumbersPage, errors: metrics.Errors, best_errors: metrics.Errors
) -> None:
    rows = [["Σ(ŷ − y)²", *(np.sum(fit.residuals**2) for fit in (errors, best_errors))]]
    rows += [[name.upper(), v, best_errors.scores[name]] for name, v in errors.scores.items()]
    page.add_grid(["", "your line", "least squares"], rows)
