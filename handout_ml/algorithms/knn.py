"""k-nearest neighbours (kNN): predict a query from the k training rows that are nearest to it.

1. Measure the distance from the query to every training row.
2. Keep the k nearest rows.
3. Give each of these neighbours a weight.
4. For a class, take their vote. For a number, take their mean.

`numerics/neighbors.py` does steps 1 and 2, and returns `Neighbors`. Its two arrays, `distances`
and `rows`, have one row for each query and one column for each neighbour, nearest first.
"""

import numpy as np

from handout_ml.algorithms.voting import find_winner
from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.numerics.neighbors import Neighbors


def compute_neighbor_weights(distances: FloatArray, power: int) -> FloatArray:
    """Return weights in proportion to 1 / distance**power. Power 0 gives equal weights.

    The nearest neighbour gets weight 1. If its distance is 0, only rows at distance 0 count.
    """
    if power == 0:
        return np.ones(distances.shape)
    nearest = distances[:, :1]
    ratios = np.divide(nearest, distances, out=np.ones(distances.shape), where=distances > 0)
    return ratios**power


def count_votes(classes: IndexArray, weights: FloatArray, class_count: int) -> FloatArray:
    """Sum the neighbours' weights by class: a row for each query, a column for each class."""
    votes = np.zeros((len(classes), class_count), order="F")  # "F" changes only the speed
    queries = np.arange(len(classes))[:, np.newaxis]
    np.add.at(votes, (queries, classes), weights)  # each neighbour: votes[query, class] += weight
    return votes


def predict_classes(
    neighbors: Neighbors, row_classes: IndexArray, class_count: int, power: int
) -> IndexArray:
    """Return the class with the most votes among the neighbours of each query."""
    weights = compute_neighbor_weights(neighbors.distances, power)  # step 3
    votes = count_votes(row_classes[neighbors.rows], weights, class_count)  # step 4
    return find_winner(votes)


def predict_values(neighbors: Neighbors, row_values: FloatArray, power: int) -> FloatArray:
    """Return the weighted mean, Σwy / Σw, of the neighbours of each query."""
    weights = compute_neighbor_weights(neighbors.distances, power)  # step 3
    values = row_values[neighbors.rows]
    return (weights * values).sum(axis=1) / weights.sum(axis=1)  # step 4
