"""The decks, opened from disk: every slide fits, is legible, and has lost nothing."""

import itertools

import nbformat
import pytest
from jupyterlab import open_browser_page
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect
from site_build.live_calls import list_live_calls
from site_build.paths import NOTEBOOKS
from site_build.slides import create_slides, write_decks
from site_server import get_site_directory

MIN_FONT_SIZE = 14  # pixels, on a slide 720 high
MEASURE_SLIDES = """() => Reveal.getSlides().map((slide, index) => {
    Reveal.slide(index);
    const frame = slide.getBoundingClientRect();
    const elements = [...slide.querySelectorAll("h2, .body *")]
        .filter(element => !element.closest("svg *, sub, sup, .hml-replay"));
    const overflows = element => {
        const range = document.createRange();
        range.selectNodeContents(element);
        return [element, ...(element.closest(".math") ? [] : [range])]
            .map(box => box.getBoundingClientRect())
            .some(box => box.right > frame.right + 1 || box.bottom > frame.bottom + 1);
    };
    const getFontSize = element =>
        parseFloat(getComputedStyle(element).fontSize) * element.currentCSSZoom;
    const body = slide.querySelector(".body");
    const explorer = body.querySelector(".hml-replay");
    return {
        label: `${index + 1}: ${slide.querySelector("h2").textContent}`,
        overflows: elements.some(overflows) || explorer?.scrollHeight > explorer?.clientHeight,
        fontSize: Math.min(...elements.map(getFontSize)),
        rows: [...body.querySelectorAll("tbody tr")].map(row => row.cells[0].textContent),
        steps: [...body.children].map(block => block.dataset.step).filter(Boolean),
        text: body.innerText,
    };
})"""


@pytest.fixture(scope="module")
def page():
    with open_browser_page(1280, 720) as page:
        page.context.set_offline(True)
        yield page


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    get_site_directory()  # the site's build makes the recordings
    directory = tmp_path_factory.mktemp("slides")
    write_decks(directory, NOTEBOOKS)
    return directory


def open_deck(page, path):
    page.goto(path.as_uri())
    page.wait_for_function("() => Reveal.isReady()")


def measure_deck(page, path):
    open_deck(page, path)
    slides = page.evaluate(MEASURE_SLIDES)
    assert [slide["label"] for slide in slides if slide["overflows"]] == []
    assert [(s["label"], s["fontSize"]) for s in slides if s["fontSize"] < MIN_FONT_SIZE] == []
    return slides


def show_slide_with(page, selector):
    index = f"Reveal.getSlides().findIndex(slide => slide.querySelector('{selector}'))"
    page.evaluate(f"Reveal.slide({index})")
    return page.locator(f".present {selector}")


@pytest.mark.browser
@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_slide_fits_and_no_step_is_split(page, decks, notebook):
    slides = measure_deck(page, decks / f"{notebook.stem}.html")
    picture_count = notebook.read_text(encoding="utf-8").count('"image/png": "')
    assert page.locator(".body > img[alt], .body > .hml-replay").count() >= picture_count
    assert page.locator(".math:not(:has(svg)), [data-mml-node=merror]").count() == 0
    calls = list_live_calls(nbformat.read(notebook, as_version=4))
    assert page.locator(".fragment").count() == sum(c.function == "exercise" for c in calls)
    split_steps = [
        after["label"]
        for before, after in itertools.pairwise(slides)
        if "(continued)" in after["text"] and before["steps"][-1] == after["steps"][0] != "exercise"
    ]
    assert split_steps == []


@pytest.mark.browser
def test_k_means_shows_its_data_first_and_names_the_iteration_of_each_step(page, decks):
    slides = measure_deck(page, decks / "08_kmeans.html")
    step_indices = [
        i for i, s in enumerate(slides) if "Step 3." in s["text"] or "Step 4." in s["text"]
    ]
    data_index = next(i for i, s in enumerate(slides) if s["text"].startswith("The data"))
    assert slides[data_index]["rows"] == list("ABCDEFGH")
    assert data_index < step_indices[0]
    for index in step_indices:
        assert "Iteration" in slides[index]["text"].partition("Step 4.")[0]


