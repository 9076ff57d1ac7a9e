import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from handout_ml.algorithms.kmeans import iterate_kmeans
from handout_ml.numerics.centers import ClusterMeans

TRANSFORMS = {
    "ties on a grid": lambda X: np.round(3 * X),
    "timestamps": lambda X: np.round(5 * X) + 1_700_000_000,
    "tiny": lambda X: X * 1e-60,
    "huge": lambda X: X * 1e100,
    "tight groups far apart": lambda X: X + 1e6 * (np.arange(len(X)) % 2)[:, None],
    "an outlier": lambda X: np.vstack([X, [[1e12, 0]]]),
    "an extreme outlier": lambda X: np.vstack([X, [[1e40, 0]]]),
    "an outlier as the first centre": lambda X: np.vstack([[[1e12, 0]], X]),
}


@pytest.mark.parametrize("name", TRANSFORMS)
def test_incremental_updates_change_no_iteration(name):
    X = TRANSFORMS[name](np.random.default_rng(0).normal(size=(4_000, 2)))
    start = pd.DataFrame(X).drop_duplicates().to_numpy()[:7]
    for step in iterate_kmeans(X, start, "euclidean"):
        distances = cdist(X, step.centers)
        labels = np.argmax(distances <= distances.min(1, keepdims=True) * (1 + 1e-10), axis=1)
        labels[list(step.restarts.values())] = list(step.restarts)
        assert_array_equal(step.labels, labels)
        means = [X[labels == cluster].mean(axis=0) for cluster in range(7)]
        assert_allclose(step.new_centers, means, rtol=1e-13, atol=1e-9 * X[1:100].std(axis=0).min())


def test_a_mean_is_exact_after_a_huge_value_leaves_its_cluster():
    points, labels = np.ones((20_000, 1)), np.arange(20_000) % 2
    points[0] = 1e30
    means = ClusterMeans(points, 2)
    centers = means.move_centers(np.zeros((2, 1)), labels)
    assert means.move_centers(centers, np.append(1, labels[1:]))[0] == 1


@pytest.mark.parametrize("row_count", [10, 20_000])
def test_a_cluster_that_becomes_empty_keeps_its_center(row_count):
    points = np.arange(row_count, dtype=float)[:, None]
    means = ClusterMeans(points, 2)
    centers = means.move_centers(np.zeros((2, 1)), (points[:, 0] < 3).astype(np.intp))
    centers = means.move_centers(centers, np.zeros(row_count, np.intp))
    assert centers.tolist() == [[(row_count - 1) / 2], [1]]
