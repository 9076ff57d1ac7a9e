import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial import distance as scipy_distance
from sklearn import metrics as reference
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import handout_ml as hml
from handout_ml import metrics
from handout_ml.scaling import learn_scaling

label_pairs = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1)
numbers = st.integers(-10_000, 10_000).map(lambda n: n / 100)


def test_the_r_metrics_example():
    actual, predicted = [1, 2, 3, 4], [1, 2, 3, 5]
    assert metrics.rmse(actual, predicted) == 0.5
    assert metrics.rae(actual, predicted) == 0.25
    assert metrics.rrse(actual, predicted) == pytest.approx(math.sqrt(0.2))


@pytest.mark.parametrize(
    ("counts", "bits"), [([9, 5], 0.940286), ([14, 0], 0), ([4, 0], 0), ([2, 3], 0.970951)]
)
def test_the_handouts_entropies(counts, bits):
    assert metrics.entropy(counts) == pytest.approx(bits, abs=5e-7)
    assert math.copysign(1, metrics.entropy(counts)) == 1


@given(st.lists(st.integers(0, 50), min_size=1).filter(any))
def test_entropy_agrees_with_scipy(counts):
    assert metrics.entropy(counts) == pytest.approx(stats.entropy(counts, base=2))


@pytest.mark.parametrize("counts", [[0.5, 0.5], [0.1, 0.3], [1, 0]])
def test_entropy_accepts_shares_and_a_single_row(counts):
    assert metrics.entropy(counts) == pytest.approx(stats.entropy(counts, base=2))


def test_each_set_of_counts_has_its_own_entropy():
    counts = np.array([[1, 1], [0, 0], [9, 5]])
    assert metrics.compute_entropies(counts) == pytest.approx([1, 0, 0.940286])


@pytest.mark.filterwarnings("ignore:A single label")
@given(label_pairs)
def test_class_scores_agree_with_scikit_learn(pairs):
    actual, predicted = zip(*pairs, strict=True)
    assert metrics.accuracy(actual, predicted) == reference.accuracy_score(actual, predicted)
    matrix = metrics.confusion_matrix(actual, predicted)
    assert matrix.to_numpy().tolist() == reference.confusion_matrix(actual, predicted).tolist()
    expected = reference.precision_recall_fscore_support(
        actual, predicted, average=None, zero_division=0
    )
    for index, label in enumerate(matrix.index):
        actual_values = [
            f(actual, predicted, label) for f in (metrics.precision, metrics.recall, metrics.f1)
        ]
        assert actual_values == pytest.approx([scores[index] for scores in expected[:3]])


@given(st.lists(st.tuples(numbers, numbers), min_size=2, unique_by=lambda pair: pair[0]))
def test_numeric_scores_agree_with_scikit_learn(pairs):
    actual, predicted = np.array(pairs).T
    mae = reference.mean_absolute_error
    assert metrics.mae(actual, predicted) == pytest.approx(mae(actual, predicted))
    assert metrics.rmse(actual, predicted) == pytest.approx(
        reference.root_mean_squared_error(actual, predicted)
    )
    baseline = np.full(len(actual), actual.mean())
    assert metrics.rae(actual, predicted) == pytest.approx(
        mae(actual, predicted) / mae(actual, baseline)
    )
    assert 1 - metrics.rrse(actual, predicted) ** 2 == pytest.approx(
        reference.r2_score(actual, predicted), abs=1e-9
    )


@pytest.mark.parametrize(("no", "yes"), [(-1, 1), (0, 1), (False, True), ("No", "Yes")])
def test_the_positive_class_sorts_last(no, yes):
    assert metrics.recall([yes, yes, yes, no], [yes, no, no, no]) == 1 / 3
    assert metrics.recall([yes, yes, yes, no], [yes, no, no, no], positive=no) == 1


