import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

import handout_ml as hml
from handout_ml.models import margin


def assert_optimal(model, points, signs):
    """Assert that the multipliers are feasible and that the duality gap is 0."""
    alphas, (w, b) = model.alphas_, model.line_
    assert ((alphas >= 0) & (alphas <= model.C)).all()
    assert abs(alphas @ signs) <= 1e-8 * alphas.sum()
    centered = points - points.mean(axis=0)
    assert (abs((alphas * signs) @ centered - w) <= 1e-8 * alphas.sum() * abs(centered).max()).all()
    slacks = 1 - signs * (points @ w + b)
    cost = w @ w / 2 + model.C * slacks[slacks > 1e-7].sum()
    assert cost == pytest.approx(alphas.sum() - w @ w / 2, rel=1e-6)
    assert model.objective_ == pytest.approx(cost, rel=1e-6)


@pytest.mark.parametrize("C", [1, 1000, 1e12])
def test_li_hangs_margin_is_exact(C):
    model = hml.MaxMarginClassifier(C).fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    assert [*model.coef_[0], *model.intercept_] == pytest.approx([0.5, 0.5, -2], abs=1e-13)
    assert model.margin_ == pytest.approx(8**0.5)
    assert model.support_.tolist() == [0, 2]
    assert model.alphas_ == pytest.approx([0.25, 0, 0.25])
    assert model.decision_function([[2, 2], [0, 4]]).tolist() == [0, 0]


def test_a_row_on_the_edge_can_have_a_zero_multiplier():
    model = hml.MaxMarginClassifier().fit([[-1, 0], [1, 0], [1, 1], [1, 2]], [-1, 1, 1, 1])
    assert model.support_.tolist() == [0, 1]
    assert model.predict([[0, 5], [0, -5]]).tolist() == [-1, -1]


@pytest.mark.parametrize("C", [0.001, 0.1, 1, 20])
@pytest.mark.parametrize("shape", [(12, 1), (80, 2), (150, 6), (10, 30)])
def test_the_fit_agrees_with_svc_on_overlapping_classes(C, shape):
    rng = np.random.default_rng(shape[0])
    signs = np.resize([1, -1], shape[0])
    points = rng.normal(size=shape) + 0.5 * signs[:, None]
    model = hml.MaxMarginClassifier(C).fit(points, signs)
    reference = SVC(kernel="linear", C=C, tol=1e-9).fit(points, signs)
    assert model.coef_ == pytest.approx(reference.coef_, abs=1e-3)
    assert model.intercept_ == pytest.approx(reference.intercept_, abs=1e-3)
    assert model.support_.tolist() == sorted(reference.support_)


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=12),
    st.sampled_from([0.01, 1, 1000, 1e7]),
)
def test_the_fit_is_optimal_on_tables_full_of_ties(rows, C):
    points, signs = np.array(rows, float), np.resize([1, -1, -1], len(rows))
    assert_optimal(hml.MaxMarginClassifier(C).fit(points, signs), points, signs)


@pytest.mark.parametrize("C", [1e-4, 1, 1e8])
@pytest.mark.parametrize("noise", [0, 1])
def test_the_fit_is_optimal_on_unscaled_and_repeated_columns(C, noise):
    rng = np.random.default_rng(1)
    points = rng.normal(size=(5000, 3))
    signs = np.where(points.sum(axis=1) + noise * rng.normal(size=5000) > 0, 1, -1)
    points = (points * [1e5, 1, 1e-2] + [1e6, 2000, 0])[:, [0, 1, 2, 1]]
    assert_optimal(hml.MaxMarginClassifier(C).fit(points, signs), points, signs)


def test_large_offsets_keep_precision():
    model = hml.MaxMarginClassifier().fit([[1700000000], [1700000003]], ["a", "b"])
    assert model.margin_ == pytest.approx(3)
    assert model.predict([[1700000001], [1700000002]]).tolist() == ["a", "b"]


def test_identical_rows_get_the_majority_class():
    model = hml.MaxMarginClassifier().fit([[0.1, 7]] * 3, ["no", "yes", "yes"])
    assert (model.coef_.tolist(), model.margin_) == ([[0, 0]], np.inf)
    assert model.predict([[5, 5]]).tolist() == ["yes"]


def test_too_large_a_table_is_rejected(monkeypatch):
    monkeypatch.setattr(margin, "MAX_SIZE", 3)
    with pytest.raises(hml.InputError, match="4 rows and 4 columns"):
        hml.MaxMarginClassifier().fit(np.eye(4), [0, 0, 1, 1])
