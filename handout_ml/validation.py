"""Convert the arguments X and y to tables and arrays, or raise an InputError.

A few messages end with a phrase in brackets. Those are scikit-learn's text for the same error:
its estimator checks look for them, and a learner can search for them.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from handout_ml.arrays import FloatArray, IndexArray, LabelArray
from handout_ml.errors import InputError, format_values
from handout_ml.text import normalize_text

MAX_MAGNITUDE = 1e150  # beyond this, a square overflows


def get_row_names(table: pd.DataFrame | pd.Series) -> pd.Index:
    """Return each row's index label, or 1, 2, 3… if the index is pandas' default."""
    index = table.index
    if index.name is None and index.equals(pd.RangeIndex(len(index))):
        return pd.RangeIndex(1, len(index) + 1, name="row")
    return index.to_flat_index()


def has_column_names(X: Any) -> bool:
    """Return whether X has column names."""
    if isinstance(X, pd.DataFrame):
        return not isinstance(X.columns, pd.RangeIndex)
    if isinstance(X, pd.Series):
        return X.name is not None
    if isinstance(X, list | tuple) and X:
        return isinstance(X[0], Mapping)
    return isinstance(X, Mapping)


def is_record(X: Any) -> bool:
    """Return whether X is a Series indexed by column names, as table.iloc[0] is."""
    return isinstance(X, pd.Series) and X.index.inferred_type == "string"


def to_table(X: Any) -> pd.DataFrame:
    """Return X as a non-empty DataFrame with distinct column names, by default x1, x2…"""
    table = _to_dataframe(X)
    if table.shape[0] == 0:
        raise InputError("The table has no rows. Give at least one row of data.")
    if table.shape[1] == 0:
        raise InputError(
            "The table has no columns. Give at least one attribute. "
            f"(0 feature(s) (shape={table.shape}) while a minimum of 1 is required.)"
        )
    if not has_column_names(X):
        return table.set_axis([f"x{i + 1}" for i in range(table.shape[1])], axis="columns")
    if not table.columns.is_unique:
        duplicates = table.columns[table.columns.duplicated()].unique()
        raise InputError(
            f"More than one column is called {format_values(duplicates)}. Rename them."
        )
    return table


def _to_dataframe(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, pd.Series):
        return X.to_frame()
    if issparse(X):
        raise InputError("X is a sparse matrix, and these models need a full one: X.toarray().")
    if isinstance(X, Mapping):
        if all(np.ndim(value) == 0 for value in X.values()):
            return pd.DataFrame([X])
        if len({np.shape(value) for value in X.values()}) > 1:
            sizes = ", ".join(f"{name!r} has {np.size(value)}" for name, value in X.items())
            raise InputError(f"Every column needs the same number of values, but {sizes}.")
        return pd.DataFrame(X)
    if isinstance(X, list | tuple):
        if not X or isinstance(X[0], Mapping):
            return pd.DataFrame(list(X))
        if all(isinstance(row, list | tuple | np.ndarray) for row in X):
            _check_row_lengths(X)
            return pd.DataFrame(list(X))
    array = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
    if array.ndim == 1:
        raise InputError(
            "X must be a list of rows, but this is one flat list. Write [[1, 2]] for one row, "
            "or [[1], [2]] for one column. (Reshape your data.)"
        )
    if array.ndim != 2:
        raise InputError(
            f"X must be a table of rows and columns, not {X!r:.60}. Pass a DataFrame or a list "
            "of rows; read_table turns a file or pasted text into one."
        )
    return pd.DataFrame(array, copy=False)


def _check_row_lengths(rows: Sequence[Any]) -> None:
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row {number} has {len(row)} values, but row 1 has {len(rows[0])}. "
                "Give every row one value for each column."
            )


def match_columns(X: Any, columns: pd.Index, by_name: bool, model: str) -> pd.DataFrame:
    """Return X with `columns`, matched by name if both have names, and otherwise by position."""
    if is_record(X) and X.name not in columns:
        X = X.to_frame().T.infer_objects()
    table = to_table(X)
    if table.columns.equals(columns):
        return table
    if has_column_names(X) and (by_name or columns.isin(table.columns).all()):
        table = table[[find_name(name, table.columns) for name in columns]]
    elif table.shape[1] != len(columns):
        raise InputError(
            f"Give one value for each of {format_values(columns)}. "
            f"(X has {table.shape[1]} features, "
            f"but {model} is expecting {len(columns)} features as input.)"
        )
    return table.set_axis(columns, axis="columns")


def find_name(name: Any, names: Iterable[Any], kind: str = "column") -> Any:
    """Return the item of `names` that equals `name`, ignoring letter case and whitespace."""
    names = list(names)
    matches = [n for n in names if n == name] or [
        n for n in names if normalize_text(n) == normalize_text(name)
    ]
    if len(matches) != 1:
        raise InputError(f"There is no {kind} {name!r}. The choices are {format_values(names)}.")
    return matches[0]


def to_float_array(table: pd.DataFrame, order: Literal["C", "K"] = "C") -> FloatArray:
    """Return `table` as an array of floats. Text and NaN are rejected, by column and row.

    The array is row-major. With order="K" it keeps the table's layout, which avoids a copy.
    """
    values = table.to_numpy()
    if values.dtype.kind not in "biuf":
        values = np.column_stack([_parse_numeric_column(column) for _, column in table.items()])
    values = np.asarray(values, dtype=float, order=order)
    if np.einsum("ij,ij", values, values) <= MAX_MAGNITUDE**2:  # fast path: one pass
        return values
    for row, column in np.argwhere(~(np.abs(values) <= MAX_MAGNITUDE))[:1]:
        location = f"Column {table.columns[column]!r}, row {get_row_names(table)[row]}"
        if np.isnan(values[row, column]):
            raise InputError(
                f"{location} is empty (NaN), and this method needs a number there. "
                "Fill the gap, or leave out such rows with table.dropna()."
            )
        raise InputError(
            f"{location} holds {values[row, column]}, which is too large to calculate with. "
            "Correct the value or leave out the row."
        )
    return values


def _parse_numeric_column(column: pd.Series) -> FloatArray:
    if column.dtype.kind in "biuf":
        return column.to_numpy(dtype=float, na_value=np.nan)
    if column.dtype.kind == "c":
        raise InputError(f"Column {column.name!r} needs real numbers. (Complex data not supported)")
    numbers = pd.to_numeric(column.astype(object), errors="coerce")
    text_indices = np.flatnonzero(numbers.isna() & column.notna())
    if len(text_indices):
        raise InputError(
            f"Column {column.name!r}, row {get_row_names(column)[text_indices[0]]} holds "
            f"{column.iloc[text_indices[0]]!r}, but this method needs numbers. "
            "Correct the value, or leave the column out."
        )
    return numbers.to_numpy(dtype=float, na_value=np.nan)


def to_column(y: Any, row_count: int | None = None, name: str = "y") -> pd.Series:
    """Return y as a Series with no NaN and, if `row_count` is given, that many values."""
    if y is None:
        raise InputError(
            f"{name} is missing: give the known answer for each row. "
            "(This requires y to be passed, but the target y is None.)"
        )
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if not isinstance(y, pd.Series):
        values = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
        is_ragged = values.ndim == 1 and any(
            isinstance(value, list | tuple) for value in values[:9]
        )
        if is_ragged or values.ndim == 0 or values.shape[1:] not in [(), (1,)]:
            raise InputError(
                f"{name} must be one column with a value for each row, such as table['class'], "
                f"not {y!r:.60}."
            )
        y = pd.Series(values.ravel(), dtype=values.dtype if values.dtype.kind == "O" else None)
        y = y.infer_objects()
    if len(y) == 0:
        raise InputError(f"{name} is empty. Give at least one value.")
    if row_count is not None and len(y) != row_count:
        raise InputError(
            f"There are {row_count} rows, but {name} has {len(y)} values. "
            "Give one value for each row."
        )
    if (is_missing := np.asarray(y.array.isna())).any():
        row = get_row_names(y)[is_missing.argmax()]
        raise InputError(f"{name} is empty (NaN) in row {row}. Fill the gap or leave out the row.")
    return y if y.name is not None else y.rename(name)


def to_float_vector(y: pd.Series) -> FloatArray:
    """Return the numeric column y as an array of floats."""
    values = y.to_numpy()
    if values.dtype.kind in "biuf" and (abs(values := values.astype(float)) <= MAX_MAGNITUDE).all():
        return values
    return to_float_array(y.to_frame())[:, 0]  # parses numbers in text, or raises InputError


def encode_labels(y: pd.Series) -> tuple[LabelArray, IndexArray]:
    """Return the distinct labels in scikit-learn's sorted order, and each row's index in them."""
    codes, labels = pd.factorize(np.asarray(y))
    if labels.dtype.kind == "O":
        if len({isinstance(label, str) for label in labels}) > 1:
            raise InputError(
                f"The classes in {y.name!r} mix text and numbers: {format_values(labels)}. "
                "Write them all the same way."
            )
        if not isinstance(labels[0], str):
            labels = np.array(labels.tolist())
    if labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all():
        raise InputError(
            f"{y.name!r} holds measurements ({format_values(labels, 3)}), not classes. "
            "To predict a number, use a regression model. (Unknown label type: continuous.)"
        )
    order = labels.argsort()
    return labels[order], order.argsort().take(codes)


def get_label_order(classes: LabelArray | pd.Index) -> IndexArray:
    """Return the indices that put `classes`, from `encode_labels`, in the course's order.

    In that order the first class wins a tie, and the last of two is the positive class. It is the
    sorted order, except that `-` precedes `+`, as −1 precedes +1.

    >>> get_label_order(np.array(["no", "yes"])).tolist(), get_label_order(np.array(["+", "-"]))
    ([0, 1], array([1, 0]))
    """
    if len(classes) == 2 and re.fullmatch(r"\+(\w*) [-−–]\1", " ".join(map(str, classes))):
        return np.array([1, 0])
    return np.arange(len(classes))


def encode_ordered_labels(y: pd.Series) -> tuple[LabelArray, IndexArray]:
    """Return the distinct labels in the course's order, and each row's index in them."""
    classes, codes = encode_labels(y)
    order = get_label_order(classes)
    return classes[order], order.argsort().take(codes)
