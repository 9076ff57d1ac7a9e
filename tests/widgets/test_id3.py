import numpy as np
import pandas as pd
import pytest
from figure_browser import drag_to, mount_figures
from jupyterlab import open_browser_page
from playwright.sync_api import expect
from scenes import get_mark
from scipy.stats import entropy
from sliders import click, drag, get_control, move_every_control, send_event

import handout_ml as hml

CUSTOMERS, PENGUINS = hml.datasets.buys_computer(), hml.datasets.penguins()
X, y = CUSTOMERS.iloc[:, :-1], CUSTOMERS["buys_computer"]
POINTS = pd.DataFrame({"age": [19, 23, 28, 33, 38, 45, 52, 61], "pay": [1, 8, 2, 9, 7, 6, 3, 5]})
BOUGHT = pd.Series(["No", "No", "No", "Yes", "Yes", "Yes", "No", "Yes"])


def compute_expected_gain(column, threshold):
    counts = pd.crosstab(POINTS[column] > threshold, BOUGHT).to_numpy()
    return 1 - counts.sum(axis=1) @ entropy(counts, base=2, axis=1) / len(BOUGHT)


def get_numbers(explorer):
    return " ".join(str(explorer.page).split())


def test_the_controls_change_the_root_and_the_depth():
    explorer = hml.explore(hml.ID3(), X, y)
    get_control(explorer, "root").value = "income"
    assert "ID3 would choose age (0.247)" in get_numbers(explorer)
    assert explorer.scene.panels[0].title == "11 leaves, depth 4: 14 of 14 rows correct"
    get_control(explorer, "depth").value = 1
    assert explorer.scene.panels[0].title == "3 leaves, depth 1: 9 of 14 rows correct"


@pytest.mark.parametrize("root", X.columns)
def test_every_node_is_drawn_at_a_width_that_a_phone_can_show(root):
    explorer = hml.explore(hml.ID3(root=root), X, y)
    assert "nodes drawn" not in explorer.figure_widget.frame["figure"]
    assert explorer.scene.panels[0].size[0] <= 400


def test_a_click_shows_the_rows_and_gains_of_a_node():
    explorer = hml.explore(hml.ID3(), X, y)
    click(explorer, "node", index=1)
    assert "Where age is <=30: 5 rows I(2, 3) = 0.971" in get_numbers(explorer)
    assert "income (0, 2) (1, 1) (1, 0) 0.571" in get_numbers(explorer)
    assert explorer.page.linked_rows == {1: [0, 1, 7, 8, 10]}
    click(explorer, "node", index=2)
    assert "age = 31..40: 4 × Yes, one class. Leaf: Yes." in get_numbers(explorer)
    get_control(explorer, "depth").value = 0
    assert "At this depth limit it is a leaf: Yes." in get_numbers(explorer)


@pytest.mark.parametrize("criterion", ["gain", "gain_ratio"])
def test_a_dragged_threshold_has_the_gain_that_the_curve_shows(criterion):
    explorer = hml.explore(hml.ID3(criterion), POINTS[["age"]], BOUGHT)
    assert get_mark(explorer.scene, "threshold").xy[0, 0] == 30.5
    for threshold in (20, 35.5, 40, 55):
        drag(explorer, "threshold", x=threshold)
        expected = compute_expected_gain("age", threshold)
        assert f" {expected:.3f} " in get_numbers(explorer).split("Gain(age)")[1]
        assert np.interp(threshold, *get_mark(explorer.scene, "gain").xy.T) == pytest.approx(
            expected
        )
    drag(explorer, "threshold", x=63)
    assert "Gain(age) = 1 − 1 = 0" in get_numbers(explorer)


