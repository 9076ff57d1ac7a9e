"""The methods that compare predictions with actual values."""

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.errors import InputError, format_values
from handout_ml.readers import AmbiguousInputError
from handout_ml.readers.columns import merge_spellings
from handout_ml.role_names import declares_role
from handout_ml.solver.candidates import is_numeric
from handout_ml.solver.columns import Columns, list_class_choices
from handout_ml.solver.outcome import Outcome
from handout_ml.text import normalize_text
from handout_ml.validation import encode_ordered_labels

_OUTCOME_NAMES = ("tp", "fp", "fn", "tn")


def solve_confusion(columns: Columns) -> Outcome:
    """Score a column of predictions, a matrix of counts, or TP, FP, FN and TN."""
    table = columns.parsed.table
    if counts := _find_outcome_counts(table):
        columns.roles.clear()
        matrix = hml.metrics.confusion_from_counts(**counts)
    elif columns.parsed.layout == "counts":
        matrix = hml.metrics.confusion_from_table(table, _get_actual_axis(columns))
    else:
        matrix = hml.metrics.confusion_matrix(*_get_label_columns(columns))
    choices = list_class_choices(matrix.index.tolist())
    if len(choices) > 2:
        choices = {None: "each in turn", **choices}
    positive = columns.options.get_choice("positive", "positive class", choices)
    return Outcome(matrix, [(matrix, positive)])


def solve_regression_metrics(columns: Columns) -> Outcome:
    """Measure the errors of a column of predicted numbers."""
    return Outcome(hml.metrics.errors(*_get_actual_and_predicted(columns, is_regression=True)))


def _find_outcome_counts(table: pd.DataFrame) -> dict[str, int] | None:
    if len(table) == 4 and table.shape[1] == 2:  # a name and a count on each line
        table = table.set_index(table.columns[0]).T
    # The last word names the count: `True positives (TP)`, or `Actual yes TP` in a matrix.
    counts = {normalize_text(n).rpartition(" ")[2].strip("()"): table[n].iloc[0] for n in table}
    return counts if len(table) == 1 and sorted(counts) == sorted(_OUTCOME_NAMES) else None


def _get_actual_axis(columns: Columns) -> str:
    table = columns.parsed.table
    choices = {"rows": "each row is an actual class", "columns": "each column is an actual class"}
    default = hml.metrics.find_actual_axis(table)
    if not (default or columns.options.is_given("actual") or np.array_equal(table, table.T)):
        raise AmbiguousInputError("The labels don't say which side is actual.", "actual", choices)
    axis = columns.options.get_choice("actual", "sides", choices, default=default)
    columns.notes.append(f"In the table, {choices[axis]}.")
    return axis


def _get_actual_and_predicted(columns: Columns, is_regression: bool) -> list[pd.Series]:
    counts = [] if is_regression else columns.assign_counts()
    table, given = columns.table, columns.get_given_columns("predicted") or []
    names = [n for n in columns.list_unassigned() if is_numeric(table[n]) or not is_regression]
    if len({*names, *given, *(columns.get_given_columns("target") or [])}) < 2:
        raise InputError("The table needs a column of actual values and one of predictions.")
    # Actual classes are not scores, and a column that is declared as predicted is not actual.
    others = [name for name in names if name not in given]
    labels = [name for name in others if is_regression or not _has_scores(table[name])] or others
    candidates = [name for name in labels if not declares_role(name, "predicted")] or labels
    actual = columns.assign_single_role("target", "actual", candidates, others)
    names = [name for name in names if name != actual]
    predicted = columns.assign_single_role("predicted", "predicted", names, names)
    if ignored := columns.list_unassigned():
        columns.notes.append(f"Ignored: {format_values(ignored)}.")
    table = columns.select_rows([actual, predicted, *counts])
    pair = [table[actual], table[predicted]]
    return columns.repeat_rows(table[counts[0]], *pair) if counts else pair


def _has_scores(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and column.nunique() > 2


def _get_label_columns(columns: Columns) -> tuple[pd.Series, pd.Series]:
    actual, predicted = _get_actual_and_predicted(columns, is_regression=False)
    if _has_scores(predicted) and actual.nunique() == 2:
        threshold = columns.options.get_number("threshold", "positive above", 0.5)
        choices = list_class_choices(encode_ordered_labels(actual)[0].tolist())
        positive = columns.options.get_choice("positive", "positive class", choices)
        classes = np.array(sorted(choices, key=lambda label: label == positive))
        columns.notes.append(f"A score above {threshold:g} predicts {classes[1]}.")
        return actual, pd.Series(classes[(predicted > threshold).astype(int)], actual.index)
    labels = merge_spellings(pd.concat([actual, predicted]))
    actual, predicted = labels.iloc[: len(actual)], labels.iloc[len(actual) :]
    if set(actual).isdisjoint(predicted) and labels.nunique() > 2:
        raise InputError(
            f"The actual classes are {format_values(actual.unique(), 4)}, but the predictions are "
            f"{format_values(predicted.unique(), 4)}. Use the same names for both."
        )
    return actual, predicted
