"""Explorers in real JupyterLab, at 1280 × 720."""

import re
from contextlib import contextmanager

import nbformat
import numpy as np
import pytest
from figure_browser import drag_to, get_center, locate_point
from jupyterlab import start_jupyterlab
from playwright.sync_api import expect

import handout_ml as hml
from handout_ml.figures.scene import Axis, Panel

pytestmark = pytest.mark.browser

LOANS = hml.datasets.loans()
KNN_CELL = """
import handout_ml as hml
loans = hml.datasets.loans()
model = hml.KNNClassifier(k=3, scale="minmax")
box = hml.explore(model, loans[["age", "loan"]], loans["default"], query=[48, 142_000])
box"""
SLOW_CELL = """
import time
from handout_ml.figures.scene import Axis, Handle, Panel, Points, Scene
from handout_ml.widgets.controls import create_int_slider, create_log_slider
from handout_ml.widgets.explorer import Explorer

def render_scene(state, page):
    time.sleep(state["C"] > 900 or state.changed == "point")
    page.add_paragraph(f"step {state['step']}, C = {state['C']!r}.")
    point = Points([state["step"], 0], name="point", animated=True, handle=Handle("point", "Point"))
    return Scene([Panel([point], Axis(-1, 3), Axis(-1, 1), size=(300, 80))], "A point.")

def drag_point(state, event):
    state["step"] = round(event.x)

controls = {"step": create_int_slider("step", 0, 0, 2), "C": create_log_slider("C", 1, 0.01, 1000)}
Explorer(controls, render_scene, play="step", on_drag={"point": drag_point})"""
LARGE_CELL = """
import numpy as np
points = np.random.default_rng(0).random((3_000, 2))
hml.explore(hml.LinearClassifier(w=[1, -1]), points, points[:, 0] > 0.5)"""
TEXT_CELL = """
hml.explain(hml.ID3().fit({"price": ["$$$", "$x$", "<b>"]}, ["a|b", "no", "no"]))"""
KERNEL = "window.jupyterapp.shell.currentWidget.sessionContext.session.kernel"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    directory = tmp_path_factory.mktemp("explorers")
    sources = KNN_CELL, SLOW_CELL, LARGE_CELL, TEXT_CELL
    cells = [nbformat.v4.new_code_cell(source.strip()) for source in sources]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), directory / "a.ipynb")
    with start_jupyterlab(directory, width=1280, height=720) as lab:
        lab.open("a.ipynb")
        lab.run_all()
        yield lab


@pytest.fixture
def knn(lab):
    """The kNN explorer, in its initial state."""
    explorer = lab.page.locator(".hml-explorer").first
    explorer.get_by_role("button", name="Move").click()
    explorer.get_by_role("button", name="Reset").click()
    expect(explorer.locator(".hml-numbers")).to_contain_text("0.316")
    explorer.evaluate("element => element.scrollIntoView({block: 'center'})")
    return explorer


@pytest.fixture
def slow_explorer(lab):
    explorer = lab.page.locator(".hml-explorer").nth(1)
    explorer.scroll_into_view_if_needed()
    return explorer


@pytest.fixture(scope="module")
def panel():
    model = hml.KNNClassifier(k=3, scale="minmax").fit(LOANS[["age", "loan"]], LOANS["default"])
    return hml.explore(model, query=[48, 142_000]).scene.panels[0]


def evaluate_in_kernel(lab, expression):
    script = f"""async (expression) => {{
        const request = {{code: "", silent: true, user_expressions: {{value: expression}}}};
        const reply = await {KERNEL}.requestExecute(request).done;
        return reply.content.user_expressions.value.data["text/plain"];
    }}"""
    return lab.page.evaluate(script, expression)


def type_value(readout, text):
    readout.fill(text)
    readout.press("Enter")


