"""Metrics of predictions, and the entropy of a set of counts.

Every metric takes `(actual, predicted)`. In the formulas θ is actual, θ̂ is predicted, and θ̄ is the
mean of the actual values.
"""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betainc, entr

from handout_ml.arrays import FloatArray, IndexArray, LabelArray
from handout_ml.errors import InputError, check_count, check_option, format_values
from handout_ml.role_names import AXIS_PREFIX, declares_role
from handout_ml.text import normalize_text
from handout_ml.validation import (
    encode_ordered_labels,
    find_name,
    has_column_names,
    to_column,
    to_float_array,
    to_float_vector,
    to_table,
)

MAX_CLASSES = 1_000  # in a confusion matrix
MAX_COUNT = 10**12  # in one cell of a confusion matrix; the total must fit in 64 bits
MAX_VOTER_COUNT = 10**9


class Outcomes(NamedTuple):
    """True and false positives and negatives. A ratio of 0/0 counts as 0, as in scikit-learn."""

    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def precision(self) -> float:
        return self.tp / max(self.tp + self.fp, 1)

    @property
    def recall(self) -> float:
        return self.tp / max(self.tp + self.fn, 1)

    @property
    def specificity(self) -> float:
        return self.tn / max(self.tn + self.fp, 1)

    @property
    def f1(self) -> float:
        return 2 * self.tp / max(2 * self.tp + self.fp + self.fn, 1)


class ConfusionMatrix(pd.DataFrame):
    """Counts, with a row for each actual class and a column for each predicted class."""

    def find_positive_class(self, positive: Any = None) -> Any:
        """Return the class that `positive` names. By default it is the last of two classes."""
        if positive is not None:
            return find_name(positive, self.index, "class")
        if len(self) > 2:
            raise InputError(
                f"There are {len(self)} classes, so say which is the positive one: "
                f"pass positive= one of {format_values(self.index)}."
            )
        return self.index[-1]

    def outcomes(self, positive: Any = None) -> Outcomes:
        """Count TP, FP, FN and TN for the class `positive` against all the other classes."""
        index, counts = list(self.index).index(self.find_positive_class(positive)), self.to_numpy()
        tp = int(counts[index, index])
        fp, fn = int(counts[:, index].sum()) - tp, int(counts[index].sum()) - tp
        return Outcomes(tp, fp, fn, int(counts.sum()) - tp - fp - fn)


def confusion_matrix(actual: Any, predicted: Any) -> ConfusionMatrix:
    """How often each actual class was predicted as each class. `explain` and `plot` take it."""
    classes, actual, predicted = _encode_label_pairs(actual, predicted)
    class_count = len(classes)
    if class_count > MAX_CLASSES:
        raise InputError(
            f"There are {class_count:,} different classes, and the limit is {MAX_CLASSES:,}. "
            "If these are measurements, use metrics.errors."
        )
    counts = np.bincount(actual * class_count + predicted, minlength=class_count**2)
    return _label_counts(counts.reshape(class_count, class_count), classes)


def confusion_from_counts(*, tp: int, fp: int, fn: int, tn: int) -> ConfusionMatrix:
    """The confusion matrix with these four counts. Its classes are `negative` and `positive`.

    >>> confusion_from_counts(tp=7, fp=2, fn=1, tn=10).outcomes().recall
    0.875
    """
    for name, count in {"tp": tp, "fp": fp, "fn": fn, "tn": tn}.items():
        check_count(name, count, minimum=0)
    classes = ["negative", "positive"]
    return confusion_from_table(pd.DataFrame([[tn, fp], [fn, tp]], classes, classes))


def confusion_from_table(table: Any, actual: str | None = None) -> ConfusionMatrix:
    """The confusion matrix in a square table of counts.

    `actual` says where the actual classes are: `"rows"` or `"columns"`. By default labels such as
    `Predicted yes` decide, and if the axes have no names it is the rows. Rows are matched to
    columns by label. A table with no labels has the classes 1, 2, 3…

    >>> confusion_from_table([[10, 1], [2, 7]], actual="columns").outcomes()
    Outcomes(tp=7, fp=2, fn=1, tn=10)
    """
    check_option("actual", actual, [None, "rows", "columns"])
    has_labels, table = has_column_names(table), to_table(table)
    counts = _validate_counts(table)
    if not has_labels:
        table = table.set_axis(pd.RangeIndex(len(table)), axis="columns")
    actual = actual or find_actual_axis(table)
    if actual is None and any(axis.name for axis in table.axes) and (counts != counts.T).any():
        raise InputError(
            f"The axis names {format_values(axis.name for axis in table.axes)} don't say which "
            "side is actual. Pass actual='rows' or actual='columns'."
        )
    axes = [
        _strip_axis_prefixes(axis)
        for axis in table.axes
        if not (isinstance(axis, pd.RangeIndex) and axis.start == 0)
    ] or [list(range(1, len(table) + 1))]
    row_labels, column_labels = axes[0], axes[-1]
    classes, row_codes = encode_ordered_labels(pd.Series(row_labels, name="the row labels"))
    column_indices = {normalize_text(label): index for index, label in enumerate(column_labels)}
    if len(classes) < len(table) or set(column_indices) != set(map(normalize_text, classes)):
        raise InputError(
            f"The rows are {format_values(row_labels)}, but the columns are "
            f"{format_values(column_labels)}. Label both with the same classes, each once."
        )
    counts = counts[row_codes.argsort()][:, [column_indices[normalize_text(c)] for c in classes]]
    return _label_counts(counts.T if actual == "columns" else counts, classes)


