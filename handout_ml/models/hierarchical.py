"""The agglomerative hierarchical clustering estimator."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import pdist, squareform

from handout_ml.algorithms.linkage import (
    Merge,
    compute_linkage_distances,
    iterate_merges,
    label_clusters,
)
from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.distances import METRICS
from handout_ml.errors import InputError, check_count, check_option
from handout_ml.models.clusterer import MATRIX_METRICS
from handout_ml.models.distance_matrix import POINT_METRICS, DistanceClusterer
from handout_ml.numerics.batching import iterate_batches
from handout_ml.numerics.centers import find_nearest_center
from handout_ml.numerics.condensed_matrix import CondensedMatrix
from handout_ml.numerics.ties import TIE_TOLERANCE, argmin_with_tolerance
from handout_ml.validation import to_float_array

MAX_ROW_COUNT = 10_000  # their distances take 400 MB
LINKAGES = ("single", "complete", "average", "centroid", "ward")


def get_supported_linkages(metric: str) -> Sequence[str]:
    """Return the linkages that `metric` allows: centroid and Ward need Euclidean distances."""
    return LINKAGES if metric in ("euclidean", "precomputed") else LINKAGES[:3]


class HierarchicalClustering(DistanceClusterer):
    """A tree of clusters within clusters, built from the bottom up and cut into k.

    Parameters
    ----------
    k : the number of clusters to cut the tree into.
    linkage : the distance between two clusters. "single" is that of their nearest two objects,
        "complete" that of their farthest two, and "average" the mean over all pairs. "centroid" is
        the distance between their means, and "ward" is √(2 × the increase in the sum of squares if
        they merged). The last two need Euclidean distances.
    metric : "euclidean", "manhattan" or "chebyshev"; "precomputed" if X is a distance matrix, whole
        or as one triangle; or "similarity" if X is a matrix in which larger values mean nearer.
        With a matrix, a new row is its distances or similarities to the training objects.
    max_merges : stop after this many merges, even if more than k clusters are left.

    Attributes
    ----------
    merges_ : a row for each merge, in scipy's linkage format: two clusters, their distance (or
        similarity), and the new cluster's size. Objects are 0 to n − 1; merge i makes n + i.
    labels_ : each row's cluster, numbered in the order in which they first occur.
    n_clusters_ : k, or more if `max_merges` stopped the run.

    Of equally near pairs, the one with the earliest object merges first, and then the one whose
    other cluster has the earliest. There are exactly k clusters even if merges tie at the cut.
    The limit is 10,000 points, or a matrix of 5,000 objects.

    Examples
    --------
    >>> model = HierarchicalClustering(k=2, linkage="complete").fit([[0], [1], [5], [7]])
    >>> model.merges_[:, 2].tolist(), model.labels_.tolist()
    ([1.0, 2.0, 7.0], [0, 0, 1, 1])
    """

    source_functions = (iterate_merges, compute_linkage_distances)

    def __init__(
        self,
        k: int = 2,
        linkage: str = "single",
        metric: str = "euclidean",
        max_merges: int | None = None,
    ) -> None:
        self.k, self.linkage, self.metric, self.max_merges = k, linkage, metric, max_merges

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the objects of X. There are no known classes, so y is ignored."""
        check_option("linkage", self.linkage, LINKAGES)
        check_option("metric", self.metric, [*POINT_METRICS, *MATRIX_METRICS])
        if self.linkage not in get_supported_linkages(self.metric):
            raise InputError(
                f"linkage={self.linkage!r} needs Euclidean distances, but metric is "
                f"{self.metric!r}. Change the metric or the linkage."
            )
        if self.max_merges is not None:
            check_count("max_merges", self.max_merges)
        object_count = len(self.store_objects(X, MAX_ROW_COUNT))
        self.merge_records_ = list(self._iterate_merges(self._build_matrix()))
        self.merges_ = to_scipy_linkage(self.merge_records_, object_count)
        self.n_clusters_ = max(self.k, object_count - len(self.merges_))
        self.labels_ = self.cut_tree(self.n_clusters_)
        return self

    def cut_tree(self, cluster_count: int) -> IndexArray:
        """Return each object's cluster at the stage when `cluster_count` clusters are left."""
        object_count = len(self.rows_)
        return label_clusters(self.merge_records_[: object_count - cluster_count], object_count)

    def find_cut_interval(self, cluster_count: int) -> tuple[float, float] | None:
        """Return the two merge heights between which a horizontal cut leaves `cluster_count`.

        Return None if no merge is on one side of the cut, or if no such cut exists.
        """
        kept, undone = np.split(self.sign * self.merges_[:, 2], [len(self.rows_) - cluster_count])
        if not (len(kept) and len(undone)):
            return None
        lower, upper = kept.max(), undone.min()
        is_separated = upper - lower > TIE_TOLERANCE * abs(lower)
        return (self.sign * lower, self.sign * upper) if is_separated else None

    def steps(self) -> Iterator[tuple[Merge, FloatArray]]:
        """Replay each merge, with the matrix that it leaves. Clusters are in order of first row."""
        self.check_fitted()
        matrix = self._build_matrix()
        return ((merge, self.sign * matrix.to_square()) for merge in self._iterate_merges(matrix))

    def predict(self, X: Any) -> IndexArray:
        """Return the cluster of the training object nearest to each row."""
        rows = to_float_array(self.validate_query_table(X))
        if self.precomputed:
            return self.labels_[argmin_with_tolerance(self.compute_distances(rows))]
        return self.labels_[find_nearest_center(rows, self.rows_, self.metric)]

    def score(self, X: Any, y: Any = None) -> float:
        """Return minus the sum of each row's mean distance to the objects of its cluster."""
        rows, labels, total = to_float_array(self.validate_query_table(X)), self.predict(X), 0.0
        for batch in iterate_batches(len(rows), len(self.labels_)):
            is_same_cluster = labels[batch, None] == self.labels_
            total += self.compute_distances(rows[batch]).mean(axis=1, where=is_same_cluster).sum()
        return -float(total)

    def _build_matrix(self) -> CondensedMatrix:
        if self.precomputed:
            values = squareform(self.rows_, checks=False)
            values *= self.sign
        else:
            values = pdist(self.rows_, METRICS[self.metric])
        return CondensedMatrix(values, len(self.rows_))

    def _iterate_merges(self, matrix: CondensedMatrix) -> Iterator[Merge]:
        height = -np.inf
        for first, second, distance, size in islice(
            iterate_merges(matrix, self.linkage), self.max_merges
        ):
            # Only centroid linkage can merge lower than before; otherwise that is rounding error.
            height = distance if self.linkage == "centroid" else max(height, distance)
            yield Merge(first, second, self.sign * height, size)


def to_scipy_linkage(merges: Sequence[Merge], object_count: int) -> FloatArray:
    """Return the merges as a table in which objects are 0 to n − 1, and merge i makes n + i."""
    node_by_row, rows = list(range(object_count)), []
    for node, (first, second, height, size) in enumerate(merges, object_count):
        rows.append((node_by_row[first], node_by_row[second], height, size))
        node_by_row[first] = node
    table = np.array(rows, dtype=float).reshape(-1, 4)
    table[:, :2].sort()
    return table
