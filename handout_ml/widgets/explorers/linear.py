"""The linear classifier's explorer, and the editable plane that the other two classifiers share."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from handout_ml.algorithms.linear import Line, compute_scores
from handout_ml.explanations.equation import format_equation, format_sign, format_substitution
from handout_ml.explanations.linear import format_mistakes
from handout_ml.explanations.numbers import format_subscript
from handout_ml.figures.dispatch import View
from handout_ml.figures.linear import (
    LINEAR_ALT,
    MAX_SMALL_TABLE_ROWS,
    LinearFigure,
    create_linear_figure,
)
from handout_ml.figures.rows import get_query_point
from handout_ml.figures.scene import Scene
from handout_ml.models.linear import LinearClassifier, LinearModel
from handout_ml.validation import get_row_names, to_float_array
from handout_ml.widgets.controls import FeatureMenus, create_float_slider
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.explorers.line_handles import (
    create_line_handles,
    move_anchor,
    round_to_scale,
)
from handout_ml.widgets.state import NumbersPage, PointerEvent, State, cached


class EditablePlane:
    """The feature menus, the editable rows and the draggable query of a linear classifier."""

    def __init__(self, model: LinearModel, view: View) -> None:
        self.menus = FeatureMenus(model.X_.columns, view.features)
        labels = pd.Series(model.classes_[model.codes_], model.X_.index, name="y")
        y = labels if model.y_ is None else model.y_
        self.data = Dataset(model.X_, y, model.get_signed_classes())
        query = get_query_point(model, view.query)
        self.variables = {"query": query}
        self.on_drag = {} if query is None else {"query": self._drag_query}

        @cached(2)
        def create_initial_figure(features: tuple[Any, ...]) -> LinearFigure:
            return create_linear_figure(model, View(query=view.query, features=features))

        self._create_initial_figure = create_initial_figure

    def get_figure(self, state: State) -> LinearFigure:
        """Return the figure of the edited rows, in the window of the original rows."""
        figure = self._create_initial_figure(self.menus.get_features(state))
        if state.data is not self.data:
            is_positive = np.asarray(state.data.y) == self.data.classes[1]
            projection = figure.projection.with_table(state.data.X)
            figure = replace(figure, projection=projection, is_positive=is_positive)
        return replace(figure, query=state["query"], is_query_draggable=True)

    def _drag_query(self, state: State, event: PointerEvent) -> None:
        state["query"] = event.move_point(state["query"], self.get_figure(state).projection.columns)


def write_mistakes(figure: LinearFigure, line: Line, page: NumbersPage) -> None:
    """Write the misclassified rows, and the query's score if there is a query."""
    names = get_row_names(figure.projection.table)
    page.add_paragraph(format_mistakes(figure.find_mistakes(line), names, page))
    if figure.query is not None:
        score = page.format_number(compute_scores(figure.query[np.newaxis], line)[0])
        page.add_formula("query's score", format_substitution(line, figure.query), score)


@build_explorer.register
def _build_linear_explorer(model: LinearClassifier, view: View) -> Explorer:
    model = clone(model).fit(view.X, view.y)
    plane, (initial_w, initial_b) = EditablePlane(model, view), model.line_
    spans = np.ptp(to_float_array(model.X_), axis=0)
    spans[spans == 0] = 1
    max_term = 2 * (np.abs(initial_w * spans).max() or spans.max())  # outweighs any one column
    max_b = max_term + 2 * abs(initial_b)
    slider_names = ["w_x", "w_y"][: len(initial_w)]
    controls = {name: create_float_slider("w₁", 0, -1, 1) for name in slider_names}
    controls["b"] = create_float_slider("b", initial_b, -max_b, max_b)

    def update_line(state: State, columns: list[int]) -> Line:
        """Copy the sliders to w, or the reverse if the columns in view may have changed."""
        w = state["w"].copy()
        for name, column in zip(slider_names, columns, strict=False):
            if state.changed in (None, *plane.menus.controls):
                state[name] = float(w[column])
            w[column], limit = state[name], max_term / spans[column]
            description = f"w{format_subscript(column + 1)}"
            state.configure_control(name, description=description, bounds=(-limit, limit))
        state.configure_control(slider_names[-1], disabled=len(columns) < len(slider_names))
        state["w"] = w
        return Line(w, state["b"])

    def render_scene(state: State, page: NumbersPage) -> Scene:
        figure = plane.get_figure(state)
        line = update_line(state, figure.projection.columns)
        page.add_lines([f"f(x) = sign({format_equation(line, model.X_.columns)})"])
        write_mistakes(figure, line, page)
        _write_scores(figure, line, page)
        handles = create_line_handles(state, figure.clip_line(line), len(figure.projection.columns))
        panel = figure.create_panel(line, figure.create_arrow(line), handles=handles)
        return Scene([panel], LINEAR_ALT)

    def drag_line(state: State, event: PointerEvent) -> None:
        figure = plane.get_figure(state)
        spans = figure.projection.high - figure.projection.low
        w, b = figure.project_line(Line(state["w"], state["b"]))
        scale, point = math.hypot(*w * spans), np.array([event.x, event.y])
        if len(figure.projection.columns) == 2:
            # The new w keeps its length, and its side of the direction from anchor 0 to anchor 1.
            side = np.sign(_compute_normal(state["anchors"], spans) @ (w * spans))
            anchors = move_anchor(state, event, spans)
            new_w = side * scale * _compute_normal(anchors, spans) / spans
            w = np.array(list(map(round_to_scale, new_w, scale / spans, strict=True)))
            state["w_x"], state["w_y"], point = *w.tolist(), anchors.mean(axis=0)
        state["b"] = round_to_scale(state["b"] - b - w @ point, scale)

    return Explorer(
        controls | plane.menus.controls,
        render_scene,
        variables=plane.variables | {"w": initial_w},
        data=plane.data,
        on_drag={"line": drag_line} | plane.on_drag,
    )


def _compute_normal(anchors: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """Return the unit normal of the line through `anchors`, in fractions of the window."""
    dx, dy = (anchors[1] - anchors[0]) / spans
    return np.array([-dy, dx]) / math.hypot(dx, dy)


def _write_scores(figure: LinearFigure, line: Line, page: NumbersPage) -> None:
    names = get_row_names(figure.projection.table)
    if len(names) <= MAX_SMALL_TABLE_ROWS:
        scores = compute_scores(figure.projection.points, line)
        rows = [
            [str(name), score, format_sign(score), format_sign(is_positive)]
            for name, score, is_positive in zip(names, scores, figure.is_positive, strict=True)
        ]
        header = [str(names.name or ""), "w·x + b", "sign", "actual y"]
        page.add_grid(header, rows, figure.find_mistakes(line))
        page.link_rows(range(len(names)))
