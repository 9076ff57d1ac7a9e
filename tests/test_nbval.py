"""The notebook check fails when it should, and only then."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

ROOT = Path(__file__).parents[1]
# Simulates a kernel that stalls: this cell exceeds its timeout on the first few runs.
STALL = """
import pathlib, time
with open("runs", "a") as runs:
    runs.write("x")
if len(pathlib.Path("runs").read_text()) <= {}:
    try:
        time.sleep(600)
    except KeyboardInterrupt:
        pass
"""


def run_check(notebook, arguments=""):
    """Run the check as `make test` does. A package beside the notebook is the one it imports."""
    call = f"check_notebooks([{notebook.name!r}], {arguments})"
    program = f"from check_notebooks import check_notebooks; exit(not {call})"
    return subprocess.run(
        [sys.executable, "-c", program],
        cwd=notebook.parent,
        env=os.environ | {"PYTHONPATH": f"{notebook.parent}{os.pathsep}{ROOT / 'scripts'}"},
        capture_output=True,
        text=True,
    )


def test_a_wrong_formula_in_the_package_fails_a_lesson(tmp_path):
    shutil.copytree(ROOT / "handout_ml", tmp_path / "handout_ml")
    metrics = tmp_path / "handout_ml/metrics.py"
    original = metrics.read_text(encoding="utf-8")
    mutated = original.replace("math.sqrt(self.mse)", "self.mse")  # RMSE with no square root
    assert mutated != original
    metrics.write_text(mutated, encoding="utf-8")
    result = run_check(Path(shutil.copy(ROOT / "notebooks/05_regression.ipynb", tmp_path)))
    assert result.returncode == 1
    assert "Cell outputs differ" in result.stdout


@pytest.mark.parametrize(
    ("stalls", "stored", "passes"),
    [(1, "4\n", True), (1, "5\n", False), (99, "4\n", False)],
    ids=["a stall is retried", "it hides no wrong output", "a cell that never ends fails"],
)
def test_a_stalled_notebook_is_run_again(tmp_path, stalls, stored, passes):
    cells = [
        new_code_cell(STALL.format(stalls), execution_count=1),
        new_code_cell(
            "print(2 + 2)", execution_count=2, outputs=[new_output("stream", text=stored)]
        ),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    result = run_check(tmp_path / "lesson.ipynb", "cell_timeout=2")
    assert "The kernel stalled" in result.stdout
    assert (result.returncode == 0) is passes
