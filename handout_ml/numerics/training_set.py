"""The rows that a decision tree learns from, with fast class counts for candidate splits."""

import math
from bisect import bisect_right
from functools import cached_property

import numpy as np

from handout_ml.arrays import BoolArray, EncodedArray, FloatArray, IndexArray
from handout_ml.numerics.batching import CACHE_BATCH_SIZE, iterate_batches

MAX_DENSE_CATEGORIES = 256  # with more, small nodes count only the categories that they contain

type ClassCounts = tuple[float, ...]  # the number of rows of each class


class TrainingSet:
    """`values` is attributes × rows: a number (NaN if missing), or the index of a category.

    `category_counts` has each attribute's number of categories, or 0 if it is numeric. `labels`
    has each row's class index, and `weights` the number of times that the row counts.
    """

    def __init__(
        self,
        values: EncodedArray,
        category_counts: IndexArray,
        labels: IndexArray,
        class_count: int,
        weights: FloatArray,
    ) -> None:
        self.values, self.category_counts = values, category_counts
        self.labels, self.class_count, self.weights = labels, class_count, weights
        self.rows: IndexArray = weights.nonzero()[0]
        self.categorical = category_counts.nonzero()[0]
        self.numeric = (category_counts == 0).nonzero()[0]
        self._count_shape = (class_count, int(category_counts.max()), len(self.categorical))

    def replace_weights(self, weights: FloatArray) -> TrainingSet:
        """Return the same rows with other `weights`."""
        return TrainingSet(
            self.values, self.category_counts, self.labels, self.class_count, weights
        )

    def count_classes(self, rows: IndexArray) -> ClassCounts:
        """Return the count of each class among `rows`."""
        if len(rows) == 1:  # the commonest leaf of a large tree
            counts, row = [0.0] * self.class_count, rows.item()
            counts[self.labels.item(row)] = self.weights.item(row)
            return tuple(counts)
        weights = self.weights[rows] if self._is_weighted else None
        return tuple(np.bincount(self.labels[rows], weights, self.class_count).tolist())

    def count_classes_by_category(self, rows: IndexArray) -> FloatArray:
        """Return the counts among `rows`, as classes × branches × categorical attributes."""
        shape = self._count_shape
        if shape[1] > MAX_DENSE_CATEGORIES and shape[1] > len(rows):
            columns = self.values[np.ix_(self.categorical, rows)]
            categories = np.array([np.unique_inverse(column).inverse_indices for column in columns])
            shape = (shape[0], len(rows), shape[2])
            cells = _get_cell_indices(self.labels[rows], categories, shape)
        elif len(rows) > 2 * self._batch_row_count:  # in halves, to keep the temporary arrays small
            first, second = map(self.count_classes_by_category, np.array_split(rows, 2))
            return first + second
        else:
            cells = self._cell_indices.take(rows, axis=0)
        weights = self.weights[rows].repeat(shape[2]) if self._is_weighted else None
        counts = np.bincount(cells.ravel(), weights, math.prod(shape))
        return counts.astype(float, copy=False).reshape(shape)

    def count_classes_by_threshold(
        self, rows: IndexArray, attributes: IndexArray
    ) -> tuple[FloatArray, FloatArray, BoolArray]:
        """Sort `rows` by each of `attributes`, and count the classes around every candidate.

        Candidate i is the threshold just before sorted value i. The three results are:

        - the sorted values, as attributes × rows, with NaN last;
        - the counts, as classes × branches × attributes × candidates. The branches are "at most",
          "above" and, if any value is NaN, "missing";
        - whether each candidate divides the rows. Candidate 0 divides known from missing values.
        """
        values = self.values[attributes[:, np.newaxis], rows]
        weights = self._class_weights.take(rows, axis=1).take(values.argsort(), axis=1)
        values.sort()
        has_missing = np.isnan(values[:, -1])
        branch_count = 3 if np.count_nonzero(has_missing) else 2
        counts = np.zeros((self.class_count, branch_count, *values.shape))
        is_valid = np.zeros(values.shape, dtype=bool)
        np.less(values[:, :-1], values[:, 1:], out=is_valid[:, 1:])
        if branch_count == 3:
            is_missing = np.isnan(values)
            counts[:, 2] = (weights * is_missing).sum(axis=-1, keepdims=True)
            weights *= ~is_missing
            is_valid[:, 0] = has_missing & ~is_missing[:, 0]
        np.add.accumulate(weights[..., :-1], axis=-1, out=counts[:, 0, :, 1:])
        np.add.accumulate(weights[..., ::-1], axis=-1, out=counts[:, 1, :, ::-1])
        return values, counts, is_valid

    def get_numeric_batches(self, rows: IndexArray) -> list[IndexArray]:
        """Group the numeric attributes so that each group's counts on `rows` fit in the cache."""
        batches = iterate_batches(len(self.numeric), 2 * self.class_count * len(rows))
        return [self.numeric[batch] for batch in batches]

    @cached_property
    def _batch_row_count(self) -> int:
        """The rows that fit in the cache, but never so few that a batch omits absent categories."""
        class_count, branch_count, attribute_count = self._count_shape
        return max(CACHE_BATCH_SIZE // attribute_count, class_count * branch_count)

    @cached_property
    def _is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @cached_property
    def _cell_indices(self) -> IndexArray:
        shape = self._count_shape
        cells = np.empty((len(self.labels), shape[2]), np.min_scalar_type(math.prod(shape)))
        for batch in iterate_batches(*cells.shape):
            categories = self.values[self.categorical, batch].astype(np.intp)
            cells[batch] = _get_cell_indices(self.labels[batch], categories, shape)
        return cells

    @cached_property
    def _class_weights(self) -> FloatArray:
        return self.weights * (self.labels == np.arange(self.class_count)[:, np.newaxis])


def _get_cell_indices(
    labels: IndexArray, categories: IndexArray, shape: tuple[int, int, int]
) -> IndexArray:
    """Return rows × attributes: the flat index, in counts of `shape`, that each value adds to."""
    _, category_count, attribute_count = shape
    cells = np.add(categories.T, labels[:, np.newaxis] * category_count, order="C")
    cells *= attribute_count
    cells += np.arange(attribute_count)
    return cells


def compute_threshold(sorted_values: FloatArray, candidate: int) -> float:
    """Return the midpoint just before `sorted_values[candidate]`, or −∞ for candidate 0.

    It is rounded to 15 digits, so 0.1 and 0.7 give 0.4 and not 0.39999999999999997.
    """
    if candidate == 0:
        return -math.inf
    low, high = sorted_values.item(candidate - 1), sorted_values.item(candidate)
    midpoint = round((low + high) / 2, 14 - math.floor(math.log10(max(-low, high))))
    return midpoint if low <= midpoint < high else low


def group_rows(rows: IndexArray, categories: EncodedArray) -> dict[int, IndexArray]:
    """Map each index that occurs in `categories` to its rows, in increasing order of index."""
    order = categories.argsort(kind="stable")
    sorted_rows, sorted_keys = rows[order], categories[order].tolist()
    groups, start = {}, 0
    while start < len(rows):
        key = sorted_keys[start]
        end = bisect_right(sorted_keys, key, start)
        groups[int(key)], start = sorted_rows[start:end], end
    return groups
