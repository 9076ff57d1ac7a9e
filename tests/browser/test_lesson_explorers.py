"""Every explorer of every lesson in real JupyterLab: its layout, and each way to use it."""

import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from figure_browser import get_center
from jupyterlab import TIMEOUT_SECONDS, start_jupyterlab
from lesson_explorers import extract_explorer_sources
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

SOURCES = extract_explorer_sources()
AUDIT_SCRIPT = Path(__file__).with_name("layout_audit.js").read_text(encoding="utf-8")
LIMITS = {"minFontSize": 9, "minColumnGap": 8, "minContrast": 4.5}
DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}
NOTEBOOK_PANEL = "window.jupyterapp.shell.currentWidget"
POINTS = "[data-editable] :is(path, g)[data-row]"
DEVICES = ["mouse", "touch", "keyboard"]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A notebook with a cell for each explorer, which the kernel keeps in `explorers`."""
    cells = [nbformat.v4.new_code_cell("explorers = {}")]
    for name, source in SOURCES.items():
        setup, call = source.rsplit("\n", 1)
        source = f"{setup}\nexplorers.setdefault({name!r}, {call})"
        metadata = {"jupyter": {"source_hidden": True}}
        cells.append(nbformat.v4.new_code_cell(source, metadata=metadata))
    directory = tmp_path_factory.mktemp("lesson_explorers")
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), directory / "a.ipynb")
    with start_jupyterlab(directory, **DESKTOP) as lab:
        lab.open("a.ipynb")
        lab.run_all()
        yield lab


def run_in_kernel(lab, code):
    """Return what `code` prints, or the message of its error."""
    script = f"""async (code) => {{
        const future = {NOTEBOOK_PANEL}.sessionContext.session.kernel.requestExecute({{code}});
        let output = "";
        future.onIOPub = ({{content}}) => {{ output += content.text ?? content.evalue ?? ""; }};
        await future.done;
        return output.trim();
    }}"""
    return lab.page.evaluate(script, code)


def wait_for_output(lab, code, expected):
    """Run `code` until it prints `expected`, because it can overtake a widget's message."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while (output := run_in_kernel(lab, code)) != expected:
        assert time.monotonic() < deadline, f"{code} printed {output!r}, not {expected!r}"


def scroll_to_explorer(lab, name):
    index = 1 + list(SOURCES).index(name)
    lab.page.evaluate(f"index => {NOTEBOOK_PANEL}.content.scrollToItem(index)", index)
    explorer = lab.page.locator(f'[data-windowed-list-index="{index}"] .hml-explorer')
    explorer.locator(".hml-panel").first.wait_for()
    explorer.evaluate("element => element.scrollIntoView({block: 'center'})")
    return explorer


def set_viewport(lab, viewport):
    lab.page.set_viewport_size(viewport)
    if lab.page.locator("#filebrowser").is_visible() != (viewport is DESKTOP):
        lab.execute_command("application:toggle-left-area")


@contextmanager
def expect_change(locator):
    text = locator.text_content()
    yield
    expect(locator).not_to_have_text(text)


def tap_position(page, device, position):
    if device == "mouse":
        page.mouse.click(*position)
    else:
        send_touch_gesture(page, [position])


def send_touch_gesture(page, positions):
    session = page.context.new_cdp_session(page)
    for index, (x, y) in enumerate(positions):
        event = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", event)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    session.detach()


def drag_by(page, device, start, offset):
    """Drag from the screen position `start` by `offset` pixels, to the right and down."""
    positions = [(start[0] + share * offset, start[1] + share * offset) for share in (0, 0.5, 1)]
    if device == "touch":
        send_touch_gesture(page, positions)
        return
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*positions[-1])
    page.mouse.up()


