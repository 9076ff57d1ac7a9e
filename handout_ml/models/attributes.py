"""Encode a table for a decision tree, in which each column is categorical or numeric."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from handout_ml.arrays import EncodedArray, FloatArray, IndexArray
from handout_ml.text import normalize_text
from handout_ml.validation import MAX_MAGNITUDE, to_float_array

MISSING_VALUE = "?"


@dataclass(frozen=True)
class Attribute:
    """A column's name and its categories. A numeric column has no categories."""

    name: Any
    categories: tuple[Any, ...] = ()

    @cached_property
    def _index_by_value(self) -> dict[Any, int]:
        exact = {value: index for index, value in enumerate(self.categories)}
        return {normalize_text(value): exact[value] for value in reversed(self.categories)} | exact

    def encode_categories(self, values: Sequence[Any]) -> EncodedArray:
        """Return each value's category index, ignoring letter case; one past the last if new."""
        indices, unknown = self._index_by_value, len(self.categories)
        return np.array(
            [
                indices[v] if v in indices else indices.get(normalize_text(v), unknown)
                for v in values
            ],
            dtype=np.min_scalar_type(unknown),  # small integers are faster to look up and sort
        )


def infer_attributes(
    table: pd.DataFrame, categorical: Collection[Any]
) -> tuple[list[Attribute], EncodedArray]:
    """Return the attributes of `table`, and its values as `encode_table` gives them."""
    if not categorical and all(dtype.kind in "iuf" for dtype in table.dtypes.tolist()):
        attributes = [Attribute(name) for name in table.columns.tolist()]
        return attributes, encode_table(table, attributes)
    attributes, columns = [], []
    for name, column in table.items():
        attribute = Attribute(name)
        if column.dtype.kind not in "iufc" or name in categorical:
            codes, distinct = _factorize_column(column)
            attribute = Attribute(name, _infer_categories(column, distinct, name in categorical))
        if attribute.categories:
            columns.append(attribute.encode_categories(distinct)[codes])
        else:
            columns.append(_encode_numbers(column))
        attributes.append(attribute)
    return attributes, np.array(columns)


def encode_table(table: pd.DataFrame, attributes: Sequence[Attribute]) -> EncodedArray:
    """Return attributes × rows: numbers with NaN for a missing value, or category indices."""
    if not any(attribute.categories for attribute in attributes):
        values = table.to_numpy().T
        if _is_numeric_within_limit(values):
            return np.ascontiguousarray(values, dtype=float)
    columns = []
    for attribute, (_, column) in zip(attributes, table.items(), strict=True):
        if attribute.categories:
            codes, distinct = _factorize_column(column)
            columns.append(attribute.encode_categories(distinct)[codes])
        else:
            columns.append(_encode_numbers(column))
    return np.array(columns)


def _infer_categories(column: pd.Series, distinct: list[Any], is_forced: bool) -> tuple[Any, ...]:
    """Return text in order of appearance or numbers in increasing order, then `MISSING_VALUE`."""
    known = [value for value in distinct if value != MISSING_VALUE]
    missing = [MISSING_VALUE] if len(known) < len(distinct) else []
    if isinstance(column.dtype, pd.CategoricalDtype):
        declared = map(_normalize_value, column.dtype.categories.tolist())
        known = [value for value in declared if value != MISSING_VALUE]
    elif known and all(isinstance(value, Real) for value in known):
        if not is_forced and not isinstance(known[0], bool):
            return ()
        known.sort()
    return (*known, *missing)


def _factorize_column(column: pd.Series) -> tuple[IndexArray, list[Any]]:
    """Return each row's index in the list of the column's distinct values, and that list."""
    has_python_strings = getattr(column.dtype, "storage", "") == "python"  # faster as an array
    try:
        codes, distinct = pd.factorize(np.asarray(column.array) if has_python_strings else column)
    except TypeError:  # a cell holds a list or a dict
        codes, distinct = column.map(str, na_action="ignore").factorize()
    missing = [MISSING_VALUE] if codes.min() < 0 else []  # its code, −1, is the last index
    return codes, [*map(_normalize_value, distinct.tolist()), *missing]


def _normalize_value(value: Any) -> Any:
    if isinstance(value, str):
        return MISSING_VALUE if value.strip() in ("", MISSING_VALUE) else value
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Decimal):
        value = float(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _is_numeric_within_limit(values: NDArray[Any]) -> bool:
    if values.dtype.kind not in "iuf":
        return False
    minimum, maximum = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    return not (float(minimum) < -MAX_MAGNITUDE or float(maximum) > MAX_MAGNITUDE)


def _encode_numbers(column: pd.Series) -> FloatArray:
    if column.dtype.kind in "iuf":
        values = column.to_numpy(dtype=float, na_value=np.nan)
        if _is_numeric_within_limit(values):
            return values
    codes, distinct = _factorize_column(column)
    is_known = np.array([value != MISSING_VALUE for value in distinct])[codes]
    filled = column.astype(object).where(is_known, 0).infer_objects()
    return np.where(is_known, to_float_array(filled.to_frame())[:, 0], np.nan)
