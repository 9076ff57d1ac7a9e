"""List the columns that may have each role, from their values and positions.

None in a list means that the table may have no such column.
"""

import re
from itertools import combinations_with_replacement, takewhile
from typing import Any

import numpy as np
import pandas as pd

import handout_ml as hml

MAX_CLASS_COUNT = 10  # a numeric column with more distinct values is not a likely class
VARIABLE_NAME = re.compile(r"[xyسص]_?[\d₀-₉]*", re.IGNORECASE)  # Latin or Arabic notation
_MAX_SCORED_ROWS = 200
_SUM_TOLERANCE = 0.011  # probabilities printed to 2 decimals may sum to 0.99


def is_numeric(column: pd.Series) -> bool:
    """Return whether `column` holds numbers."""
    return column.dtype.kind in "if"


def is_count(column: pd.Series) -> bool:
    """Return whether `column` holds non-negative integers."""
    return column.dtype.kind == "i" and column.min() >= 0


def list_targets(
    table: pd.DataFrame, is_regression: bool, accepts_text: bool, is_mirrored: bool
) -> list[str]:
    """The target is the last column of its type, unless the table gives evidence for another."""
    names = list(table)
    usable = [n for n in names if (is_numeric if is_regression else _may_be_class)(table[n])]
    if not usable or len(names) == 1:
        return names[-1:]
    outputs = [name for name in usable if name in ("y", "Y", "ص")]
    if len(outputs) == 1 and all(map(VARIABLE_NAME.fullmatch, names)):
        return outputs
    candidates = [usable[-1], *(name for name in usable if has_trailing_missing(table[name]))]
    first_stem, *stems = (re.sub(r"\d+$", "", name) for name in names)
    precedes_series = len(stems) > 1 and len(set(stems)) == 1 and stems[0] not in ("", first_stem)
    starts_series = first_stem == stems[0] and (is_numeric(table[names[0]]) or len(set(stems)) > 1)
    if is_mirrored or (precedes_series and names[0] in usable):
        candidates.append(usable[0])
    if is_regression:
        candidates += outputs
    else:
        class_names = [name for name in usable if _is_likely_class(table[name])]
        if names[-1] not in class_names:
            candidates += class_names
        elif not (starts_series or has_trailing_missing(table[names[-1]])):
            candidates += _list_better_classes(table, class_names[:-1])
        if not accepts_text:  # text is not an attribute of this method
            candidates += [name for name in names if not is_numeric(table[name])][-1:]
    return candidates


