"""Select the rows and the query that a figure shows."""

from typing import Any

import numpy as np
import pandas as pd

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.figures.dispatch import View
from handout_ml.models.base import Classifier, Model, Regressor
from handout_ml.validation import (
    encode_labels,
    find_name,
    to_column,
    to_float_array,
    to_float_vector,
)


def get_rows(model: Any, view: View) -> tuple[pd.DataFrame, np.ndarray]:
    """Return the rows to draw, with their indices into `classes_` or else their target values."""
    is_classifier = hasattr(model, "classes_")
    return get_labelled_rows(model, view) if is_classifier else get_valued_rows(model, view)


def get_labelled_rows(model: Classifier, view: View) -> tuple[pd.DataFrame, IndexArray]:
    """Return the rows to draw for a classifier, and their indices into `classes_`."""
    if view.X is None:
        return model.X_, model.codes_
    table, labels = _get_view_rows(model, view)
    distinct_labels, codes = encode_labels(labels)
    classes = list(model.classes_)
    indices = [
        classes.index(find_name(label, classes, "class")) for label in distinct_labels.tolist()
    ]
    return table, np.array(indices)[codes]


def get_valued_rows(model: Regressor, view: View) -> tuple[pd.DataFrame, FloatArray]:
    """Return the rows to draw for a regressor, and their target values."""
    if view.X is None:
        return model.X_, model.values_
    table, values = _get_view_rows(model, view)
    return table, to_float_vector(values)


def get_query_point(model: Model, query: object) -> FloatArray | None:
    """Return the query's coordinates, or None if there is no query or it holds distances."""
    if query is None or getattr(model, "precomputed", False):
        return None
    return to_float_array(model.validate_query_row(query))[0]


def _get_view_rows(model: Model, view: View) -> tuple[pd.DataFrame, pd.Series]:
    """Return `view.X` and `view.y`, or the model's predictions if `view.y` is None."""
    table = model.validate_query_table(view.X)
    return table, to_column(model.predict(table) if view.y is None else view.y, len(table))
