"""ID3 and bagging against scikit-learn's entropy tree, which needs categories one-hot encoded."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn import ensemble
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import handout_ml as hml
from benchmarks.timing import BenchmarkCase

TREE, ENCODED_TREE = "Entropy tree", "One-hot encoder and entropy tree"
CATEGORICAL_FLOOR, NUMERIC_FLOOR = 1.2, 0.5


def make_categorical_table(row_count, column_count, value_count=4, noise=0.0):
    """Return text columns, and a class that depends on four of them."""
    rng = np.random.default_rng(0)
    codes = rng.integers(value_count, size=(row_count, column_count))
    y = (codes[:, 0] + codes[:, 1] * codes[:, 2] + (codes[:, 3] > 1)) % 3 == 0
    values = np.array([f"value {i}" for i in range(value_count)], dtype=object)
    return pd.DataFrame(values[codes]).add_prefix("c"), y ^ (rng.random(row_count) < noise)


def make_numeric_table(row_count, column_count, class_count=2):
    """Return normal columns, and classes that overlap."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(row_count, column_count))
    score = X[:, 0] + X[:, 1] * X[:, 2] + 0.5 * rng.normal(size=row_count)
    return pd.DataFrame(X).add_prefix("x"), pd.qcut(score, class_count, labels=False)


def make_peer_tree(peer):
    tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
    return tree if peer == TREE else make_pipeline(OneHotEncoder(sparse_output=False), tree)


def make_id3_case(size, peer, X, y, floor=None):
    """A full tree of either kind gives each training row the majority of its duplicates."""
    return BenchmarkCase(
        f"ID3, fit and predict, {size}",
        peer,
        lambda: hml.ID3().fit(X, y).predict(X),
        lambda: make_peer_tree(peer).fit(X, y).predict(X),
        np.array_equal,
        floor,
    )


def make_bagging_case(size, X, y):
    """The two libraries draw different samples, so most predictions agree but not all."""
    peer = ensemble.BaggingClassifier(make_peer_tree(TREE), 10, random_state=0)
    return BenchmarkCase(
        f"Bagging 10 trees, fit and predict, {size}",
        "`BaggingClassifier`",
        lambda: hml.BaggingClassifier().fit(X, y).predict(X),
        lambda: peer.fit(X, y).predict(X),
        lambda actual, expected: np.mean(actual == expected) > 0.85,
    )


def iterate_cases() -> Iterator[BenchmarkCase]:
    table = hml.datasets.buys_computer()
    yield make_id3_case("14 × 4 categories", ENCODED_TREE, table.iloc[:, :4], table.iloc[:, 4])
    for size, shape, noise, floor in [
        ("300 × 6 categories", (300, 6), 0.1, None),
        ("5,000 × 6 categories", (5_000, 6), 0.1, None),
        ("200,000 × 12 categories", (200_000, 12), 0, CATEGORICAL_FLOOR),
        ("200,000 × 12 categories, 10% label noise", (200_000, 12), 0.1, CATEGORICAL_FLOOR),
        ("20,000 × 5 categories of 40 values", (20_000, 5, 40), 0.1, None),
    ]:
        yield make_id3_case(size, ENCODED_TREE, *make_categorical_table(*shape, noise=noise), floor)

    penguins = hml.datasets.penguins().dropna().sample(300, random_state=0)
    X, y = penguins.select_dtypes("number"), penguins["species"]
    yield make_id3_case("15 × 4 numbers", TREE, X[:15], y[:15])
    yield make_id3_case("300 × 4 numbers", TREE, X, y)
    for size, shape, floor in [
        ("300 × 4 numbers, classes that overlap", (300, 4), None),
        ("5,000 × 4 numbers", (5_000, 4), None),
        ("50,000 × 10 numbers", (50_000, 10), NUMERIC_FLOOR),
        ("20,000 × 6 numbers, 10 classes", (20_000, 6, 10), None),
        ("2,000 × 200 numbers", (2_000, 200), None),
    ]:
        yield make_id3_case(size, TREE, *make_numeric_table(*shape), floor)

    yield make_bagging_case("15 × 4 numbers", X[:15], y[:15])
    for row_count in (300, 5_000):
        X, _ = make_numeric_table(row_count, 4)
        noise = np.random.default_rng(1).normal(scale=0.3, size=row_count)
        yield make_bagging_case(f"{row_count:,} × 4 numbers", X, X["x0"] + X["x1"] + noise > 0)
    for class_count in (3, 10):
        size = f"5,000 × 4 numbers, {class_count} classes that overlap"
        yield make_bagging_case(size, *make_numeric_table(5_000, 4, class_count))

    X, y = make_numeric_table(5_000, 10)
    model, peer = hml.ID3().fit(X, y), make_peer_tree(TREE).fit(X, y)
    for size, rows in [("one row", X[:1]), ("1,000,000 rows", pd.concat([X] * 200))]:
        predictors = partial(model.predict, rows), partial(peer.predict, rows)
        yield BenchmarkCase(f"ID3, predict {size}", TREE, *predictors, np.array_equal)
