import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeRegressor

import handout_ml as hml
from handout_ml.model_selection.folds import make_folds
from handout_ml.model_selection.validation import predict_by_refitting

RNG = np.random.default_rng(5)
POINTS = RNG.normal(size=(60, 3)) * [1, 10, 100]
VALUES = POINTS @ [1, 0.1, 0.01] + RNG.normal(size=60)
LABELS = np.where(VALUES > 0, "up", "down")


def test_a_row_is_left_out_and_not_its_duplicate():
    result = hml.cross_validate(hml.KNNClassifier(1), [[0], [0], [7], [8]], list("abcc"), "loo")
    assert result.predictions.tolist() == list("bacc")


def test_a_sorted_table_is_shuffled_by_default():
    X, y = [[x] for x in (0, 1, 2, 10, 11, 12, 20, 21, 22)], list("aaabbbccc")
    assert hml.cross_validate(hml.KNNClassifier(1), X, y, 3).scores["accuracy"] == 1
    assert hml.cross_validate(hml.KNNClassifier(1), X, y, 3, shuffle=False).scores["error"] == 1


def test_regression_scores_are_pooled():
    result = hml.cross_validate(hml.KNNRegressor(1), [[0], [1], [3], [7]], [2, 4, 8, 10], "loo")
    expected = {"mae": 2.5, "rmse": 2.645751, "rae": 0.833333, "rrse": 0.836660}
    assert result.scores == pytest.approx(expected, abs=1e-6)


@given(st.lists(st.integers(0, 3), min_size=2, max_size=40), st.data())
def test_folds_are_even_in_size_and_in_every_class(classes, data):
    count = data.draw(st.integers(2, len(classes)))
    folds = make_folds(count, len(classes), np.array(classes))
    assert len(folds.sizes) == count
    assert np.ptp(folds.sizes) <= 1
    assert np.ptp(pd.crosstab(folds.fold_indices, np.array(classes)).to_numpy(), axis=0).max() <= 1


def test_the_seed_determines_the_shuffle():
    expected = [1, 2, 1, 0, 0, 2, 0]  # rows 6, 2, 1, 3, 0, 5, 4 go to folds 0, 1, 2, 0, 1, 2, 0
    assert make_folds(3, 7).fold_indices.tolist() == expected
    assert make_folds(3, 7, seed=1).fold_indices.tolist() != expected


def test_any_estimator_agrees_with_scikit_learn():
    result = hml.cross_validate(Ridge(), POINTS, VALUES, 7, shuffle=False)
    expected = cross_val_predict(Ridge(), POINTS, VALUES, cv=KFold(7))
    np.testing.assert_allclose(result.predictions, expected)
    tree = make_pipeline(MinMaxScaler(), DecisionTreeClassifier(max_depth=2, random_state=0))
    result = hml.cross_validate(tree, POINTS, LABELS)
    expected = cross_val_predict(tree, POINTS, LABELS, cv=PredefinedSplit(result.table["fold"]))
    assert result.predictions.tolist() == expected.tolist()
    assert result.scores["accuracy"] == np.mean(expected == LABELS)


@pytest.mark.parametrize("core_count", [1, 3, 64])
@pytest.mark.parametrize("folds", [2, 7])
def test_folds_shared_among_cores_agree_with_scikit_learn(folds, core_count, monkeypatch):
    monkeypatch.setattr("os.process_cpu_count", lambda: core_count)
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(2_400, 3)) * [1, 10, 100], rng.integers(2, size=2_400)
    result = hml.cross_validate(hml.KNNClassifier(3, scale="minmax"), X, y, folds)
    reference = make_pipeline(MinMaxScaler(), KNeighborsClassifier(3))
    expected = cross_val_predict(reference, X, y, cv=PredefinedSplit(result.table["fold"]))
    assert result.predictions.tolist() == expected.tolist()


def test_folds_may_be_named():
    X, y = [[0], [1], [5], [6]], [1, 2, 3, 4]
    result = hml.cross_validate(hml.KNNRegressor(1), X, y, list("BABA"))
    assert result.table.to_dict("list") == {
        "fold": list("BABA"),
        "actual": y,
        "predicted": [2, 1, 4, 3],
    }


@pytest.mark.parametrize("folds", ["loo", 4])
@pytest.mark.parametrize("scale", [None, "minmax", "zscore"])
@pytest.mark.parametrize(
    ("model_class", "k", "weights", "metric", "columns"),
    [
        (hml.KNNClassifier, 2, "uniform", "euclidean", 2),
        (hml.KNNClassifier, 5, "distance", "manhattan", 3),
        (hml.KNNClassifier, 3, "inverse_square", "hamming", 3),
        (hml.KNNRegressor, 1, "uniform", "chebyshev", 2),
        (hml.KNNRegressor, 4, "distance", "euclidean", 12),
    ],
)
def test_the_fast_path_agrees_with_refitting(
    folds, scale, model_class, k, weights, metric, columns
):
    rng = np.random.default_rng(k)
    X = rng.integers(4, size=(50, columns)) / 10 + 5  # ties and copies throughout
    X[3, 0] = 900  # without this row, the scaling is quite different
    X = np.column_stack([X, np.full(50, 0.1), np.arange(50) == 9])  # constant, and nearly so
    model = model_class(k, weights, metric, scale)
    result = hml.cross_validate(model, X, rng.integers(3, size=50), folds)
    expected = predict_by_refitting(model, result.X, result.y, result.folds)
    np.testing.assert_allclose(result.predictions, expected, rtol=1e-12)


