"""k-medoids: each cluster's centre is one of its objects. Only a distance matrix is needed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.numerics.medoid_costs import compute_addition_costs, compute_swap_costs
from handout_ml.numerics.ties import TIE_TOLERANCE, argmin_with_tolerance, is_minimum


class KMedoidsStep(NamedTuple):
    """One iteration of k-medoids. A medoid is given as its row in the distance matrix."""

    medoids: IndexArray  # before the iteration
    labels: IndexArray  # each object's cluster
    cost: float  # the sum of the distances from each object to its medoid
    swap_costs: FloatArray  # [cluster, candidate]: the cost with that object as its medoid
    new_medoids: IndexArray  # after the iteration

    @property
    def converged(self) -> bool:
        """Whether no medoid changed."""
        return np.array_equal(self.medoids, self.new_medoids)


def assign_to_medoids(distances: FloatArray, medoids: IndexArray) -> tuple[IndexArray, float]:
    """Return each object's nearest medoid, as a cluster index, and the cost."""
    labels = argmin_with_tolerance(distances[medoids], axis=0)
    labels[medoids] = range(len(medoids))  # even if two medoids are at distance 0
    return labels, float(distances[medoids].min(axis=0).sum())


def iterate_pam(distances: FloatArray, medoids: IndexArray) -> Iterator[KMedoidsStep]:
    """Yield each iteration of PAM: make the best swap, until no swap lowers the cost."""
    while True:
        labels, cost = assign_to_medoids(distances, medoids)  # step 2
        swap_costs = compute_swap_costs(distances, medoids, labels)  # step 3
        best = argmin_with_tolerance(swap_costs.ravel())  # the first of the lowest costs
        cluster, candidate = np.unravel_index(best, swap_costs.shape)  # flat index to 2-D index
        new_medoids = medoids.copy()
        if swap_costs[cluster, candidate] < cost * (1 - TIE_TOLERANCE):  # step 4
            new_medoids[cluster] = candidate
        step = KMedoidsStep(medoids, labels, cost, swap_costs, new_medoids)
        yield step
        if step.converged:
            return
        medoids = new_medoids


def iterate_alternating(distances: FloatArray, medoids: IndexArray) -> Iterator[KMedoidsStep]:
    """Yield each iteration of: assign the objects, then find the medoid of each cluster.

    Here `swap_costs` holds each member's total distance to its own cluster, and inf for the rest.
    """
    while True:
        labels, cost = assign_to_medoids(distances, medoids)
        swap_costs = np.full((len(medoids), len(labels)), np.inf)
        new_medoids = medoids.copy()
        for cluster, medoid in enumerate(medoids):
            is_member = labels == cluster
            for member in np.flatnonzero(is_member):
                swap_costs[cluster, member] = distances[member] @ is_member  # sum over the members
            is_best = is_minimum(swap_costs[cluster])  # a mask: True for each lowest total
            if not is_best[medoid]:
                new_medoids[cluster] = is_best.argmax()  # the first best member
        step = KMedoidsStep(medoids, labels, cost, swap_costs, new_medoids)
        yield step
        if step.converged:
            return
        medoids = new_medoids


def iterate_build(distances: FloatArray, k: int) -> Iterator[tuple[int, FloatArray]]:
    """Choose k initial medoids, one at a time. Yield each, with the cost of every candidate."""
    medoids: list[int] = []
    for _ in range(k):
        costs = compute_addition_costs(distances, medoids)
        medoids.append(int(argmin_with_tolerance(costs)))
        yield medoids[-1], costs
