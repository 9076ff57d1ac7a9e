"""The figure of a rule: its thresholds across the data, with a square around each mistake."""

from collections.abc import Mapping
from itertools import pairwise, product

import numpy as np
import pandas as pd
from sklearn.base import clone

from handout_ml.arrays import BoolArray, FloatArray, IndexArray
from handout_ml.figures.clipping import create_window
from handout_ml.figures.confusion import CONFUSION_ALT, create_confusion_panel
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.labels import shorten_name
from handout_ml.figures.points import create_mistake_markers, create_query_marks
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.rows import get_labelled_rows
from handout_ml.figures.scene import Handle, Line, Mark, Panel, Region, Scene
from handout_ml.figures.style import get_color
from handout_ml.metrics import confusion_matrix
from handout_ml.models.conditions import (
    Column,
    Comparison,
    Condition,
    evaluate_condition,
    format_condition,
    list_comparisons,
    list_tested_columns,
)
from handout_ml.models.rules import RuleClassifier
from handout_ml.validation import get_label_order, to_float_array

MAX_TITLE_RULE_LENGTH = 28
MAX_EXACT_TESTS = 20  # the regions of a longer rule are traced on a grid
RULE_ALT = "A rule's thresholds across the data, with a square around each misclassified row."


@build_scene.register
def _build_rule_scene(model: RuleClassifier, view: View) -> Scene:
    if not model.is_fitted and view.X is not None and view.y is not None:
        model = clone(model).fit(view.X, view.y)
    model.get_training_table("plot")
    table, codes = get_labelled_rows(model, view)
    condition = model.condition_
    if not (columns := list_axis_columns(table, condition)):
        matrix = confusion_matrix(model.classes_[codes], model.predict(table))
        panel = create_confusion_panel(matrix, model.find_positive_class(matrix))
        return Scene([panel], CONFUSION_ALT)
    query = get_rule_query(model, columns, view)
    projection = FeatureProjection(table[columns], view.features, include=query)
    is_satisfied = evaluate_condition(condition, table)
    panel = create_rule_panel(model, condition, projection, codes, is_satisfied, query, {})
    return Scene([panel], RULE_ALT)


def list_axis_columns(table: pd.DataFrame, condition: Condition) -> list[str]:
    """Return the columns that can be axes, tested ones first, or none if no tested one can."""
    numeric = [
        name
        for name, column in table.items()
        if column.infer_objects().dtype.kind in "iuf" and np.isfinite(column.astype(float)).all()
    ]
    tested = [name for name in list_tested_columns(condition) if name in numeric]
    return list(dict.fromkeys([*tested, *numeric])) if tested else []


def get_rule_query(model: RuleClassifier, columns: list[str], view: View) -> FloatArray | None:
    """Return the query's values in `columns`, or None if there is no query."""
    if view.query is None:
        return None
    return to_float_array(model.validate_query_row(view.query)[columns])


def create_rule_panel(
    model: RuleClassifier,
    condition: Condition,
    projection: FeatureProjection,
    codes: IndexArray,
    is_satisfied: BoolArray,
    query: FloatArray | None,
    handle_indices: Mapping[Comparison, int],
) -> Panel:
    """Return the panel of `condition`. The tests in `handle_indices` can be dragged."""
    shown = projection.names
    order = get_label_order(model.classes_)
    classes, groups = model.classes_[order].tolist(), order.argsort()[codes]
    outputs = np.array([classes.index(label) for label in model.get_labels().tolist()])
    hidden = [shorten_name(name) for name in list_tested_columns(condition) if name not in shown]
    marks = [] if hidden else _create_regions(condition, projection, outputs)
    for test in list_comparisons(condition):
        if isinstance(test.value, float) and test.column in shown:
            ends, axis_index = np.array([projection.low, projection.high]), shown.index(test.column)
            ends[:, axis_index] = test.value
            handle, index = None, handle_indices.get(test)
            if index is not None:
                description = f"The threshold of {test.column} {test.symbol}"
                handle = Handle("threshold", description, index, "y" if axis_index else "x")
            name = "threshold" if index is None else f"threshold {index}"
            marks.append(Line(ends, width=1.2, dash="dashed", name=name, handle=handle))
    is_mistake = outputs[is_satisfied.astype(np.intp)] != groups
    marks.append(create_mistake_markers(projection, is_mistake))
    marks += projection.create_groups(groups, classes) + create_query_marks(projection, query)
    rule = format_condition(condition)
    result = f"{np.count_nonzero(~is_mistake):,} of {len(codes):,} correct"
    hidden_names = ", ".join(hidden[:2]) + ", …" * (len(hidden) > 2)
    return projection.create_panel(
        marks + projection.create_row_labels(),
        title=f"{rule}: {result}" if len(rule) <= MAX_TITLE_RULE_LENGTH else result,
        notes=[f"(The rule also tests {hidden_names})"] if hidden else [],
    )


def _create_regions(
    condition: Condition, projection: FeatureProjection, outputs: IndexArray
) -> list[Mark]:
    """Return the region of each output, for a condition on the shown columns only."""
    tests, table = list_comparisons(condition), projection.table
    if len(tests) > MAX_EXACT_TESTS or any(isinstance(test.value, Column) for test in tests):
        grid = pd.DataFrame(projection.create_grid(), columns=table.columns)
        return projection.create_regions(outputs[evaluate_condition(condition, grid) * 1])
    # The thresholds cut the window into rectangles, in each of which the output is constant.
    names, intervals = projection.names, []
    for index, (low, high) in enumerate(zip(projection.low, projection.high, strict=True)):
        cuts = [test.value for test in tests if test.column in names[index : index + 1]]
        intervals.append(pairwise(np.unique(np.clip(np.array([low, high, *cuts]), low, high))))
    cells = np.array([create_window(*np.transpose(bounds)) for bounds in product(*intervals)])
    centers = pd.DataFrame(cells.mean(axis=1)[:, : len(names)], columns=names)
    cell_groups = outputs[evaluate_condition(condition, centers) * 1]
    return [
        Region(list(cells[cell_groups == group]), color=get_color(group), name=f"region {group}")
        for group in np.unique(cell_groups).tolist()
    ]
