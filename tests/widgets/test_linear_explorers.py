"""The explorers of the linear classifiers, least squares and rules."""

import numpy as np
import pandas as pd
import pytest
from scenes import find_marks, get_mark
from sliders import drag, get_control, move_every_control, send_event

import handout_ml as hml

X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]  # Li Hang's example
KM, MINUTES = [[1], [2], [4], [5], [8]], [10, 16, 21, 20, 33]
THREE_COLUMNS = [[1, 7, 3], [2, 7, 1], [4, 7, 9], [5, 7, 0], [8, 7, 2]]
ABC = hml.datasets.abc_scores()
MODELS = [
    hml.LinearClassifier(),
    hml.Perceptron(max_epochs=5),
    hml.Perceptron(max_epochs=5, update_rule="delta"),
    hml.MaxMarginClassifier(),
    hml.LinearRegression(),
    hml.LinearRegression(fit_intercept=False),
    hml.LinearRegression(w=0),
]


def get_values(explorer, *labels):
    return np.array([get_control(explorer, label).value for label in labels])


def get_counts(explorer):
    return [int(text.text) for text in find_marks(explorer.scene, "count")]


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("table", [KM, THREE_COLUMNS], ids=["1 column", "3 columns"])
def test_every_control_changes_something(model, table):
    move_every_control(hml.explore(model, table, [0, 0, 1, 0, 1], query=table[0]), mixes=3)


@pytest.mark.parametrize(
    "rule",
    [
        "flipper_length_mm > 205 and (island = biscoe or 40 < bill_length_mm < 50)",
        "island is not Dream and sex = male",
        "bill_length_mm > bill_depth_mm and body_mass_g = 3750",
    ],
)
def test_every_control_of_a_rule_changes_something(rule):
    penguins = hml.datasets.penguins().dropna().iloc[::6]
    table = penguins[[name for name in penguins if name in rule]]
    model = hml.RuleClassifier(rule, "Gentoo", "Adelie")
    move_every_control(hml.explore(model, table, penguins["species"]), mixes=2)


def test_the_weight_sliders_keep_each_columns_weight():
    model = hml.LinearClassifier([1, 1, 2], -9)
    explorer = hml.explore(model, np.column_stack([X, [0, 1, 2]]), Y)
    get_control(explorer, "w₂").value = 0.5
    get_control(explorer, "y axis").value = "x3"
    get_control(explorer, "w₃").value = -1
    assert "1 × x1 + 0.5 × x2 − 1 × x3 − 9" in str(explorer.page)
    assert model.w == [1, 1, 2]


@pytest.mark.parametrize("index", [0, 1])
@pytest.mark.parametrize("sign", [-1, 1])
@pytest.mark.parametrize("offset", [0, 2000])
def test_a_dragged_line_passes_through_both_handles_and_keeps_its_sides(index, sign, offset):
    model = hml.LinearClassifier([sign, sign], -sign * (4.5 + 2 * offset))
    explorer = hml.explore(model, np.add(X, offset), Y)
    expected = get_mark(explorer.scene, "line handles").xy.copy()
    expected[index] = np.round(expected[index] + [0.5, 0.3], 1)
    drag(explorer, "line", *expected[index], index)
    *w, b = get_values(explorer, "w₁", "w₂", "b")
    assert expected @ w + b == pytest.approx([0, 0], abs=0.02)
    assert get_mark(explorer.scene, "line handles").xy == pytest.approx(expected)
    assert np.sign(w).tolist() == [sign, sign]


def test_dragging_one_handle_onto_the_other_leaves_the_line():
    explorer = hml.explore(hml.LinearClassifier([1, 1], -4.5), X, Y)
    drag(explorer, "line", *get_mark(explorer.scene, "line handles").xy[1], 0)
    assert get_values(explorer, "w₁", "w₂", "b").tolist() == [1, 1, -4.5]


def test_a_drag_allows_for_hidden_columns():
    model = hml.LinearClassifier([1, 1, 2], -6)
    explorer = hml.explore(model, np.column_stack([X, [0, 1, 2]]), Y)
    drag(explorer, "line", 1, 2, 0)
    w_1, w_2, b = get_values(explorer, "w₁", "w₂", "b")
    assert w_1 * 1 + w_2 * 2 + 2 * 1 + b == pytest.approx(0, abs=0.02)  # x3 is held at 1


