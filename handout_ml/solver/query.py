"""The new rows to predict: from the option `query`, or the last rows whose target is missing."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.errors import InputError, format_values
from handout_ml.explanations.numbers import format_count
from handout_ml.readers.columns import parse_value
from handout_ml.solver.candidates import has_trailing_missing, is_numeric
from handout_ml.solver.columns import Columns
from handout_ml.solver.options import Field, parse_names
from handout_ml.validation import find_name

MAX_QUERIES = 20
MAX_OFFERED_VALUES = 30


def get_queries(columns: Columns, features: Sequence[str], target: str | None) -> list[dict]:
    """Return each new row as a dict. Those that were rows of the table are removed from it."""
    from_table = _remove_unlabelled_rows(columns, target)[list(features)].to_dict("records")
    given = _list_given_rows(columns, features)
    for name in features:
        column = columns.table[name]
        values = [] if is_numeric(column) else column.dropna().unique()[:MAX_OFFERED_VALUES]
        typed = given[0].get(name) if given else None
        columns.options.add_field(Field(name, name, "query", typed, {v: v for v in values}))
    queries = [_parse_row(columns, features, row) for row in given if row] + from_table
    if not columns.options.strict:  # the form's call shows only the values that were used
        columns.options.parsed_values["query"] = queries[: len(queries) - len(from_table)]
    if len(queries) > MAX_QUERIES:
        raise InputError(
            f"There are {len(queries):,} rows to predict, and the limit is {MAX_QUERIES}. "
            "Delete some, or call the model's predict in code."
        )
    return queries


def _remove_unlabelled_rows(columns: Columns, target: str | None) -> pd.DataFrame:
    table = columns.table
    if target is None or not has_trailing_missing(table[target]):
        return table.iloc[:0]
    labelled_count = table[target].count()
    columns.table, unlabelled = table.iloc[:labelled_count], table.iloc[labelled_count:]
    y = columns.table[target]
    if is_numeric(y) and (y % 1 == 0).all() and y.abs().max() < 2**53:
        columns.table = columns.table.astype({target: int})  # NaN had made the dtype float
    columns.notes.append(f"To predict: {format_count(len(unlabelled), 'row')} with no {target!r}.")
    return unlabelled


def _list_given_rows(columns: Columns, features: Sequence[str]) -> list[dict[str, Any]]:
    query = columns.options.get("query", [])
    if isinstance(query, pd.DataFrame | pd.Series):
        query = query.to_dict("records") if isinstance(query, pd.DataFrame) else query.to_dict()
    if isinstance(query, Mapping):
        query = [query]
    elif isinstance(query, str):
        query = [parse_names(query) if len(features) > 1 else [query]]
    elif np.ndim(query := np.asarray(query, dtype=object).tolist()) == 0:
        query = [[query]]
    elif query and not isinstance(query[0], Mapping | list):
        is_one_row = len(features) > 1
        query = [query] if is_one_row else [[value] for value in query]
    return [_name_values(columns, features, row) for row in query]


def _name_values(columns: Columns, features: Sequence[str], row: Any) -> dict[str, Any]:
    if not isinstance(row, Mapping):
        if len(row) != len(features):
            raise InputError(
                f"query has {format_count(len(row), 'value')}, but needs one for each of "
                f"{format_values(features)}."
            )
        return dict(zip(features, row, strict=True))
    if columns.options.strict:
        row = {find_name(name, columns.table): value for name, value in row.items()}
    return {name: row[name] for name in features if str(row.get(name, "")).strip()}


def _parse_row(columns: Columns, features: Sequence[str], row: dict[str, Any]) -> dict[str, Any]:
    if missing := [name for name in features if name not in row]:
        raise InputError(f"The new row (query) needs a value for {format_values(missing)} too.")
    return {name: _parse_cell(columns, name, row[name]) for name in features}


def _parse_cell(columns: Columns, name: str, value: Any) -> Any:
    column = columns.table[name]
    if is_numeric(column) and not isinstance(value, str):
        return value
    try:
        value = parse_value(str(value), column, columns.parsed.formats[name])
    except InputError as error:
        raise InputError(f"In the new row (query), {name} is {value!r:.60}. {error}") from None
    if isinstance(value, str) and not (column == value).any():
        columns.notes.append(
            f"No row has {name} = {value!r}. Its values are {format_values(column.unique())}."
        )
    return value
