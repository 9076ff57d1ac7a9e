"""The display code alone, on a plain page at phone width."""

import pytest
from figure_browser import DARK_THEME, NARROW, drag_to, get_center, locate_point, mount_figures
from jupyterlab import open_browser_page
from playwright.sync_api import expect

import handout_ml as hml

pytestmark = pytest.mark.browser

MARKUP = '<img src=x onerror="document.title=1">'
X = {MARKUP: [0, 10, 0, 10], "y": [0, 0, 10, 10]}


@pytest.fixture(scope="module")
def mounted():
    explorer = hml.explore(hml.KNNClassifier(1), X, ["<b>", "نعم", "<b>", "لا"], query=[3, 2])
    with open_browser_page(width=390, height=700) as page:
        html = f'<div style="width:{NARROW}px;height:3000px;{DARK_THEME}"><div class="subject-0">'
        mount_figures(page, html, [explorer])
        yield page, explorer


@pytest.fixture
def page(mounted):
    page, _ = mounted
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".hml-numbers")).to_contain_text("3.606")
    return page


def swipe(page, start, end):
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for fraction in (0, 0.25, 0.5, 0.75, 1):
        x, y = (a + fraction * (b - a) for a, b in zip(start, end, strict=True))
        event_type = "touchMove" if fraction else "touchStart"
        session.send(
            "Input.dispatchTouchEvent", {"type": event_type, "touchPoints": [{"x": x, "y": y}]}
        )
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    session.detach()


def test_it_fits_a_phone_and_follows_the_theme(page):
    assert page.locator(".hml-view").evaluate("e => e.scrollWidth") <= NARROW
    expect(page.locator('[data-handle="query"] path')).to_have_css("fill", "rgb(255, 255, 255)")


def test_text_stays_text_and_right_to_left_classes_keep_their_order(page):
    expect(page.locator("img, b")).to_have_count(0)
    expect(page.locator(".hml-axes")).to_contain_text(MARKUP)
    entries = page.locator(".hml-legend bdi")
    expect(entries).to_contain_text(["<b>", "لا", "نعم"])
    positions = [entry.bounding_box()["x"] for entry in entries.all()[:3]]
    assert positions == sorted(positions)


def test_a_row_and_its_point_are_highlighted_together(page):
    page.locator(".hml-numbers tbody tr").hover()
    expect(page.locator("svg .hml-highlight")).to_have_attribute("data-row", "0")
    page.locator(".hml-title").hover()
    expect(page.locator(".hml-highlight")).to_have_count(0)
    page.locator('svg [data-row="0"]').hover()
    expect(page.locator("tr.hml-highlight")).to_contain_text("3.606")


def test_a_thresholds_grip_can_be_dragged_from_under_a_point(mounted):
    table = {"a": [0, 5, 10], "b": [0, 5, 10]}
    explorer = hml.explore(hml.RuleClassifier("a > 5", "yes", "no"), table, ["no", "no", "yes"])
    with mounted[0].context.browser.new_page() as page:
        mount_figures(page, '<div class="subject-0"></div>', [explorer])
        drag_to(page.locator('[data-handle="threshold"]'), explorer.scene.panels[0], 8, 5)
        expect(page.locator(".hml-numbers")).to_contain_text("a > 8", timeout=20_000)
    assert explorer.X["a"].tolist() == [0, 5, 10]


def test_the_table_follows_a_moved_point(page, mounted):
    page.get_by_role("button", name="Table").click()
    cells = page.locator(".hml-data tbody tr").nth(1).locator("td")
    expect(cells).to_contain_text(["2", "10", "0"])
    drag_to(page.locator('svg [data-row="1"]'), mounted[1].scene.panels[0], 7, 4)
    expect(cells).to_contain_text(["2", "7", "4"])
    page.get_by_role("button", name="Table").click()
    expect(page.locator(".hml-data")).to_be_hidden()


def test_a_patched_figure_equals_its_markup(page, mounted):
    explorer = mounted[1]
    drag_to(page.locator('svg [data-row="0"]'), explorer.scene.panels[0], 6, 6)
    page.locator(".hml-figure").focus()
    for key in ["PageDown", "Delete", "Enter"]:
        page.keyboard.press(key)
    page.locator(".hml-title").hover()
    expect(page.locator('svg [data-row="3"]')).to_have_count(1)
    script = """(markup) => {
        const expected = document.createElement("div");
        expected.innerHTML = markup.replaceAll("<!---->", "");
        const actual = document.querySelector(".hml-panel").cloneNode(true);
        for (const point of actual.querySelectorAll("[data-row]")) point.removeAttribute("class");
        return actual.isEqualNode(expected.firstChild);
    }"""
    page.wait_for_timeout(500)  # for the last event to be handled
    assert page.evaluate(script, explorer.figure_widget.frame["figure"])


def test_the_keyboard_selects_moves_deletes_and_adds_points(page, mounted):
    explorer, points = mounted[1], page.locator("svg [data-row]")
    page.locator(".hml-figure").focus()
    for key in ["PageDown", "PageDown", "Delete"]:
        page.keyboard.press(key)
    expect(points).to_have_count(3)
    for key in ["PageDown", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(points).to_have_count(4)
    assert explorer.X.index.tolist() == [1, 3, 4, 5]
    assert explorer.X.to_numpy().tolist() == [[0.24, 0], [0, 10], [10, 10], [5, 5]]


def test_a_finger_drags_the_query_and_scrolls_elsewhere(page, mounted):
    panel, panel_locator = mounted[1].scene.panels[0], page.locator("[data-panel]")
    start = get_center(page.locator('[data-handle="query"]'))
    swipe(page, start, locate_point(panel_locator, panel, 7, 6))
    expect(page.locator(".hml-numbers tbody td").nth(2)).to_have_text("5")  # from (10, 10)
    assert page.evaluate("scrollY") == 0
    swipe(page, locate_point(panel_locator, panel, 3, 2), locate_point(panel_locator, panel, 3, 9))
    page.wait_for_function("scrollY > 0")