def expect_neighbors(explorer, age, loan, k=3):
    distances = np.hypot((LOANS["age"] - age) / 40, (LOANS["loan"] - loan) / 202_000).nsmallest(k)
    cells = explorer.locator(".hml-numbers tbody td")
    expect(cells.nth(2)).to_have_text(re.compile(f"{distances.iloc[0]:.3f}"))
    names = explorer.locator(".hml-numbers tbody td:nth-child(2)")
    expect(names).to_have_text([str(name) for name in distances.index])


def test_the_controls_figure_and_numbers_are_in_view_together(knn):
    viewport = knn.page.locator(".jp-WindowedPanel-outer").bounding_box()
    box = knn.bounding_box()
    assert box["height"] <= viewport["height"]
    find_clipped = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)"
    assert knn.locator("label:visible, .hml-numbers div").evaluate_all(find_clipped) == []
    assert all(knn.get_by_role("button").all_inner_texts())
    expect(knn.page.locator(".hml-saved-numbers").first).to_be_hidden()


def test_dragging_the_query_moves_the_sliders_and_the_numbers(lab, knn, panel):
    drag_to(knn.locator('[data-handle="query"]'), panel, 30, 64_000)
    expect(knn.locator(".widget-readout")).to_have_text(["3", "30.0", "64000"])
    expect_neighbors(knn, 30, 64_000)
    assert evaluate_in_kernel(lab, "box.frame.state['query'].tolist()") == "[30.0, 64000.0]"


def test_arrow_keys_move_the_query(knn):
    knn.locator('[data-handle="query"]').focus()
    for _ in range(5):
        knn.page.keyboard.press("ArrowLeft")
    expect_neighbors(knn, 43.2, 142_000)  # 5 steps of 2% of the 48 years in the window
    expect(knn.locator('[data-handle="query"]')).to_be_focused()


def test_a_typed_value_is_kept_exactly(lab, knn):
    readout = knn.locator(".widget-readout").nth(2)
    type_value(readout, "101234.5")
    expect_neighbors(knn, 48, 101_234.5)
    expect(readout).to_have_text("101234.5")
    assert evaluate_in_kernel(lab, "box.controls[-1].value") == "101234.5"
    type_value(readout, "many")
    expect(knn).to_contain_text("query loan can't be 'many'")
    expect(readout).to_have_text("101234.5")


def wait_for_prefetch(lab):
    lab.page.wait_for_function(
        f"""() => new Promise((resolve) => {{
            let isSilent = true;
            {KERNEL}.anyMessage.connect(() => {{ isSilent = false; }});
            setTimeout(() => resolve(isSilent), 2000);
        }})"""
    )


def press_while_kernel_is_silent(lab, handle, key, selector):
    """Return the text at `selector` just after `key`, before any message can arrive."""
    handle.focus()
    wait_for_prefetch(lab)
    return handle.evaluate(
        """(handle, [key, selector]) => {
            handle.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
            return handle.closest(".hml-explorer").querySelector(selector).textContent;
        }""",
        [key, selector],
    )


def test_k_changes_the_figure_while_the_kernel_is_silent(lab, knn):
    handle = knn.locator(".noUi-handle").first
    title = press_while_kernel_is_silent(lab, handle, "End", ".hml-title")
    assert title == "k = 11, min-max: default = N"


def test_a_continuous_slider_changes_the_numbers_while_the_kernel_is_silent(lab, knn):
    handle = knn.locator(".noUi-handle").nth(1)
    distance = press_while_kernel_is_silent(lab, handle, "ArrowLeft", "tbody td:nth-child(3)")
    assert f"{compute_min_distance(47.8, 142_000):.3f}" in distance
    expect_neighbors(knn, 47.8, 142_000)


def compute_min_distance(age, loan):
    return np.hypot((LOANS["age"] - age) / 40, (LOANS["loan"] - loan) / 202_000).min()


