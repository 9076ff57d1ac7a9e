"""The k-means estimator."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any, Self

import numpy as np

from handout_ml.algorithms.kmeans import (
    KMeansStep,
    init_kmeans_plus_plus,
    init_random,
    iterate_kmeans,
)
from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.errors import InputError, check_count, check_option, format_values
from handout_ml.models.clusterer import Clusterer, check_distinct_rows
from handout_ml.numerics.centers import (
    compute_center_distances,
    compute_cluster_means,
    find_nearest_center,
)
from handout_ml.numerics.ties import TIE_TOLERANCE
from handout_ml.validation import encode_labels, to_column, to_float_array

INITIALIZERS = {"k-means++": init_kmeans_plus_plus, "random": init_random}


class KMeans(Clusterer):
    """k clusters, each made of the objects nearest to its mean.

    Parameters
    ----------
    k : the number of clusters, at most the number of distinct rows.
    init : the initial centres: "k-means++" (random objects that are far apart), "random" (any k
        different objects), or a list of k centres.
    n_init : the number of random starts. The run with the lowest sum of squares is kept.
    random_state : the seed of those starts, or None for different starts in each fit.
    metric : "euclidean" or "manhattan". With either, a centre is the mean of its cluster.
    max_iter : stop after this many iterations.
    init_labels : an initial cluster for each row, instead of `init`. Their means are the initial
        centres, in the sorted order of the labels.
    empty_clusters : "restart" gives an empty cluster the object that is farthest from its own
        centre. "keep" leaves it empty, with its centre where it was.

    Attributes
    ----------
    cluster_centers_, labels_ : the centres, and the index of each row's nearest centre.
    objective_ : J, the sum of the distances from each object to its nearest centre.
    inertia_ : the sum of the squares of those distances.
    start_ : the initial centres of the run that was kept.
    n_iter_ : its iterations, including the last, in which no object changed cluster.
    converged_ : False if `max_iter` stopped it. The objects are then assigned once more, to the
        final centres, as in scikit-learn; `steps()` has the clusters of each iteration.

    An object equally near to two centres joins the earlier.

    Examples
    --------
    >>> model = KMeans(k=2, init=[[0], [1]]).fit([[0], [1], [10], [14]])
    >>> model.cluster_centers_.tolist(), model.objective_, model.inertia_
    ([[0.5], [12.0]], 5.0, 8.5)
    """

    source_functions = (iterate_kmeans,)

    def __init__(
        self,
        k: int = 3,
        init: Any = "k-means++",
        n_init: int = 10,
        random_state: int | None = 0,
        metric: str = "euclidean",
        max_iter: int = 2_000,
        init_labels: Any = None,
        empty_clusters: str = "restart",
    ) -> None:
        self.k, self.init, self.n_init, self.random_state = k, init, n_init, random_state
        self.metric, self.max_iter, self.init_labels = metric, max_iter, init_labels
        self.empty_clusters = empty_clusters

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the rows of X. There are no known classes, so y is ignored."""
        check_option("metric", self.metric, ["euclidean", "manhattan"])
        check_option("empty_clusters", self.empty_clusters, ["restart", "keep"])
        check_count("max_iter", self.max_iter)
        points = self.store_points(X)
        check_distinct_rows(points, self.k)
        self.start_labels_ = self._validate_init_labels()
        self.inertia_ = math.inf
        for start in self._choose_starts(points):
            iteration_count, last = deque(
                enumerate(self._iterate_steps(points, start), 1), maxlen=1
            )[0]
            centers, labels = last.new_centers, last.labels
            if not last.converged:
                labels = find_nearest_center(points, centers, self.metric)
            objective, inertia = self.compute_totals(points, centers, labels)
            if inertia < self.inertia_ * (1 - TIE_TOLERANCE):
                self.objective_, self.inertia_ = objective, inertia
                self.cluster_centers_, self.labels_ = centers, labels
                self.start_, self.n_iter_, self.converged_ = start, iteration_count, last.converged
        return self

    def steps(self) -> Iterator[KMeansStep]:
        """Replay the iterations of the fitted run from `start_`."""
        self.check_fitted()
        return self._iterate_steps(to_float_array(self.X_), self.start_)

    def predict(self, X: Any) -> IndexArray:
        """Return the cluster of the centre nearest to each row."""
        points = to_float_array(self.validate_query_table(X))
        return find_nearest_center(points, self.cluster_centers_, self.metric)

    def score(self, X: Any, y: Any = None) -> float:
        """Return minus the sum of squares of these rows, so that higher is better."""
        points = to_float_array(self.validate_query_table(X))
        return -self.compute_totals(points, self.cluster_centers_, self.predict(X))[1]

    def compute_totals(
        self, points: FloatArray, centers: FloatArray, labels: IndexArray
    ) -> tuple[float, float]:
        """Return J and the sum of squares of this assignment."""
        distances = compute_center_distances(points, centers, labels, self.metric)
        return float(distances.sum()), float(np.square(distances).sum())

    def _iterate_steps(self, points: FloatArray, start: FloatArray) -> Iterator[KMeansStep]:
        steps = iterate_kmeans(points, start, self.metric, self.start_labels_, self.empty_clusters)
        return islice(steps, self.max_iter)

    def _choose_starts(self, points: FloatArray) -> list[FloatArray]:
        check_count("n_init", self.n_init)
        if self.random_state is not None:
            check_count("random_state", self.random_state, minimum=0)
        if self.start_labels_ is not None:
            return [compute_cluster_means(points, self.start_labels_)]
        if not (self.init is None or isinstance(self.init, str)):
            return [self._validate_init_centers()]
        check_option("init", self.init, INITIALIZERS)
        rng = Random(None if self.random_state is None else int(self.random_state))
        return [INITIALIZERS[str(self.init)](points, self.k, rng) for _ in range(self.n_init)]

    def _validate_init_labels(self) -> IndexArray | None:
        if self.init_labels is None:
            return None
        if not isinstance(self.init, str):
            raise InputError("init and init_labels each give a start. Pass only one of them.")
        names, labels = encode_labels(to_column(self.init_labels, len(self.X_), "init_labels"))
        if len(names) != self.k:
            raise InputError(
                f"k is {self.k}, but the number of clusters in init_labels is {len(names)}: "
                f"{format_values(names)}. Set k={len(names)}, or correct the labels."
            )
        return labels

    def _validate_init_centers(self) -> FloatArray:
        init = self.init
        if self.n_features_in_ == 1 and np.asarray(init, dtype=object).ndim == 1:
            init = [[value] if np.isscalar(value) else value for value in init]
        try:
            centers = to_float_array(self.validate_query_table(init)).copy()
        except InputError as error:
            raise InputError(f"init must be a table with a row for each centre. {error}") from None
        if len(centers) != self.k:
            raise InputError(
                f"k is {self.k}, but the number of centres in init is {len(centers)}. "
                f"Set k={len(centers)}, or give one centre for each cluster."
            )
        return centers