def _list_better_classes(table: pd.DataFrame, names: list[str]) -> list[str]:
    """List those of `names` whose values suit a class better than those of the last column.

    The first column may have as many errors as the last. A middle column must have none.
    """
    sample = table.dropna().iloc[:: 1 + len(table) // _MAX_SCORED_ROWS]
    names = [name for name in names if 1 < sample[name].nunique() < len(sample)]
    first, last = table.columns[[0, -1]]
    if not names or _has_distinct_domain(sample, last):
        return []
    last_error_count, last_cost = _score_class(sample, last)
    candidates = []
    for name in names if last_error_count else {first}.intersection(names):
        error_count, cost = _score_class(sample, name)
        if cost < last_cost and error_count <= (last_error_count if name == first else 0):
            candidates.append(name)
    return candidates


def _score_class(table: pd.DataFrame, name: str) -> tuple[int, tuple[int, bool]]:
    """Fit a tree to column `name`. Return its errors, and a cost that is low for a likely class."""
    X, y = table.drop(columns=name), table[name].astype(str)
    tree = hml.ID3().fit(X, y)
    error_count, leaf_count = int((tree.predict(X) != y).sum()), len(tree.rules())
    return error_count, (
        error_count + y.nunique() + leaf_count,
        not _has_distinct_domain(table, name),
    )


def _has_distinct_domain(table: pd.DataFrame, name: str) -> bool:
    """Return whether all other columns share one set of values, as T and F do beside + and −."""
    domains = [frozenset(table[other]) for other in table if other != name]
    return len(domains) > 1 and len(set(domains)) == 1 and domains[0] != set(table[name])


def list_class_codes(table: pd.DataFrame) -> list[str | None]:
    """Before clustering: the only column of codes may hold classes if it is first or last."""
    names = list(table)
    coded = [name for name in names if _has_codes(table[name])]
    return [*coded, None] if len(names) > 2 and coded in (names[:1], names[-1:]) else [None]


def list_counts(table: pd.DataFrame, names: list[str]) -> list[Any]:
    """Counts are integers beside distinct rows of categories. Each class may have its own."""
    counts = [name for name in names if table[name].max() > 2 or table[name].nunique() > 2]
    trailing = list(takewhile(counts.__contains__, reversed(table.columns)))[::-1]
    counts = trailing or counts
    others = table.drop(columns=counts)
    if not counts or others.shape[1] < 2 or others.duplicated().any():
        return [None]
    is_category = [not is_numeric(column) or column.nunique() <= 2 for _, column in others.items()]
    follows_text = trailing and not is_numeric(others.iloc[:, -1])
    if not (follows_text or all(is_category)) or (len(counts) > 1 and not trailing):
        return [None]
    return [counts[0] if len(counts) == 1 else tuple(counts), None]


def list_folds(table: pd.DataFrame, names: list[str], is_regression: bool) -> list[str | None]:
    """Folds are numbered from 1 and have similar sizes. The last column may be the class."""
    folds: list[str | None] = []
    for name in filter(lambda name: _has_codes(table[name]), names):
        sizes = table[name].value_counts()
        if sizes.index.min() == 1 and sizes.max() <= 2 * sizes.min() and table.shape[1] > 2:
            is_last = name == table.columns[-1]
            if not is_last or is_regression or _is_likely_class(table.iloc[:, -2]):
                folds.append(name)
    return [*folds, None]


def list_weights(table: pd.DataFrame) -> list[str | None]:
    """Voters' weights are the non-negative numbers that are not votes."""
    numbers = table[[name for name in table if is_numeric(table[name])]]
    names = [name for name in numbers if numbers[name].min() >= 0]
    if table.shape[1] < 2 or _has_probability_rows(numbers):
        return [None]
    if len(names) == 1:
        return [*names]
    matches = [name for name in names if _has_probability_rows(numbers.drop(columns=name))]
    matches = matches or [name for name in names if abs(numbers[name].sum() - 1) < _SUM_TOLERANCE]
    return [*matches] if len(matches) == 1 else [*(matches or names), None]


def list_derived_columns(table: pd.DataFrame) -> list[str]:
    """List the last columns if two or more are computed from the first two: xy, x², x − x̄."""
    if len(table) < 3 or table.shape[1] < 4 or not all(is_numeric(table[name]) for name in table):
        return []
    x, y, *others = table.to_numpy(dtype=float).T
    deviations = [x - x.mean(), y - y.mean()]
    pairs = (p for terms in ([x, y], deviations) for p in combinations_with_replacement(terms, 2))
    derived = [*deviations, *(a * b for a, b in pairs)]
    are_derived = all(any(np.allclose(c, d, 0.01, 0.005) for d in derived) for c in others)
    return list(table)[2:] if are_derived else []


def _may_be_class(column: pd.Series) -> bool:
    if column.dtype.kind == "f" and column.nunique() > MAX_CLASS_COUNT:
        return False
    return not (is_numeric(column) and len(column) > 3 and column.is_unique)


def _is_likely_class(column: pd.Series) -> bool:
    max_count = min(MAX_CLASS_COUNT, len(column) // 2) if is_numeric(column) else len(column) // 2
    return column.nunique() <= max(2 if is_numeric(column) else 4, max_count)


def has_trailing_missing(column: pd.Series) -> bool:
    """Return whether only the last rows are missing, as the target of a query is."""
    return 0 < column.count() < len(column) and not column.iloc[: column.count()].hasnans


def _has_codes(column: pd.Series) -> bool:
    """Return whether the values repeat, and are 0, 1, 2…, or 1, 2, 3…, or −1 and +1."""
    values = set(column.dropna().unique()[: MAX_CLASS_COUNT + 1].tolist())
    count = len(values)
    is_coded = values in ({-1, 1}, set(range(count)), set(range(1, count + 1)))
    return is_coded and 2 <= count <= min(MAX_CLASS_COUNT, len(column) / 2)


def _has_probability_rows(table: pd.DataFrame) -> bool:
    return table.shape[1] > 1 and np.allclose(table.sum(axis=1), 1, atol=_SUM_TOLERANCE)