def test_true_and_1_are_the_same_class():
    assert metrics.accuracy([1, 0, 1], [True, False, False]) == 2 / 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.accuracy([1, 2], [1]), "2 rows, but predicted has 1"),
        (lambda: metrics.accuracy([], []), "actual is empty"),
        (lambda: metrics.accuracy([1, 0], ["1", "0"]), "mix text and numbers"),
        (lambda: metrics.accuracy([1.5, 2], [1.5, 2]), "measurements"),
        (lambda: metrics.precision(list("abc"), list("abc")), "positive="),
        (lambda: metrics.recall(list("ab"), list("ab"), "z"), "no class 'z'"),
        (lambda: metrics.rmse([1, None], [1, 2]), "row 2"),
        (lambda: metrics.rmse([1, 2], [1, "two"]), "row 2 holds 'two'"),
        (lambda: metrics.rae([0.1] * 3, [1, 2, 3]), "^RAE .* all the same. Use RMSE or MAE"),
        (lambda: metrics.rrse([0.1] * 3, [1, 2, 3]), "^RRSE .* all the same"),
        (lambda: metrics.rae([5], [6]), "all the same"),
        (lambda: metrics.entropy([3, -1]), "negative"),
        (lambda: metrics.entropy([0, 0]), "^Counts can't be negative or all 0"),
        (lambda: metrics.entropy([]), "^counts is empty"),
        (
            lambda: metrics.confusion_matrix(range(1001), range(1001)),
            "limit is 1,000. If these are measurements, use metrics.errors",
        ),
        (lambda: metrics.confusion_from_table([[1]], actual="top"), "actual.*'top'"),
        (lambda: hml.distances.distance([1, 2], [1]), "a has 2 values and b has 1"),
        (lambda: hml.distances.distance([1], [1], "cosine"), "Choose from 'euclidean'"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(hml.InputError, match=message):
        call()


@given(st.lists(st.tuples(numbers, numbers), min_size=1))
def test_distances_agree_with_scipy(pairs):
    a, b = zip(*pairs, strict=True)
    for metric, name in hml.distances.METRICS.items():
        expected = getattr(scipy_distance, name)(a, b)
        assert hml.distances.distance(a, b, metric) == pytest.approx(expected)


def test_unsigned_bytes_do_not_overflow():
    assert hml.distances.distance(np.uint8([16]), np.uint8([20])) == 4


@given(st.lists(st.tuples(numbers, numbers), min_size=1))
def test_scaling_agrees_with_scikit_learn(rows):
    for actual_values, scaler in [
        (hml.scaling.minmax, MinMaxScaler),
        (hml.scaling.zscore, StandardScaler),
    ]:
        assert actual_values(rows).to_numpy() == pytest.approx(
            scaler().fit_transform(rows), abs=1e-9
        )


def test_a_constant_column_scales_to_zero_and_nothing_is_clipped():
    scaling = learn_scaling(np.array([[7.0, 10], [7, 30]]), "minmax")
    assert scaling.scale_points(np.array([[7, 20], [9, 50]])).tolist() == [[0, 0.5], [2, 2]]


def test_scaling_keeps_names():
    table = pd.DataFrame({"age": [20, 60]}, index=["p", "q"])
    assert hml.scaling.minmax(table).to_dict() == {"age": {"p": 0, "q": 1}}


@pytest.mark.parametrize(("minus", "plus"), [("-", "+"), ("−1", "+1"), ("-ve", "+ve")])
def test_plus_is_the_positive_class(minus, plus):
    assert metrics.recall([plus, plus, minus], [plus, minus, minus]) == 0.5


def test_labels_match_in_any_letter_case():
    assert metrics.accuracy(["Yes", "No", "No"], ["yes", "no ", "Yes"]) == 2 / 3
    assert metrics.accuracy(["Aa", "aa"], ["aa", "aa"]) == 0.5  # both are actual classes
    matrix = metrics.confusion_matrix(["Yes", "No"], ["yes", "Maybe"])
    assert matrix.index.tolist() == ["Maybe", "No", "Yes"]


def test_mse_and_r2_of_a_textbook_table():
    actual, predicted = [300, 250, 380, 290, 330], [310, 240, 350, 300, 340]
    assert (metrics.mae(actual, predicted), metrics.mse(actual, predicted)) == (14, 260)
    assert metrics.rmse(actual, predicted) == pytest.approx(16.125, abs=5e-4)
    assert metrics.r2(actual, predicted) == pytest.approx(reference.r2_score(actual, predicted))
    with pytest.raises(hml.InputError, match=r"R² .* all the same"):
        metrics.r2([1, 1], [1, 2])


def test_specificity_is_the_recall_of_the_negative_class():
    actual, predicted = [1] * 8 + [0] * 12, [1] * 7 + [0] + [1] * 2 + [0] * 10
    assert metrics.specificity(actual, predicted) == 10 / 12
    assert metrics.specificity(actual, predicted, positive=0) == 7 / 8
    assert metrics.specificity([1, 1], [1, 0]) == 0


@pytest.mark.parametrize("voter_count", [1, 2, 4, 5, 25, 1000])
@pytest.mark.parametrize("error_rate", [0, 0.2, 0.5, 0.65, 1])
def test_majority_vote_error_is_the_binomial_tail(voter_count, error_rate):
    errors = stats.binom(voter_count, error_rate)
    expected = errors.sf(voter_count / 2) + errors.pmf(voter_count / 2) / 2
    assert metrics.majority_vote_error(voter_count, error_rate) == pytest.approx(
        expected, rel=1e-9, abs=0
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 0.2), "^voter_count "),
        ((10**10, 0.2), "limit"),
        ((3, 20), "0 to 1"),
        ((3, 1.01), "0 to 1"),
        ((3, "a"), "0 to 1"),
    ],
)
def test_majority_vote_error_names_an_invalid_argument(arguments, message):
    with pytest.raises(hml.InputError, match=message):
        metrics.majority_vote_error(*arguments)