def find_actual_axis(table: pd.DataFrame) -> str | None:
    """Return `"rows"` or `"columns"` if the labels of `table` say where the actual classes are."""
    for role, results in {"predicted": ("columns", "rows"), "actual": ("rows", "columns")}.items():
        on_rows, on_columns = (declares_role(_get_axis_name(axis), role) for axis in table.axes)
        if on_rows != on_columns:
            return results[on_columns]
    return None


def accuracy(actual: Any, predicted: Any) -> float:
    """The fraction of predictions that are correct.

    >>> accuracy(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    0.75
    """
    _, actual, predicted = _encode_label_pairs(actual, predicted)
    return float(np.mean(actual == predicted))


def precision(actual: Any, predicted: Any, positive: Any = None) -> float:
    """TP / (TP + FP): the fraction of predicted positives that are actual positives."""
    return confusion_matrix(actual, predicted).outcomes(positive).precision


def recall(actual: Any, predicted: Any, positive: Any = None) -> float:
    """TP / (TP + FN): the fraction of actual positives that are predicted positive."""
    return confusion_matrix(actual, predicted).outcomes(positive).recall


def specificity(actual: Any, predicted: Any, positive: Any = None) -> float:
    """TN / (TN + FP): the fraction of actual negatives that are predicted negative."""
    return confusion_matrix(actual, predicted).outcomes(positive).specificity


def f1(actual: Any, predicted: Any, positive: Any = None) -> float:
    """The harmonic mean of precision and recall."""
    return confusion_matrix(actual, predicted).outcomes(positive).f1


def majority_vote_error(voter_count: int, error_rate: float) -> float:
    """The probability that the majority of independent voters is wrong, between two classes.

    Each voter is wrong with probability `error_rate`. A tied vote is wrong half of the time.

    >>> round(majority_vote_error(5, 0.2), 5)
    0.05792
    """
    check_count("voter_count", voter_count)
    if voter_count > MAX_VOTER_COUNT:
        raise InputError(f"voter_count is {voter_count:,}, and the limit is {MAX_VOTER_COUNT:,}.")
    is_number = isinstance(error_rate, Real) and not isinstance(error_rate, bool)
    if not is_number or not 0 <= error_rate <= 1:
        raise InputError(f"error_rate must be a number from 0 to 1, but it is {error_rate!r}.")
    # The binomial tail. 2m voters with a random tie-break have the same error as 2m − 1 voters.
    majority = (int(voter_count) + 1) // 2
    return float(betainc(majority, majority, float(error_rate)))


@dataclass(frozen=True, eq=False, repr=False)
class Errors:
    """Numeric predictions and actual values. RAE, RRSE and R² are NaN if every θ is equal."""

    actual: pd.Series
    residuals: FloatArray  # θ̂ − θ
    deviations: FloatArray  # θ̄ − θ: the residuals of always predicting the mean

    @property
    def mean_error(self) -> float:
        """The signed mean error, Σ(θ̂ − θ) / N: positive if the predictions are too high."""
        return float(np.mean(self.residuals))

    @property
    def mae(self) -> float:
        return float(np.mean(np.abs(self.residuals)))

    @property
    def mse(self) -> float:
        return float(np.mean(self.residuals**2))

    @property
    def rmse(self) -> float:
        return math.sqrt(self.mse)

    @property
    def rae(self) -> float:
        return float(np.sum(np.abs(self.residuals)) / (np.sum(np.abs(self.deviations)) or np.nan))

    @property
    def rrse(self) -> float:
        return math.sqrt(np.sum(self.residuals**2) / (np.sum(self.deviations**2) or np.nan))

    @property
    def r2(self) -> float:
        return 1 - self.rrse * self.rrse

    @property
    def scores(self) -> dict[str, float]:
        """The handout's four metrics, by name."""
        return {"mae": self.mae, "rmse": self.rmse, "rae": self.rae, "rrse": self.rrse}

    def __repr__(self) -> str:
        return f"Errors({', '.join(f'{name}={v:.4g}' for name, v in self.scores.items())})"


def errors(actual: Any, predicted: Any) -> Errors:
    """Every metric of numeric predictions. `explain` and `plot` take the result.

    >>> errors([1, 2, 3, 4], [1, 2, 3, 5])
    Errors(mae=0.25, rmse=0.5, rae=0.25, rrse=0.4472)
    """
    actual, predicted = _validate_columns(actual, predicted)
    values = to_float_vector(actual)
    mean = values.mean() if np.ptp(values) else values[0]  # exact when all values are equal
    return Errors(actual, to_float_vector(predicted) - values, mean - values)


