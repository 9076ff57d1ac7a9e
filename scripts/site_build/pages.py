"""A Sphinx extension that adds to the plain pages what only the site needs."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

import nbformat
from PIL import Image
from sphinx.application import Sphinx
from sphinx.config import Config

from site_build.assets import format_replay, get_recording_path, is_recorded, write_replay_assets
from site_build.live_calls import find_live_call
from site_build.outputs import get_alt_text, get_static_html, list_visible_outputs
from site_build.paths import RECORDINGS, STATIC, hash_files
from site_build.phone_pictures import PIXEL_RATIO
from site_build.reference import format_reference

MANUAL_PAGES = [
    *["studying", "solver", "tables", "practice", "progress", "site"],
    *["teaching", "exams", "api", "performance", "contributing"],
]
FORMULA_ROW = re.compile(r"^\$\$(?![^$]*\\begin)([^$]+\\qquad[^$]+)\$\$$", flags=re.M)
PHONE_MEDIA_QUERY = "(width < 36em)"  # site.css has the same
JUPYTER_NOTICE = (
    '<p class="hml-jupyter-notice">This is a saved example. Its controls need Jupyter.</p>'
)
SOLVER_NOTICE = (
    "**The form on this page needs Jupyter:** see [Install and run](../README.md). "
    "Here you can read what it does, and see an example of its working."
)
REDIRECT_PAGE = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>handout-ml</title>
<meta http-equiv="refresh" content="0; url=docs/index.html">
<a href="docs/index.html">handout-ml</a></html>
"""


def format_toctrees(page_names: set[str]) -> str:
    """Return the sidebar's tables of contents. Pages that are not in MANUAL_PAGES come last."""
    lessons = sorted(name for name in page_names if name.startswith("notebooks/"))
    manual = [f"docs/{name}" for name in MANUAL_PAGES if f"docs/{name}" in page_names]
    others = sorted(page_names - {*lessons, *manual, "README", "docs/index"})
    groups = {
        "Start": ["Install and run </README>"],
        "Lessons": [f"/{name}" for name in lessons],
        "Manual": [f"/{name}" for name in manual + others],
    }
    return "".join(
        f"\n\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n" + "\n".join(entries) + "\n```\n"
        for caption, entries in groups.items()
    )


def write_picture(output: nbformat.NotebookNode, site_directory: Path, phone_source: str) -> str:
    """Write an output's PNG to its own file, and return markup that loads it on demand."""
    png = base64.b64decode(output.data["image/png"])
    path = site_directory / "_images" / f"{hashlib.sha256(png).hexdigest()[:16]}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(png)
    width, height = Image.open(BytesIO(png)).size
    return (
        f'<picture class="hml-picture">{phone_source}<img src="../_images/{path.name}" '
        f'alt="{escape(get_alt_text(output))}" width="{width}" height="{height}" loading="lazy">'
        "</picture>"
    )


