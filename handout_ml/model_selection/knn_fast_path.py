"""Cross-validate kNN without refitting it. The predictions are the same.

The 15 nearest neighbours of a row include its nearest 1 to 14, so one search serves every k.
To leave a row out, it is enough to remove it from its own list of neighbours.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from handout_ml.algorithms.cross_validation import remove_own_row
from handout_ml.arrays import FloatArray, IndexArray, LabelArray
from handout_ml.errors import InputError
from handout_ml.model_selection.folds import Folds
from handout_ml.models.knn import KNN, KNNClassifier, KNNRegressor, check_k
from handout_ml.numerics.batching import MEMORY_BATCH_SIZE, map_batches_in_parallel
from handout_ml.numerics.candidates import MIN_PARALLEL_QUERIES
from handout_ml.numerics.neighbors import Neighbors, NeighborSearch

type NeighborBatches = Iterator[tuple[IndexArray, Neighbors]]  # test rows, and their neighbours


def has_fast_path(models: list[Any]) -> bool:
    """Return whether `models` are kNN models of this package that differ only in k."""
    if any(type(model) not in (KNNClassifier, KNNRegressor) for model in models):
        return False
    parameters = [(model.weights, model.metric, model.scale) for model in models]
    return parameters.count(parameters[0]) == len(parameters)


def predict_held_out_knn(
    models: list[Any], X: pd.DataFrame, y: pd.Series, folds: Folds
) -> list[LabelArray]:
    """Return each model's held-out prediction for every row."""
    k_values, largest_fold = [model.k for model in models], folds.sizes.argmax()
    try:
        for k in k_values:
            check_k(k, len(X) - folds.sizes[largest_fold])
    except InputError as error:
        raise InputError(f"With fold {folds.names[largest_fold]} held out: {error}") from None
    model = clone(models[0]).fit(X, y)
    dtype = np.intp if isinstance(model, KNNClassifier) else float
    predictions = np.empty((len(models), len(X)), dtype=dtype)
    for rows, neighbors in iterate_held_out_neighbors(model, folds, int(max(k_values))):
        for index, k in enumerate(k_values):
            predictions[index, rows] = model.predict_from_neighbors(neighbors.keep_nearest(k))
    return list(model.decode_predictions(predictions))


def iterate_held_out_neighbors(model: KNN, folds: Folds, k: int) -> NeighborBatches:
    """Yield the `k` nearest rows outside each row's fold, scaled without that fold."""
    if folds.is_leave_one_out:
        return _search_other_rows(model, k)
    row_count = len(model.points_)
    is_medium_sized = MIN_PARALLEL_QUERIES <= row_count <= MEMORY_BATCH_SIZE / k
    if not (is_medium_sized and model.search_.selector.uses_tree):
        return _search_folds(model, folds, k, slice(None))
    # Building a k-d tree uses one core, so each thread takes different folds.
    results = map_batches_in_parallel(
        lambda batch: list(_search_folds(model, folds, k, batch)), len(folds), 1
    )
    return chain.from_iterable(results)


def _search_folds(model: KNN, folds: Folds, k: int, fold_batch: slice) -> NeighborBatches:
    for training_rows, test_rows in map(folds.split, range(len(folds))[fold_batch]):
        points = model.points_[training_rows]
        search = NeighborSearch(points, k, model.metric, model.learn_scaling(points).spread)
        for batch, neighbors in search.iterate_nearest(model.points_[test_rows]):
            yield test_rows[batch], Neighbors(neighbors.distances, training_rows[neighbors.rows])


def _search_other_rows(model: KNN, k: int) -> NeighborBatches:
    rows, spreads = np.arange(len(model.points_)), _compute_leave_one_out_spreads(model)
    for batch, neighbors in model.build_search(k + 1).iterate_nearest(model.points_, spreads):
        yield rows[batch], remove_own_row(neighbors, rows[batch])


def _compute_leave_one_out_spreads(model: KNN) -> FloatArray | None:
    """For each row, return the spread of every column over all the other rows."""
    if model.effective_scale is None:
        return None
    points, n = model.points_, len(model.points_)
    spreads = np.tile(model.scaling_.spread, (n, 1))
    if model.scale == "zscore":
        z = model.scaling_.scale_points(points)
        variance_ratios = np.maximum(n / (n - 1) * (1 - z**2 / (n - 1)), 0)
        spreads *= np.where(np.ptp(points, axis=0) > 0, np.sqrt(variance_ratios), 1)
    # Only a column's minimum or maximum can change its range, or hold most of its variance.
    for row in {*points.argmin(axis=0), *points.argmax(axis=0)}:
        spreads[row] = model.learn_scaling(np.delete(points, row, axis=0)).spread
    return spreads
