"""The k-medoids estimator."""

from collections.abc import Iterator
from itertools import islice
from numbers import Integral
from typing import Any, Self

import numpy as np

from handout_ml.algorithms.kmedoids import (
    KMedoidsStep,
    assign_to_medoids,
    iterate_alternating,
    iterate_build,
    iterate_pam,
)
from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.errors import InputError, check_count, check_option
from handout_ml.models.clusterer import check_distinct_rows
from handout_ml.models.distance_matrix import POINT_METRICS, DistanceClusterer
from handout_ml.numerics.ties import argmin_with_tolerance
from handout_ml.validation import find_name, get_row_names, to_float_array

MAX_ROW_COUNT = 8_000  # their distances take 512 MB
METHODS = {"pam": iterate_pam, "alternate": iterate_alternating}


class KMedoids(DistanceClusterer):
    """k clusters, each made of the objects nearest to one chosen object, its medoid.

    Parameters
    ----------
    k : the number of clusters, at most the number of distinct rows.
    metric : "euclidean", "manhattan" or "chebyshev"; or "precomputed" if X is a distance matrix,
        whole or as one triangle. A new row is then its distances to the training objects.
    init : "build" (PAM's greedy start), or the k initial rows: their names if those are text,
        or their indices counted from 0.
    method : "pam" makes the best swap of a medoid and another object in each iteration.
        "alternate" assigns the objects and then finds each cluster's medoid, like k-means.
    max_iter : stop after this many iterations.

    Attributes
    ----------
    medoid_indices_, labels_ : the medoids' indices counted from 0, and each row's cluster.
    cluster_centers_ : the medoids' rows of X.
    objective_ : the cost, which is the sum of the distances from each object to its medoid.
    start_, n_iter_ : the initial medoids, and the iterations, including the last, which changes
        no medoid.
    medoid_history_ : the initial medoids, then the medoids after each iteration.
    converged_ : False if `max_iter` stopped the run.

    An object equally near to two medoids joins the earlier cluster. Of equally good swaps, that of
    the earlier cluster is made, then that of the earlier row. A medoid is replaced only if the cost
    falls. The limit is 8,000 points, or a matrix of 5,000 objects.

    Examples
    --------
    >>> model = KMedoids(k=2).fit([[1], [2], [4], [20], [21], [29]])
    >>> model.cluster_centers_.tolist(), model.objective_
    ([[2.0], [21.0]], 12.0)
    """

    source_functions = (assign_to_medoids, iterate_pam, iterate_alternating)

    def __init__(
        self,
        k: int = 3,
        metric: str = "euclidean",
        init: Any = "build",
        method: str = "pam",
        max_iter: int = 2_000,
    ) -> None:
        self.k, self.metric, self.init = k, metric, init
        self.method, self.max_iter = method, max_iter

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the objects of X. There are no known classes, so y is ignored."""
        check_option("metric", self.metric, [*POINT_METRICS, "precomputed"])
        check_option("method", self.method, METHODS)
        check_count("max_iter", self.max_iter)
        rows = self.store_objects(X, MAX_ROW_COUNT)
        check_distinct_rows(rows, self.k)
        distances = self.compute_distances(rows)
        self.start_ = self._choose_start(distances)
        history = [self.start_, *(step.new_medoids for step in self._iterate_steps(distances))]
        self.medoid_history_, self.medoid_indices_ = np.array(history), history[-1]
        self.n_iter_, self.converged_ = len(history) - 1, np.array_equal(history[-2], history[-1])
        self.labels_, self.objective_ = assign_to_medoids(distances, self.medoid_indices_)
        self.cluster_centers_ = rows[self.medoid_indices_]
        return self

    def steps(self) -> Iterator[KMedoidsStep]:
        """Replay the iterations of the fit from `start_`."""
        self.check_fitted()
        return self._iterate_steps(self.compute_distances(self.rows_))

    def predict(self, X: Any) -> IndexArray:
        """Return the cluster of the medoid nearest to each row."""
        return argmin_with_tolerance(self.compute_medoid_distances(X))

    def score(self, X: Any, y: Any = None) -> float:
        """Return minus the cost of these rows, so that higher is better."""
        return -float(self.compute_medoid_distances(X).min(axis=1).sum())

    def compute_medoid_distances(self, X: Any) -> FloatArray:
        """Return the distances, indexed [row of X, cluster]."""
        rows = to_float_array(self.validate_query_table(X))
        return self.compute_distances(rows, self.medoid_indices_)

    def _iterate_steps(self, distances: FloatArray) -> Iterator[KMedoidsStep]:
        return islice(METHODS[self.method](distances, self.start_), self.max_iter)

    def _choose_start(self, distances: FloatArray) -> IndexArray:
        if not np.iterable(self.init) or isinstance(self.init, str):
            check_option("init", self.init, ["build"])
            return np.array([row for row, _ in iterate_build(distances, self.k)])
        rows = [self._find_row_index(row) for row in self.init]
        if len(rows) != self.k or len(set(rows)) != self.k:
            raise InputError(
                f"k is {self.k}, so init must name that many different rows, "
                f"but it is {self.init!r:.60}."
            )
        return np.array(rows)

    def _find_row_index(self, row: Any) -> int:
        if isinstance(row, str):
            names = [str(name) for name in get_row_names(self.X_)]
            return names.index(find_name(row, names, "row"))
        is_integer = isinstance(row, Integral) and not isinstance(row, bool)
        if not is_integer or not 0 <= row < len(self.X_):
            raise InputError(
                f"init holds {row!r}, which is not a row. Give each initial medoid as a row's "
                f"name, or as its index from 0 to {len(self.X_) - 1}."
            )
        return int(row)