def test_a_sweep_agrees_with_a_grid_search():
    model, k_values = hml.KNNClassifier(scale="minmax"), range(1, 9)
    folds = np.arange(60) % 4
    scores = hml.sweep(model, POINTS, LABELS, folds, k=k_values)
    pipeline = make_pipeline(MinMaxScaler(), KNeighborsClassifier())
    name = "kneighborsclassifier__n_neighbors"
    grid = GridSearchCV(pipeline, {name: k_values}, cv=PredefinedSplit(folds)).fit(POINTS, LABELS)
    np.testing.assert_allclose(scores["accuracy"], grid.cv_results_["mean_test_score"])
    assert scores.best == grid.best_params_[name]
    np.testing.assert_array_equal(
        hml.sweep(pipeline, POINTS, LABELS, folds, **{name: k_values}), scores
    )


@pytest.mark.parametrize("parameter", [{"k": [9, 2, 4]}, {"scale": [None, "zscore"]}])
def test_each_row_of_a_sweep_is_a_cross_validation(parameter):
    ((name, values),) = parameter.items()
    scores = hml.sweep(hml.KNNRegressor(), POINTS, VALUES, "loo", **parameter)
    assert (scores.index.name, scores.index.tolist()) == (name, values)
    assert scores.to_dict("records") == [
        hml.cross_validate(hml.KNNRegressor(**{name: value}), POINTS, VALUES, "loo").scores
        for value in values
    ]


def test_the_model_and_the_result_are_independent_of_later_changes():
    model, table = hml.KNNClassifier(), pd.DataFrame(POINTS.copy(), columns=list("abc"))
    result = hml.cross_validate(model, table, LABELS)
    model.k, table.loc[0, "a"] = 9, 1e6
    assert (result.model.k, result.X.iloc[0, 0]) == (3, POINTS[0, 0])
    assert not hasattr(model, "X_")


@pytest.mark.parametrize(
    ("k", "correct_rows"), [(1, ["x3", "x4", "x6"]), (3, ["x1", "x3", "x4", "x6"])]
)
def test_the_handouts_neighbour_table(k, correct_rows):
    table = hml.datasets.neighbor_table()
    for variant in (table, table.reset_index(), table[["label", "first", "second", "third"]]):
        result = hml.loo_from_neighbors(variant, k)
        assert result.table.query("actual == predicted").index.tolist() == correct_rows
        assert result.scores["accuracy"] == len(correct_rows) / 6


def test_objects_may_be_identified_by_row_number():
    for rows in ([[2, 3, "a"], [3, 1, "a"], [1, 2, "b"]], [[1, 2, "a"], [2, 3, "a"], [3, 1, "b"]]):
        assert hml.loo_from_neighbors(rows).predictions.tolist() == list("aba")


