"""Drag the line, a row and a threshold with the mouse, and check the numbers independently."""

import numpy as np
import pytest
from figure_browser import drag_to, mount_figures
from jupyterlab import open_browser_page
from playwright.sync_api import expect

import handout_ml as hml

pytestmark = pytest.mark.browser


def test_the_line_a_row_and_a_threshold_can_be_dragged():
    abc, rows, labels = hml.datasets.abc_scores(), [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
    explorers = [
        hml.explore(hml.LinearClassifier([1, 0], -2), rows, labels),
        hml.explore(hml.LinearRegression(), [[1], [2], [4], [5], [8]], [10, 16, 21, 20, 33]),
        hml.explore(hml.MaxMarginClassifier(), rows, labels),
        hml.explore(hml.RuleClassifier("a > 50 and b > 70"), abc[["a", "b"]], abc["class"]),
    ]
    html = "".join(f'<div class="subject-{index}"></div>' for index in range(len(explorers)))
    with open_browser_page() as page:
        mount_figures(page, html, explorers)

        def drag(index, selector, position, x, y):
            """Drag the element at `position` among the matches, and return the numbers."""
            root = page.locator(f".subject-{index}")
            drag_to(root.locator(selector).nth(position), explorers[index].scene.panels[0], x, y)
            return expect(root.locator(".hml-numbers"))

        drag(0, '[data-handle="line"]', 1, 4, 3.5).to_contain_text("misclassified: row 1.")
        drag(1, '[data-handle="line"]', 0, 1, 11).not_to_contain_text("ŷ = 0 × x1")
        drag(1, '[data-handle="line"]', 1, 8, 32).to_contain_text("ŷ = 3 × x1 + 8")
        # The support vectors are then (2, 2) and (3, 3).
        drag(2, '[data-row="2"]', 0, 2, 2).to_contain_text("w = (1, 1), b = −5")
        is_predicted = (abc["a"] > 50) & (abc["b"] > 40)
        precision = f"{np.sum(is_predicted & (abc['class'] == 1))} / {is_predicted.sum()}"
        drag(3, '[data-handle="threshold"]', 1, 60, 40).to_contain_text(f"precision{precision}")
