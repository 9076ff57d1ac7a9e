"""What nbval ignores in the stored notebooks: their prose, pictures, links and saved state."""

import re
from decimal import Decimal
from html import unescape
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from handout_ml.figures.display import SCREEN_READER_ONLY_STYLE

PATHS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
MIN_WORDS, MIN_FIGURES, MIN_EXERCISES, MAX_QUOTED_NUMBERS = 1200, 6, 5, 10

INTEGER = r"(?:\d{1,3}(?:,\d{3})+|\d+)"
DECIMAL_FIGURE = re.compile(rf"(?<![\d.])({INTEGER}\.\d+)(?!\.?\d)(\s?\\?%| per cent)?")
NUMBER = re.compile(rf"(?<![\d.]){INTEGER}(?:\.\d+)?(?:e[-+]?\d\d?\b)?")
LINK = re.compile(r"\]\(([^)\s]+)\)")


def parametrize_notebooks(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


every_notebook = parametrize_notebooks(PATHS)
every_lesson = parametrize_notebooks([path for path in PATHS if 1 <= int(path.name[:2]) <= 12])


def read_notebook(path):
    return nbformat.read(path, as_version=4)


def get_cells(notebook, kind):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def get_outputs(notebook):
    return [output for cell in get_cells(notebook, "code") for output in cell.outputs]


def get_alt_texts(cell):
    pictures = [out for out in cell.get("outputs", []) if "image/png" in out.get("data", {})]
    return [picture.metadata.get("image/png", {}).get("alt", "") for picture in pictures]


def get_prose(cell):
    """The author's own words in a cell: Markdown without code blocks and URLs, or alt text."""
    if cell.cell_type != "markdown":
        return "\n".join(get_alt_texts(cell))
    return re.sub(rf"```.*?```|<!--.*?-->|{LINK.pattern}", " ", cell.source, flags=re.S)


def get_computed_text(output):
    data = output.get("data", {})
    html = data.get("text/html", "")
    if SCREEN_READER_ONLY_STYLE in html:
        return ""  # this only repeats a figure's alt text
    shown = unescape(re.sub(r"<style.*?</style>|<[^>]*>", " ", html, flags=re.S))
    return " ".join([output.get("text", ""), data.get("text/plain", ""), shown])


def get_quoted_numbers(cell):
    tags = cell.metadata.get("tags", [])
    return {tag.removeprefix("quotes:") for tag in tags if tag.startswith("quotes:")}


def find_unsupported_numbers(notebook):
    """Decimal numbers in the prose to which no output rounds, with the words before each."""
    text = " ".join(map(get_computed_text, get_outputs(notebook)))
    computed = {Decimal(number.replace(",", "")) for number in NUMBER.findall(text)}
    missing = {}
    for cell in notebook.cells:
        for found in DECIMAL_FIGURE.finditer(get_prose(cell)):
            figure, percent = found.groups()
            value = Decimal(figure.replace(",", ""))
            slack = Decimal("0.5").scaleb(value.as_tuple().exponent)
            scales = (1, 100) if percent else (1,)
            if figure not in get_quoted_numbers(cell) and not any(
                abs(number * scale - value) <= slack for number in computed for scale in scales
            ):
                missing[figure] = found.string[max(0, found.start() - 50) : found.end()]
    return missing


def test_the_course_has_its_fifteen_notebooks():
    assert [int(path.name[:2]) for path in PATHS] == list(range(15))


@every_notebook
def test_it_was_run_once_from_top_to_bottom(path):
    notebook = read_notebook(path)
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in get_cells(notebook, "code")]
    assert counts and counts == list(range(1, len(counts) + 1))


@every_notebook
def test_it_shows_no_error_or_warning(path):
    shown = get_outputs(read_notebook(path))
    assert [out for out in shown if out.output_type == "error" or out.get("name") == "stderr"] == []


@every_notebook
def test_it_holds_no_widget_that_needs_a_kernel(path):
    notebook = read_notebook(path)
    assert "widgets" not in notebook.metadata
    for output in get_outputs(notebook):
        data = output.get("data", {})
        assert not [kind for kind in data if "widget" in kind]
        assert not re.match(r"\w*Box\(children=|interactive\(", data.get("text/plain", ""))