def find_grab_position(explorer, selector):
    """Return the screen position of the last match that is not covered, or near another handle."""
    script = """(elements) => elements.flatMap((element) => {
        const line = element.querySelector(".hml-hit-line");
        const box = (line ?? element).getBoundingClientRect();
        const share = line ? 0.1 : 0.5;
        const [x, y] = [box.x + share * box.width, box.y + share * box.height];
        const isNearHandle = !element.matches("[data-handle]") && [-14, 0, 14].some((offset) =>
            document.elementsFromPoint(x + offset, y + offset)
                .some((other) => other.closest("[data-handle]")));
        return element.contains(document.elementFromPoint(x, y)) && !isNearHandle ? [[x, y]] : [];
    }).at(-1)"""
    return explorer.locator(selector).evaluate_all(script)


def reset_explorer(lab, explorer, name):
    explorer.get_by_role("button", name="Reset").click()
    wait_for_output(lab, f"print(explorers[{name!r}].frame.state.changed)", "reset")
    expected = run_in_kernel(lab, f"print(explorers[{name!r}].scene.get_alt_text())")
    expect(explorer.locator(".hml-figure")).to_have_accessible_name(expected)


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.parametrize("theme", ["JupyterLab Dark", "JupyterLab Light"])
def test_every_explorer_fits_and_is_legible(lab, theme, viewport):
    lab.execute_command("apputils:change-theme", theme=theme)
    expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
    expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)
    set_viewport(lab, viewport)
    defects = []
    for name in SOURCES:
        explorer = scroll_to_explorer(lab, name)
        defects += [f"{name}: {defect}" for defect in explorer.evaluate(AUDIT_SCRIPT, LIMITS)]
        box, window = explorer.bounding_box(), lab.page.locator(".jp-WindowedPanel-outer")
        if box["x"] + box["width"] > viewport["width"]:
            defects.append(f"{name}: it is {box['width']} px wide")
        if viewport is DESKTOP and box["height"] > window.bounding_box()["height"]:
            defects.append(f"{name}: it is {box['height']} px high")
    assert defects == []


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        (".hml-title { font-size: 8px }", "is 8.0 px"),
        (".hml-title { color: gray }", "has contrast"),
        (".hml-numbers td { padding: 0 !important }", "from its neighbour"),
        (".hml-numbers table { min-width: 900px }", "is clipped"),
        (".hml-axes text { transform: none }", "overlaps"),
    ],
)
def test_the_audit_finds_a_defect(lab, css, expected):
    explorer = scroll_to_explorer(lab, next(name for name in SOURCES if name.startswith("04")))
    style = lab.page.add_style_tag(content=f".hml-explorer.hml-explorer {{ {css} }}")
    defects = explorer.evaluate(AUDIT_SCRIPT, LIMITS)
    style.evaluate("element => element.remove()")
    assert any(expected in defect for defect in defects)


@pytest.mark.parametrize("device", DEVICES)
def test_every_handle_and_click_target_changes_the_numbers(lab, device):
    set_viewport(lab, DESKTOP)
    page, used_targets = lab.page, set()
    for name in SOURCES:
        explorer = scroll_to_explorer(lab, name)
        script = "all => [...new Set(all.map(e => e.dataset.handle ?? e.dataset.click))]"
        for target in explorer.locator("svg :is([data-handle], [data-click])").evaluate_all(script):
            if (name[:2], target) in used_targets:  # once for each lesson
                continue
            used_targets.add((name[:2], target))
            selector = f'svg :is([data-handle="{target}"], [data-click="{target}"])'
            element = explorer.locator(selector).last
            is_handle = element.get_attribute("data-handle") is not None
            with expect_change(explorer.locator(".hml-numbers")):
                if device == "keyboard":
                    element.focus()
                    for key in ["ArrowRight", "ArrowDown"] * 12 if is_handle else ["Enter"]:
                        page.keyboard.press(key)
                elif is_handle:
                    drag_by(page, device, find_grab_position(explorer, selector), 60)
                else:
                    tap_position(page, device, get_center(element))
            reset_explorer(lab, explorer, name)
    handle_names = {"query", "line", "center", "medoid", "outlier", "threshold", "cut"}
    assert {target for _, target in used_targets} == handle_names | {"place", "node", "fold"}


