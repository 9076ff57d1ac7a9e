"""The site's recorded explorers show what the package computes for the values of their controls."""

import nbformat
import pytest
from playwright.sync_api import expect
from site_build.paths import NOTEBOOKS
from site_build.plans import PLANS, get_plan
from site_build.recording import iterate_frames
from site_lessons import LESSONS, open_lesson
from site_server import open_phone, serve_site

import handout_ml as hml
from handout_ml.widgets.controls import is_discrete, list_values


@pytest.fixture(scope="module")
def server():
    with serve_site() as server:
        yield server


@pytest.fixture(scope="module")
def page(server):
    with open_phone(server, has_touch=False, has_service_worker=False) as page:
        yield page


def test_every_plan_names_a_cell():
    cells = [cell for path in NOTEBOOKS for cell in nbformat.read(path, as_version=4).cells]
    assert PLANS.keys() <= {cell.id for cell in cells if "hml.explore(" in cell.source}


def test_an_explorer_with_no_plan_gets_every_discrete_combination():
    explorer = hml.explore(hml.Apriori(min_support=2).fit([["a", "b"], ["a", "b"], ["a"]]))
    assert len(get_plan("new-cell", explorer)) == 1
    frames = [frame["controls"] for _, frame in iterate_frames("new-cell", explorer)]
    pairs = {(frame["support"]["value"], frame["confidence"]["value"]) for frame in frames}
    supports = list_values(explorer.controls_by_name["support"])
    assert pairs >= {(support, confidence) for support in supports for confidence in (0, 1)}


@pytest.mark.browser
@pytest.mark.parametrize("number", LESSONS)
def test_every_control_gives_the_numbers_of_the_package(server, page, number):
    for explorer in open_lesson(server, page, number):
        for name, control in explorer.renderer.controls.items():
            field = explorer.element.locator(f"[name={name}]")
            before = explorer.read_controls()[name]
            if field.is_disabled():
                continue
            if hasattr(control, "options"):
                field.select_option(index=int(before + 1) % len(control.options))
            elif isinstance(control.value, bool):
                field.click()
            elif is_discrete(control) and field.evaluate("slider => slider.min === slider.max"):
                continue
            else:
                is_at_max = field.evaluate("slider => Number(slider.value) >= Number(slider.max)")
                field.press("ArrowLeft" if is_at_max else "ArrowRight")
            assert explorer.read_controls()[name] != before, name
            explorer.copy_controls()


@pytest.mark.browser
def test_the_page_names_a_control_that_has_to_jump_to_a_coarser_grid(server, page):
    explorer = open_lesson(server, page, "04")[0]
    explorer.drag_handle("query", 31.5, 81_000)
    expected = {"k": 3, "weights": 0, "scale": 0, "query_x": 32, "query_y": 80_000}
    assert explorer.read_controls() == expected
    expect(explorer.element).to_contain_text("To add, move or delete points, open the lesson in")

    explorer.element.locator("[name=k]").fill("7")
    expect(explorer.element.locator(".hml-replay-status")).to_contain_text("Also moved: query")
    assert explorer.read_controls()["k"] == 7
    explorer.copy_controls()


@pytest.mark.browser
@pytest.mark.parametrize(("text", "expected"), [("57.3", 57), ("1e9", 70), ("-4", 45), ("", 50)])
def test_a_typed_value_snaps_to_the_nearest_recorded_one(server, page, text, expected):
    explorer = open_lesson(server, page, "03")[0]
    field = explorer.element.locator("[name=test_0] + input")
    field.fill(text)
    field.press("Enter")
    expect(field).to_have_value(str(expected))
    assert explorer.read_controls() == {"test_0": expected, "test_1": 70, "positive": 1}
    explorer.copy_controls()


@pytest.mark.browser
def test_a_frame_that_cannot_load_restores_the_controls(server, page):
    (explorer,) = open_lesson(server, page, "11")
    page.route("**/recordings/**/*.js", lambda route: route.abort())
    explorer.element.locator("[name=support]").fill("5")
    expect(explorer.element.locator(".hml-replay-status")).to_contain_text("could not be loaded")
    expect(explorer.element.locator("[name=support]")).to_have_value("2")
    page.unroute("**/recordings/**/*.js")
    explorer.set_controls(support=5)


@pytest.mark.browser
@pytest.mark.parametrize("number", ["04", "08"])  # the two with the most frames to search
def test_a_loaded_frame_is_in_the_document_before_the_next_animation_frame(server, page, number):
    explorer = open_lesson(server, page, number)[0]
    for k in (1, 5):
        explorer.set_controls(k=k)
    results = explorer.element.locator("[name=k]").evaluate("""async slider => {
        const results = [];
        for (let count = 0; count < 20; count++) {
            const value = count % 2 ? "5" : "1";
            slider.value = value;
            slider.dispatchEvent(new Event("input"));
            await new Promise(requestAnimationFrame);
            results.push(slider.dataset.value === value);
        }
        return results;
    }""")
    assert results == [True] * 20