@pytest.mark.parametrize(
    ("entry", "message"),
    [("x9", "not one of the objects"), ("X2", "itself"), ("x4", "already"), (None, "empty")],
)
def test_an_invalid_neighbor_is_named(entry, message):
    table = hml.datasets.neighbor_table()
    table.loc["x2", "second"] = entry
    with pytest.raises(hml.InputError, match=f"Neighbour 2 of x2.*{message}"):
        hml.loo_from_neighbors(table, 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: hml.cross_validate(m, POINTS, LABELS, 1), "from 2 to 60"),
        (lambda m: hml.cross_validate(m, POINTS, LABELS, 61), "from 2 to 60"),
        (lambda m: hml.cross_validate(m, POINTS, LABELS, "all"), '"loo"'),
        (lambda m: hml.cross_validate(m, POINTS, LABELS, [1, 2]), "folds has 2 values"),
        (lambda m: hml.cross_validate(m, POINTS, LABELS, [1] * 60), "same fold"),
        (lambda m: hml.cross_validate(m, POINTS, LABELS, random_state=-1), "random_state"),
        (lambda m: hml.cross_validate(m, [[1]], ["a"], "loo"), "at least 2 rows"),
        (lambda m: hml.cross_validate(m, POINTS[:3], LABELS[:3], "loo"), "held out.*1 to 2"),
        (lambda m: hml.cross_validate(KMeans(), POINTS, LABELS), "classifier or a regressor"),
        (lambda m: hml.cross_validate(type(m), POINTS, LABELS), "Add brackets"),
        (
            lambda m: hml.cross_validate(Ridge(), np.ones((30_000, 1)), range(30_000), "loo"),
            "limit",
        ),
        (lambda m: hml.sweep(m, POINTS, LABELS, k=[1, 49]), "1 to 48"),
        (lambda m: hml.sweep(m, np.ones((99_999, 1)), None, k=range(1, 999)), "fewer values"),
        (lambda m: hml.sweep(m, POINTS, LABELS, k=3), "list of values"),
        (lambda m: hml.sweep(m, POINTS, LABELS, k=[]), "at least 1"),
        (lambda m: hml.sweep(m, POINTS, LABELS, k=range(10**12)), "at most 1,000"),
        (lambda m: hml.sweep(m, POINTS, LABELS, depth=[1]), "no parameter 'depth'"),
        (lambda m: hml.sweep(m, POINTS, LABELS, k=[1], scale=[None]), "one parameter"),
        (lambda m: hml.loo_from_neighbors(hml.datasets.neighbor_table(), 4), "from 1 to 3"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(hml.InputError, match=message):
        call(hml.KNNClassifier())


def test_leave_one_out_of_a_line_keeps_each_folds_model():
    result = hml.cross_validate(hml.LinearRegression(), [[0], [2], [3]], [2, 2, 1], "loo")
    lines = [(model.coef_[0], model.intercept_) for model in result.models]
    np.testing.assert_allclose(lines, [(-1, 4), (-1 / 3, 2), (0, 2)], atol=1e-12)
    assert result.errors.mse == pytest.approx(49 / 27)


def test_leave_one_out_of_a_constant():
    result = hml.cross_validate(hml.LinearRegression(w=[0]), [[0], [2], [3]], [2, 2, 1], "loo")
    assert result.predictions.tolist() == pytest.approx([1.5, 1.5, 2])


def test_a_fold_model_is_the_one_that_predicted_even_without_a_seed():
    result = hml.cross_validate(ExtraTreeRegressor(), POINTS, VALUES, 3, random_state=None)
    for model, (_, test_rows) in zip(result.models, result.folds, strict=True):
        expected = result.predictions[test_rows]
        np.testing.assert_array_equal(model.predict(result.X.iloc[test_rows]), expected)


def test_random_state_none_draws_a_seed_that_repeats_the_run():
    model = hml.KNNClassifier()
    first, second = (hml.cross_validate(model, POINTS, LABELS, random_state=None) for _ in range(2))
    assert not first.table.equals(second.table)
    repeated = hml.cross_validate(model, POINTS, LABELS, random_state=first.random_state)
    assert repeated.table.equals(first.table)


def test_fold_models_are_rejected_when_they_are_too_large_or_do_not_exist():
    result = hml.cross_validate(hml.KNNRegressor(), np.arange(8000)[:, None], range(8000), "loo")
    with pytest.raises(hml.InputError, match="fit_fold"):
        len(result.models)
    with pytest.raises(hml.InputError, match="from 0 to 7999"):
        result.fit_fold(8000)
    with pytest.raises(hml.InputError, match="no coordinates"):
        hml.loo_from_neighbors(hml.datasets.neighbor_table()).fit_fold(0)


def test_a_sweep_survives_rounding_sorting_and_selection():
    rows = [[0], [1], [3], [7]]  # the leave-one-out MSE is 7 for k = 1, 14.5 for 2 and 17.8 for 3
    scores = hml.sweep(hml.KNNRegressor(), rows, [2, 4, 8, 10], "loo", k=[3, 2, 1])
    assert scores.round(2).best == 1
    assert scores.round(0)["rmse"].tolist() == [4, 4, 3]
    assert scores.round(0).head(2).best == 2  # rounding creates no tie
    assert scores.head(2).best == 2
    assert scores.sort_index().tail(2).best == 2
    assert "k = 2, with RMSE" in str(hml.explain(scores.head(2)))
    assert hml.plot(scores.head(2)).has_data()
    for incomplete in (scores[["mae"]], scores.head(0)):
        with pytest.raises(hml.InputError, match="'error' or 'rmse' column"):
            hml.explain(incomplete)
    for reindexed in (scores.reset_index(), scores.reset_index(drop=True)):
        with pytest.raises(hml.InputError, match="set_index"):
            _ = reindexed.best
    assert scores.reset_index().set_index("k").best == 1


def test_minus_wins_a_tie_in_a_neighbor_table():
    rows = [[2, 3, "+"], [1, 3, "+"], [1, 2, "-"]]
    assert hml.loo_from_neighbors(rows, 2).predictions.tolist() == ["-", "-", "+"]


def test_show_source_takes_a_result():
    result = hml.cross_validate(hml.KNNClassifier(), POINTS, LABELS)
    assert "def predict_held_out(" in str(hml.show_source(result))
