"""The figures of cross-validation and of sweeps."""

import numpy as np
from scenes import find_marks, format_scene, get_mark, get_scene, is_inside
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import handout_ml as hml

X, Y = [[0], [6], [1], [7], [8], [9]], list("aabbbb")


def test_snapshots(snapshot):
    X_long, y_long = np.arange(90)[:, None], np.arange(90) // 7 % 2
    results = [
        hml.cross_validate(hml.KNNClassifier(1), X, Y, "loo"),
        hml.cross_validate(hml.KNNRegressor(1), X, range(6), 2, shuffle=False),
        hml.cross_validate(hml.KNNClassifier(3), X_long, y_long, 3),
        hml.cross_validate(hml.KNNClassifier(1), X_long, y_long, "loo"),
        hml.sweep(hml.KNNClassifier(), X, Y, "loo", k=[1, 3, 5]),
    ]
    assert "\n\n".join(format_scene(get_scene(result)) for result in results) == snapshot


def test_each_row_has_a_cell_in_its_fold_and_a_cross_if_it_is_wrong():
    scene = get_scene(hml.cross_validate(hml.KNNClassifier(1), X, Y, list("pqrrqp")))
    centers = get_mark(scene, "held out").bounds.reshape(-1, 2, 2).mean(axis=1)
    np.testing.assert_allclose(centers, [[1, 0], [2, 1], [3, 2], [4, 2], [5, 1], [6, 0]])
    # Rows 1 and 3 are nearest to each other, and so are rows 2 and 4 (row 2 wins a tie with 5).
    crosses = get_mark(scene, "predicted wrongly").xy
    assert crosses.tolist() == [[1, 0], [2, 1], [3, 2], [4, 2]]


def test_a_long_table_is_grouped_by_fold():
    labels = np.repeat(["a", "b"], [40, 20])
    result = hml.cross_validate(
        hml.KNNClassifier(1), np.c_[:60], labels, [0] * 10 + [1] * 20 + [2] * 30
    )
    scene = get_scene(result)
    assert get_mark(scene, "held out").bounds[:, ::2].tolist() == [
        [0.5, 10.5],
        [10.5, 30.5],
        [30.5, 60.5],
    ]
    assert np.ptp(get_mark(scene, "predicted wrongly").bounds[:, ::2], axis=1).tolist() == [
        0,
        0,
        20,
    ]


def test_a_scikit_learn_regressor_has_a_panel_for_each_fold():
    result = hml.cross_validate(Ridge(alpha=0), [[0], [2], [3]], [2, 2, 1], "loo")
    scene = hml.explore(result).scene
    x, y = get_mark(scene, "prediction").xy.T
    np.testing.assert_allclose(y, 4 - x, atol=1e-9)  # the line through (2, 2) and (3, 1)
    np.testing.assert_allclose(get_mark(scene, "residual").xy[:2], [[0, 2], [0, 4]])


def test_a_scikit_learn_classifier_has_a_panel_for_each_fold():
    result = hml.cross_validate(DecisionTreeClassifier(), [[4], [0], [6]], list("bab"), "loo")
    scene = hml.explore(result).scene
    assert is_inside(get_mark(scene, "region 0"), 2.8, 0)  # without row 1, the threshold is 3
    assert is_inside(get_mark(scene, "region 1"), 3.2, 0)
    assert find_marks(scene, "held out")[1].xy.tolist() == [[4, 0]]


def test_a_model_of_category_codes_has_only_the_strips():
    model = make_pipeline(OneHotEncoder(), DecisionTreeClassifier())
    result = hml.cross_validate(model, [[0], [1]] * 4, list("abababab"), 2)
    assert len(hml.explore(result).scene.panels) == 1


def test_a_sweep_rings_its_best_value_also_when_rows_are_selected():
    scores = hml.sweep(
        hml.KNNClassifier(), np.c_[[0, 1, 2, 7, 8, 9]], list("aaabbb"), "loo", k=[5, 3, 1]
    )
    assert get_mark(get_scene(scores), "losses").xy.tolist() == [[1, 0], [3, 0], [5, 1]]
    assert get_mark(get_scene(scores), "best").xy.tolist() == [[3, 0]]
    assert hml.plot(scores.head(2)).lines[0].get_xydata().tolist() == [[3, 0], [5, 1]]


def test_a_sweep_of_names_or_of_powers_gets_a_suitable_axis():
    ax = hml.plot(hml.sweep(hml.KNNRegressor(), X, range(6), scale=[None, "zscore"]))
    assert [label.get_text() for label in ax.get_xticklabels()] == ["None", "zscore"]
    assert hml.plot(hml.sweep(Ridge(), X, range(6), alpha=[0.01, 1, 100])).get_xscale() == "log"
