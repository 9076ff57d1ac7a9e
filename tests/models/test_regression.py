import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

import handout_ml as hml


@pytest.mark.parametrize("shape", [(2, 1), (30, 1), (200, 7), (5, 12)])
def test_the_fit_agrees_with_scikit_learn(shape):
    rng = np.random.default_rng(0)
    X, y = rng.normal(5, 2, shape), rng.normal(size=shape[0])
    model, reference = hml.LinearRegression().fit(X, y), LinearRegression().fit(X, y)
    assert model.coef_ == pytest.approx(reference.coef_)
    assert model.intercept_ == pytest.approx(reference.intercept_)


@given(st.lists(st.lists(st.integers(-2, 2), min_size=4, max_size=4), min_size=1, max_size=7))
def test_the_fit_takes_the_shortest_of_the_best_weights(rows):
    X, y = np.array(rows)[:, :3], np.array(rows)[:, 3]
    expected = np.linalg.pinv(X - X.mean(axis=0), rcond=1e-9) @ (y - y.mean())
    model = hml.LinearRegression().fit(X, y)
    assert model.coef_ == pytest.approx(expected, abs=1e-9)
    assert model.predict(X).mean() == pytest.approx(y.mean(), abs=1e-9)


def test_collinear_and_constant_columns_have_rank_one():
    celsius = np.array([20.1, 20.7, 21.3, 22.9, 24.2, 19.8, 20.3])
    X = np.column_stack([celsius, 1.8 * celsius + 32, np.full(7, 0.1)])
    model = hml.LinearRegression().fit(X, 4.24 * celsius)
    assert model.rank_ == 1
    assert model.coef_ == pytest.approx([1, 1.8, 0])


def test_rank_does_not_depend_on_units():
    a, b = np.random.default_rng(0).normal(size=(2, 50))
    model = hml.LinearRegression().fit(np.column_stack([1e9 * a, 1e9 * a, 1e-9 * b]), 2 * a + b)
    assert model.coef_ * [1e9, 1e9, 1e-9] == pytest.approx([1, 1, 1])


def test_nearly_collinear_columns_keep_precision():
    X = np.vander(np.linspace(1, 2, 40), 7, increasing=True)[:, 1:]
    assert hml.LinearRegression().fit(X, X.sum(axis=1)).coef_ == pytest.approx(np.ones(6))


def test_large_offsets_keep_precision():
    model = hml.LinearRegression().fit([[1700000000], [1700000001], [1700000003]], [1, 3, 7])
    assert model.coef_ == pytest.approx([2])


def test_too_many_columns_are_rejected():
    with pytest.raises(hml.InputError, match="2,001 columns"):
        hml.LinearRegression().fit(np.zeros((2, 2001)), [1, 2])


@pytest.mark.parametrize("query", [3, 70, 7000, -250_000])
def test_a_printed_prediction_is_accurate_for_large_queries(query):
    model = hml.LinearRegression().fit([[2100], [3300], [4700]], [31, 20, 11.5])
    line = next(s for s in str(hml.explain(model, query)).splitlines() if "ŷ = w·x + b" in s)
    w, x, b, result = map(float, re.findall(r"-?[\d.]+", line.replace("−", "-")))
    assert w * x + b == pytest.approx(result, abs=0.002)


@pytest.mark.parametrize("shape", [(3, 1), (40, 4), (3, 6)])
def test_no_intercept_agrees_with_scikit_learn(shape):
    rng = np.random.default_rng(0)
    X, y = rng.normal(5, 2, shape), rng.normal(size=shape[0])
    model = hml.LinearRegression(fit_intercept=False).fit(X, y)
    assert model.coef_ == pytest.approx(LinearRegression(fit_intercept=False).fit(X, y).coef_)
    assert model.intercept_ == 0


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"fit_intercept": False}, [2 / 7, 0]),
        ({"b": 1}, [0, 1]),
        ({"w": 0}, [0, 1 / 3]),
        ({"w": 2}, [2, -7 / 3]),
        ({"w": [2], "b": 5}, [2, 5]),
        ({"w": [2], "fit_intercept": False}, [2, 0]),
    ],
)
def test_fit_finds_only_the_parameters_that_are_not_given(parameters, expected):
    model = hml.LinearRegression(**parameters).fit([[-1], [2], [3]], [1, -5, 5])
    assert [*model.coef_, model.intercept_] == pytest.approx(expected)


def test_the_constant_model_takes_any_number_of_columns():
    model = hml.LinearRegression(w=0).fit([[1, 2], [3, 5]], [1, 4])
    assert model.predict([[9, 9]]).tolist() == [2.5]


@pytest.mark.parametrize(("parameters", "expected"), [({}, 49 / 27), ({"w": 0}, 1 / 2)])
def test_leave_one_out_error_of_a_line_and_a_constant(parameters, expected):
    result = hml.cross_validate(
        hml.LinearRegression(**parameters), [[0], [2], [3]], [2, 2, 1], "loo"
    )
    assert hml.metrics.mse([2, 2, 1], result.predictions) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"fit_intercept": "no"}, "True or False"),
        ({"fit_intercept": False, "b": 2}, "means b = 0"),
        ({"w": [1, 2]}, "one weight for each column"),
        ({"b": "1"}, "b must be one number"),
    ],
)
def test_invalid_parameters_are_named(parameters, message):
    with pytest.raises(hml.InputError, match=message):
        hml.LinearRegression(**parameters).fit([[0], [1]], [0, 1])