def test_with_one_column_a_drag_moves_only_the_bias():
    explorer = hml.explore(hml.LinearClassifier(2, -6), KM, [0, 0, 1, 0, 1])
    drag(explorer, "line", 6.5)
    assert get_values(explorer, "w₁", "b").tolist() == [2, -13]


def test_the_query_and_the_rows_can_be_dragged():
    table = pd.DataFrame(X, columns=["p", "q"])
    explorer = hml.explore(hml.LinearClassifier([1, 1], -3), table, list("++-"), query=[2, 2])
    drag(explorer, "query", 1, 1.5)
    assert "1 × 1 + 1 × 1.5 − 3 = −0.5" in str(explorer.page)
    send_event(explorer, "move", 3, 2, index=2)
    send_event(explorer, "add", 1, 1, index=1)
    assert "misclassified: rows 3, 4." in str(explorer.page)
    assert explorer.y.tolist() == list("++-+")
    assert table.to_numpy().tolist() == X


def test_the_update_slider_replays_the_updates():
    explorer = hml.explore(hml.Perceptron(), X, Y)
    get_control(explorer, "update").value = 5
    assert "w ← (0, 0) + (3, 3) = (3, 3)" in str(explorer.page)
    assert explorer.scene.panels[0].title.startswith("w = (3, 3), b = −1")
    assert get_mark(explorer.scene, "row used").xy.tolist() == [[3, 3]]


def test_moving_a_row_retrains_the_perceptron():
    explorer = hml.explore(hml.Perceptron(), [[1, 1], [-1, 2], [-2, -2]], [1, -1, -1])
    send_event(explorer, "move", -1, -1, index=1)
    assert get_control(explorer, "update").max == 1


def test_the_margin_follows_c_and_a_dragged_row():
    explorer = hml.explore(hml.MaxMarginClassifier(), [[0], [2]], [-1, 1])
    send_event(explorer, "move", 1, index=1)
    assert "margin 1," in explorer.scene.panels[0].title
    get_control(explorer, "C").value = 0.1
    assert "margin 20," in explorer.scene.panels[0].title  # w = C × (1 − 0)


def test_deleting_the_last_row_of_a_class_is_rejected():
    explorer = hml.explore(hml.MaxMarginClassifier(), X, Y)
    send_event(explorer, "delete", index=2)
    assert "only one class" in str(explorer.page)
    assert len(explorer.X) == 3


def test_the_hand_fit_starts_at_the_mean_and_can_reach_least_squares():
    explorer = hml.explore(hml.LinearRegression(), KM, MINUTES)
    assert explorer.scene.panels[0].title.endswith("RAE 1, RRSE 1")
    drag(explorer, "line", 1, 11, 0)
    drag(explorer, "line", 8, 32, 1)
    assert get_values(explorer, "slope", "intercept").tolist() == [3, 8]
    assert explorer.scene.panels[0].title == "RMSE 1.789, RAE 0.286, RRSE 0.237"


def test_a_line_with_no_intercept_turns_around_the_origin():
    explorer = hml.explore(hml.LinearRegression(fit_intercept=False), KM, MINUTES)
    drag(explorer, "line", 5, 20)
    assert get_values(explorer, "slope", "intercept").tolist() == [4, 0]


def test_a_given_regression_line_is_the_starting_line():
    explorer = hml.explore(hml.LinearRegression(w=2, b=9), KM, MINUTES)
    assert get_values(explorer, "slope", "intercept").tolist() == [2, 9]


def test_least_squares_follows_a_dragged_row():
    explorer = hml.explore(hml.LinearRegression(), KM, MINUTES)
    get_control(explorer, "show least squares").value = True
    send_event(explorer, "move", 1, 35, index=0)
    x, y = get_mark(explorer.scene, "least squares").xy.T
    assert y == pytest.approx(np.polyval(np.polyfit(np.ravel(KM), [35, *MINUTES[1:]], 1), x))


def test_the_confusion_matrix_follows_a_slider_a_threshold_and_a_row():
    model = hml.RuleClassifier("a > 50 and b > 70")
    explorer = hml.explore(model, ABC[["a", "b", "c"]], ABC["class"])
    get_control(explorer, "a >").value = 46
    drag(explorer, "threshold", y=32, index=1)
    assert "IF a > 46 and b > 32" in str(explorer.page)
    assert get_counts(explorer) == [1, 2, 0, 4]
    send_event(explorer, "move", 45, 57, index=0)
    assert get_counts(explorer) == [1, 2, 1, 3]