def mae(actual: Any, predicted: Any) -> float:
    """Mean absolute error: Σ|θ̂ − θ| / N."""
    return errors(actual, predicted).mae


def mse(actual: Any, predicted: Any) -> float:
    """Mean squared error: Σ(θ̂ − θ)² / N."""
    return errors(actual, predicted).mse


def rmse(actual: Any, predicted: Any) -> float:
    """Root mean squared error: √(Σ(θ̂ − θ)² / N)."""
    return errors(actual, predicted).rmse


def rae(actual: Any, predicted: Any) -> float:
    """Relative absolute error: Σ|θ̂ − θ| / Σ|θ̄ − θ|."""
    return _require_defined("RAE", errors(actual, predicted).rae)


def rrse(actual: Any, predicted: Any) -> float:
    """Root relative squared error: √(Σ(θ̂ − θ)² / Σ(θ̄ − θ)²)."""
    return _require_defined("RRSE", errors(actual, predicted).rrse)


def r2(actual: Any, predicted: Any) -> float:
    """The coefficient of determination, R²: 1 − Σ(θ̂ − θ)² / Σ(θ̄ − θ)²."""
    return _require_defined("R²", errors(actual, predicted).r2)


def entropy(counts: Any) -> float:
    """I(s₁, …, sₘ) = −Σ pᵢ log₂ pᵢ, in bits, from the number of rows in each class.

    >>> round(entropy([9, 5]), 3)
    0.94
    """
    counts = to_float_vector(to_column(counts, name="counts"))
    if counts.min() < 0 or counts.sum() == 0:
        raise InputError("Counts can't be negative or all 0. Give the rows in each class: [9, 5].")
    return float(compute_entropies(counts))


def compute_entropies(counts: Any) -> FloatArray:
    """Return the entropy of each set of counts along the last axis. An empty set has entropy 0."""
    totals = counts.sum(axis=-1, keepdims=True)
    fractions = counts / np.where(totals > 0, totals, 1)
    return entr(fractions).sum(axis=-1) / math.log(2) + 0.0  # entr(p) is −p ln p; −0.0 becomes 0.0


def _validate_columns(actual: Any, predicted: Any) -> tuple[pd.Series, pd.Series]:
    actual = to_column(actual, name="actual")
    return actual, to_column(predicted, len(actual), "predicted")


def _encode_label_pairs(actual: Any, predicted: Any) -> tuple[LabelArray, IndexArray, IndexArray]:
    """Return the classes of both columns, and each column's indices in them."""
    labels = pd.concat(_validate_columns(actual, predicted), ignore_index=True)
    classes, codes = encode_ordered_labels(labels.rename("actual and predicted"))
    actual, predicted = np.split(codes, 2)
    if isinstance(classes[0], str) and len(set(map(normalize_text, classes))) < len(classes):
        # A predicted `yes` is the actual `Yes`.
        spellings = {normalize_text(label): label for label in classes[np.unique(actual)]}
        unmatched, classes = np.setdiff1d(predicted, actual), classes.copy()
        classes[unmatched] = [spellings.get(normalize_text(c), c) for c in classes[unmatched]]
        classes, merged_codes = encode_ordered_labels(pd.Series(classes))
        actual, predicted = merged_codes[actual], merged_codes[predicted]
    return classes, actual, predicted


def _label_counts(counts: IndexArray, classes: LabelArray) -> ConfusionMatrix:
    return ConfusionMatrix(
        counts, pd.Index(classes, name="actual"), pd.Index(classes, name="predicted")
    )


def _validate_counts(table: pd.DataFrame) -> IndexArray:
    if table.shape[0] != table.shape[1] or len(table) > MAX_CLASSES:
        raise InputError(
            f"The table has {table.shape[0]:,} rows and {table.shape[1]:,} columns. Give one row "
            f"and one column for each class, with no totals, for at most {MAX_CLASSES:,} classes."
        )
    counts = to_float_array(table)
    invalid = counts[(counts < 0) | (counts > MAX_COUNT) | (counts != counts.round())]
    if len(invalid):
        raise InputError(
            f"Each count must be a whole number from 0 to {MAX_COUNT:,}, but one is {invalid[0]:g}."
        )
    if not counts.any():
        raise InputError("Every count is 0. Give the number of rows in each cell.")
    return counts.astype(np.int64)


def _get_axis_name(axis: pd.Index) -> str:
    """Return the word that precedes every label of `axis`, or else its name."""
    matches = [AXIS_PREFIX.match(str(label)) for label in axis]
    return matches[0][1] if all(matches) and matches[0] else str(axis.name or "")


def _strip_axis_prefixes(axis: pd.Index) -> list[Any]:
    """Return the labels of `axis`, without the prefix if every label has one."""
    matches = [match for label in axis if (match := AXIS_PREFIX.match(str(label)))]
    return [m.string[m.end() :] for m in matches] if len(matches) == len(axis) else list(axis)


def _require_defined(name: str, value: float) -> float:
    if math.isnan(value):
        raise InputError(
            f"{name} divides by the spread of the actual values, and here they are all the same. "
            "Use RMSE or MAE."
        )
    return value