def test_the_tree_and_the_plane_grow_together():
    explorer = hml.explore(hml.ID3(), POINTS, BOUGHT)
    for depth in range(3):
        get_control(explorer, "depth").value = depth
        tree, plane = explorer.scene.panels
        rectangle_count = sum(len(getattr(mark, "rings", ())) for mark in plane.marks)
        assert rectangle_count == int(tree.title[0]) == depth + 1
    click(explorer, "node", index=2)
    assert get_mark(explorer.scene, "selected node").xy[:, 0].min() == 30.5
    assert get_mark(explorer.scene, "threshold").xy[:, 1].tolist() == [4, 4]


def test_an_edit_regrows_the_tree_and_leaves_the_table_unchanged():
    explorer = hml.explore(hml.ID3(), POINTS, BOUGHT)
    send_event(explorer, "move", 20, 3, index=6, panel=1)
    assert explorer.scene.panels[0].title == "2 leaves, depth 1: 8 of 8 rows correct"
    assert (explorer.X["age"][6], POINTS["age"][6]) == (20, 52)


def test_an_edit_below_the_full_depth_shows_the_gains_and_keeps_the_deeper_levels():
    explorer = hml.explore(hml.ID3(max_depth=0), POINTS, BOUGHT)
    send_event(explorer, "move", 52, 2, index=6, panel=1)
    assert f"age ≤ 30.5 {compute_expected_gain('age', 30.5):.3f}" in get_numbers(explorer)
    get_control(explorer, "depth").value = 2
    assert explorer.scene.panels[0].title == "3 leaves, depth 2: 8 of 8 rows correct"

    get_control(explorer, "depth").value = 1
    send_event(explorer, "move", 20, 3, index=6, panel=1)
    assert get_control(explorer, "depth").max == 1


def test_a_fitted_model_keeps_its_counts():
    explorer = hml.explore(hml.ID3().fit(POINTS, BOUGHT, sample_weight=[3, *[1] * 7]))
    assert "The root: 10 rows" in get_numbers(explorer)


@pytest.mark.parametrize(
    ("model", "X", "y", "view"),
    [
        (hml.ID3(), X, y, {}),
        (hml.ID3(), PENGUINS.drop(columns="species"), PENGUINS["species"], {}),
        (hml.ID3(), POINTS[["age"]], BOUGHT, {}),
        (hml.ID3(), POINTS, BOUGHT, {"features": "pay", "query": [30, 4]}),
        (
            hml.ID3("gini", 1, root=7, empty_branches=True),
            {"same": [1, 1, 1], "missing": [None, 2.0, 3.0], 7: ["$", "$$", "$"]},
            [1, 2, 3],
            {"query": [1, 2, "x"]},
        ),
    ],
)
def test_every_control_changes_something(model, X, y, view):
    move_every_control(hml.explore(model, X, y, **view), mixes=3)


def test_one_class_gives_one_leaf():
    assert "one class. Leaf: a." in get_numbers(hml.explore(hml.ID3(), [[1], [2]], ["a", "a"]))


@pytest.mark.browser
def test_the_mouse_drags_thresholds_and_clicks_nodes():
    curve = hml.explore(hml.ID3(), POINTS[["age"]], BOUGHT)
    plane = hml.explore(hml.ID3(), POINTS, BOUGHT)
    get_control(plane, "threshold on").value = 1
    with open_browser_page() as page:
        html = '<div class="subject-0"></div><div class="subject-1"></div>'
        mount_figures(page, html, [curve, plane])
        for index, (explorer, column, point) in enumerate(
            [(curve, "age", (41, 0.2)), (plane, "pay", (40, 2.5))]
        ):
            root = page.locator(f".subject-{index}")
            drag_to(root.locator('[data-handle="threshold"]'), explorer.scene.panels[1], *point)
            expected = compute_expected_gain(column, point[index])
            expect(root.locator(".hml-numbers")).to_contain_text(
                f"{1 - expected:.3f} = {expected:.3f}"
            )
        root.get_by_role("button", name="age > 30.5").first.click()
        expect(root.locator(".hml-numbers")).to_contain_text("Where age > 30.5: 5 rows")
