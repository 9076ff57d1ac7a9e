"""Drive a lesson's explorers on the site, and repeat each action in the package for comparison."""

import re
from functools import cache

import nbformat
from bs4 import BeautifulSoup
from figure_browser import drag_to, get_center, locate_point
from playwright.sync_api import expect
from site_build.execution import load_explorers
from site_build.paths import NOTEBOOKS

from handout_ml.widgets.controls import encode_value, is_discrete, list_values

LESSONS = {path.stem[:2]: path for path in NOTEBOOKS if "hml.explore(" in path.read_text("utf-8")}
READ_CONTROLS = "inputs => inputs.map(input => [input.name, Number(input.dataset.value)])"


class ReplayedExplorer:
    """An explorer's `element` on the page, with the `frame` that the same actions give in Python.

    After each action, the page's controls, titles and numbers must equal those of `frame`.
    """

    def __init__(self, element, explorer):
        self.element, self.renderer = element, explorer.renderer
        self.frame = self._initial_frame = explorer.frame
        self.assert_matches_package()

    @property
    def text(self):
        """The titles and the numbers, with one space between cells."""
        html = self.element.locator(".hml-body").evaluate(
            "body => [...body.querySelectorAll('.hml-title, .hml-numbers')]"
            ".map(element => element.outerHTML).join('')"
        )
        return " ".join(BeautifulSoup(html, "html.parser").get_text(" ").split())

    def read_controls(self):
        """Wait for the frame. Return each control's value, or for a menu its index."""
        expect(self.element.locator(".hml-view")).to_have_attribute("aria-busy", "false")
        return dict(self.element.locator(".hml-replay-controls [name]").evaluate_all(READ_CONTROLS))

    def assert_matches_package(self):
        expected = self.renderer.serialize_frame(self.frame)
        assert self.read_controls() == {n: c["value"] for n, c in expected["controls"].items()}
        numbers = BeautifulSoup(expected["numbers"], "html.parser").text
        assert self.element.locator(".hml-numbers").text_content().split() == numbers.split()
        titles = self.element.locator(".hml-title").all_text_contents()
        assert titles == [panel.title for panel in self.frame.scene.panels]

    def set_controls(self, **values):
        """Set each control in turn, and return the text. No other control may snap to a grid."""
        for name, value in values.items():
            control, field = self.renderer.controls[name], self.element.locator(f"[name={name}]")
            if hasattr(control, "options"):
                field.select_option(index=encode_value(control, value))
            elif isinstance(value, bool):
                field.set_checked(value)
            elif is_discrete(control):
                field.fill(str(value))
            else:
                value = float(value)
                self.element.locator(f"[name={name}] + input").fill(str(value))
                self.element.page.keyboard.press("Enter")
            self.frame = self.renderer.apply_values(self.frame, {name: value})
            self.assert_matches_package()
        return self.text

    def copy_controls(self):
        """Give `frame` the values to which the page's controls have snapped, and compare."""
        for name, value in self.read_controls().items():
            control = self.renderer.controls[name]
            if value != encode_value(control, self.frame.state[name]):
                value = list_values(control)[value] if hasattr(control, "options") else value
                value = value if is_discrete(control) else float(value)
                self.frame = self.renderer.apply_values(self.frame, {name: value})
        self.assert_matches_package()

    def drag_handle(self, name, x, y, index=0, tolerance=0.06):
        """Drag a handle to data coordinates, of which one may be None, and return the text.

        The handle must snap to within `tolerance`, as a fraction of each axis.
        """
        handle, panel_index = self._find_handle(name, index)
        panel, controls = self.frame.scene.panels[panel_index], self.read_controls()
        middle = panel.x.from_fraction(0.5), panel.y.from_fraction(0.5)
        drag_to(handle, panel, middle[0] if x is None else x, middle[1] if y is None else y)
        moved_names = {n for n, value in self.read_controls().items() if value != controls[n]}
        if any(not is_discrete(self.renderer.controls[n]) for n in moved_names):
            assert not any(is_discrete(self.renderer.controls[n]) for n in moved_names)
            self.copy_controls()
        else:
            self._apply_event("drag", name, index, **self._locate_handle(name, index))
        position = self._locate_handle(name, index)
        for axis, value, key in [(panel.x, x, "x"), (panel.y, y, "y")]:
            assert value is None or abs(position[key] - axis.to_fraction(value)) <= tolerance
        return self.text

    def place_center(self, index, x, y):
        """Click at data coordinates, where the initial centre `index` is to go."""
        self.element.locator(".hml-area").scroll_into_view_if_needed()
        position = locate_point(self.element, self.frame.scene.panels[0], x, y)
        self.element.page.mouse.click(*position)
        self.read_controls()
        self._apply_event("click", "place", 0, **self._locate_handle("center", index))
        return self.text

    def click_target(self, name, index):
        self.element.locator(f"[data-click={name}][data-index='{index}']").first.click()
        self._apply_event("click", name, index, panel=0, x=0.5, y=0.5)
        return self.text

    def press_play(self):
        """Play to the last step. The page's clock is advanced, so that the test need not wait."""
        self.element.get_by_role("button", name="Play").click()
        while self.read_controls() and self.element.get_by_role("button", name="Pause").count():
            self.element.page.clock.fast_forward(1000)
        self.copy_controls()
        return self.text

    def press_reset(self):
        self.element.get_by_role("button", name="Reset").click()
        self.frame = self._initial_frame
        self.assert_matches_package()

    def _find_handle(self, name, index):
        handle = self.element.locator(f"[data-handle={name}][data-index='{index}']").first
        return handle, int(handle.evaluate("h => h.closest('[data-panel]').dataset.panel"))

    def _locate_handle(self, name, index):
        handle, panel = self._find_handle(name, index)
        x, y = get_center(handle)
        area = self.element.locator(f"[data-panel='{panel}'] .hml-area").bounding_box()
        x, y = (x - area["x"]) / area["width"], 1 - (y - area["y"]) / area["height"]
        return {"panel": panel, "x": x, "y": y}

    def _apply_event(self, event_type, name, index, **position):
        event = {"type": event_type, "name": name, "index": index, **position}
        self.frame = self.renderer.apply_event(self.frame, event)
        self.assert_matches_package()


@cache
def load_lesson_explorers(number):
    return list(load_explorers(LESSONS[number]).values())


def open_lesson(server, page, number):
    """Return the explorers of lesson `number`, such as "04", in order."""
    page.emulate_media(reduced_motion="reduce")  # an animated handle has no fixed position
    page.goto(f"{server.url}notebooks/{LESSONS[number].stem}.html")
    explorers = load_lesson_explorers(number)
    expect(page.locator(".hml-replay .hml-view")).to_have_count(len(explorers))
    return list(map(ReplayedExplorer, page.locator(".hml-replay").all(), explorers, strict=True))


def read_explorer_prose(number):
    """Return the Markdown next to each explorer of a lesson, as far as the nearest heading."""
    cells, sections = nbformat.read(LESSONS[number], as_version=4).cells, []
    for index, cell in enumerate(cells):
        if "hml.explore(" in cell.source:
            before, after = (
                re.split("^#+ ", c.source, flags=re.M) if c.cell_type == "markdown" else [""]
                for c in (cells[index - 1], cells[index + 1])
            )
            sections += [before[-1], after[0]]
    return "\n\n".join(sections)
