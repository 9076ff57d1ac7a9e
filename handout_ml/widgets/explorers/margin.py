"""The maximum margin's explorer: a slider for C, and rows that can be dragged."""

import math

import numpy as np
from sklearn.base import clone

from handout_ml.explanations.equation import format_parameters
from handout_ml.explanations.margin import write_margin_width
from handout_ml.explanations.numbers import format_count
from handout_ml.figures.dispatch import View
from handout_ml.figures.margin import create_margin_scene
from handout_ml.figures.scene import Scene
from handout_ml.models.margin import MaxMarginClassifier
from handout_ml.validation import to_float_array
from handout_ml.widgets.controls import create_log_slider
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.explorers.linear import EditablePlane, write_mistakes
from handout_ml.widgets.state import NumbersPage, State, cached


@build_explorer.register
def _build_margin_explorer(model: MaxMarginClassifier, view: View) -> Explorer:
    initial = clone(model).fit(view.X, view.y)
    plane = EditablePlane(initial, view)
    # C has most effect near 1 / variance, so the slider covers a factor of 1,000 on each side.
    deviation = to_float_array(initial.X_).std(axis=0).max() or 1
    exponent = np.clip(round(-2 * math.log10(deviation)), -290, 290)
    slider = create_log_slider("C", initial.C, 10.0 ** (exponent - 3), 10.0 ** (exponent + 3))

    @cached(1)
    def fit_margin(data: Dataset, C: float) -> MaxMarginClassifier:
        if data is plane.data and initial.C == C:
            return initial
        return MaxMarginClassifier(C).fit(data.X, data.y)

    def render_scene(state: State, page: NumbersPage) -> Scene:
        fitted, figure = fit_margin(state.data, state["C"]), plane.get_figure(state)
        page.add_lines([format_parameters(fitted.line_)])
        write_margin_width(fitted, page)
        support_count, slack_count = len(fitted.support_), np.count_nonzero(fitted.slacks_)
        page.add_paragraph(
            f"{format_count(support_count, 'support vector')}: {slack_count:,} with slack and "
            f"{support_count - slack_count:,} on the edges."
        )
        write_mistakes(figure, fitted.line_, page)
        return create_margin_scene(figure, fitted)

    controls = {"C": slider} | plane.menus.controls
    return Explorer(
        controls, render_scene, variables=plane.variables, data=plane.data, on_drag=plane.on_drag
    )
