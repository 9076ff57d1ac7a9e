"""Run a notebook's code in this process, with no kernel."""

import ast
import io
import re
import tempfile
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Any
from unittest.mock import patch

import matplotlib
import nbformat
from matplotlib import pyplot

import handout_ml
from handout_ml.widgets.explorer import Explorer


def run_cells(path: Path, last_call_pattern: str) -> Iterator[tuple[str, Any]]:
    """Yield each code cell's ID and value, up to the last cell that matches `last_call_pattern`."""
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    while cells and not re.search(last_call_pattern, cells[-1].source):
        cells.pop()
    matplotlib.use("agg")
    namespace: dict[str, Any] = {"display": print}
    with tempfile.TemporaryDirectory() as directory:
        for cell in cells:
            # Forms would open the reader's progress file, and no figure depends on one.
            if re.match(r"hml\.(exercise|progress)\(", cell.source):
                continue
            with chdir(directory), redirect_stdout(io.StringIO()):
                value = _run_cell(cell.source, path.name, namespace)
            pyplot.close("all")
            yield cell.id, value


def load_explorers(path: Path) -> dict[str, Explorer]:
    """Return the notebook's explorers by cell ID. No picture is rendered."""
    with patch.object(handout_ml, "show"):
        cells = run_cells(path, r"hml\.explore\(")
        return {cell_id: value for cell_id, value in cells if isinstance(value, Explorer)}


def _run_cell(source: str, filename: str, namespace: dict[str, Any]) -> Any:
    """Return the value of the cell's last statement, if that is an expression."""
    module = ast.parse(source)
    last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, filename, "exec"), namespace)
    return last and eval(compile(ast.Expression(last.value), filename, "eval"), namespace)
