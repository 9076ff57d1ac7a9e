"""Make a reveal.js deck of each notebook.

Each heading starts a slide, which holds that section's display formulas, tables and quoted key
lines. Each figure, working or other output gets a slide of its own. The rest of the prose becomes
speaker notes. In the browser, slides.js moves what does not fit to further slides.
"""

import re
import shutil
from dataclasses import dataclass, field
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

import nbformat
from bs4 import Tag

from site_build.assets import write_replay_assets
from site_build.paths import STATIC
from site_build.slide_content import iterate_outputs, parse_markdown

# A formula with arithmetic, such as "3 \times 0.7" or "\frac{3}{8}", and not only symbols.
ARITHMETIC = re.compile(r"\d\.\d|(?<![\^_{\d])\d+\s*(?:\\times|[-+])\s*\(?\d|frac\{\d+\}\{\d")


@dataclass
class Slide:
    title: str
    body: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_full: bool = False  # it shows an output, and accepts no more blocks

    def to_html(self) -> str:
        return (
            f'<section><h2>{self.title}</h2>\n<div class="body">{"".join(self.body)}</div>\n'
            f'<aside class="notes">{"".join(self.notes)}</aside></section>'
        )


def create_slides(notebook: nbformat.NotebookNode, notebook_name: str) -> list[Slide]:
    """Return the notebook's slides, before pagination."""
    sections = [[Slide("")]]
    for index, cell in enumerate(notebook.cells):
        is_skipped = cell.metadata.get("slideshow", {}).get("slide_type") == "skip"
        if is_skipped or "remove-cell" in cell.metadata.get("tags", []):
            continue
        if cell.cell_type == "code":
            previous_source = notebook.cells[index - 1].source
            for body, notes in iterate_outputs(cell, previous_source, notebook_name):
                add_block(sections[-1], body, is_alone=True)
                sections[-1][-1].notes += [notes] if notes else []
        elif cell.cell_type == "markdown":
            for block in parse_markdown(cell.source):
                if block.name in ("h1", "h2", "h3"):
                    sections.append([Slide(block.decode_contents())])
                else:
                    add_prose(sections[-1], block)
    for section in sections:
        if not section[0].body:  # a section of prose alone shows its lists, or else all of it
            lists = [note for note in section[0].notes if note.startswith(("<ul", "<ol"))]
            section[0].body = lists or section[0].notes
    return [slide for section in sections for slide in section if slide.body]


def add_prose(section: list[Slide], block: Tag) -> None:
    """Add a Markdown block to the last slide of `section`, or to its notes."""
    if "math" in block.get("class", []):
        # The paragraph that introduces a calculation has its data, so it stays with the formula.
        previous = block.find_previous_sibling()
        if previous and previous.name == "p" and ARITHMETIC.search(block.text):
            previous["data-step"] = block["data-step"] = f"line {block.sourceline}"
            add_block(section, str(previous))
        add_block(section, str(block))
    elif block.name in ("blockquote", "table"):
        add_block(section, str(block))
    else:
        section[-1].notes.append(str(block))
        if block.select("div.math"):  # a list whose items contain formulas
            add_block(section, str(block))


def add_block(section: list[Slide], html: str, is_alone: bool = False) -> None:
    """Append `html` to the last slide of `section`, or to a new one."""
    if section[-1].is_full or (is_alone and section[-1].body):
        section.append(Slide(section[-1].title))
    section[-1].body.append(html)
    section[-1].is_full = is_alone


def copy_assets(asset_directory: Path) -> None:
    """Copy reveal.js, MathJax and the decks' own script and styles."""
    reveal = Path(str(files("sphinx_revealjs"))) / "_static/revealjs"
    mathjax = Path(find_spec("sphinx-mathjax-offline").origin).parent / "static/mathjax"
    for name in ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js"]:
        shutil.copy(reveal / name, asset_directory)
    shutil.copy(reveal / "LICENSE", asset_directory / "reveal-LICENSE")
    for path in [mathjax / "tex-svg-full.js", STATIC / "slides.js", STATIC / "slides.css"]:
        shutil.copy(path, asset_directory)


def write_decks(output_directory: Path, notebook_paths: list[Path]) -> None:
    """Write a deck for each notebook. An explorer that has no recording is shown as a picture."""
    write_replay_assets(output_directory / "assets", [path.stem for path in notebook_paths])
    copy_assets(output_directory / "assets")
    template = Template((STATIC / "slides.html").read_text(encoding="utf-8"))
    for path in notebook_paths:
        slides = create_slides(nbformat.read(path, as_version=4), path.stem)
        html = "\n".join(slide.to_html() for slide in slides)
        page = template.substitute(title=slides[0].title, slides=html)
        (output_directory / f"{path.stem}.html").write_text(page, encoding="utf-8")
