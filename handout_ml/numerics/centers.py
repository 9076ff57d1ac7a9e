"""Nearest centres and cluster means: the two primitives of a k-means iteration."""

import numpy as np
from scipy.spatial.distance import cdist

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.distances import compute_pairwise_distances
from handout_ml.numerics.batching import iterate_batches
from handout_ml.numerics.ties import TIE_TOLERANCE, argmin_with_tolerance

MIN_INCREMENTAL_SIZE = 20_000  # points × centres: below this, recomputing everything is faster
MAX_CANCELLATION = 1e4  # the largest ratio of a subtracted value to the remaining sum


def find_nearest_center(
    points: FloatArray, centers: FloatArray, metric: str = "euclidean"
) -> IndexArray:
    """Return the index of each point's nearest centre: the lowest index, if several tie."""
    labels = np.empty(len(points), np.intp)
    for batch in iterate_batches(len(points), len(centers)):
        distances = compute_pairwise_distances(centers, points[batch], metric)
        labels[batch] = argmin_with_tolerance(distances, axis=0)
    return labels


def compute_squared_distances(centers: FloatArray, points: FloatArray) -> FloatArray:
    """Return the squared Euclidean distances, indexed [centre, point]."""
    return cdist(centers, points, "sqeuclidean")


def compute_center_distances(
    points: FloatArray, centers: FloatArray, labels: IndexArray, metric: str = "euclidean"
) -> FloatArray:
    """Return the Euclidean or Manhattan distance from each point to its own cluster's centre."""
    distances = np.empty(len(points))
    for batch in iterate_batches(*points.shape):
        differences = points[batch] - centers.take(labels[batch], axis=0)
        if metric == "manhattan":
            distances[batch] = np.abs(differences).sum(axis=1)
        else:
            distances[batch] = np.sqrt(np.einsum("ij,ij->i", differences, differences))
    return distances


def compute_cluster_means(points: FloatArray, labels: IndexArray) -> FloatArray:
    """Return `points[labels == cluster].mean(axis=0)` for each cluster. None may be empty."""
    sizes = np.bincount(labels)
    return _sum_by_cluster(points, labels, len(sizes)) / sizes[:, None]


def _sum_by_cluster(points: FloatArray, labels: IndexArray, k: int) -> FloatArray:
    sums = np.zeros((k, points.shape[1]))
    for batch in iterate_batches(len(points), max(sums.shape)):
        sums += (labels[batch] == np.arange(k)[:, None]).astype(float) @ points[batch]
    return sums


class ClusterMeans:
    """`compute_cluster_means` for fixed points, updated from only the rows that changed cluster."""

    def __init__(self, points: FloatArray, k: int) -> None:
        self.points, self.k = points, k
        self.labels = np.full(len(points), -1)

    def move_centers(self, centers: FloatArray, labels: IndexArray) -> FloatArray:
        """Return the mean of each cluster. An empty cluster keeps its row of `centers`."""
        if len(labels) * self.k <= MIN_INCREMENTAL_SIZE or not self._update_sums(labels):
            self.sums = _sum_by_cluster(self.points, labels, self.k)
            self.sizes = np.bincount(labels, minlength=self.k)
        self.labels, sizes = labels, self.sizes[:, None]
        return np.divide(self.sums, sizes, out=centers.astype(float), where=sizes > 0)

    def _update_sums(self, labels: IndexArray) -> bool:
        """Move the changed rows between the sums. Return False if that is slow or loses digits."""
        rows, k = np.flatnonzero(labels != self.labels), self.k
        if len(rows) > len(labels) / 2:
            return False
        points, old_labels, new_labels = self.points[rows], self.labels[rows], labels[rows]
        removed = _sum_by_cluster(points, old_labels, k)
        self.sums += _sum_by_cluster(points, new_labels, k) - removed
        self.sizes += np.bincount(new_labels, minlength=k) - np.bincount(old_labels, minlength=k)
        return bool((np.abs(removed) <= MAX_CANCELLATION * np.abs(self.sums)).all())


class NearestCenterSearch:
    """`find_nearest_center` for fixed points and moving centres, with identical results.

    A point's margin is a lower bound on its distance to any other centre minus its
    distance to its own. By the triangle inequality, an iteration reduces a margin by at most
    the two largest centre shifts. Only points whose margin has reached 0 are measured again.
    """

    def __init__(self, points: FloatArray, k: int, metric: str) -> None:
        self.points, self.metric = points, metric
        self.uses_bounds = metric == "euclidean" and len(points) * k > MIN_INCREMENTAL_SIZE
        self.labels = np.zeros(len(points), np.intp)
        self.margins = np.zeros(len(points))
        self.previous_centers: FloatArray | None = None

    def find_nearest(self, centers: FloatArray) -> IndexArray:
        """Return the index of each point's nearest centre."""
        if not self.uses_bounds:
            return find_nearest_center(self.points, centers, self.metric)
        if self.previous_centers is not None:
            shifts = np.linalg.norm(centers - self.previous_centers, axis=1)
            self.margins -= np.sort(shifts)[-2:].sum()
        self.previous_centers = centers
        stale = np.flatnonzero(self.margins <= 0)
        for batch in iterate_batches(len(stale), max(centers.shape)):
            rows = stale[batch]
            points = self.points.take(rows, axis=0)
            self.labels[rows], self.margins[rows] = _estimate_nearest_center(points, centers)
        uncertain = stale[self.margins[stale] <= 0]
        self.labels[uncertain] = find_nearest_center(self.points[uncertain], centers)
        return self.labels.copy()


def _estimate_nearest_center(
    points: FloatArray, centers: FloatArray
) -> tuple[IndexArray, FloatArray]:
    """Return labels and margins from |x − z|² = |x|² − 2 x·z + |z|², which is one matrix product.

    The margins allow for its rounding error, so a label is exact where its margin is positive.
    """
    points, centers = points - centers[0], centers - centers[0]
    point_norms = np.einsum("ij,ij->i", points, points)
    scores = (-2 * centers) @ points.T
    scores += np.einsum("ij,ij->i", centers, centers)[:, None]
    own_scores = scores.min(axis=0)
    clusters = np.arange(len(centers), dtype=np.min_scalar_type(len(centers)))[:, None]
    labels = ((scores == own_scores) * clusters).max(axis=0).astype(np.intp)  # a faster argmin
    scores.put(labels * len(points) + np.arange(len(points)), np.inf)
    error = 4 * TIE_TOLERANCE * (3 * point_norms + own_scores)
    to_own = np.sqrt(point_norms + own_scores + error)
    to_other = np.sqrt(np.maximum(point_norms + scores.min(axis=0) - error, 0))
    return labels, to_other - to_own
