"""The methods that cluster points, or objects with a matrix of distances."""

import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.arrays import FloatArray
from handout_ml.errors import InputError, check_count
from handout_ml.readers.points import parse_points
from handout_ml.role_names import narrow_candidates
from handout_ml.solver.candidates import list_class_codes
from handout_ml.solver.columns import Columns, raise_feature_choice
from handout_ml.solver.models import METRIC_LABELS
from handout_ml.solver.options import Options, parse_names
from handout_ml.solver.outcome import Outcome, get_figure_features
from handout_ml.text import normalize_text
from handout_ml.validation import find_name, to_float_array

MATRIX_METRICS = {"distances": "precomputed", "similarities": "similarity"}
_DEFAULT_K = 2
_MAX_ITERATIONS = 2000


def solve_kmeans(columns: Columns) -> Outcome:
    """Run k-means from given centres or labels, or else from the first k different rows."""
    options = columns.options
    if columns.parsed.layout in MATRIX_METRICS:
        raise InputError("k-means needs points to average. For a matrix, use k-medoids.")
    labels: Any = options.get("init_labels")
    is_column = isinstance(labels, str) and labels in columns.table
    if is_column:
        columns.roles[labels], columns.role_labels["init_labels"] = "init_labels", "initial cluster"
    X = _select_points(columns)
    init = _get_init(options, X, "initial centres", ("k-means++", "random"))
    metrics = {name: METRIC_LABELS[name] for name in ("euclidean", "manhattan")}
    rules = {"restart": "take the farthest object", "keep": "keep the centre"}
    parameters: dict[str, Any] = {
        "metric": options.get_choice("metric", "distance", metrics, "conventions"),
        "max_iter": _get_max_iter(options),
        "empty_clusters": options.get_choice("empty_clusters", "if empty", rules, "conventions"),
    }
    if isinstance(init, str):  # only a random start has a seed
        parameters |= {"n_init": options.get("n_init", 10)}
        parameters |= {"random_state": options.get("random_state", 0)}
    label = "or each row's initial cluster"
    typed_labels = options.get_parsed("init_labels", label, parse_names, None, "conventions")
    labels = columns.table.loc[X.index, labels] if is_column else typed_labels
    if labels is not None:
        if init is not None:
            raise InputError("init and init_labels each give a start. Give only one of them.")
        parameters["init_labels"] = labels
        k = options.get_number("k", "clusters", len(set(labels)))
    else:
        k = _get_k(options, init)
        parameters["init"] = X.iloc[_find_first_rows(columns, X, k)] if init is None else init
    model = hml.KMeans(k, **parameters).fit(X)
    return Outcome(model, features=get_figure_features(options, list(X)))


def solve_kmedoids(columns: Columns) -> Outcome:
    """Run k-medoids from given rows, or else from the first k different rows."""
    options = columns.options
    X, metric = _get_objects(columns)
    init = _get_init(options, X, "initial medoids", ("build",))
    k = _get_k(options, init)
    if init is None:
        init = _find_first_rows(columns, X, k)
    elif np.ndim(init) == 2:
        init = _find_rows_of_points(X, np.asarray(init, dtype=float))
    methods = {"pam": "best swap (PAM)", "alternate": "assign, then update"}
    method = options.get_choice("method", "each iteration", methods, "conventions")
    model = hml.KMedoids(k, metric, init, method, _get_max_iter(options)).fit(X)
    is_matrix = columns.parsed.layout in MATRIX_METRICS
    return Outcome(model, features=None if is_matrix else get_figure_features(options, list(X)))


def solve_linkage(columns: Columns) -> Outcome:
    """Merge the nearest clusters, and cut the tree into k."""
    options = columns.options
    X, metric = _get_objects(columns)
    linkages = ("single", "complete", "average", "centroid", "ward")
    linkage = options.get_choice("linkage", "linkage", {name: name for name in linkages})
    k = options.get_number("k", "clusters", _DEFAULT_K)
    max_merges = options.get_number("max_merges", "stop after", None, "conventions")
    return Outcome(hml.HierarchicalClustering(k, linkage, metric, max_merges).fit(X))