def test_a_confusion_matrix_from_four_counts():
    outcomes = metrics.confusion_from_counts(tp=22, tn=18, fp=12, fn=47).outcomes()
    assert outcomes == (22, 12, 47, 18)
    actual = [outcomes.precision, outcomes.recall, outcomes.f1]
    assert actual == pytest.approx([0.647, 0.319, 0.427], abs=5e-4)


def test_a_confusion_matrix_has_named_axes_and_integer_counts_from_0():
    classes = pd.Index(["negative", "positive"])
    expected = pd.DataFrame([[5, 0], [0, 3]], classes.rename("actual"), classes.rename("predicted"))
    actual = metrics.confusion_from_counts(tp=3, fp=0, fn=0, tn=5)
    pd.testing.assert_frame_equal(pd.DataFrame(actual), expected)


@pytest.mark.parametrize("name", ["tp", "fp", "fn", "tn"])
def test_a_negative_count_is_named(name):
    with pytest.raises(hml.InputError, match=f"^{name} .*-1"):
        metrics.confusion_from_counts(**{"tp": 1, "fp": 1, "fn": 1, "tn": 1, name: -1})


def test_values_at_the_limits_are_accepted():
    assert metrics.confusion_matrix(range(1000), range(1000)).shape == (1000, 1000)
    assert metrics.confusion_from_table(np.eye(1000)).shape == (1000, 1000)
    assert metrics.confusion_from_counts(tp=10**12, fp=1, fn=1, tn=1).outcomes().tp == 10**12
    assert metrics.majority_vote_error(10**9, 0.5) == pytest.approx(0.5)


def test_other_axis_names_are_ambiguous_unless_the_counts_are_symmetric():
    axes = pd.Index(["no", "yes"], name="doctor"), pd.Index(["no", "yes"], name="scan")
    with pytest.raises(hml.InputError, match=r"'doctor'.*'scan'.* Pass actual='rows' or"):
        metrics.confusion_from_table(pd.DataFrame([[5, 1], [2, 3]], *axes))
    symmetric = metrics.confusion_from_table(pd.DataFrame([[5, 1], [1, 3]], *axes))
    assert symmetric.outcomes() == (3, 1, 1, 5)


@pytest.mark.parametrize(
    ("row_name", "column_name", "expected"),
    [
        ("actual", None, "rows"),
        (None, "predicted", "rows"),
        (None, "actual", "columns"),
        ("predicted", None, "columns"),
    ],
)
def test_one_axis_name_identifies_the_actual_axis(row_name, column_name, expected):
    table = pd.DataFrame([[5, 1], [2, 3]]).rename_axis(index=row_name, columns=column_name)
    assert metrics.find_actual_axis(table) == expected


def test_the_errors_text_gives_the_four_scores():
    text = repr(metrics.errors([1, 2, 3, 4], [1, 2, 3, 5]))
    assert text == "Errors(mae=0.25, rmse=0.5, rae=0.25, rrse=0.4472)"


@pytest.mark.parametrize(
    ("index", "columns", "actual", "expected"),
    [
        (["Prediction: 1", "Prediction: 0"], ["Reality: 1", "Reality: 0"], None, (75, 4, 6, 15)),
        (["Actual yes", "Actual no"], ["Predicted Yes", "Predicted No"], None, (75, 6, 4, 15)),
        (["yes", "no"], ["actual yes", "actual no"], None, (75, 4, 6, 15)),
        (pd.Index(["+", "-"], name="predicted"), ["+", "-"], None, (75, 4, 6, 15)),
        (["+", "-"], ["+", "-"], "columns", (75, 4, 6, 15)),
        (["yes", "no"], ["no", "yes"], None, (4, 15, 75, 6)),
        (["real news", "fake news"], ["real news", "fake news"], None, (75, 6, 4, 15)),
        ([1, 0], ["1", "0"], "rows", (75, 6, 4, 15)),
        (None, ["yes", "no"], None, (75, 6, 4, 15)),
        (None, None, None, (15, 4, 6, 75)),
    ],
)
def test_a_confusion_matrix_from_a_table_in_any_layout(index, columns, actual, expected):
    table = pd.DataFrame([[75, 4], [6, 15]], index, columns)
    assert metrics.confusion_from_table(table, actual).outcomes() == expected


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([[1, 2, 3], [4, 5, 6]], "2 rows and 3 columns"),
        ([[1, -2], [3, 4]], "one is -2"),
        ([[1, 2.5], [3, 4]], "one is 2.5"),
        ([[1, 1e13], [3, 4]], "whole number from 0"),
        ([[0, 0], [0, 0]], "Every count is 0"),
        (pd.DataFrame([[1, 2], [3, 4]], ["a", "b"], ["a", "c"]), "same classes"),
        (pd.DataFrame([[1, 2], [3, 4]], ["a", "a"], ["a", "b"]), "same classes"),
    ],
)
def test_an_invalid_table_of_counts_is_rejected(table, message):
    with pytest.raises(hml.InputError, match=message):
        metrics.confusion_from_table(table)
