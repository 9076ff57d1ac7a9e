"""What every model shares: it stores its training table, and matches new rows to it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.errors import InputError
from handout_ml.validation import (
    encode_labels,
    has_column_names,
    match_columns,
    to_column,
    to_float_vector,
    to_table,
)


class Model(BaseEstimator):
    """A scikit-learn estimator that keeps its training table as `X_`, for `explain` and `plot`."""

    # Jupyter shows the one-line repr, in place of scikit-learn's diagram.
    _repr_html_ = _repr_mimebundle_ = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "fit" in vars(cls):
            cls.fit = _rollback_on_error(cls.fit)

    def store_features(self, X: Any) -> pd.DataFrame:
        """Validate and store the training table."""
        self.X_ = to_table(X).copy()
        self.n_features_in_ = self.X_.shape[1]
        if has_column_names(X):
            self.feature_names_in_ = np.asarray(self.X_.columns, dtype=object)
        else:
            self.__dict__.pop("feature_names_in_", None)
        return self.X_

    def store_target(self, y: Any) -> None:
        """Validate and store the target, which must not be among the attributes."""
        self.y_ = y = to_column(y, len(self.X_)).copy()
        y.index = self.X_.index
        if y.name in self.X_.columns and y.equals(self.X_[y.name]) and get_tags(self).requires_fit:
            raise InputError(
                f"The answer, {y.name!r}, is also a column of X, so the model would only copy it. "
                f"Leave it out: X = table.drop(columns={y.name!r})."
            )

    def check_fitted(self) -> None:
        """Raise NotFittedError if `fit` has not been called."""
        if not hasattr(self, "n_features_in_"):
            raise NotFittedError(
                f"This {type(self).__name__} has not been fitted yet. Call its .fit(...) first."
            )

    def validate_query_table(self, X: Any) -> pd.DataFrame:
        """Rows to predict, with their columns in the order of the training table's."""
        self.check_fitted()
        by_name = hasattr(self, "feature_names_in_")
        return match_columns(X, self.X_.columns, by_name, type(self).__name__)

    def validate_query_row(self, query: Any) -> pd.DataFrame:
        """A single new row, which may also be written as a flat list or a lone value."""
        if not isinstance(query, pd.Series | dict) and np.asarray(query, dtype=object).ndim < 2:
            query = [list(np.asarray(query, dtype=object).ravel())]
        row = self.validate_query_table(query)
        if len(row) != 1:
            raise InputError(f"The query has {len(row)} rows. Give one row at a time.")
        return row


class Classifier(ClassifierMixin, Model):
    """A model that predicts one of `classes_`."""

    def store_classes(self, y: Any) -> IndexArray:
        """Validate and store the labels. `codes_` holds each row's index in `classes_`."""
        self.store_target(y)
        self.classes_, self.codes_ = encode_labels(self.y_)
        return self.codes_

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on these rows."""
        return super().score(X, to_column(y, len(self.validate_query_table(X))), sample_weight)


class Regressor(RegressorMixin, Model):
    """A model that predicts a number."""

    def store_target_values(self, y: Any) -> FloatArray:
        """Validate and store the numbers to predict."""
        self.store_target(y)
        self.values_ = to_float_vector(self.y_)
        return self.values_

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² on these rows, which is 1 − RRSE²."""
        return super().score(
            X, to_float_vector(to_column(y, len(self.validate_query_table(X)))), sample_weight
        )


def _rollback_on_error(fit: Callable[..., Any]) -> Callable[..., Any]:
    """Restore the attributes of the model if `fit` raises or is interrupted."""

    @wraps(fit)
    def fit_or_roll_back(self: Model, *data: Any, **named: Any) -> Any:
        previous_attributes = dict(vars(self))
        try:
            return fit(self, *data, **named)
        except BaseException:
            self.__dict__ = previous_attributes
            raise

    return fit_or_roll_back
