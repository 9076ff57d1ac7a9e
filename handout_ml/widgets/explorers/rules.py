"""The rule's explorer: a control for each value in the rule, and its confusion matrix."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from ipywidgets import Widget
from sklearn.base import clone

from handout_ml.explanations.rules import format_rule
from handout_ml.figures.confusion import CONFUSION_ALT, create_confusion_panel
from handout_ml.figures.dispatch import View
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.rules import RULE_ALT, create_rule_panel, get_rule_query, list_axis_columns
from handout_ml.figures.scene import Scene
from handout_ml.metrics import Outcomes, confusion_matrix
from handout_ml.models.conditions import (
    Column,
    Comparison,
    evaluate_condition,
    list_comparisons,
    replace_comparisons,
)
from handout_ml.models.rules import RuleClassifier
from handout_ml.text import normalize_text
from handout_ml.validation import to_float_vector
from handout_ml.widgets.controls import (
    FeatureMenus,
    NumberSlider,
    create_dropdown,
    create_float_slider,
)
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.state import NumbersPage, PointerEvent, State, cached

MAX_CONTROLS = 20  # any further tests keep their values
MAX_OPTIONS = 50


@build_explorer.register
def _build_rule_explorer(model: RuleClassifier, view: View) -> Explorer:
    model = clone(model).fit(view.X, view.y)
    tests = [t for t in list_comparisons(model.condition_) if not isinstance(t.value, Column)]
    tests, classes = tests[:MAX_CONTROLS], pd.Index(model.classes_)
    test_controls = _create_test_controls(tests, model.X_)
    then = model.labels_.tolist()[1]
    positive_menu = create_dropdown("positive class", classes.tolist(), then)
    columns = list_axis_columns(model.X_, model.condition_)
    menus = FeatureMenus(columns, view.features if columns else None)
    initial_data, table = Dataset(model.X_, model.y_, model.classes_), model.X_[columns]
    query = get_rule_query(model, columns, view) if columns else None

    @cached(2)
    def create_projection(data: Dataset, features: tuple[Any, ...]) -> FeatureProjection:
        return FeatureProjection(table, features, include=query).with_table(data.X[columns])

    def render_scene(state: State, page: NumbersPage) -> Scene:
        new_tests = {test: replace(test, value=state[f"test_{i}"]) for i, test in enumerate(tests)}
        condition = replace_comparisons(model.condition_, new_tests)
        data = state.data
        is_satisfied, codes = evaluate_condition(condition, data.X), classes.get_indexer(data.y)
        predicted = model.labels_[is_satisfied.astype(np.intp)]
        matrix = confusion_matrix(model.classes_[codes], predicted)
        page.add_paragraph(format_rule(page, model, condition))
        # A class that is neither actual nor predicted is absent from the matrix.
        positive = state["positive"] if state["positive"] in matrix.index else None
        all_negative = Outcomes(tp=0, fp=0, fn=0, tn=len(codes))
        _write_metrics(page, all_negative if positive is None else matrix.outcomes(positive))
        if not columns:
            return Scene([create_confusion_panel(matrix, positive)], CONFUSION_ALT)
        projection = create_projection(data, menus.get_features(state))
        indices = {t: i for i, t in enumerate(new_tests.values()) if t.symbol not in "=≠"}
        panel = create_rule_panel(model, condition, projection, codes, is_satisfied, query, indices)
        panels = [replace(panel, size=(280, 260)), create_confusion_panel(matrix, positive, 170)]
        return Scene(panels, f"{RULE_ALT} {CONFUSION_ALT}")

    def drag_threshold(state: State, event: PointerEvent) -> None:
        name = f"test_{event.index}"
        is_x = tests[event.index].column == menus.get_features(state)[0]
        state[name] = test_controls[name].round_position(event.x if is_x else event.y)

    controls = test_controls | {"positive": positive_menu} | menus.controls
    has_slider = any(isinstance(control, NumberSlider) for control in test_controls.values())
    on_drag = {"threshold": drag_threshold} if has_slider else {}
    return Explorer(
        controls, render_scene, data=initial_data, is_editable=bool(columns), on_drag=on_drag
    )


def _create_test_controls(tests: list[Comparison], table: pd.DataFrame) -> dict[str, Any]:
    """Return a control for each test. Tests that would have the same label are numbered."""
    labels = [f"{test.column} {test.symbol}" for test in tests]
    return {
        f"test_{index}": _create_control(
            f"{index + 1}. {label}" if labels.count(label) > 1 else label, test, table[test.column]
        )
        for index, (label, test) in enumerate(zip(labels, tests, strict=True))
    }


def _create_control(label: str, test: Comparison, column: pd.Series) -> Widget:
    """Return a slider for a threshold, or a menu for a value that must match exactly."""
    if isinstance(test.value, str):
        spellings = {normalize_text(v): str(v) for v in column.dropna().unique()[:MAX_OPTIONS]}
        initial_value = spellings.setdefault(normalize_text(test.value), test.value)
        return create_dropdown(label, list(spellings.values()), initial_value)
    assert isinstance(test.value, float)
    values = to_float_vector(column)
    if test.symbol in "=≠":
        options = sorted({*np.unique(values)[:MAX_OPTIONS].tolist(), test.value})
        return create_dropdown(label, [(f"{v:.15g}", v) for v in options], test.value)
    padding = 0.02 * (np.ptp(values) or 1)  # so that every row can pass, or none
    return create_float_slider(label, test.value, values.min() - padding, values.max() + padding)


def _write_metrics(page: NumbersPage, outcomes: Outcomes) -> None:
    tp, fp, fn, tn = outcomes
    rows = [
        ["precision", f"{tp} / {tp + fp}", outcomes.precision],
        ["recall", f"{tp} / {tp + fn}", outcomes.recall],
        ["specificity", f"{tn} / {tn + fp}", outcomes.specificity],
        ["F1", f"{2 * tp} / {2 * tp + fp + fn}", outcomes.f1],
    ]
    page.add_grid(["metric", "fraction", "value"], rows)