@pytest.mark.browser
def test_an_explorer_is_live_and_an_answer_appears_on_a_key_press(page, decks):
    open_deck(page, decks / "04_knn.html")
    explorer = show_slide_with(page, ".hml-replay")
    explorer.locator("[name=k]").press("ArrowRight")
    expect(explorer.locator(".hml-title")).to_contain_text("k = 4")
    explorer.locator("[name=k]").click()
    expect(explorer.locator(":focus")).to_have_count(0)
    answer = show_slide_with(page, ".answer")
    expect(answer).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(answer).to_be_visible()


@pytest.mark.browser
def test_a_step_that_no_slide_can_hold_continues_in_order(page, tmp_path):
    rows = "".join(f"<tr><td>row {n}</td></tr>" for n in range(70))
    lines = "<br>".join(f"line {n}" for n in range(70))
    working = f"<div><h4>Iteration 2</h4><table><tbody>{rows}</tbody></table><p>{lines}</p></div>"
    output = new_output("display_data", {"text/html": working})
    cells = [new_markdown_cell("# Title"), new_code_cell(outputs=[output])]
    nbformat.write(new_notebook(cells=cells), tmp_path / "long.ipynb")
    write_decks(tmp_path, [tmp_path / "long.ipynb"])
    slides = measure_deck(page, tmp_path / "long.html")
    assert [row for slide in slides for row in slide["rows"]] == [f"row {n}" for n in range(70)]
    shown_lines = [line for s in slides for line in s["text"].splitlines() if "line" in line]
    assert shown_lines == lines.split("<br>")
    assert all(slide["text"].startswith("Iteration 2 (continued)") for slide in slides[1:])


def test_key_lines_go_on_the_slide_and_prose_in_the_notes():
    section = "## Distance\n\nLong prose.\n\n> Key line\n\n$$d = 1$$\n\n| a |\n|---|\n| 1 |"
    picture = new_output("display_data", {"image/png": "AAAA"})
    cells = [new_markdown_cell(section), new_code_cell(outputs=[picture])]
    notebook = new_notebook(cells=[*cells, new_markdown_cell("What it shows.")])
    text, figure = create_slides(notebook, "example")
    tag_names = [block.split(">")[0].split()[0] for block in text.body]
    assert tag_names == ["<blockquote", "<div", "<table"]
    assert (text.title, text.notes) == ("Distance", ["<p>Long prose.</p>"])
    assert (figure.title, figure.notes) == ("Distance", ["<p>What it shows.</p>"])
    assert "AAAA" in figure.body[0]


def test_a_calculation_comes_with_the_paragraph_that_has_its_data():
    cell = new_markdown_cell("## Sums\n\nOther prose.\n\nWe have 3 and 4.\n\n$$3 + 4 = 7$$")
    (slide,) = create_slides(new_notebook(cells=[cell]), "example")
    data, calculation = slide.body
    assert "We have 3 and 4." in data
    assert "3 + 4 = 7" in calculation


def test_a_function_exercise_shows_its_stub_and_reveals_indented_code():
    slides = create_slides(nbformat.read(NOTEBOOKS[2], as_version=4), "example")
    (body,) = ["".join(slide.body) for slide in slides if "def update(" in "".join(slide.body)]
    question, answer = body.split("fragment answer")
    assert question.index("def update(w, b, x, y, rate):") < question.index("in the cell above")
    assert "<br/>        return w + rate * y * x" in answer


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_no_slide_tells_its_reader_to_run_cells(notebook):
    slides = create_slides(nbformat.read(notebook, as_version=4), "example")
    assert [slide.title for slide in slides if "Run All" in slide.to_html()] == []