def test_a_key_moves_the_query_while_the_kernel_is_silent(lab, knn):
    handle, selector = knn.locator('[data-handle="query"]'), "tbody td:nth-child(3)"
    for age in (47, 46):  # steps of 0.96, rounded to the slider's steps of 0.2
        distance = press_while_kernel_is_silent(lab, handle, "ArrowLeft", selector)
        assert f"{compute_min_distance(age, 142_000):.3f}" in distance


def test_a_control_invalidates_the_frames_of_a_drag(lab, knn):
    handle = knn.locator('[data-handle="query"]')
    handle.focus()
    wait_for_prefetch(lab)
    evaluate_in_kernel(lab, "box.controls[0].set_trait('value', 5)")
    expect(knn.locator(".hml-title")).to_contain_text("k = 5")
    assert "k = 5" in press_while_kernel_is_silent(lab, handle, "ArrowLeft", ".hml-title")


@contextmanager
def hold_messages(page):
    """Hold back the browser's messages. Yield a function that sends the oldest one."""
    page.evaluate("""() => {
        const send = (window.originalSend = WebSocket.prototype.send);
        window.heldMessages = [];
        WebSocket.prototype.send = function (data) {
            heldMessages.push(() => send.call(this, data));
        };
    }""")
    try:
        yield lambda: page.evaluate("heldMessages.shift()()")
    finally:
        page.evaluate("WebSocket.prototype.send = originalSend; heldMessages.forEach((f) => f())")


def test_a_mouse_drag_shows_the_nearest_cached_frame_and_then_the_exact_one(lab, knn, panel):
    handle, mouse = knn.locator('[data-handle="query"]'), lab.page.mouse
    mouse.move(*get_center(handle))
    wait_for_prefetch(lab)
    with hold_messages(lab.page) as send_message:
        mouse.down()
        mouse.move(*locate_point(knn, panel, 48.8, 142_000))
        expect_neighbors(knn, 49, 142_000)
        mouse.move(*locate_point(knn, panel, 46.8, 142_000))
        expect_neighbors(knn, 47, 142_000)
        send_message()
        expect(knn.locator(".widget-readout").nth(1)).to_have_text("48.8")
        expect_neighbors(knn, 47, 142_000)  # the kernel's frame for 48.8 is stale
        mouse.up()
    expect_neighbors(knn, 46.8, 142_000)


def test_edited_points_are_available_in_code(lab, knn, panel):
    drag_to(knn.locator('svg [data-row="2"]'), panel, 25, 200_000)
    expect(knn.locator(".hml-title")).to_contain_text("default = Y")
    knn.get_by_role("button", name="Delete").click()
    knn.page.mouse.click(*get_center(knn.locator('svg [data-row="0"]')))
    expect(knn.locator("svg [data-row]")).to_have_count(10)
    knn.get_by_role("button", name="Add").click()
    knn.get_by_label("Class of an added point").select_option("Y")
    knn.page.mouse.click(*get_center(knn.locator('[data-handle="query"]')))
    expect(knn.locator("svg [data-row]")).to_have_count(11)
    rows = evaluate_in_kernel(lab, "box.table.loc[[3, 12]].round({'age': 0}).to_numpy().tolist()")
    assert rows == "[[25, 200000, 'N'], [48, 142000, 'Y']]"
    assert (
        evaluate_in_kernel(lab, "1 in box.X.index, loans.equals(hml.datasets.loans())")
        == "(False, True)"
    )


def test_keys_do_not_reach_the_notebook(lab, knn):
    for selector in ["select", ".noUi-handle", "svg [data-handle]", "button", ".hml-figure"]:
        knn.locator(selector).first.focus()
        for key in "abddx":
            lab.page.keyboard.press(key)
    expect(lab.page.locator(".jp-CodeCell")).to_have_count(4)
    expect(knn.locator(".hml-figure")).to_be_focused()


