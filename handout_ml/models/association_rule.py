"""Evaluate one association rule, from baskets or from a 2 × 2 table of counts."""

import re
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.algorithms.apriori import AssociationRule
from handout_ml.arrays import FloatArray
from handout_ml.errors import InputError, format_values
from handout_ml.models.baskets import Baskets
from handout_ml.text import normalize_text
from handout_ml.validation import has_column_names, to_float_array, to_table

# A label for the baskets without an item, and a label that gives no item name.
ABSENT_LABEL = re.compile(
    r"(?:(?:not?|non|without)[ _-]|[¬~!]).+|.+[ =_:](?:no|0|false)|no|n|0|false|absent|-"
)
UNNAMED_LABEL = re.compile(r"yes|y|1|true|present|\+")


def evaluate_rule(baskets: Any, antecedent: Any, consequent: Any) -> AssociationRule:
    """Count the rule `antecedent` ⇒ `consequent` in `baskets`, with no search for itemsets."""
    baskets = baskets if isinstance(baskets, Baskets) else Baskets(baskets)
    a = baskets.find_itemset(antecedent, "antecedent")
    b = baskets.find_itemset(consequent, "consequent")
    if shared := [item for item in a if item in b]:
        raise InputError(
            f"antecedent and consequent both contain {format_values(shared)}. "
            "Put each item on one side of the rule only."
        )
    union_count, a_count, b_count = (baskets.count_itemsets([s])[s] for s in (a + b, a, b))
    return AssociationRule(a, b, union_count, a_count, b_count, len(baskets))


def rule_from_counts(
    counts: Any, antecedent: Any = None, consequent: Any = None
) -> AssociationRule:
    """Evaluate a rule from a 2 × 2 table of counts. `explain` and `plot` take the result.

    `counts` is [[both, only A], [only B, neither]] for the rule A ⇒ B, with or without a last row
    and column of totals. For a plain list, `antecedent` and `consequent` are the names to show.

    In a labelled table, such as one with rows "tea" and "not tea", the labels give the names and
    the order. The rows are the antecedent, unless `antecedent` or `consequent` says otherwise.

    >>> rule = rule_from_counts([[2000, 500], [1000, 1500]])
    >>> rule.support, rule.confidence, round(rule.lift, 3)
    (0.4, 0.8, 1.333)
    """
    table, has_labels = to_table(counts), has_column_names(counts)
    if has_labels and all(isinstance(cell, str) for cell in table.iloc[:, 0]):
        table = table.set_index(table.columns[0])
    cells = _validate_counts(table)
    row, a = _find_present_label(table.index) if has_labels else (0, None)
    column, b = _find_present_label(table.columns) if has_labels else (0, None)
    if _is_same_item(antecedent, b) or _is_same_item(consequent, a):
        cells, row, column, a, b = cells.T, column, row, b, a
    names = _choose_name(antecedent, a, "A"), _choose_name(consequent, b, "B")
    totals = cells[row, column], cells[row].sum(), cells[:, column].sum(), cells.sum()
    return AssociationRule(names[:1], names[1:], *map(int, totals))


def _validate_counts(table: pd.DataFrame) -> FloatArray:
    """Return the four counts of `table`, after checking any totals against them."""
    values = to_float_array(table)
    if not set(values.shape) <= {2, 3}:
        raise InputError(
            f"counts has {values.shape[0]} rows and {values.shape[1]} columns, but a rule A ⇒ B "
            "needs 2 × 2: [[both, only A], [only B, neither]]."
        )
    cells = values[:2, :2]
    if (cells < 0).any() or (cells % 1).any() or not cells.any():
        raise InputError(
            f"counts must be whole numbers, 0 or more and not all 0, but they are "
            f"{format_values(f'{cell:g}' for cell in cells.flat)}."
        )
    with_row_totals = np.column_stack([cells, cells.sum(axis=1)])
    expected = np.vstack([with_row_totals, with_row_totals.sum(axis=0)])
    for row, column in np.argwhere(values != expected[: len(values), : values.shape[1]])[:1]:
        raise InputError(
            f"Row {row + 1}, column {column + 1} of counts is {values[row, column]:g}, but as a "
            f"total it would be {expected[row, column]:g}. Correct it, or leave out the totals."
        )
    return cells


def _find_present_label(labels: pd.Index) -> tuple[int, Any]:
    """Return which of the first two `labels` means that the item is present, and the item."""
    if isinstance(labels, pd.RangeIndex):
        return 0, None
    first, second = (ABSENT_LABEL.fullmatch(normalize_text(label)) for label in labels[:2])
    index = int(bool(first) and not second)
    is_unnamed = UNNAMED_LABEL.fullmatch(normalize_text(labels[index]))
    return index, labels.name if is_unnamed else labels[index]


def _is_same_item(name: Any, label: Any) -> bool:
    return name is not None and label is not None and normalize_text(name) == normalize_text(label)


def _choose_name(name: Any, label: Any, default: str) -> Any:
    """Return the first of `label`, `name` and `default` that is not None. Reject a mismatch."""
    if label is None:
        return default if name is None else name
    if name is not None and not _is_same_item(name, label):
        raise InputError(
            f"The rule names {name!r}, but that side of counts is labelled {label!r}. "
            "Use the table's labels."
        )
    return label
