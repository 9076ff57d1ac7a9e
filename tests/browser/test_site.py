"""The built site under a sub-path, at phone width, with no other network."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from site_build.paths import NOTEBOOKS
from site_server import get_site_directory, open_phone, serve_site

import handout_ml

MAX_PAGE_BYTES = 1_500_000
MAX_SITE_BYTES = 150_000_000
MIN_PICTURE_SCALE = 0.8  # the smallest text, of 9 points, is then about 10 px
IDLE_MS = 500
JUPYTER_INSTRUCTIONS = r"make links|Run All|Shift\+Enter|[Rr]un (it|the cell|this cell) again"
# Each formula, table and picture must be inside the screen, or inside a scroller with a hint.
FIND_CLIPPED = """() => [...document.querySelectorAll("article :is(mjx-math, table, img)")]
    .filter(element => {
        const scroller = element.closest("[data-overflows]");
        const box = element.getBoundingClientRect();
        const frame = (scroller ?? document.querySelector("article")).getBoundingClientRect();
        const right = frame.left + (scroller?.scrollWidth ?? frame.width);
        return box.width && (box.left < frame.left - 4 || box.right > right + 4);
    }).map(element => element.outerHTML.slice(0, 60) + element.parentElement.textContent)"""


@pytest.fixture(scope="module")
def site():
    return get_site_directory()


@pytest.fixture(scope="module")
def documents(site):
    paths = [path for path in site.rglob("*.html") if not path.is_relative_to(site / "_static")]
    return {path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser") for path in paths}


@pytest.fixture
def server():
    with serve_site() as server:
        yield server


@pytest.fixture
def page(server):
    with open_phone(server) as page:
        yield page


def wait_for_formulas(page):
    expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0)
    expect(page.locator("mjx-merror")).to_have_count(0)


def wait_for_transfers(server, page):
    """Wait until the server is idle. The page's own events omit the service worker's requests."""
    page.wait_for_function("() => navigator.serviceWorker.controller")
    transfer_count = 0
    while transfer_count < len(server.transfers):
        transfer_count = len(server.transfers)
        page.wait_for_timeout(IDLE_MS)


def test_every_internal_link_resolves_and_no_asset_is_external(documents):
    anchors = {path: {tag["id"] for tag in html.select("[id]")} for path, html in documents.items()}
    for path, html in documents.items():
        for tag in html.select("[href], [src]"):
            url = urlsplit(tag.get("href") or tag.get("src", ""))
            if url.scheme or url.netloc:
                assert tag.name == "a" or url.scheme == "data", (path.name, tag)
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert target.is_file(), (path.name, tag)
            assert not url.fragment or unquote(url.fragment) in anchors[target], tag


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_lesson_has_its_figures_and_folds_its_plotting_code(site, documents, notebook):
    html, source = documents[site / f"notebooks/{notebook.stem}.html"], notebook.read_text("utf-8")
    pictures, explorers = html.select(".hml-picture img"), html.select(".hml-replay")
    assert len(pictures) + len(explorers) == source.count('"image/png": "')
    assert all(" " in picture["alt"] for picture in pictures)  # a sentence, not a file name
    assert len(html.select("details:not([open]) .cell_input")) == source.count('"hide-input"')
    assert len(html.select(".hml-picture source")) == len(pictures)
    assert not re.search(JUPYTER_INSTRUCTIONS, html.article.text)


def test_the_reference_has_every_public_name(site, documents):
    headings = {code.text for code in documents[site / "docs/api.html"].select("h3 code")}
    assert headings >= {f"hml.{name}" for name in handout_ml.__all__}


def test_the_site_is_within_its_size_budget(site):
    assert sum(path.stat().st_size for path in site.rglob("*")) < MAX_SITE_BYTES


@pytest.mark.browser
@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_first_visit_is_within_budget_and_fits_a_phone(server, page, notebook):
    assert page.goto(f"{server.url}notebooks/{notebook.stem}.html").ok
    wait_for_formulas(page)
    wait_for_transfers(server, page)
    assert sum(size for _, size in server.transfers) < MAX_PAGE_BYTES
    page.wait_for_function(f"() => ({FIND_CLIPPED})().length === 0")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    scales = page.locator(".hml-picture img").evaluate_all(
        "images => images.map(image => image.clientWidth / image.previousSibling.width)"
    )
    assert min(scales, default=1) >= MIN_PICTURE_SCALE
    assert page.locator(".hml-scroll[data-overflows]").count() == 0  # no explorer's figure scrolls


@pytest.mark.browser
def test_formulas_in_a_row_wrap_and_a_calculation_in_a_table_does_not(server, page):
    page.goto(f"{server.url}notebooks/02_linear_classifiers.html")
    wait_for_formulas(page)
    formulas = page.locator(".hml-formula-row").first.locator("mjx-math").all()
    distance, norm = (formula.bounding_box() for formula in formulas)
    assert norm["y"] > distance["y"] + distance["height"]
    update_row = page.locator("table", has_text="new w").locator("tbody tr").first
    assert update_row.bounding_box()["height"] < 30


@pytest.mark.browser
def test_the_manual_fits_a_phone(site, documents, server, page):
    for path in sorted(path for path in documents if path.parent.name == "docs"):
        page.goto(server.url + path.relative_to(site).as_posix())
        wait_for_formulas(page)
        page.wait_for_function(f"() => ({FIND_CLIPPED})().length === 0")


@pytest.mark.browser
@pytest.mark.parametrize(
    ("query", "expected"),
    [("lesson 10", "10_id3"), ("Lesson 1", "01_classification"), ("dendrogram", "09_kmedoids")],
)
def test_search_lists_the_lesson_first(server, page, query, expected):
    page.goto(f"{server.url}search.html?q={query}")
    first_result = page.locator("#search-results li a").first
    expect(first_result).to_have_attribute("href", re.compile(expected))


@pytest.mark.browser
def test_a_visited_page_works_offline(server, page):
    page.goto(f"{server.url}notebooks/04_knn.html")
    page.locator("h1").tap()
    page.locator("html[data-saved]").wait_for()
    server.is_offline = True
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.reload()
    wait_for_formulas(page)
    explorer = page.locator(".hml-replay").first
    explorer.locator("[name=k]").fill("11")
    expect(explorer.locator(".hml-title")).to_contain_text("k = 11")
    picture = page.locator(".hml-picture img").last
    picture.scroll_into_view_if_needed()
    assert picture.evaluate("async image => (await image.decode(), image.naturalWidth)") > 0
    form = page.locator(".hml-live").first
    form.get_by_role("button", name="Hint").click()
    expect(form).to_contain_text("Hint 1 of")