def test_play_steps_to_the_end_and_points_are_animated(slow_explorer):
    slow_explorer.evaluate("e => e.addEventListener('transitionrun', () => e.dataset.moved = 1)")
    slow_explorer.get_by_role("button", name="Play").click()
    expect(slow_explorer).to_contain_text("step 2,")
    expect(slow_explorer).to_have_attribute("data-moved", "1")
    expect(slow_explorer.get_by_role("button").first).to_have_text("Play")


def test_a_slow_move_shows_progress(slow_explorer):
    slow_explorer.locator(".noUi-handle").nth(1).press("End")
    expect(slow_explorer.get_by_role("progressbar")).to_be_visible()
    expect(slow_explorer).to_contain_text("C = 1000.0.")
    expect(slow_explorer.get_by_role("progressbar")).to_be_hidden()


def test_a_large_figure_shows_progress_at_once(lab):
    view = lab.page.locator(".hml-view").nth(2)
    view.scroll_into_view_if_needed()
    script = """(handle) => {
        handle.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowUp", bubbles: true}));
        return handle.closest(".hml-view").ariaBusy;
    }"""
    assert view.locator('[data-handle="line"]').first.evaluate(script) == "true"
    expect(view.get_by_role("progressbar")).to_be_hidden()


def test_a_large_figure_shows_progress_and_then_its_cached_frame(lab):
    explorer = lab.page.locator(".hml-explorer").nth(2)
    explorer.get_by_role("button", name="Reset").click()
    expect(explorer.locator(".hml-numbers")).to_contain_text("sign(1 × x1 − 1 × x2)")
    handle = explorer.locator(".noUi-handle").nth(2)
    handle.focus()
    wait_for_prefetch(lab)
    with hold_messages(lab.page):
        handle.press("ArrowRight")
        expect(explorer.locator(".hml-numbers")).to_contain_text("sign(1 × x1 − 1 × x2 + 0.02)")
        expect(explorer.get_by_role("progressbar")).to_be_visible()


def test_a_slow_drag_marks_the_pointers_position(slow_explorer):
    slow_explorer.get_by_role("button", name="Reset").click()
    expect(slow_explorer).to_contain_text("step 0, C = 1.0.")
    slow_explorer.page.wait_for_timeout(600)  # for the point to move back
    panel = Panel([], Axis(-1, 3), Axis(-1, 1))
    position = locate_point(slow_explorer, panel, 2, 0.5)
    drag_to(slow_explorer.locator('[data-handle="point"]'), panel, 2, 0.5)
    marker = slow_explorer.locator(".hml-drag-marker")
    assert get_center(marker) == pytest.approx(position, abs=2)
    expect(slow_explorer).to_contain_text("step 2,")
    expect(marker).to_be_hidden()


def test_a_logarithmic_slider_keeps_a_typed_value(slow_explorer):
    readout = slow_explorer.locator(".widget-readout").nth(1)
    type_value(readout, "0.12345")
    expect(slow_explorer).to_contain_text("C = 0.12345.")
    slow_explorer.page.wait_for_timeout(300)  # for the browser's echo of the value
    expect(slow_explorer).to_contain_text("C = 0.12345.")
    expect(readout).to_have_text("0.12345")
    type_value(readout, "0.12346")  # within the rounding error that the frame cache allows
    expect(readout).to_have_text("0.12346")
    expect(slow_explorer).to_contain_text("C = 0.12346.")


def test_dollar_signs_in_a_working_are_not_parsed_as_mathematics(lab):
    working = lab.page.locator(".jp-OutputArea-output").last
    expect(working).to_contain_text("IF price = $$$ THEN y = a|b")
    expect(working).to_contain_text("IF price = $x$ THEN y = no")
    expect(working.locator("mjx-container, b")).to_have_count(0)


def test_a_restarted_kernel_is_reported(lab, knn, panel):
    """This test must be the last, because it ends the explorers."""
    lab.page.evaluate(f"{KERNEL}.restart()")
    drag_to(knn.locator('[data-handle="query"]'), panel, 30, 64_000)
    expect(knn.get_by_text("Waiting for the kernel")).to_be_visible()
