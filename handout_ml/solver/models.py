"""Build each model that predicts from a question's options. Cross-validation uses these too."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

import handout_ml as hml
from handout_ml.errors import InputError
from handout_ml.solver.candidates import MAX_CLASS_COUNT, is_numeric
from handout_ml.solver.columns import list_class_choices
from handout_ml.solver.options import (
    Options,
    parse_names,
    parse_number_or_list,
    parse_numbers,
)
from handout_ml.validation import encode_ordered_labels

METRIC_LABELS = {"euclidean": "Euclidean", "manhattan": "Manhattan", "chebyshev": "Chebyshev"}


class Predictor(NamedTuple):
    """`build_model(options, X, y)` returns the model, not yet fitted."""

    title: str
    build_model: Callable[[Options, pd.DataFrame, Any], Any]
    accepts_text: bool = False
    is_regression: bool = False


def _build_id3(options: Options, X: pd.DataFrame, y: pd.Series) -> Any:
    criteria = {"gain": "information gain", "gain_ratio": "gain ratio", "gini": "Gini"}
    criterion = options.get_choice("criterion", "split by", criteria)
    max_depth = options.get_number("max_depth", "levels at most")
    categorical = None
    if any(is_numeric(X[name]) and X[name].nunique() <= MAX_CLASS_COUNT for name in X):
        label = "columns with a branch for each number"
        categorical = options.get_parsed("categorical", label, parse_names)
    roots = {None: "the best attribute", **{name: name for name in X}}
    root = options.get_choice("root", "first test", roots, "conventions")
    empty_branches = options.get_flag("empty_branches", "a branch for values with no rows")
    return hml.ID3(criterion, max_depth, categorical, root, empty_branches)


def _get_knn_parameters(options: Options, X: pd.DataFrame) -> dict[str, Any]:
    scales = {None: "none", "minmax": "min-max", "zscore": "z-score"}
    weights = {"uniform": "equal", "distance": "1 / d", "inverse_square": "1 / d²"}
    metrics = {**METRIC_LABELS, "hamming": "Hamming"}
    if not all(is_numeric(X[name]) for name in X):
        metrics = {"hamming": "Hamming"}
    return {
        "k": options.get_parsed(
            "k", "neighbours: one value or several", parse_number_or_list, 3 if len(X) > 3 else 1
        ),
        "scale": options.get_choice("scale", "scaling", scales),
        "metric": options.get_choice("metric", "distance", metrics),
        "weights": options.get_choice("weights", "weights of neighbours", weights, "conventions"),
    }


def _build_perceptron(options: Options, X: pd.DataFrame, y: pd.Series) -> Any:
    rules = {"sign": "outputs −1 and +1", "delta": "outputs 0 and 1 (delta rule)"}
    zeros = ", ".join("0" * X.shape[1])
    return hml.Perceptron(
        w=options.get_parsed("w", "initial weights", parse_numbers, placeholder=zeros),
        b=options.get_number("b", "initial bias", 0),
        learning_rate=options.get_number("learning_rate", "learning rate", 1),
        update_rule=options.get_choice("update_rule", "rule", rules, "conventions"),
        max_epochs=options.get_number("max_epochs", "stop after", 100, "conventions"),
        max_updates=options.get_number("max_updates", "stop after", None, "conventions"),
    )


def _build_line(options: Options, X: pd.DataFrame, y: pd.Series | None) -> Any:
    w = options.get_parsed("w", "weights", parse_numbers)
    b = options.get_number("b", "bias", 0)
    if w is None:
        raise InputError("Give the line's weights (w): one for each attribute.")
    return hml.LinearClassifier(w, b)


def _build_margin(options: Options, X: pd.DataFrame, y: pd.Series) -> Any:
    return hml.MaxMarginClassifier(options.get_number("C", "penalty", 1000))


def _build_rule(options: Options, X: pd.DataFrame, y: pd.Series) -> Any:
    rule = options.get_parsed("rule", "if", str, placeholder="age > 30 and income = High")
    classes = list_class_choices(encode_ordered_labels(y)[0].tolist())
    then = options.get_choice("then", "class if true", classes)
    others = {label: classes[label] for label in reversed(classes) if label != then} or classes
    otherwise = options.get_choice("otherwise", "class if false", others)
    if rule is None:
        raise InputError(f"Give the rule's condition (rule), with names such as {X.columns[0]!r}.")
    return hml.RuleClassifier(rule, then, otherwise)


def _build_least_squares(options: Options, X: pd.DataFrame, y: pd.Series) -> Any:
    intercepts = {True: "yes", False: "no"}
    w = options.get_parsed(
        "w", "given weights", parse_numbers, None, "conventions", "0 for a constant"
    )
    return hml.LinearRegression(
        fit_intercept=options.get_choice("fit_intercept", "intercept", intercepts, "conventions"),
        w=0 if isinstance(w, list) and w == [0] else w,
        b=options.get_number("b", "given intercept", None, "conventions"),
    )


def _build_bagging(options: Options, X: pd.DataFrame, y: pd.Series) -> Any:
    return hml.BaggingClassifier(
        model=options.get("model"),
        n_models=options.get_number("n_models", "trees", 5),
        random_state=options.get_number("random_state", "seed", 0),
        max_features=options.get_number(
            "max_features", "attributes for each tree", None, "conventions"
        ),
    )


PREDICTORS = {
    "id3": Predictor("ID3 decision tree", _build_id3, accepts_text=True),
    "knn": Predictor(
        "kNN classification",
        lambda options, X, _: hml.KNNClassifier(**_get_knn_parameters(options, X)),
    ),
    "knn-regression": Predictor(
        "kNN regression",
        lambda options, X, _: hml.KNNRegressor(**_get_knn_parameters(options, X)),
        is_regression=True,
    ),
    "perceptron": Predictor("Perceptron", _build_perceptron),
    "linear": Predictor("A given line", _build_line),
    "margin": Predictor("Maximum margin", _build_margin),
    "rule": Predictor("A given rule", _build_rule, accepts_text=True),
    "least-squares": Predictor("Least squares", _build_least_squares, is_regression=True),
    "bagging": Predictor("Bagged trees", _build_bagging, accepts_text=True),
}
