"""Cross-validation: predict every row once, with a model that was fitted without that row.

1. Divide the rows into folds. Leave-one-out has one row in each fold.
2. For each fold: fit a model to the rows of the other folds, and predict the rows of this fold.
3. Compare all the predictions with the actual values.

`fold_indices` gives the fold of each row, counted from 0.
"""

from collections.abc import Callable

import numpy as np

from handout_ml.arrays import IndexArray, LabelArray
from handout_ml.numerics.neighbors import Neighbors

# Fits a new model to the training rows, and returns its predictions for the test rows.
type FitAndPredict = Callable[[IndexArray, IndexArray], LabelArray]


def assign_consecutive_folds(row_count: int, fold_count: int) -> IndexArray:
    """Cut the rows into consecutive blocks. If the sizes differ, the first blocks are larger."""
    return np.sort(np.arange(row_count) % fold_count)


def assign_shuffled_folds(classes: IndexArray, fold_count: int, seed: int) -> IndexArray:
    """Assign the rows to folds at random, so that every fold gets its share of each class."""
    row_count = len(classes)
    order = np.random.RandomState(seed).permutation(row_count)  # the same in every numpy release
    order = order[classes[order].argsort(kind="stable")]  # one class after another
    fold_indices = np.empty(row_count, dtype=np.intp)
    fold_indices[order] = np.arange(row_count) % fold_count  # 0, 1, 2, 0, 1, 2, …
    return fold_indices


def split_rows(fold_indices: IndexArray, fold: int) -> tuple[IndexArray, IndexArray]:
    """Return the training rows (all the other folds) and the test rows (this fold)."""
    return np.flatnonzero(fold_indices != fold), np.flatnonzero(fold_indices == fold)


def predict_held_out(fold_indices: IndexArray, fit_and_predict: FitAndPredict) -> LabelArray:
    """Return a prediction for each row, from the model that was fitted without its fold."""
    rows, predictions = [], []
    for fold in range(fold_indices.max() + 1):
        training_rows, test_rows = split_rows(fold_indices, fold)
        rows.append(test_rows)
        predictions.append(fit_and_predict(training_rows, test_rows))
    row_order = np.concatenate(rows).argsort()
    return np.concatenate(predictions)[row_order]


def remove_own_row(neighbors: Neighbors, query_rows: IndexArray) -> Neighbors:
    """Leave-one-out for kNN with no refitting: remove each row from its own k + 1 neighbours."""
    is_other = neighbors.rows != query_rows[:, np.newaxis]
    # A row with over k earlier duplicates is not in its own list, so its last neighbour is removed.
    is_other[is_other.all(axis=1), -1] = False
    shape = len(query_rows), -1
    return Neighbors(
        neighbors.distances[is_other].reshape(shape), neighbors.rows[is_other].reshape(shape)
    )