def iterate_phone_sources(notebook_name: str, cell_id: str) -> Iterator[str]:
    """Yield a `source` element for each of a cell's pictures as drawn for a phone."""
    for path in sorted((RECORDINGS / notebook_name / cell_id).glob("*.webp")):
        width, height = (length // PIXEL_RATIO for length in Image.open(path).size)
        url = f"../_static/{get_recording_path(notebook_name)}/{cell_id}/{path.name}"
        yield (
            f'<source media="{PHONE_MEDIA_QUERY}" srcset="{url}" width="{width}" '
            f'height="{height}"{" data-stacked" * path.stem.endswith("stacked")}>'
        )


def convert_outputs(cell: nbformat.NotebookNode, notebook_name: str, site_directory: Path) -> None:
    """Replace a code cell's explorer, form and pictures by the site's markup."""
    if call := find_live_call(cell):
        html = call.wrap_html("".join(o.get("data", {}).get("text/html", "") for o in cell.outputs))
        cell.metadata["tags"] = ["remove-input"]
    else:
        html = format_replay(notebook_name, cell.id, "../_static")
    if html:
        cell.outputs = [nbformat.v4.new_output("display_data", {"text/html": html})]
        return
    cell.outputs = list_visible_outputs(cell)
    phone_sources = iterate_phone_sources(notebook_name, cell.id)
    for output in cell.outputs:
        if "image/png" in output.get("data", {}):
            picture = write_picture(output, site_directory, next(phone_sources, ""))
            output.data = {"text/html": picture}
        if "handout_ml" in output.get("metadata", {}):
            output.data = {"text/html": JUPYTER_NOTICE + get_static_html(output)}


def split_formula_rows(markdown: str) -> str:
    r"""Split each display formula at `\qquad`, so that its parts can wrap on a narrow screen."""

    def format_row(match: re.Match[str]) -> str:
        parts = re.split(r"(?:\\qquad)+", match[1])
        formulas = "".join(f"$${part.strip()}$$\n\n" for part in parts)
        return f'<div class="hml-formula-row">\n\n{formulas}</div>'

    return FORMULA_ROW.sub(format_row, markdown)


def convert_notebook(source: str, notebook_name: str, site_directory: Path) -> str:
    """Return the notebook as the site shows it."""
    notebook = nbformat.reads(source, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            convert_outputs(cell, notebook_name, site_directory)
        else:
            cell.source = split_formula_rows(cell.source)
    # The search ignores a number in a query, except in an index entry. The entry comes before a
    # paragraph, because a result's summary needs text at its anchor.
    entry = f"\n\n```{{index}} ! lesson {int(notebook_name[:2])}\n```\n\n"
    if "hml.solver_form(" in source:
        entry += f"{SOLVER_NOTICE}\n\n"
    notebook.cells[0].source = notebook.cells[0].source.replace("\n\n", entry, 1)
    return nbformat.writes(notebook)


def convert_source(app: Sphinx, page_name: str, source: list[str]) -> None:
    """Change a page's source before Sphinx parses it."""
    if page_name == app.config.root_doc:
        source[0] += format_toctrees(app.env.found_docs)
    elif page_name == "docs/api":
        source[0] += format_reference()
    elif page_name.startswith("notebooks/"):
        source[0] = convert_notebook(source[0], Path(page_name).name, Path(app.outdir))


def add_page_assets(app: Sphinx, page_name: str, _template: str, context: Any, _tree: Any) -> None:
    """Link each page to the scripts that it needs."""
    app.add_js_file("page.js", loading_method="defer", **{"data-page": page_name})
    if 'class="hml-replay' in context.get("body", ""):
        app.add_js_file("replay.js", loading_method="defer")
        app.add_css_file("replay.css")


def select_mathjax_components(_app: Sphinx, config: Config) -> None:
    """Load only the parts of MathJax that are used: the combined file is 1.2 MB."""
    config.mathjax_path = "mathjax/startup.js"
    config.mathjax3_config = {
        "loader": {"load": ["input/tex", "output/chtml", "a11y/assistive-mml"]},
    }


def list_offline_files(site_directory: Path, notebook_names: list[str]) -> dict[str, list[str]]:
    """Return, by page name, the files that a page loads on demand."""
    static, paths_by_page = site_directory / "_static", {}
    for name in notebook_names:
        paths = [*static.glob("marker/**/*")]
        if is_recorded(name):
            paths += sorted(static.glob(f"{get_recording_path(name)}/*/*"))
        paths_by_page[f"notebooks/{name}"] = [
            path.relative_to(site_directory).as_posix() for path in paths if path.is_file()
        ]
    return paths_by_page


def write_site_files(app: Sphinx, error: Exception | None) -> None:
    """Write the frames, the service worker with its file list, and the top-level page."""
    if error is not None:
        return
    directory = Path(app.outdir)
    names = [Path(name).name for name in app.env.found_docs if name.startswith("notebooks/")]
    write_replay_assets(directory / "_static", names)
    offline_files = list_offline_files(directory, sorted(names))
    (directory / "_static/offline.json").write_text(json.dumps(offline_files))
    (directory / "index.html").write_text(REDIRECT_PAGE)
    digest = hash_files(path for path in directory.rglob("*") if path.is_file())
    worker = (STATIC / "service_worker.js").read_text(encoding="utf-8")
    (directory / "service_worker.js").write_text(worker.replace("BUILD_DIGEST", digest[:16]))


def setup(app: Sphinx) -> None:
    app.connect("config-inited", select_mathjax_components)
    app.connect("source-read", convert_source)
    app.connect("html-page-context", add_page_assets)
    app.connect("build-finished", write_site_files, priority=900)  # after every other writer
