"""Information gain: how much a split on each attribute reduces the entropy of the classes.

`branch_counts` has the shape (class, branch) for one split, or (class, branch, candidate) for
many candidate splits, which one call then scores together.
"""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.numerics.ties import TIE_TOLERANCE
from handout_ml.numerics.training_set import ClassCounts, TrainingSet, compute_threshold

TINY = 1e-300  # added to a divisor or a logarithm's argument, so 0/0 and 0 log₂ 0 give 0
NO_THRESHOLDS: Mapping[int, float] = {}  # for a table with no numeric attribute


def compute_impurity(p: FloatArray, criterion: str) -> FloatArray:
    """Return the entropy, or the Gini index, of a group whose classes have the shares `p`."""
    if criterion == "gini":
        return 1 - (p * p).sum(axis=0)  # Gini = 1 − Σ pᵢ²
    return -(p * np.log2(p + TINY)).sum(axis=0)  # I = −Σ pᵢ log₂ pᵢ


@lru_cache(maxsize=1000)  # many nodes of a large tree have the same counts
def compute_node_impurity(class_counts: ClassCounts, criterion: str) -> float:
    """Return I(s₁, …, sₘ), where sᵢ is the number of rows of class i."""
    return float(compute_impurity(np.array(class_counts) / sum(class_counts), criterion))


def compute_gain(
    class_counts: ClassCounts, branch_counts: FloatArray, criterion: str
) -> FloatArray:
    """Gain(A) = I(s₁, …, sₘ) − E(A), where E(A) is the weighted mean of the branches' I."""
    # branch_counts[i, j] is sᵢⱼ, the number of rows of class i in branch j.
    branch_sizes = branch_counts.sum(axis=0)
    branch_impurities = compute_impurity(branch_counts / (branch_sizes + TINY), criterion)
    expected_impurity = (branch_sizes * branch_impurities).sum(axis=0) / sum(class_counts)
    return compute_node_impurity(class_counts, criterion) - expected_impurity


def compute_gain_ratio(gain: FloatArray, branch_counts: FloatArray) -> FloatArray:
    """GainRatio(A) = Gain(A) / SplitInfo(A), with SplitInfo(A) the entropy of branch sizes."""
    branch_sizes = branch_counts.sum(axis=0)
    split_information = compute_impurity(branch_sizes / branch_sizes.sum(axis=0), "gain")
    return np.where(gain > TIE_TOLERANCE, gain, 0) / (split_information + TINY)


def find_highest_gain(gains: FloatArray) -> IndexArray:
    """Return the index of the highest gain (of each column, if 2-D). The first of a tie wins."""
    is_highest = gains >= gains.max(axis=0) - TIE_TOLERANCE
    return is_highest.argmax(axis=0)  # the index of the first True


def score_categorical_attributes(
    data: TrainingSet, rows: IndexArray, class_counts: ClassCounts, criterion: str
) -> FloatArray:
    """Return the gain of each categorical attribute on `rows`, with a branch for each value."""
    branch_counts = data.count_classes_by_category(rows)
    gains = compute_gain(class_counts, branch_counts, criterion)
    return compute_gain_ratio(gains, branch_counts) if criterion == "gain_ratio" else gains


def score_attributes(
    data: TrainingSet, rows: IndexArray, class_counts: ClassCounts, criterion: str
) -> tuple[FloatArray, Mapping[int, float]]:
    """Return each attribute's gain on `rows`, and each numeric attribute's best threshold."""
    if not len(data.numeric):  # as in the handout
        return score_categorical_attributes(data, rows, class_counts, criterion), NO_THRESHOLDS
    gains, thresholds = np.empty(len(data.values)), {}
    if len(data.categorical):
        gains[data.categorical] = score_categorical_attributes(data, rows, class_counts, criterion)
    for attributes in data.get_numeric_batches(rows):  # C4.5's extension: try every threshold
        sorted_values, counts, is_valid = data.count_classes_by_threshold(rows, attributes)
        threshold_gains = compute_gain(class_counts, counts, criterion)  # (attribute, threshold)
        # A threshold between two equal values is not valid. `.T` makes each attribute a column.
        best_indices = find_highest_gain(np.where(is_valid, threshold_gains, -np.inf).T)
        gain = threshold_gains[np.arange(len(attributes)), best_indices]
        if criterion == "gain_ratio":
            gain = compute_gain_ratio(gain, counts[:, :, np.arange(len(attributes)), best_indices])
        gains[attributes] = gain
        for index, attribute in enumerate(attributes.tolist()):
            thresholds[attribute] = compute_threshold(
                sorted_values[index], best_indices.item(index)
            )
    return gains, thresholds
