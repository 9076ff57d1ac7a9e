"""Print each notebook's time and peak memory: `python -m benchmarks.notebooks [NOTEBOOK...]`.

The time runs from starting a new kernel to the end of the last cell, and is the median of three
runs. The memory is the kernel's largest resident size, on Linux or macOS.
"""

import statistics
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

RUN_COUNT = 3
MAX_SECONDS, MAX_MEGABYTES = 15, 500
PRINT_PEAK_MEMORY = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024  # the unit of ru_maxrss


def measure_notebook(path: Path) -> tuple[float, float]:
    """One run's seconds and megabytes."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(PRINT_PEAK_MEMORY))
    client = NotebookClient(notebook, timeout=120, resources={"metadata": {"path": path.parent}})
    start, ends = time.perf_counter(), []
    client.on_cell_executed = lambda **_: ends.append(time.perf_counter())
    client.execute()
    return ends[-1] - start, int(notebook.cells[-1].outputs[0].text) * RSS_UNIT_BYTES / 1e6


def main(paths: list[Path]) -> None:
    print(f"| Notebook | Seconds (limit {MAX_SECONDS}) | Peak MB (limit {MAX_MEGABYTES}) |")
    print("|---|--:|--:|")
    for path in paths:
        times, sizes = zip(*(measure_notebook(path) for _ in range(RUN_COUNT)), strict=True)
        seconds, size = statistics.median(times), max(sizes)
        slow, large = " missed" * (seconds > MAX_SECONDS), " missed" * (size > MAX_MEGABYTES)
        print(f"| `{path.stem}` | {seconds:.1f}{slow} | {size:.0f}{large} |", flush=True)


if __name__ == "__main__":
    lessons = sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))
    main([Path(name) for name in sys.argv[1:]] or lessons)
