import pytest
from clustering_tables import CITIES, VILLAGE_START, VILLAGES, make_column
from figure_browser import drag_to, locate_point, mount_figures
from jupyterlab import open_browser_page
from playwright.sync_api import expect
from scenes import get_mark

import handout_ml as hml

pytestmark = pytest.mark.browser


def test_each_handle_moves_with_the_mouse():
    kmeans = hml.explore(hml.KMeans(3, VILLAGE_START), VILLAGES)
    kmedoids = hml.explore(hml.KMedoids(1), make_column(1, 2, 3, 4, 15))
    tree = hml.explore(hml.HierarchicalClustering(metric="precomputed"), CITIES)
    with open_browser_page() as page:
        html = "".join(f'<div class="subject-{index}"></div>' for index in range(3))
        mount_figures(page, html, [kmeans, kmedoids, tree])

        root, panel = page.locator(".subject-0"), kmeans.scene.panels[0]
        drag_to(root.locator('[data-handle="center"]').nth(2), panel, 4, 9)
        expect(root.locator(".hml-numbers")).to_contain_text("sum of squares = 45.8")
        page.mouse.click(*locate_point(root, panel, 4, 3))
        expect(root.locator(".hml-numbers")).to_contain_text("click to place z₂")
        assert get_mark(kmeans.scene, "start").xy[0] == pytest.approx([4, 3], abs=0.1)

        root, panel = page.locator(".subject-1"), kmedoids.scene.panels[0]
        drag_to(root.locator('[data-handle="outlier"]').first, panel, 40, 0)
        expect(root.locator(".hml-numbers")).to_contain_text("(10)")
        drag_to(root.locator('[data-handle="medoid"]'), panel, 0, 0)
        expect(root).to_contain_text("cost = 45")

        root = page.locator(".subject-2")
        drag_to(root.locator('[data-handle="cut"]'), tree.scene.panels[0], 2.5, 240)
        expect(root.locator(".hml-numbers")).to_contain_text("C₁ = {BA}, C₂ = {FI}, C₃ = {MI, TO}")
