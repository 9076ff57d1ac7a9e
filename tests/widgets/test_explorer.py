"""What every explorer gets: editing, frames as data, prefetching, exact values, saved output."""

import gc
import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from scenes import get_mark
from sliders import drag, get_control, move_every_control, send_event

import handout_ml as hml
from handout_ml.figures.scene import Axis, Panel, Scene
from handout_ml.widgets.controls import (
    create_checkbox,
    create_dropdown,
    create_float_slider,
    create_int_slider,
    create_log_slider,
)
from handout_ml.widgets.explorer import Explorer

EMPTY_SCENE = Scene([Panel([], Axis(0, 1), Axis(0, 1))], "Nothing.")


@pytest.fixture
def table():
    return pd.DataFrame({"a": [0, 10, 0, 10], "b": [0, 0, 10, 10], "label": list("pqpq")})


@pytest.fixture
def explorer(table):
    return hml.explore(hml.KNNClassifier(1), table[["a", "b"]], table["label"], query=[3, 2])


def prefetch_all(explorer, active_name=None):
    frames = {}
    while batch := explorer.prefetch_frames(set(frames), active_name):
        frames |= batch
    return frames


def test_edits_change_the_explorers_table_and_not_the_learners(explorer, table):
    original = table.copy()
    send_event(explorer, "move", 2.5, 4, index=1)
    send_event(explorer, "delete", index=0)
    send_event(explorer, "add", 7, 8, index=0)
    assert explorer.table.to_numpy().tolist() == [
        [2.5, 4, "q"],
        [0, 10, "p"],
        [10, 10, "q"],
        [7, 8, "p"],
    ]
    assert explorer.X.index.tolist() == [2, 3, 4, 5]
    assert str(explorer.page).endswith("label = q.")
    pd.testing.assert_frame_equal(table, original)
    explorer.handle_event({"type": "reset"})
    pd.testing.assert_frame_equal(explorer.table, original)


def test_the_window_stays_fixed_while_a_point_moves(explorer):
    before = explorer.scene.panels[0]
    send_event(explorer, "move", 11, 11, index=3)
    assert (explorer.scene.panels[0].x, explorer.scene.panels[0].y) == (before.x, before.y)


def test_the_last_row_cannot_be_deleted(explorer):
    get_control(explorer, "k").value = 4
    for _ in range(4):
        send_event(explorer, "delete")
    assert len(explorer.X) == get_control(explorer, "k").value == 1
    assert "at least one row" in str(explorer.page)


def test_an_added_row_gets_a_name_a_target_and_the_nearest_rows_hidden_columns():
    X = pd.DataFrame({"a": [0, 10], "b": [5, 6]}, ["Ann", "new 1"])
    explorer = hml.explore(hml.KNNRegressor(1), X, [0, 100], features="a")
    send_event(explorer, "add", 8, 40)
    assert explorer.table.loc["new 2"].tolist() == [8, 6, 40]


def test_the_table_of_points_is_abridged_and_keeps_text_as_text():
    X = pd.DataFrame({"<b>": np.arange(600), "b": 0.5}, index=["same"] * 600)
    explorer = hml.explore(hml.KNNClassifier(1), X, ["<i>", "no"] * 300)
    explorer.handle_event({"type": "table"})
    markup = explorer.figure_widget.frame["table"]
    assert markup.count("same") == 500
    assert "600" in markup
    assert "&lt;b&gt;" in markup
    assert "<i>" not in markup


def test_a_frame_is_json_and_rendering_it_changes_nothing(explorer):
    before = json.dumps([explorer.get_specification(), explorer.render_frame()])
    event = {"type": "drag", "name": "query", "index": 0, "panel": 0, "x": 0.75, "y": 0.5}
    renderer = explorer.renderer
    moved = renderer.apply_event(renderer.apply_values(explorer.frame, {"k": 3}), event)
    frame = json.loads(json.dumps(renderer.serialize_frame(moved)))
    assert json.dumps([explorer.get_specification(), explorer.render_frame()]) == before
    assert [frame["controls"][name]["value"] for name in ("k", "query_x", "query_y")] == [3, 8, 5]
    assert frame["alt"].endswith("k = 3: label = q.")
    assert explorer.get_specification()["handle"] == "query"


def test_a_prefetched_frame_equals_the_frame_of_the_real_move(explorer):
    frames = prefetch_all(explorer)
    assert len(frames) == 3 + 2 + 2  # the other values of k, weights and scaling
    version = explorer.figure_widget.frame["version"]
    extras = {"version": version, "table": "", "drag": None}
    get_control(explorer, "k").value = 3
    assert explorer.figure_widget.frame == frames["3,0,0,3.0,2.0"] | extras
    drag(explorer, "query", 5, 5)
    assert explorer.figure_widget.frame["version"] > version


