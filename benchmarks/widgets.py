"""The kernel's time for each explorer and `solve` method: `python -m benchmarks.widgets`."""

import statistics
from functools import partial

import matplotlib
import numpy as np
import pandas as pd

import handout_ml as hml
from benchmarks.growth import make_baskets, make_numbers
from benchmarks.timing import format_duration, measure_seconds
from handout_ml.solver.examples import EXAMPLES
from handout_ml.solver.models import PREDICTORS
from tests.sliders import sample_values

SIZES = 300, 5_000
OPTIONS = {"linear": {"w": "1, 1, 0, 0"}, "rule": {"rule": "a > 0 and b > 0"}}


def make_table(row_count):
    """Four columns of measurements, and their classes."""
    X, y = make_numbers(row_count, 4)
    return pd.DataFrame(X.round(2), columns=list("abcd")), pd.Series(np.where(y, "yes", "no"))


def list_explorers(row_count):
    X, y = make_table(row_count)
    voters = [hml.KNNClassifier(), hml.ID3(max_depth=3), hml.Perceptron(max_epochs=10)]
    return {
        "kNN": (hml.KNNClassifier(), X, y),
        "kNN regression": (hml.KNNRegressor(), X[["b", "c", "d"]], X["a"]),
        "A line": (hml.LinearClassifier(), X, y),
        "Perceptron": (hml.Perceptron(), X, y),
        "Maximum margin": (hml.MaxMarginClassifier(1), X, y),
        "Rule": (hml.RuleClassifier("a > 0 and b > 0", "yes", "no"), X, y),
        "Least squares": (hml.LinearRegression(), X[["a"]], X["b"]),
        "Cross-validation": (hml.cross_validate(hml.KNNClassifier(), X, y),),
        "Voting": (hml.VotingClassifier(voters), X, y),
        "Bagging": (hml.BaggingClassifier(), X, y),
        "k-means": (hml.KMeans(), X),
        "k-medoids": (hml.KMedoids(), X),
        "Hierarchical clustering": (hml.HierarchicalClustering(), X),
        "ID3": (hml.ID3(), X, y),
        "Apriori": (hml.Apriori(0.02, 0.3), *make_baskets(row_count, 40)),
    }


def measure_explorer(*arguments):
    """Return the seconds to open, and the median and maximum seconds for a control's move."""
    opened, moves = [], []
    opening = measure_seconds(lambda: opened.append(hml.explore(*arguments)))
    for control in opened[0].controls:
        if not control.disabled:
            start = control.value
            for value in sample_values(control):
                if value != control.value:
                    moves.append(measure_seconds(partial(setattr, control, "value", value)))
            control.value = start
    return opening, statistics.median(moves), max(moves)


def make_source(method, row_count):
    """Return CSV text that suits the method, or None if its tables are always short."""
    X, y = make_table(row_count)
    if method == "apriori":
        baskets = make_baskets(row_count, 40)[0]
        return "".join(
            f"T{n}: {', '.join(f'i{i}' for i in b)}\n" for n, b in enumerate(baskets) if b
        )
    if method in ("voting", "neighbor-table", "majority-error"):
        return None
    if method == "confusion":
        return pd.DataFrame({"actual": y, "predicted": y.to_numpy()[::-1]}).to_csv(index=False)
    if method == "regression-metrics":
        return X[["a", "b"]].set_axis(["actual", "predicted"], axis=1).to_csv(index=False)
    if method in ("kmeans", "kmedoids", "linkage"):
        return X.to_csv(index=False)
    target = X.pop("d") if method in ("knn-regression", "least-squares") else y
    query = "0," * X.shape[1] + "?\n" if method in PREDICTORS else ""
    return X.assign(y=target).to_csv(index=False) + query


def measure_solve(method, row_count):
    """Return the time from the text to the working's HTML. 0 rows means the method's example."""
    source, options = EXAMPLES[method]
    if row_count:
        source, options = make_source(method, row_count), OPTIONS.get(method, {})
    if source is None:
        return ""
    return format_duration(measure_seconds(lambda: hml.solve(method, source, **options).to_html()))


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    matplotlib.use("Agg")
    measure_solve("kmeans", 0)  # load the drawing code
    labels = ("Open", "Move", "Longest")
    print_row("Explorer", *(f"{label}, {size:,} rows" for size in SIZES for label in labels))
    print("|---" + "|--:" * len(labels) * len(SIZES) + "|")
    cases = [list_explorers(size) for size in SIZES]
    for name in cases[0]:
        times = [seconds for case in cases for seconds in measure_explorer(*case[name])]
        print_row(name, *map(format_duration, times))
    print()
    print_row("`solve`", "Its example", *(f"{size:,} rows" for size in SIZES))
    print("|---" + "|--:" * (1 + len(SIZES)) + "|")
    for method in EXAMPLES:
        print_row(method, *(measure_solve(method, size) for size in (0, *SIZES)))


if __name__ == "__main__":
    main()
