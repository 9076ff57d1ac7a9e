"""Read a cell's stored outputs."""

import re

from nbformat import NotebookNode

from handout_ml.figures.display import SCREEN_READER_ONLY_STYLE
from handout_ml.practice.progress.saved_answers import RUN_INSTRUCTION


def list_visible_outputs(cell: NotebookNode) -> list[NotebookNode]:
    """Return the outputs, without the hidden lines that stand in for alt text in JupyterLab."""
    return [
        o
        for o in cell.outputs
        if SCREEN_READER_ONLY_STYLE not in o.get("data", {}).get("text/html", "")
    ]


def get_alt_text(output: NotebookNode) -> str:
    """Return the alt text of an output that holds a PNG."""
    return output.metadata.get("image/png", {}).get("alt", "")


def get_static_html(output: NotebookNode) -> str:
    """Return the HTML of an output, without the paragraph that tells the reader to run the cell."""
    return re.sub(f"<p>[^<]*{RUN_INSTRUCTION}[^<]*</p>", "", output.data["text/html"])
