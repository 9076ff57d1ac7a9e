"""The table that an explorer shows. Each edit returns a new table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_integer_dtype, is_numeric_dtype

from handout_ml.errors import InputError
from handout_ml.explanations.page import MAX_COLUMNS, Working
from handout_ml.validation import get_row_names, to_float_array

MAX_LISTED_ROWS = 500


@dataclass(frozen=True, eq=False)
class Dataset:
    """`X`, `y` and, for a classifier, the `classes` that a new row can have.

    It is hashed by identity, so it can be an argument of a `cached` function.
    """

    X: pd.DataFrame
    y: pd.Series | None = None
    classes: Sequence[Any] | np.ndarray = ()

    def move_row(self, row: int, values: Mapping[Any, float], target: float | None = None) -> Self:
        """Set the columns in `values`, and y if `target` is given, in the row at index `row`."""
        X, y = self.X.copy(deep=False), self.y
        for column, value in values.items():
            X[column] = _replace_value(X[column], row, value)
        if y is not None and target is not None:
            y = _replace_value(y, row, target)
        return replace(self, X=X, y=y)

    def add_row(self, values: Mapping[Any, float], target: float | None, class_index: int) -> Self:
        """Append a row with `values`. Its other columns are copied from the nearest row.

        y is `classes[class_index]` if there are classes, else `target`, else the nearest row's.
        """
        points = to_float_array(self.X[list(values)])
        offsets = (points - list(values.values())) / np.where(
            np.ptp(points, 0), np.ptp(points, 0), 1
        )
        nearest_row = int((offsets**2).sum(axis=1).argmin())
        names = get_row_names(self.X)
        index = names.append(pd.Index([_create_row_name(names)], name=names.name))
        dataset = self._select_rows([*range(len(names)), nearest_row], index)
        if dataset.y is not None and len(self.classes):
            dataset.y.iloc[-1] = self.classes[class_index]
        return dataset.move_row(-1, values, target)

    def delete_row(self, row: int) -> Self:
        """Remove the row at index `row`. The other rows keep their names."""
        if len(self.X) == 1:
            raise InputError("The table needs at least one row. Add another point first.")
        rows = np.delete(np.arange(len(self.X)), row)
        return self._select_rows(rows, get_row_names(self.X)[rows])

    @cached_property
    def table_html(self) -> str:
        """The first `MAX_LISTED_ROWS` rows, with their names and targets."""
        table = pd.concat([self.X.iloc[:, : MAX_COLUMNS - 1], self.y], axis="columns")
        names, cells = get_row_names(self.X), table.iloc[:MAX_LISTED_ROWS].astype(object).to_numpy()
        page = Working()
        rows = [[str(name), *row] for name, row in zip(names, cells, strict=False)]
        page.add_grid([str(names.name or ""), *map(str, table.columns)], rows)
        page.add_abridged_note(len(rows), len(table), "row")
        page.add_abridged_note(MAX_COLUMNS - 1, self.X.shape[1], "feature")
        return page._repr_html_()

    def _select_rows(self, rows: Any, index: pd.Index) -> Self:
        y = None if self.y is None else self.y.iloc[rows].set_axis(index)
        return replace(self, X=self.X.iloc[rows].set_axis(index), y=y)


def _replace_value(column: pd.Series, row: int, value: float) -> pd.Series:
    """Return a copy of `column` with `value` at `row`. Integers stay integers if they can."""
    is_integer = is_integer_dtype(column) and value == round(value) and abs(value) < 2**53
    if is_bool_dtype(column) or not is_numeric_dtype(column):
        values = to_float_array(column.to_frame())[:, 0].copy()
    else:
        values = column.to_numpy(np.int64 if is_integer else float, copy=True)
    values[row] = value
    return pd.Series(values, column.index, name=column.name)


def _create_row_name(names: pd.Index) -> Any:
    if is_integer_dtype(names):
        return names.max() + 1
    return next(name for number in count(1) if (name := f"new {number}") not in names)