def _get_objects(columns: Columns) -> tuple[pd.DataFrame, str]:
    """Return the points and their metric, or a matrix and its kind."""
    if metric := MATRIX_METRICS.get(columns.parsed.layout):
        if (given := columns.options.get("metric", metric)) != metric:
            message = f"metric={given!r} does not apply: the table is a matrix. Remove it."
            columns.options.reject_value("metric", message)
        return columns.parsed.table, metric
    return _select_points(columns), columns.options.get_choice("metric", "distance", METRIC_LABELS)


def _select_points(columns: Columns) -> pd.DataFrame:
    """Return the attributes. Ask about a column that may hold class codes."""
    names = columns.assign_features(numeric_only=True)
    if columns.given_features is not None or len(names) == 1:
        return columns.select_rows(names)
    classes = narrow_candidates("class", list_class_codes(columns.table[names]), names)
    if len(classes) > 1:
        raise_feature_choice(names, list(filter(None, classes)), "hold classes")
    if name := classes[0]:
        columns.roles[name] = "ignored"
        columns.notes.append(f"Ignored: {name!r}, because it holds classes.")
    return columns.select_rows([n for n in names if n != name])


def _get_max_iter(options: Options) -> int:
    return options.get_number("max_iter", "stop after", _MAX_ITERATIONS, "conventions")


def _get_k(options: Options, init: Any) -> int:
    default = _DEFAULT_K if init is None or isinstance(init, str) else len(init)
    return options.get_number("k", "clusters", default)


def _get_init(options: Options, X: pd.DataFrame, label: str, keywords: tuple[str, ...]) -> Any:
    init = options.get("init")
    if isinstance(init, list | tuple) and all(isinstance(name, str) for name in init):
        return _parse_start(X, keywords, "rows " + ";".join(init))
    placeholder = f"rows {', '.join(map(str, X.index[:2]))}, or points"
    return options.get_parsed(
        "init", label, partial(_parse_start, X, keywords), None, "settings", placeholder
    )


def _parse_start(X: pd.DataFrame, keywords: tuple[str, ...], text: str) -> Any:
    """Parse points or row names. Bare numbers are points, unless they follow the word `rows`."""
    if text in keywords:
        return text
    names = [str(name) for name in X.index]
    items = parse_names(re.sub(r"(?i)^rows? ", "", text).replace(" and ", ", "))
    are_rows = {normalize_text(item) for item in items} <= {*map(normalize_text, names)}
    are_numbers = all(item.isdecimal() for item in items)
    is_one_point = X.shape[1] == 1 or bool(re.search(r"[(\[]", text))
    if text.lower().startswith("row") or (are_rows and not (are_numbers and is_one_point)):
        return to_float_array(X)[[names.index(find_name(item, names, "row")) for item in items]]
    return np.array(parse_points(text, X.shape[1]))


def _find_first_rows(columns: Columns, X: pd.DataFrame, k: int) -> list[int]:
    check_count("k", k)
    rows = np.flatnonzero(~X.duplicated())[:k].tolist()
    if len(rows) < k:
        raise InputError(f"There are only {len(rows)} different rows, so k can't be {k}.")
    columns.notes.append(f"No start was given, so the first {k} different rows are used.")
    return rows


def _find_rows_of_points(X: pd.DataFrame, points: FloatArray) -> list[int]:
    values, rows = to_float_array(X), list[int]()
    for point in points:
        is_equal = np.isclose(values, point, rtol=1e-9, atol=0).all(axis=1)
        if not is_equal.any():
            coordinates = ", ".join(f"{value:g}" for value in point)
            raise InputError(f"A medoid must be a row of the table, and ({coordinates}) is not.")
        is_equal[rows] = False
        if not is_equal.any():
            raise InputError("init names one row twice. Each medoid needs its own.")
        rows.append(int(is_equal.argmax()))
    return rows