def test_only_the_active_continuous_slider_is_prefetched(explorer):
    frames = prefetch_all(explorer, "query_x")  # at 3, with steps of 0.1 from 0 to 10
    assert {frame["controls"]["query_x"]["value"] for frame in frames.values()} == {
        step / 10 for step in range(30 + 64 + 1) if step != 30
    }
    version = explorer.figure_widget.frame["version"]
    for value in (3.1, 9.0):
        get_control(explorer, "query a").value = value
        assert explorer.figure_widget.frame == frames[f"1,0,0,{value},2.0"] | {
            "version": version,
            "table": "",
            "drag": None,
        }


def test_an_active_discrete_control_is_prefetched_alone(explorer):
    assert set(prefetch_all(explorer, "k")) == {f"{k},0,0,3.0,2.0" for k in (2, 3, 4)}


def test_a_logarithmic_slider_is_prefetched_to_both_ends():
    explorer = Explorer({"C": create_log_slider("C", 1, 0.1, 10)}, lambda *_: EMPTY_SCENE)
    values = sorted([1, *map(float, prefetch_all(explorer, "C"))])
    assert values == pytest.approx(np.logspace(-1, 1, 21))


def test_a_slider_at_its_end_follows_a_changed_maximum():
    def render_scene(state, page):
        state.limit_slider("step", 2 * state["k"], follow_end=True)
        return EMPTY_SCENE

    k, step = create_int_slider("k", 1, 1, 3), create_int_slider("step", 0, 0, 1)
    explorer = Explorer({"k": k, "step": step}, render_scene)
    k.value = 2
    assert (step.value, step.max) == (0, 4)
    step.value = 4
    assert prefetch_all(explorer)["k:3,4"]["key"] == "3,6"
    k.value = 3
    assert (step.value, step.max) == (6, 6)


@given(st.floats(-1e6, 1e6).map(lambda value: round(value, 4)))
def test_a_slider_keeps_any_value_on_one_of_its_steps(value):
    slider = create_float_slider("x", 48, 20, 60)
    slider.set_value(value)
    step_count = (value - slider.min) / slider.step
    assert step_count == pytest.approx(round(step_count), abs=1e-6)
    assert float(format(slider.value, slider.readout_format)) == value
    slider.set_state({"value": slider.min + round(step_count) * slider.step})  # the browser's echo
    assert slider.value == value


def test_a_late_echo_does_not_undo_a_drag(explorer):
    slider = get_control(explorer, "query a")
    drag(explorer, "query", 5, 5)
    drag(explorer, "query", 7, 5)
    slider.set_state({"value": 5 - 1e-14})
    assert get_mark(explorer.scene, "query").xy.tolist() == [[7, 5]]
    slider.set_state({"value": 6 - 1e-14})
    assert get_mark(explorer.scene, "query").xy.tolist() == [[6, 5]]


@given(st.floats(1e-9, 1e9))
def test_a_logarithmic_slider_keeps_any_value(value):
    slider = create_log_slider("C", 1, 0.01, 100)
    slider.set_value(value)
    assert slider.value == value


@pytest.mark.parametrize(
    ("text", "expected"), [("٣٫٢٥", 3.25), ("−40", -40), ("nan", 3), ("1,5", 3)]
)
def test_typed_text_is_parsed_or_rejected(explorer, text, expected):
    explorer.handle_event({"type": "type", "name": "query_x", "text": text})
    assert get_mark(explorer.scene, "query").xy.tolist() == [[expected, 2]]
    assert explorer.frame.is_error == (expected == 3)


def test_none_is_an_option_of_a_menu():
    menu = create_dropdown("scaling", [None, "minmax"], "minmax")
    menu.value = None
    assert menu.index == 0


def test_the_check_on_controls_fails_if_one_changes_nothing():
    def render_scene(state, page):
        page.add_paragraph(str(state["used"]))
        return EMPTY_SCENE

    controls = {name: create_checkbox(name, False) for name in ("used", "ignored")}
    with pytest.raises(AssertionError, match="change nothing"):
        move_every_control(Explorer(controls, render_scene))


def test_the_saved_output_has_an_image_alt_text_and_the_numbers(explorer):
    InteractiveShell.instance()
    try:
        with capture_output() as captured:
            explorer._ipython_display_()
    finally:
        InteractiveShell.clear_instance()
    image, numbers = captured.outputs
    assert image.metadata["image/png"]["alt"].endswith("k = 1: label = p.")
    assert "Figure: What kNN predicts" in numbers.data["text/html"]
    assert "3.606" in numbers.data["text/html"]


def test_each_run_keeps_under_2_mb():
    points = np.random.default_rng(0).normal(size=(200, 2))

    def run_cell(count):
        for _ in range(count):
            get_control(hml.explore(hml.KNNClassifier(), points, points[:, 0] > 0), "k").value = 25
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before = run_cell(3)
        assert (run_cell(3) - before) / 3 < 2e6
    finally:
        tracemalloc.stop()
