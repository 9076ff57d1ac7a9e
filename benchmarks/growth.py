"""Time and peak memory at one size and at ten times that size: `python -m benchmarks.growth`.

Memory is the most that numpy, pandas and Python hold at once beyond the input, by tracemalloc,
in a separate run from the three timed ones. `explain` and `plot` are timed on the larger fit.
"""

import gc
import statistics
import tracemalloc

import matplotlib
import numpy as np
import pandas as pd

import handout_ml as hml
from benchmarks.timing import format_duration, measure_seconds
from handout_ml.figures.display import to_png


def make_numbers(row_count, column_count):
    rng = np.random.default_rng(0)
    X = (
        rng.normal(size=(row_count, column_count))
        + 2 * rng.normal(size=(10, column_count))[np.arange(row_count) % 10]
    )
    return X, X[:, 0] + X[:, 1] + rng.normal(size=row_count) > 0


def make_categories(row_count, column_count):
    rng = np.random.default_rng(0)
    codes = rng.integers(4, size=(row_count, column_count))
    X = pd.DataFrame(
        {f"a{j}": pd.Categorical.from_codes(c, list("pqrs")) for j, c in enumerate(codes.T)}
    )
    return X, (codes[:, :3].sum(axis=1) > 4) ^ (rng.random(row_count) < 0.1)


def make_baskets(row_count, items):
    contains = (
        np.random.default_rng(0).random((row_count, items)) < 0.4 / np.arange(1, items + 1) ** 0.7
    )
    return ([np.flatnonzero(row).tolist() for row in contains],)


def fit_and_predict(model):
    return lambda X, y: (model.fit(X, y), model.predict(X[: len(X) // 5]))[0]


# The work, its data, the smaller row count, and the column count.
CASES = {
    "kNN, 4 columns": (fit_and_predict(hml.KNNClassifier(5)), make_numbers, 100_000, 4),
    "kNN, 64 columns": (fit_and_predict(hml.KNNClassifier(5)), make_numbers, 20_000, 64),
    "`sweep`, leave-one-out": (
        lambda X, y: hml.sweep(hml.KNNClassifier(scale="zscore"), X, y, "loo", k=range(1, 16)),
        make_numbers,
        300,
        4,
    ),
    "`sweep`, 10-fold": (
        lambda X, y: hml.sweep(hml.KNNClassifier(), X, y, 10, k=range(1, 16)),
        make_numbers,
        5_000,
        4,
    ),
    "ID3, 12 categories": (fit_and_predict(hml.ID3()), make_categories, 200_000, 12),
    "ID3, 10 numbers": (fit_and_predict(hml.ID3()), make_numbers, 50_000, 10),
    "Bagging, 6 columns": (fit_and_predict(hml.BaggingClassifier()), make_numbers, 5_000, 6),
    "Perceptron, 10 epochs": (
        fit_and_predict(hml.Perceptron(max_epochs=10)),
        make_numbers,
        20_000,
        4,
    ),
    "Maximum margin": (fit_and_predict(hml.MaxMarginClassifier(1)), make_numbers, 5_000, 4),
    "Least squares": (fit_and_predict(hml.LinearRegression()), make_numbers, 100_000, 10),
    "k-means, 16 columns": (lambda X, _: hml.KMeans(10, X[:10]).fit(X), make_numbers, 100_000, 16),
    "k-medoids, up to its limit": (hml.KMedoids(10).fit, make_numbers, 800, 4),
    "Ward's linkage, up to its limit": (
        hml.HierarchicalClustering(5, "ward").fit,
        make_numbers,
        1_000,
        4,
    ),
    "Apriori, 170 items": (hml.Apriori(0.005).fit, make_baskets, 100_000, 170),
}


def measure_memory(work):
    """Megabytes: the peak during `work`, and what it retained."""
    tracemalloc.start()
    work()
    gc.collect()
    retained, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6, retained / 1e6


def measure_growth(name, work, make_data, row_count, column_count):
    times, peaks, fitted = [], [], []
    for size in (row_count, 10 * row_count):
        data = make_data(size, column_count)
        peaks.append(f"{measure_memory(lambda data=data: work(*data))[0]:.0f}")
        runs = [measure_seconds(lambda data=data: fitted.append(work(*data))) for _ in range(3)]
        times.append(format_duration(statistics.median(runs)))
    explained = format_duration(measure_seconds(lambda: hml.explain(fitted[-1]).to_html()))
    plotted = format_duration(measure_seconds(lambda: to_png(hml.plot(fitted[-1]).figure)))
    return [name, f"{row_count:,}", " → ".join(times), " → ".join(peaks), explained, plotted]


def measure_slider_memory():
    explorer = hml.explore(hml.KNNClassifier(), *make_numbers(200, 2))

    def move(times):
        for index in range(times):
            explorer.controls[0].value = 1 + index % 25

    move(50)
    return [measure_memory(lambda times=times: move(times))[1] for times in (100, 1_000)]


def main():
    matplotlib.use("Agg")
    to_png(hml.plot(hml.ID3().fit(*make_numbers(20, 2))).figure)  # load the drawing code
    print("| Work | Rows, then ten times as many | Time | Peak MB | `explain` | `plot` |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, case in CASES.items():
        print(f"| {' | '.join(measure_growth(name, *case))} |", flush=True)
    initial_mb, final_mb = measure_slider_memory()
    print(
        f"\nA slider holds {initial_mb:.2f} MB after 100 moves, and {final_mb:.2f} MB after 1,000."
    )


if __name__ == "__main__":
    main()
