"""k-means: assign each object to its nearest centre, then move each centre to its objects' mean."""

import math
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.numerics.centers import (
    ClusterMeans,
    NearestCenterSearch,
    compute_center_distances,
    compute_squared_distances,
)
from handout_ml.numerics.ties import argmax_with_tolerance, argmin_with_tolerance


class KMeansStep(NamedTuple):
    """One iteration of k-means."""

    centers: FloatArray  # before the iteration
    labels: IndexArray  # each object's cluster
    new_centers: FloatArray  # after the iteration
    restarts: dict[int, int]  # the row that was moved into each empty cluster
    converged: bool  # no object changed cluster


def iterate_kmeans(
    points: FloatArray,
    centers: FloatArray,
    metric: str,
    old_labels: IndexArray | None = None,
    empty_clusters: str = "restart",
) -> Iterator[KMeansStep]:
    """Yield each iteration from the initial `centers`, until no object changes cluster."""
    search = NearestCenterSearch(points, len(centers), metric)
    means = ClusterMeans(points, len(centers))
    converged = False
    while not converged:
        labels = search.find_nearest(centers)  # step 3
        restarts = {}
        if empty_clusters == "restart":  # otherwise, a centre with no objects does not move
            restarts = fill_empty_clusters(points, centers, labels, metric)  # modifies labels
        new_centers = means.move_centers(centers, labels)  # step 4
        converged = old_labels is not None and np.array_equal(labels, old_labels)  # step 5
        yield KMeansStep(centers, labels, new_centers, restarts, converged)
        old_labels, centers = labels, new_centers


def fill_empty_clusters(
    points: FloatArray, centers: FloatArray, labels: IndexArray, metric: str
) -> dict[int, int]:
    """Move the object farthest from its centre into each empty cluster, by changing `labels`."""
    restarts = {}
    sizes = np.bincount(labels, minlength=len(centers))
    for cluster in np.flatnonzero(sizes == 0).tolist():
        distances = compute_center_distances(points, centers, labels, metric)
        candidates = np.flatnonzero(np.bincount(labels)[labels] > 1)  # not alone in a cluster
        row = int(candidates[argmax_with_tolerance(distances[candidates])])
        labels[row], restarts[cluster] = cluster, row
    return restarts


def init_random(points: FloatArray, k: int, rng: Random) -> FloatArray:
    """Choose k different points at random."""
    rows = [int(rng.random() * len(points))]
    weights = np.ones(len(points))
    while len(rows) < k:
        weights[(points == points[rows[-1]]).all(axis=1)] = 0  # also excludes its duplicates
        rows.append(sample_rows(weights, 1, rng)[0])
    return points[rows]


def init_kmeans_plus_plus(points: FloatArray, k: int, rng: Random) -> FloatArray:
    """Choose k points, each with a probability proportional to its squared distance to a centre.

    A few candidates are sampled for each centre. The one with the lowest sum of squares is kept.
    """
    rows = [int(rng.random() * len(points))]
    squared_distances = compute_squared_distances(points[rows], points)[0]  # to the nearest centre
    while len(rows) < k:
        candidates = sample_rows(squared_distances, 2 + int(math.log(k)), rng)
        to_candidates = compute_squared_distances(points[candidates], points)
        updated = np.minimum(squared_distances, to_candidates)
        best = argmin_with_tolerance(updated.sum(axis=1))
        rows.append(int(candidates[best]))
        squared_distances = updated[best]
    return points[rows]


def sample_rows(weights: FloatArray, count: int, rng: Random) -> IndexArray:
    """Sample `count` row indices, with probabilities proportional to `weights`."""
    totals = weights.cumsum()
    return totals[:-1].searchsorted([rng.random() * totals[-1] for _ in range(count)], "right")
