"""The workings of the linear classifiers, least squares, rules and the metrics."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from printed_arithmetic import assert_printed_arithmetic
from sklearn import metrics as reference_metrics

import handout_ml as hml
from handout_ml import metrics

X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]  # Li Hang's example
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
KM, MINUTES = [[1], [2], [4], [5], [8]], [10, 16, 21, 20, 33]
SEVEN_ROWS = [[3, 4], [2, 2], [4, 4], [1, 4], [2, 1], [4, 3], [4, 1]], list("++++---")
TWO_COLUMNS = [[0, 1], [2, 0], [3, 4], [1, 1]], [2, 2, 1, 5]
THREE_ROWS = [[-1], [2], [3]], [1, -5, 5]
ABC = hml.datasets.abc_scores()
PROBABILITIES = {"p": [0.73, 0.69, 0.44, 0.55, 0.67, 0.47, 0.08, 0.15, 0.45, 0.35]}
MODEL_CLASSES = [
    hml.LinearClassifier,
    hml.Perceptron,
    hml.MaxMarginClassifier,
    hml.LinearRegression,
]

# name: (subject, query, text that the working must contain, calculated without the package)
CASES = {
    "line": (hml.LinearClassifier([1, -1]).fit(X, Y), None, "2 / 3 = 0.667"),
    "line_no_labels": (hml.LinearClassifier([1, -1]).fit(X), None, "classes are −1, +1, −1."),
    "line_no_fit": (hml.LinearClassifier([3, -4], -5), None, "3 × x₁ − 4 × x₂ − 5 > 0"),
    "line_query": (hml.LinearClassifier([3, -4], -5), [-2, 1], "3 × (−2) − 4 × 1 − 5 = −15"),
    "perceptron": (hml.Perceptron().fit(X, Y), None, "w = (1, 1), b = −3"),
    "perceptron_delta": (
        hml.Perceptron(0.5, update_rule="delta").fit(CORNERS, [0, 1, 1, 1]),
        None,
        "5 updates in 4 epochs",
    ),
    "perceptron_delta_query": (
        hml.Perceptron(0.5, update_rule="delta").fit(CORNERS, list("nyyy")),
        [0, 1],
        "The class is y.",
    ),
    # The score of (0, 0) is 1 for class −1, so the first update changes b alone.
    "perceptron_start": (
        hml.Perceptron(w=[2, 2], b=1).fit([[0, 0], [1, 1]], [-1, 1]),
        None,
        "w = (2, 2), b = −1",
    ),
    "perceptron_max_updates": (
        hml.Perceptron(max_updates=2).fit(X, Y),
        None,
        "w = (2, 2), b = 0",
    ),
    "margin_two_vectors": (hml.MaxMarginClassifier().fit(X, Y), None, "w = (0.5, 0.5), b = −2"),
    "margin_four_vectors": (
        hml.MaxMarginClassifier().fit(*SEVEN_ROWS),
        None,
        "−2 × x1 + 2 × x2 + 1 = 0. The margin is 0.707 wide.",
    ),
    "margin_closest_pair_is_not_support": (
        hml.MaxMarginClassifier().fit([[0, 0], [10, 0], [5, -1], [5, 3]], list("+++-")),
        None,
        "w = (0, −2/3), b = 1",
    ),
    "margin_three_columns": (
        hml.MaxMarginClassifier().fit([[0, 0, 0], [2, 0, 1], [0, 2, 1]], [-1, 1, 1]),
        None,
        "w = (2/3, 2/3, 2/3), b = −1",
    ),
    "margin_soft": (hml.MaxMarginClassifier(0.1).fit([[0], [2]], [-1, 1]), None, "from −1 to 0.6"),
    "least_squares": (hml.LinearRegression().fit(KM, MINUTES), None, "= 90 / 30 = 3"),
    "least_squares_query": (hml.LinearRegression().fit(KM, MINUTES), 6, "3 × 6 + 8 = 26"),
    "two_columns": (hml.LinearRegression().fit(*TWO_COLUMNS), None, "w = (−11/29, −8/29)"),
    "two_columns_no_intercept": (
        hml.LinearRegression(fit_intercept=False).fit(*TWO_COLUMNS),
        None,
        "14 w₁ + 13 w₂ = 12 13 w₁ + 18 w₂ = 11",
    ),
    "collinear": (
        hml.LinearRegression().fit(np.multiply(KM, [1, 2]), MINUTES),
        None,
        "w = (0.6, 1.2)",
    ),
    "constant_column": (hml.LinearRegression().fit([[2], [2]], [1, 5]), None, "Take w = 0"),
    "no_intercept": (hml.LinearRegression(False).fit(*THREE_ROWS), None, "4 / 14 = 2/7"),
    "given_intercept": (hml.LinearRegression(b=2).fit(*THREE_ROWS), None, "(−4) / 14 = −2/7"),
    "constant_model": (hml.LinearRegression(w=0).fit(KM, MINUTES), None, "predicted y = 20."),
    "given_line": (
        hml.LinearRegression(w=[1, 2], b=1).fit(
            [[0, 0], [0.6, 0.3], [1.2, 0.4], [1.5, 0.5]], [1, 2.2, 3, 3.5]
        ),
        None,
        "the sum of squared errors is 0,",
    ),
    "errors": (
        metrics.errors([300, 250, 380, 290, 330], [310, 240, 350, 300, 340]),
        None,
        "MAE = 14, MSE = 260, RMSE = 16.125, RAE = 0.389, RRSE = 0.372, R² = 0.862",
    ),
    "errors_constant": (metrics.errors([2, 2], [1, 3]), None, "RAE = undefined"),
    "counts": (
        metrics.confusion_from_counts(tp=7, fn=1, fp=2, tn=10),
        None,
        "precision 0.778, recall 0.875, specificity 0.833, F1 0.824",
    ),
    "zero_denominator": (metrics.confusion_matrix([0, 1], [0, 0]), None, "as 0 here: precision."),
    "three_classes": (
        metrics.confusion_matrix(list("aabbcc"), list("abbbca")),
        None,
        "precision 0.722, recall 0.667, specificity 0.833, F1 0.656",
    ),
    "rule": (
        hml.RuleClassifier("a > 65 and c > 75").fit(ABC[["a", "b", "c"]], ABC["class"]),
        None,
        "Accuracy 2/7",
    ),
    "rule_query": (hml.RuleClassifier("a > 1 or not b = x"), {"a": 0, "b": "y"}, "class is 1."),
    "rule_on_scores": (
        hml.RuleClassifier("p > 0.5").fit(PROBABILITIES, list("++--++--+-")),
        None,
        "For the class +: precision 0.75, recall 0.6",
    ),
}


def get_text(subject, **options):
    return " ".join(str(hml.explain(subject, **options)).split())


@pytest.mark.parametrize(("subject", "query", "expected"), CASES.values(), ids=CASES)
def test_each_working_matches_its_snapshot(subject, query, expected, snapshot):
    assert expected in get_text(subject, query=query)
    full, brief = (str(hml.explain(subject, query, brief=brief)) for brief in (False, True))
    assert full == snapshot(name="full")
    if brief != full:
        assert len(brief) < len(full)
        assert brief == snapshot(name="brief")
    assert all(text.splitlines()[-1].startswith("Answer. ") for text in (full, brief))


@pytest.mark.parametrize("decimals", [0, 1, 3])
def test_printed_arithmetic_is_true(decimals):
    workings = [
        hml.explain(subject, query, decimals=decimals, brief=brief)
        for subject, query, _ in CASES.values()
        for brief in (False, True)
    ]
    assert sum(map(assert_printed_arithmetic, workings)) > 250


@pytest.mark.parametrize("decimals", [0, 1, 3])
@pytest.mark.parametrize("column_count", [1, 3])
@pytest.mark.parametrize("model_class", MODEL_CLASSES)
def test_printed_arithmetic_is_true_on_real_numbers(model_class, column_count, decimals):
    points = np.random.default_rng(0).normal(size=(8, column_count)) * 20
    model = model_class().fit(points, (points[:, 0] > 0).astype(int))
    assert assert_printed_arithmetic(hml.explain(model, decimals=decimals)) > 0
    assert assert_printed_arithmetic(hml.explain(model, points[0], decimals=decimals)) > 0


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=3, max_size=8, unique=True)
)
def test_the_printed_multipliers_prove_the_hard_margin(rows):
    points = np.array(rows)
    signs = np.where(points @ [2, 1] > 5, 1, -1)
    assume(len(set(signs)) == 2)
    model = hml.MaxMarginClassifier().fit(points, signs)
    text = str(hml.explain(model, decimals=9))
    alphas = np.zeros(len(points))
    for row, alpha in re.findall(r"^  α\((\d)\) = ([\d./]+)$", text.split("requires:")[1], re.M):
        alphas[int(row) - 1] = Fraction(alpha)
    assert "solver" not in text
    assert 2 <= np.count_nonzero(alphas) <= 3
    assert (alphas * signs) @ points == pytest.approx(model.coef_[0], abs=1e-6)
    assert alphas @ signs == pytest.approx(0, abs=1e-6)
    assert (points @ model.coef_[0] + model.intercept_)[alphas > 0] == pytest.approx(
        signs[alphas > 0]
    )


def test_tiny_multipliers_are_not_printed_as_zero():
    working = hml.explain(hml.MaxMarginClassifier().fit(np.multiply(X, 1e6), Y))
    assert "α(1) = 0.00000000000025" in str(working)
    assert assert_printed_arithmetic(working) > 0


def test_only_an_epoch_with_no_mistake_is_called_convergence():
    five_epoch_text, six_epoch_text = (
        get_text(hml.Perceptron(max_epochs=n).fit(X, Y)) for n in (5, 6)
    )
    assert "one more epoch" in five_epoch_text
    assert "has converged" not in five_epoch_text
    assert "has converged" in six_epoch_text


def test_a_cycle_is_distinguished_from_too_few_epochs():
    text = get_text(hml.Perceptron().fit(CORNERS, [0, 1, 1, 0]))
    assert "repeat for ever" in text
    assert "Showing 60 of 400 updates" in text
    assert "max_epochs must be higher" in get_text(hml.Perceptron(max_epochs=2).fit(X, Y))


@pytest.mark.parametrize("model_class", MODEL_CLASSES)
def test_names_and_labels_are_escaped(model_class):
    table = pd.DataFrame(X, ["$a", "b$", "$_$"], ["$$$", "<b>"])
    y = pd.Series(Y if model_class is hml.LinearRegression else ["$^$", "$^$", "a|b"], name="$$$")
    html = hml.explain(model_class().fit(table, y)).to_html()
    assert "&lt;b&gt;" in html
    assert "<b>" not in html


@pytest.mark.parametrize("model_class", MODEL_CLASSES)
def test_a_large_table_is_abridged(model_class):
    points = np.random.default_rng(0).normal(size=(500, 20))
    text = str(hml.explain(model_class().fit(points, (points[:, 0] > 0).astype(int))))
    assert "Shortened." in text
    assert len(text) < 60_000


@pytest.mark.parametrize("class_count", [2, 4])
@pytest.mark.parametrize("positive", ["a", "B"])
def test_the_metrics_of_one_class_agree_with_scikit_learn(class_count, positive):
    actual, predicted = np.random.default_rng(0).choice(list("abcd")[:class_count], (2, 60))
    is_actual, is_predicted = actual == positive.lower(), predicted == positive.lower()
    expected = [
        reference_metrics.accuracy_score(actual, predicted),
        reference_metrics.precision_score(is_actual, is_predicted),
        reference_metrics.recall_score(is_actual, is_predicted),
        reference_metrics.recall_score(~is_actual, ~is_predicted),
        reference_metrics.f1_score(is_actual, is_predicted),
    ]
    answer = get_text(metrics.confusion_matrix(actual, predicted), query=positive).split("Answer")[
        1
    ]
    assert list(map(float, re.findall(r"0\.\d+", answer))) == pytest.approx(expected, abs=6e-4)


def test_an_unknown_positive_class_is_rejected():
    with pytest.raises(hml.InputError, match="no class 'z'"):
        hml.explain(metrics.confusion_matrix(["a", "b"], ["a", "a"]), "z")


@pytest.mark.parametrize("names", [["one"], ["$$$", "$a^$", "<b>"], list(range(200))])
def test_unusual_confusion_matrices_are_written(names):
    working = hml.explain(metrics.confusion_matrix(names, names))
    assert f"Accuracy {len(names)}/{len(names)}" in str(working)
    assert "<b>" not in working.to_html()
    assert ("Showing 30 of 200 rows" in str(working)) == (len(names) == 200)


@pytest.mark.parametrize(
    ("predicted", "expected_value", "expected_text"),
    [([3, 6, 7, 22], 1.5, "6 / 4 = 1.5"), ([1, 6, 9, 14], -0.5, "−2 / 4 = −0.5")],
)
def test_only_the_full_working_has_the_signed_mean_error(predicted, expected_value, expected_text):
    errors = metrics.errors([2, 6, 8, 16], predicted)
    assert errors.mean_error == expected_value
    assert f"mean error = Σ(θ̂ − θ) / N = {expected_text}" in str(hml.explain(errors))
    assert "mean error" not in str(hml.explain(errors, brief=True))


def test_a_substitution_has_enough_decimals_to_give_its_result():
    model = hml.LinearRegression(w=[-0.00740877], b=45.5507).fit([[1], [2]], [1.0, 2.0])
    # With b = 45.551 the line would give −6.310.
    assert "× 7000 + 45.5507 = −6.311" in str(hml.explain(model, query=[7000]))