def test_nbval_ignores_only_the_display_of_versions():
    exempt_cells = [
        (path.stem, "version" in cell.source, "skip" in marks.lower())
        for path in PATHS
        for cell in get_cells(read_notebook(path), "code")
        for marks in [" ".join([*cell.metadata.get("tags", []), *re.findall("#.*", cell.source)])]
        if re.search(r"nbval[-_]|raises.exception|pytest_validate", marks, flags=re.I)
    ]
    assert exempt_cells == [("00_start_here", True, False)]


@every_notebook
def test_every_figure_has_alt_text(path):
    notebook = read_notebook(path)
    for cell in notebook.cells:
        assert all(len(alt.split()) >= 4 for alt in get_alt_texts(cell)), cell.source
        assert "![](" not in cell.source
    for output in get_outputs(notebook):
        for image in re.findall("<img[^>]*", output.get("data", {}).get("text/html", "")):
            assert re.search(r'alt="[^"]', image)


@every_notebook
def test_links_work_in_a_learners_copy_of_the_directory(path):
    by_name = {other.name: other for other in PATHS}
    for cell in get_cells(read_notebook(path), "markdown"):
        for address in LINK.findall(cell.source):
            if not address.startswith("https://"):
                name, _, anchor = address.partition("#")
                assert (name or path.name) in by_name, address
                target = "\n".join(map(get_prose, read_notebook(by_name[name or path.name]).cells))
                headings = re.findall("^#+ (.*)", target, flags=re.M)
                assert not anchor or anchor in [h.replace(" ", "-") for h in headings], address


@every_notebook
def test_it_opens_with_its_title_and_ends_with_its_neighbours(path):
    notebook, index = read_notebook(path), PATHS.index(path)
    assert notebook.cells[0].source.startswith("# ")
    for other in PATHS[max(0, index - 1) : index + 2]:
        assert other == path or other.name in LINK.findall(notebook.cells[-1].source)


@every_lesson
def test_it_is_a_whole_lesson(path):
    notebook = read_notebook(path)
    words = re.findall(r"\S*\w\S*", " ".join(map(get_prose, get_cells(notebook, "markdown"))))
    assert len(words) >= MIN_WORDS
    assert sum(len(get_alt_texts(cell)) for cell in notebook.cells) >= MIN_FIGURES
    code = [cell.source for cell in get_cells(notebook, "code")]
    assert sum("hml.exercise(" in source for source in code) >= MIN_EXERCISES


@every_notebook
def test_every_decimal_figure_in_the_prose_was_computed(path):
    assert find_unsupported_numbers(read_notebook(path)) == {}


@every_notebook
def test_exceptions_are_few_and_still_quoted(path):
    stated = [
        (figure, cell) for cell in read_notebook(path).cells for figure in get_quoted_numbers(cell)
    ]
    assert len({figure for figure, _ in stated}) <= MAX_QUOTED_NUMBERS
    assert [figure for figure, cell in stated if figure not in get_prose(cell)] == []


@pytest.mark.parametrize(
    ("words", "tags", "alt", "missing"),
    [
        ("The gain is 0.247, or about 0.25, or 24.7%. It cost 1,250.5.", [], "", []),
        ("The gain is 0.246.", [], "", ["0.246"]),
        ("The gain is $0.2460$, or 24.7.", [], "", ["0.2460", "24.7"]),
        ("Rounding on the way gives 0.246.", ["quotes:0.246"], "", []),
        ("[Version 1.2.3](https://example.org/4.5)", [], "", []),
        ("The bar reaches 0.31.", [], "A bar that reaches 0.31", ["0.31"]),
        ("", [], "A bar that reaches 0.31", ["0.31"]),
    ],
)
def test_the_check_on_figures_can_fail(words, tags, alt, missing):
    picture = {"data": {"image/png": ""}, "metadata": {"image/png": {"alt": alt}}}
    shown = [
        new_output("stream", text="0.24675 1250.50"),
        new_output("display_data", **picture),
        new_output(
            "display_data",
            {"text/html": f'<p style="{SCREEN_READER_ONLY_STYLE}">Figure: {alt}</p>'},
        ),
    ]
    lesson = [new_code_cell(outputs=shown), new_markdown_cell(words, metadata={"tags": tags})]
    assert list(find_unsupported_numbers(new_notebook(cells=lesson))) == missing
