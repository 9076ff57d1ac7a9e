"""The browser caches a drag's frames by position, so no earlier position may affect them."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scenes import get_mark
from sliders import drag

import handout_ml as hml
from handout_ml.figures.svg_marks import LAYER_DELIMITER

POINTS = np.random.default_rng(0).normal(size=(20, 2)).round(2)
LABELS = POINTS.sum(axis=1) > 0
CASES = {
    "query": ("query", hml.KNNClassifier(), POINTS, LABELS),
    "line": ("line", hml.LinearClassifier(w=[1, -2]), POINTS, LABELS),
    "least squares": ("line", hml.LinearRegression(), POINTS[:, :1], POINTS[:, 1]),
    "rule": ("threshold", hml.RuleClassifier("x1 > 0", True, False), POINTS, LABELS),
    "centre": ("center", hml.KMeans(), POINTS),
    "medoid": ("medoid", hml.KMedoids(), POINTS),
    "cut": ("cut", hml.HierarchicalClustering(), POINTS),
    "point": (None, hml.Perceptron(max_epochs=3), POINTS, LABELS),
}
FRACTIONS = st.integers(0, 100).map(lambda percent: percent / 100)


def create_drag(name, x, y):
    target = {"type": "drag", "name": name} if name else {"type": "move"}
    return target | {"index": 0, "panel": 0, "x": x, "y": y}


@pytest.mark.parametrize("case", CASES)
@settings(max_examples=6)
@given(st.lists(st.tuples(FRACTIONS, FRACTIONS), min_size=2, max_size=4))
def test_a_prefetched_drag_equals_the_real_one_after_any_path(case, positions):
    name, *arguments = CASES[case]
    explorer = hml.explore(*arguments)
    initial_panel = explorer.scene.panels[0]
    drags = [create_drag(name, x, y) for x, y in positions]
    (prefetched,) = explorer.prefetch_drags(drags[-1:])
    explorer = hml.explore(*arguments)  # the first one would reuse its prefetched frame
    for event in drags:
        explorer.handle_event(event)
    assume(not prefetched["is_error"])  # an error keeps the figure of the previous position
    assert explorer.render_frame() | {"drag": drags[-1]} == prefetched
    panel = explorer.scene.panels[0]
    assert (panel.x, panel.y) == (initial_panel.x, initial_panel.y)


def test_a_prefetched_drag_is_not_fitted_again(monkeypatch):
    explorer = hml.explore(hml.MaxMarginClassifier(), POINTS, LABELS)
    explorer.prefetch_drags([create_drag(None, 0.25, 0.5)])
    explorer.handle_event(create_drag(None, 0.75, 0.5))
    monkeypatch.setattr(hml.MaxMarginClassifier, "fit", lambda *_: pytest.fail("fit was called"))
    explorer.handle_event(create_drag(None, 0.25 + 1e-12, 0.5))
    x = explorer.scene.panels[0].x
    assert explorer.X.iloc[0, 0] == pytest.approx(0.75 * x.low + 0.25 * x.high, abs=0.005)


def test_a_drag_of_another_target_keeps_the_first_ones_result():
    explorer = hml.explore(hml.KMeans(2), POINTS)
    for index, x in [(0, -1), (1, 1), (0, -0.5)]:
        drag(explorer, "center", x, 0, index)
    assert explorer.frame.state["centers"].tolist() == [[-0.5, 0], [1, 0]]


def test_a_line_keeps_its_last_position_while_its_handles_coincide():
    explorer = hml.explore(hml.LinearRegression(), [[0], [10]], [0, 10])
    x, y = get_mark(explorer.scene, "line handles").xy[1]
    drag(explorer, "line", x - 2, y - 4)
    drag(explorer, "line", x - 0.1, y - 4)
    assert "Drag them apart" in str(explorer.page)
    assert explorer.frame.state["slope"] == pytest.approx(2)


def test_drags_are_not_prefetched_on_more_than_1000_rows():
    points = np.random.default_rng(0).random((1_001, 2))
    drags = [create_drag(None, 0.5, 0.5)]
    assert len(hml.explore(hml.KMeans(), points[1:]).prefetch_drags(drags)) == 1
    assert hml.explore(hml.KMeans(), points).prefetch_drags(drags) == []


def test_moving_one_of_many_points_changes_a_small_part_of_the_markup():
    explorer = hml.explore(hml.KMeans(), np.random.default_rng(0).random((2_000, 2)))
    before = explorer.render_frame()["figure"].split(LAYER_DELIMITER)
    explorer.handle_event(create_drag(None, 0.5, 0.5))
    after = explorer.render_frame()["figure"].split(LAYER_DELIMITER)
    assert 0 < "".join(set(after) - set(before)).count("data-row") <= 128
