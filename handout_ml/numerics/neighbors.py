"""Find the k nearest rows to each query. Of equally distant rows, the earlier one is nearer.

A fast method selects candidates for each query, which are then measured exactly and ranked. If
another row could still be among the nearest, the search repeats with more candidates. So the
method changes the running time, and never the result.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.errors import InputError
from handout_ml.numerics.batching import MEMORY_BATCH_SIZE, iterate_batches, map_batches_in_parallel
from handout_ml.numerics.candidates import CandidateSelector, concatenate_pairs
from handout_ml.numerics.ties import TIE_TOLERANCE
from handout_ml.validation import MAX_MAGNITUDE

ROUNDING_ERROR = 8 * np.finfo(float).eps  # of a distance, relative to the coordinates
MIN_MAGNITUDE = 1 / MAX_MAGNITUDE  # below this, a square underflows


class Neighbors(NamedTuple):
    """A row for each query, nearest neighbour first. Tied neighbours have identical distances."""

    distances: FloatArray
    rows: IndexArray

    def keep_nearest(self, k: int) -> Neighbors:
        """Return the first `k` neighbours of each query."""
        return Neighbors(self.distances[:, :k], self.rows[:, :k])


class NeighborSearch:
    """The k nearest of `points`, with the differences in each column divided by its `spread`."""

    def __init__(self, points: FloatArray, k: int, metric: str, spread: FloatArray) -> None:
        self.k, self.metric, self.spread = k, metric, spread
        self.rows = find_first_duplicates(points, k)
        self.points = points if len(self.rows) == len(points) else points[self.rows]
        self.is_scaled = bool((spread != 1).any())
        scaled_points = self.points / spread if self.is_scaled else self.points
        self.selector = CandidateSelector(scaled_points, metric)

    def find_nearest(self, queries: FloatArray) -> Neighbors:
        """Return the neighbours of all the queries."""
        return Neighbors(*concatenate_pairs(result for _, result in self.iterate_nearest(queries)))

    def iterate_nearest(
        self, queries: FloatArray, spreads: FloatArray | None = None
    ) -> Iterator[tuple[slice, Neighbors]]:
        """Yield the neighbours of one batch of queries at a time, which limits memory use.

        `spreads` gives each query its own scaling, as leave-one-out needs.
        """
        for batch in iterate_batches(len(queries), self.k + 1, MEMORY_BATCH_SIZE):
            distances, rows = self._search_batch(queries[batch], _select_rows(spreads, batch))
            yield batch, Neighbors(distances, self.rows.take(rows))

    def _search_batch(
        self, queries: FloatArray, spreads: FloatArray | None
    ) -> tuple[np.ndarray, ...]:
        def search_slice(batch: slice) -> Neighbors:
            return self._search_neighbors(queries[batch], _select_rows(spreads, batch), self.k + 1)

        query_size = (self.k + 1) * queries.shape[1]
        if self.selector.should_use_threads(len(queries)):
            self.selector.build_index()
            results = map_batches_in_parallel(search_slice, len(queries), query_size)
            return concatenate_pairs(results)
        batches = iterate_batches(len(queries), query_size, MEMORY_BATCH_SIZE)
        return concatenate_pairs(map(search_slice, batches))

    def _search_neighbors(
        self, queries: FloatArray, spreads: FloatArray | None, count: int
    ) -> Neighbors:
        """Rank `count` candidates for each query, and more where that is not conclusive."""
        row_count, column_count = self.points.shape
        scaled = queries / self.spread
        magnitudes = compute_norms(scaled if spreads is None else queries / spreads, "manhattan")
        if magnitudes.max() > column_count * MAX_MAGNITUDE:
            raise InputError("A query is too far outside the table to measure. Check its values.")
        rows, bounds = self.selector.select_candidates(scaled, count)
        differences = self.points.take(rows, axis=0)
        differences -= queries[:, None]
        if spreads is not None:
            differences /= spreads[:, None]
            bounds *= (self.spread / spreads).min(axis=1)
        elif self.is_scaled:
            differences /= self.spread
        distances = compute_norms(differences, self.metric)
        neighbors = sort_neighbors(distances, rows, magnitudes, column_count).keep_nearest(self.k)
        if rows.shape[1] < row_count:
            radii = neighbors.distances[:, -1]
            errors = (count + 2) * ROUNDING_ERROR * (magnitudes + column_count * radii)
            unresolved = np.flatnonzero(bounds <= radii + errors + MIN_MAGNITUDE)
            query_size = 3 * count * column_count
            for batch in iterate_batches(len(unresolved), query_size, MEMORY_BATCH_SIZE):
                indices = unresolved[batch]
                result = self._search_neighbors(
                    queries[indices], _select_rows(spreads, indices), 3 * count
                )
                neighbors.distances[indices], neighbors.rows[indices] = result
        return neighbors


def _select_rows(spreads: FloatArray | None, rows: slice | IndexArray) -> FloatArray | None:
    return None if spreads is None else spreads[rows]


def compute_norms(differences: FloatArray, metric: str) -> FloatArray:
    """Return the distance that each vector of `differences`, along the last axis, represents."""
    if metric == "euclidean":
        norms = np.sqrt(np.einsum("...i,...i", differences, differences))
        if (is_tiny := norms < MIN_MAGNITUDE).any():
            norms[is_tiny] = np.hypot.reduce(differences[is_tiny], axis=-1, initial=0)
        return norms
    if metric == "hamming":
        return np.count_nonzero(differences, axis=-1).astype(float)
    absolute = np.abs(differences)
    return np.einsum("...i->...", absolute) if metric == "manhattan" else absolute.max(axis=-1)


def sort_neighbors(
    distances: FloatArray, rows: IndexArray, magnitudes: FloatArray, column_count: int
) -> Neighbors:
    """Sort by distance, and by row where the distances differ only by rounding error.

    `magnitudes` is the size of each query's coordinates, with which rounding error grows.
    """
    is_unordered = distances[:, 1:] <= distances[:, :-1] * (1 + 2 * TIE_TOLERANCE)
    if is_unordered.any():  # the results of a k-d tree are mostly sorted already
        queries = np.flatnonzero(is_unordered.any(axis=1))
        order = distances[queries].argsort(axis=1)
        values, indices = (
            _reorder_rows(distances[queries], order),
            _reorder_rows(rows[queries], order),
        )
        previous = values[:, :-1]
        errors = ROUNDING_ERROR * (magnitudes[queries, None] + column_count * previous)
        is_tied = values[:, 1:] - previous <= np.minimum(TIE_TOLERANCE * previous, errors)
        if is_tied.any():
            values[:, 1:][is_tied] = 0
            values = np.maximum.accumulate(values, axis=1)  # a tie takes the previous distance
            indices = _reorder_rows(indices, np.lexsort((indices, values)))
        distances[queries], rows[queries] = values, indices
    return Neighbors(distances, rows)


def _reorder_rows(array: np.ndarray, order: IndexArray) -> np.ndarray:
    """Return `np.take_along_axis(array, order, axis=1)`, faster."""
    return array.take(order + order.shape[1] * np.arange(len(order))[:, None])


def find_first_duplicates(points: FloatArray, k: int) -> IndexArray:
    """Return the rows that can be among the k nearest: of identical rows, only the first `k`."""
    rows = np.arange(len(points))
    hashes = np.einsum("ij,j", points, np.sin(np.arange(points.shape[1]) + 1.0))
    sorted_hashes = np.sort(hashes)
    if not (sorted_hashes[k:] == sorted_hashes[:-k]).any():
        return rows
    order = hashes.argsort(kind="stable")
    sorted_points = points.take(order, axis=0)
    is_first = np.append(True, (sorted_points[1:] != sorted_points[:-1]).any(axis=1))
    earlier_duplicate_counts = rows - np.maximum.accumulate(rows * is_first)
    return np.sort(order[earlier_duplicate_counts < k])