def edit_point(explorer, device, tool):
    """Move, add or delete one point."""
    page = explorer.page
    if device == "keyboard":
        explorer.locator(".hml-figure").press("PageDown")
        page.keyboard.press({"Move": "ArrowUp", "Add": "Enter", "Delete": "Delete"}[tool])
        return
    tap_position(page, device, get_center(explorer.get_by_role("button", name=tool)))
    if tool == "Move":
        drag_by(page, device, find_grab_position(explorer, POINTS), -24)
    elif tool == "Add":
        tap_position(page, device, get_center(explorer.locator("[data-editable] .hml-area").last))
    else:
        tap_position(page, device, find_grab_position(explorer, POINTS))


def iterate_planes(lab):
    """Yield the number from 1, the name and the locator of each explorer with editable points."""
    set_viewport(lab, DESKTOP)
    plane_count = 0
    for name in SOURCES:
        explorer = scroll_to_explorer(lab, name)
        if not explorer.locator(POINTS).count():
            continue
        plane_count += 1
        yield plane_count, name, explorer
    assert plane_count > len(SOURCES) / 2


def test_points_can_be_edited_in_every_plane(lab):
    """The planes share their input code, so each takes the next device in turn."""
    for plane_count, name, explorer in iterate_planes(lab):
        run_in_kernel(lab, f"box = explorers[{name!r}]; table = box.table")
        points = explorer.locator("[data-editable]").last.locator(":is(path, g)[data-row]")
        point_count = points.count()
        for tool, added_count in [("Move", 0), ("Add", 1), ("Delete", 0)]:
            edit_point(explorer, DEVICES[plane_count % len(DEVICES)], tool)
            code = "print(len(box.table) - len(table), box.table.equals(table))"
            wait_for_output(lab, code, f"{added_count} False")
            expect(points).to_have_count(point_count + added_count)
        reset_explorer(lab, explorer, name)
        wait_for_output(lab, "print(box.table.equals(table))", "True")


def test_each_listed_row_and_its_point_are_highlighted_together(lab):
    set_viewport(lab, DESKTOP)
    linked_count = 0
    for name in SOURCES:
        explorer = scroll_to_explorer(lab, name)
        lines = explorer.locator("tr[data-row]")
        if not (lines.count() and explorer.locator("svg [data-row]").count()):
            continue
        linked_count += 1
        row = lines.first.get_attribute("data-row")
        lines.first.hover()
        expect(explorer.locator("svg .hml-highlight").last).to_have_attribute("data-row", row)
        explorer.locator(".hml-title").first.hover()
        expect(explorer.locator(".hml-highlight")).to_have_count(0)
        lab.page.mouse.move(*get_center(explorer.locator(f'svg [data-row="{row}"]').last))
        expect(explorer.locator("tr.hml-highlight")).to_have_attribute("data-row", row)
    assert linked_count >= 5


def test_every_plane_has_a_table_that_is_linked_to_its_points(lab):
    for _, name, explorer in iterate_planes(lab):
        button, box = explorer.get_by_role("button", name="Table"), explorer.locator(".hml-data")
        explorer.get_by_role("button", name="Move").click()
        button.click()
        expect(button).to_have_attribute("aria-pressed", "true")
        row_count = int(run_in_kernel(lab, f"print(len(explorers[{name!r}].table))"))
        expect(box.locator("tbody tr")).to_have_count(min(row_count, 500))
        box.locator("tbody tr").nth(2).hover()
        expect(explorer.locator("svg .hml-highlight").last).to_have_attribute("data-row", "2")
        row = min(row_count, 500) - 1
        explorer.locator(".hml-title").first.hover()
        explorer.locator(f'svg [data-row="{row}"]').last.dispatch_event("pointerover")
        line = box.locator("tr.hml-highlight")
        expect(line).to_have_attribute("data-row", str(row))
        assert (
            0 <= line.bounding_box()["y"] - box.bounding_box()["y"] < box.bounding_box()["height"]
        )
        button.click()
        expect(box).to_be_hidden()
