"""Choose a hyperparameter: cross-validate the model at each of its values, on the same folds."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from handout_ml.arrays import BoolArray
from handout_ml.errors import InputError, format_values
from handout_ml.model_selection.validation import check_predictor, cross_validate_models
from handout_ml.numerics.ties import is_minimum

MAX_VALUES = 1_000


class Sweep(pd.DataFrame):
    """Scores, with a row for each value of one hyperparameter. `explain` and `plot` take it.

    It stays a sweep when it is rounded or sorted, or when some of its rows are selected.
    """

    @property
    def _constructor(self) -> type[Sweep]:  # pandas' documented hook for subclasses
        return Sweep

    @property
    def loss(self) -> str:
        """The column to minimize: the error or, for a regressor, the RMSE."""
        for name in ("error", "rmse"):
            if name in self.columns and len(self):
                return name
        raise InputError(
            "A sweep needs at least one row and its 'error' or 'rmse' column, but this table has "
            f"{len(self):,} rows and the columns {format_values(self.columns)}."
        )

    @property
    def loss_name(self) -> str:
        """`loss` as it is written in a sentence."""
        return self.loss if self.loss == "error" else self.loss.upper()

    @property
    def is_best(self) -> BoolArray:
        """Which rows have the lowest loss. The unrounded losses decide a tie made by `round`."""
        if self.index.name is None:
            raise InputError("A sweep needs its hyperparameter as its index. Use set_index.")
        is_lowest = is_minimum(self[self.loss].to_numpy(dtype=float))
        unrounded = self.attrs.get("unrounded_losses", {})
        losses = np.array([unrounded.get(repr(value), 0.0) for value in self.index.tolist()])
        return is_minimum(np.where(is_lowest, losses, np.inf))

    @property
    def best(self) -> Any:
        """The value with the lowest loss. Of tied values, the one listed first."""
        return self.index.tolist()[self.is_best.argmax()]


def sweep(
    model: Any,
    X: Any,
    y: Any,
    folds: Any = 5,
    shuffle: bool = True,
    random_state: int | None = 0,
    **parameter: Iterable[Any],
) -> Sweep:
    """Return the scores of `cross_validate` for each value of one hyperparameter, as a DataFrame.

    Name it as the model does, and give up to 1,000 values: `max_depth=[1, 2, None]`.
    With none named, it is `k=range(1, 16)`. The result's `.best` is the value with the lowest
    error or RMSE; of tied values, the one listed first. Rows × values may be up to 50 million.

    >>> from handout_ml import KNNClassifier
    >>> X, y = [[0], [1], [2], [7], [8]], list("aaabb")
    >>> scores = sweep(KNNClassifier(), X, y, folds="loo", k=[1, 3])
    >>> scores["error"].tolist(), scores.best
    ([0.0, 0.4], 1)
    """
    check_predictor(model)
    name, values = _parse_parameter(model, parameter or {"k": range(1, 16)})
    models = [clone(model).set_params(**{name: value}) for value in values]
    results = cross_validate_models(models, X, y, folds, shuffle, random_state)
    is_mixed = len({type(value) for value in values}) > 1  # pandas would turn 1, None into 1.0, NaN
    index = pd.Index(values, dtype=object if is_mixed else None, name=name, tupleize_cols=False)
    scores = Sweep([result.scores for result in results], index)
    losses = scores[scores.loss].tolist()
    scores.attrs["unrounded_losses"] = dict(zip(map(repr, values), losses, strict=True))
    return scores


def _parse_parameter(model: Any, parameter: dict[str, Any]) -> tuple[str, list[Any]]:
    if len(parameter) > 1:
        raise InputError(
            f"sweep varies one parameter, but it was given {format_values(parameter)}. "
            "Set the others in the model itself."
        )
    ((name, values),) = parameter.items()
    if name not in model.get_params():
        raise InputError(
            f"{type(model).__name__} has no parameter {name!r}. "
            f"Give values for one of {format_values(model.get_params(), 40)}."
        )
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"Give a list of values to try, such as {name}=[{values!r}, …].")
    values = list(islice(values, MAX_VALUES + 1))
    if not 1 <= len(values) <= MAX_VALUES:
        raise InputError(f"Give {name} at least 1 value to try, and at most {MAX_VALUES:,}.")
    return name, [value.item() if isinstance(value, np.generic) else value for value in values]
