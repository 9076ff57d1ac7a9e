"""Select the rows that may be nearest to each query. `neighbors.py` ranks them exactly."""

from collections.abc import Iterable
from functools import cached_property, partial

import numpy as np
from scipy.spatial import KDTree

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.distances import compute_pairwise_distances, count_mismatches
from handout_ml.numerics.batching import CACHE_BATCH_SIZE, MEMORY_BATCH_SIZE, iterate_batches

MAX_DIRECT_PAIRS = 2_000  # up to this many (query, row) pairs, measuring them all is fastest
MAX_TREE_COLUMNS = 10  # with more columns, a k-d tree excludes too few rows
MIN_PARALLEL_QUERIES, MIN_PARALLEL_TERMS = 1_000, 10**7  # for threads: with a tree, and without
SAMPLE_RATIO = 12  # one row in this many sets the threshold for the rest
MAX_PRODUCT_QUERIES = 500  # in one matrix product
GROUP_SIZE = 32  # scores that are represented by their minimum
MINKOWSKI_POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}

# For each query: the candidate rows, and a lower bound on the distance to any other row.
type Candidates = tuple[IndexArray, FloatArray]


def concatenate_pairs(pairs: Iterable[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, ...]:
    """Concatenate the first arrays of `pairs`, and the second arrays."""
    return tuple(map(np.concatenate, zip(*pairs, strict=True)))


class CandidateSelector:
    """Select candidates by a k-d tree, a matrix product or direct measurement."""

    def __init__(self, points: FloatArray, metric: str) -> None:
        self.points, self.metric = points, metric
        self.uses_tree = points.shape[1] <= MAX_TREE_COLUMNS and metric in MINKOWSKI_POWERS

    def select_candidates(self, queries: FloatArray, count: int) -> tuple[np.ndarray, ...]:
        """Return `Candidates`, with `count` rows for each query, or all rows if there are fewer."""
        row_count = len(self.points)
        if count >= row_count:
            return np.tile(np.arange(row_count), (len(queries), 1)), np.full(len(queries), np.inf)
        method, query_size = self._select_directly, row_count
        if len(queries) * row_count > MAX_DIRECT_PAIRS and 4 * count <= row_count:
            if self.uses_tree:
                return self._select_by_tree(queries, count)
            if self.metric == "euclidean":
                method = self._select_by_product
                min_size = MEMORY_BATCH_SIZE // MAX_PRODUCT_QUERIES
                query_size = max(row_count // SAMPLE_RATIO, count * SAMPLE_RATIO, min_size)
        batches = iterate_batches(len(queries), query_size, MEMORY_BATCH_SIZE)
        return concatenate_pairs(method(queries[batch], count) for batch in batches)

    def should_use_threads(self, query_count: int) -> bool:
        """Return whether threads make a search for `query_count` queries faster."""
        if self.uses_tree:
            return query_count >= MIN_PARALLEL_QUERIES
        return query_count * self.points.size >= MIN_PARALLEL_TERMS

    def build_index(self) -> None:
        """Build the tree or the factors now, so that each thread does not build its own."""
        if self.uses_tree:
            _ = self._tree
        elif self.metric == "euclidean":
            _ = self._factors

    def _select_directly(self, queries: FloatArray, count: int) -> Candidates:
        if self.metric == "hamming":
            return find_smallest(count_mismatches(queries, self.points), count)
        return find_smallest(compute_pairwise_distances(queries, self.points, self.metric), count)

    def _select_by_tree(self, queries: FloatArray, count: int) -> Candidates:
        query_tree = partial(self._tree.query, k=count, p=MINKOWSKI_POWERS[self.metric])
        if len(queries) < MIN_PARALLEL_QUERIES:
            distances, rows = query_tree(queries)
            return rows, distances[:, -1]
        # Nearby queries visit the same leaves, so this order makes better use of the CPU cache.
        order = _build_tree(queries, leaf_size=max(32, len(queries) // 256)).indices
        distances, rows = query_tree(queries.take(order, axis=0))
        inverse_order = np.empty_like(order)
        inverse_order[order] = np.arange(len(order))
        return rows.take(inverse_order, axis=0), distances[inverse_order, -1]

    @cached_property
    def _tree(self) -> KDTree:
        return _build_tree(self.points, leaf_size=32)

    def _select_by_product(self, queries: FloatArray, count: int) -> Candidates:
        """Use |q − p|² = |q|² − 2 q·p + |p|², which is one matrix product for all the pairs."""
        center, unit, permutation, right = self._factors
        normalized = np.clip((queries - center) / unit, -1e6, 1e6)  # still gives a lower bound
        left = np.ones((len(queries), right.shape[1]), np.float32)
        np.multiply(normalized, -2, out=left[:, :-1])
        indices, bounds = find_smallest_products(left, right, count)
        bounds += _underestimate_squared_norms(normalized)
        return permutation[indices], unit * np.sqrt(np.maximum(bounds, 0))

    @cached_property
    def _factors(self) -> tuple[FloatArray, float, IndexArray, np.ndarray]:
        """The points, shuffled and normalized for single precision, each followed by its |p|²."""
        center = np.median(self.points[:: len(self.points) // 50 + 1], axis=0)
        unit = np.abs([self.points.min(axis=0), self.points.max(axis=0)] - center).max() or 1.0
        permutation = np.random.default_rng(0).permutation(len(self.points))
        right = np.empty((len(self.points), len(center) + 1), dtype=np.float32)
        for batch in iterate_batches(*right.shape):
            normalized = (self.points.take(permutation[batch], axis=0) - center) / unit
            right[batch, :-1] = normalized
            right[batch, -1] = _underestimate_squared_norms(normalized)
        return center, unit, permutation, right


def _build_tree(points: FloatArray, leaf_size: int) -> KDTree:
    """Split at midpoints, which is faster to build than splitting at medians."""
    return KDTree(points, leaf_size, balanced_tree=False, compact_nodes=False)


def _underestimate_squared_norms(points: FloatArray) -> FloatArray:
    """Return each |p|², less the most that single precision can add to a squared distance."""
    relative_error = 2 * (points.shape[1] + 4) * float(np.finfo(np.float32).eps)
    return np.einsum("ij,ij->i", points, points) * (1 - relative_error) - 1e-30


def find_smallest_products(left: np.ndarray, right: np.ndarray, count: int) -> Candidates:
    """Return `find_smallest(left @ right.T, count)` without storing the whole product.

    The first rows of `right` are a random sample. They set a threshold that few other rows pass.
    """
    sample_size, queries = max(len(right) // SAMPLE_RATIO, count), np.arange(len(left))
    scores = left @ right[:sample_size].T
    best, thresholds = find_smallest(scores, count)
    passed = [(queries.repeat(count), best.ravel(), scores[queries[:, None], best].ravel())]
    for batch in iterate_batches(len(right) - sample_size, len(left), 8 * CACHE_BATCH_SIZE):
        scores = left @ right[sample_size:][batch].T
        cells = np.flatnonzero(scores < thresholds.astype(np.float32)[:, None])
        owners, indices = np.divmod(cells, scores.shape[1])
        passed.append((owners, indices + sample_size + batch.start, scores.take(cells)))
    owners, indices, scores = map(np.concatenate, zip(*passed, strict=True))
    order = scores.argsort()
    order = order[owners[order].astype(np.uint16).argsort(kind="stable")]  # by query, then score
    selected = order[owners[order].searchsorted(queries)[:, None] + np.arange(count)]
    return indices[selected], scores[selected[:, -1]].astype(float)


def find_smallest(scores: np.ndarray, count: int) -> Candidates:
    """Return the indices of the `count` smallest scores in each row, and the largest of those."""
    row_count, column_count = scores.shape
    rows, group_count = np.arange(row_count)[:, None], column_count // GROUP_SIZE
    if group_count < 4 * count:
        indices = scores.argpartition(count - 1, axis=1)[:, :count]
    else:
        # A minimum costs far less than a partition, so first find the groups with small minima.
        grouped_count = group_count * GROUP_SIZE
        minima = scores[:, :grouped_count].reshape(row_count, GROUP_SIZE, group_count).min(axis=1)
        groups, _ = find_smallest(minima, count)
        members = (groups[:, :, None] + group_count * np.arange(GROUP_SIZE)).reshape(row_count, -1)
        remainder = np.tile(np.arange(grouped_count, column_count), (row_count, 1))
        indices = np.hstack([members, remainder])
        order = scores.take(indices + column_count * rows).argpartition(count - 1, axis=1)
        indices = indices[rows, order[:, :count]]
    return indices, scores[rows[:, 0], indices[:, -1]].astype(float)
