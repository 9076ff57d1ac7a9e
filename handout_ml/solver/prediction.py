"""The methods that fit a model to a table with a target: on its own, or in cross-validation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.errors import InputError, format_values
from handout_ml.solver.candidates import is_numeric, list_derived_columns, list_folds, list_targets
from handout_ml.solver.columns import Columns, raise_feature_choice
from handout_ml.solver.models import PREDICTORS, Predictor
from handout_ml.solver.options import Options, parse_number_or_list, parse_numbers
from handout_ml.solver.outcome import Outcome, get_figure_features
from handout_ml.solver.query import get_queries

_MAX_EXPLAINED_K_COUNT = 10  # further values of k appear only in the table of scores


def solve_prediction(method: str, columns: Columns) -> Outcome:
    """Fit the model of `method`, and predict each new row."""
    predictor, options = PREDICTORS[method], columns.options
    rule = str(options.values.get("rule", ""))
    counts = columns.assign_counts(rule) if predictor.accepts_text else []
    has_target = len(counts) < 2 and (method != "linear" or _has_class_column(columns))
    target = _assign_target(predictor, columns) if has_target else None
    features = _assign_features(method, columns)
    queries = get_queries(columns, features, target)
    X, y, weights = _select_records(method, columns, features, target, counts)
    if weights is not None and method != "id3":
        X, y, weights = *columns.repeat_rows(weights, X, y), None
    model = predictor.build_model(options, X, y)
    has_scatter_plot = not predictor.accepts_text and method != "least-squares"
    axes = get_figure_features(options, features) if has_scatter_plot else None
    if method.startswith("knn"):
        return _solve_knn(model, X, y, queries, axes)
    model.fit(X, y, **({} if weights is None else {"sample_weight": weights}))
    return Outcome(model, [(model, query) for query in [None, *queries]], axes)


def solve_cross_validation(is_leave_one_out: bool, columns: Columns) -> Outcome:
    """Cross-validate the model that the option `model` names."""
    options = columns.options
    given = PREDICTORS.get(str(options.get("model")))
    fold_column = _assign_fold(columns, is_leave_one_out, bool(given and given.is_regression))
    counts = columns.assign_counts() if given is None or given.accepts_text else []
    method = _choose_model(columns)
    options.ignored.add("model")  # it does not also name the voter of bagging
    target = _assign_target(PREDICTORS[method], columns) if len(counts) < 2 else None
    features = _assign_features(method, columns)
    X, y, weights = _select_records(method, columns, features, target, counts, fold_column)
    if weights is not None:
        X, y = columns.repeat_rows(weights, X, y)
    settings: dict[str, Any] = {"folds": "loo"}
    X, folds = X[features], X[fold_column].squeeze("columns")
    model = PREDICTORS[method].build_model(options, X, y)
    options.ignored.remove("model")
    if not is_leave_one_out:
        settings = {"folds": folds} if fold_column else _get_fold_settings(options)
    if np.ndim(k_values := model.get_params().get("k")):
        sweep = hml.sweep(model.set_params(k=1), X, y, k=k_values, **settings)
        results = [
            hml.cross_validate(model.set_params(k=k), X, y, **settings)
            for k in k_values[:_MAX_EXPLAINED_K_COUNT]
        ]
        return Outcome(sweep, [(result, None) for result in [*results, sweep]])
    return Outcome(hml.cross_validate(model, X, y, **settings))


def solve_neighbor_table(columns: Columns) -> Outcome:
    """Leave each object out, given a table of its nearest neighbours."""
    columns.id_candidates = []  # a column of neighbours may name each object once
    table, names = columns.table, columns.list_unassigned()
    row_names = table.index.astype(str)
    labels = [name for name in names if not table[name].astype(str).isin(row_names).any()]
    label = columns.assign_single_role("target", "class", (labels or names)[-1:], names)
    neighbors = columns.assign_features(numeric_only=False)
    k = columns.options.get_number("k", "neighbours", 1)
    return Outcome(hml.loo_from_neighbors(table[[*neighbors, label]], k))


def _solve_knn(
    model: hml.KNNClassifier, X: pd.DataFrame, y: pd.Series, queries: list[dict], axes: list | None
) -> Outcome:
    if not queries:
        raise InputError("kNN needs a new row to predict (query). Give a value for each attribute.")
    if not np.ndim(k_values := model.get_params()["k"]):
        model.fit(X, y)
        return Outcome(model, [(model, query) for query in queries], axes)
    model.set_params(k=1).fit(X, y)
    comparisons = [model.compare_k(query, k_values) for query in queries]
    return Outcome(comparisons[-1], [(comparison, None) for comparison in comparisons], axes)


def _assign_target(predictor: Predictor, columns: Columns) -> str:
    table = columns.get_remaining_table()
    derived = list_derived_columns(table) if predictor.is_regression else []
    if derived and not columns.reserved:
        columns.notes.append(f"Ignored: {format_values(derived)}, as derived from other columns.")
        columns.reserved += derived
    names = [name for name in table if name not in columns.reserved] or columns.list_unassigned()
    is_mirrored = columns.roles[columns.table.columns[-1]] == "id_column"  # written right to left
    table, is_regression = columns.table[names], predictor.is_regression
    candidates = list_targets(table, is_regression, predictor.accepts_text, is_mirrored)
    usable = [name for name in names if is_numeric(table[name]) or not is_regression]
    return columns.assign_single_role(
        "target", "target" if is_regression else "class", candidates, usable
    )


def _assign_features(method: str, columns: Columns) -> list[str]:
    """kNN takes text with the Hamming distance, which is its default if no column is numeric."""
    is_hamming = method.startswith("knn") and (
        columns.options.get("metric") == "hamming"
        or not any(is_numeric(columns.table[name]) for name in columns.list_unassigned())
    )
    names = columns.assign_features(not (PREDICTORS[method].accepts_text or is_hamming))
    if method == "perceptron" and columns.given_features is None and len(names) > 1:
        constants = [name for name in (names[0], names[-1]) if (columns.table[name] == 1).all()]
        if constants and len(columns.table) > 2:
            raise_feature_choice(names, constants, "be the input of the bias, which is b here")
    return names


def _assign_fold(columns: Columns, is_leave_one_out: bool, is_regression: bool) -> list[str]:
    """In leave-one-out, the role only excludes the column from the attributes."""
    table = columns.get_remaining_table()
    names = [name for name in table if name not in columns.reserved]
    is_needed = not is_leave_one_out and not columns.options.is_given("folds")
    candidates = list_folds(table, names, is_regression) if is_needed else [None]
    return columns.assign_role("fold", "fold", candidates, names)


def _choose_model(columns: Columns) -> str:
    """The default is kNN if an attribute is numeric, and otherwise ID3."""
    table, target = columns.get_remaining_table(), columns.get_given_columns("target")
    names = columns.given_features or table.columns.drop(target or table.columns[-1:], "ignore")
    default = "knn" if any(is_numeric(columns.table[name]) for name in names) else "id3"
    titles = {name: p.title for name, p in PREDICTORS.items() if name not in ("linear", "rule")}
    return columns.options.get_choice("model", "model", titles, default=default)


def _get_fold_settings(options: Options) -> dict[str, Any]:
    folds = options.get_parsed("folds", "how many, or each row's", parse_number_or_list, 3)
    if not options.get_flag("shuffle", "shuffle the rows", "settings"):
        return {"folds": folds, "shuffle": False}
    return {"folds": folds, "shuffle": True, "random_state": options.get("random_state", 0)}


def _select_records(
    method: str,
    columns: Columns,
    features: list[str],
    target: str | None,
    counts: list[str],
    fold_column: Sequence[str] = (),
) -> tuple[pd.DataFrame, Any, Any]:
    """Return the attributes with any fold column, then the target and the counts, or None."""
    optional = features if PREDICTORS[method].accepts_text else []
    names = [*features, *fold_column]
    required = [name for name in [*names, target, *counts] if name and name not in optional]
    table = columns.select_rows(required, optional)
    if len(counts) > 1:  # a column of counts for each class
        table = table.melt(names, counts, "class ", "count ").query("`count ` > 0")
        target, counts = "class ", ["count "]
    return table[names], table.get(target), table[counts[0]] if counts else None


def _has_class_column(columns: Columns) -> bool:
    """Return whether there is a class column, which is optional when `w` is given."""
    columns.role_labels["target"] = "class"
    if (given := columns.get_given_columns("target")) is not None:
        return bool(given)
    w, names = columns.options.get("w"), columns.list_unassigned()
    if w is None or columns.given_features:
        return any(columns.table[name].nunique() == 2 for name in names)
    return len(parse_numbers(w) if isinstance(w, str) else np.ravel(w)) < len(names)
