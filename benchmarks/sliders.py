"""From input to new figure in real JupyterLab: `python -m benchmarks.sliders [PART...]`.

A part is `knn`, `large`, `memory`, or a lesson's number such as `04`. The default is all of them.
The baseline is what a learner would write: `interact` around scikit-learn's
`DecisionBoundaryDisplay`. It is timed in the same notebook, in turn with each of our controls.
"""

import gc
import sys
import tempfile
import time
import tracemalloc
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import nbformat

from tests.jupyterlab import start_jupyterlab

LESSON_DIRECTORY = Path(__file__).parents[1] / "notebooks"
BASELINE_CELL = """
import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact
from sklearn.datasets import make_moons
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.neighbors import KNeighborsClassifier

moons, sides = make_moons(200, noise=0.3, random_state=0)

@interact(k=IntSlider(3, min=1, max=50))
def draw_regions(k):
    model = KNeighborsClassifier(k).fit(moons, sides)
    boundary = DecisionBoundaryDisplay.from_estimator(
        model, moons, grid_resolution=200, response_method="predict", alpha=0.4
    )
    boundary.ax_.scatter(*moons.T, c=sides)
    plt.show()
"""
DATA_CELL = """
import handout_ml as hml
from sklearn.datasets import make_moons
X, y = make_moons({row_count}, noise=0.3, random_state=0)
"""
EXPLORER_CALLS = {
    "kNN": "hml.explore(hml.KNNClassifier(), X, y)",
    "Line": "hml.explore(hml.LinearClassifier(w=[1, -2]), X, y)",
    "Perceptron": "hml.explore(hml.Perceptron(max_epochs=5), X, y)",
    "Margin": "hml.explore(hml.MaxMarginClassifier(C=1), X, y)",
    "Least squares": "hml.explore(hml.LinearRegression(), X[:, :1], X[:, 1])",
    "Rule": "hml.explore(hml.RuleClassifier('x2 < 0.2', 1, 0), X, y)",
    "Cross-validation": "hml.explore(hml.cross_validate(hml.KNNClassifier(), X, y))",
    "Bagging": "hml.explore(hml.BaggingClassifier(), X, y)",
    "k-means": "hml.explore(hml.KMeans(), X)",
    "k-medoids": "hml.explore(hml.KMedoids(), X)",
    "Hierarchical": "hml.explore(hml.HierarchicalClustering(linkage='ward'), X)",
    "ID3": "hml.explore(hml.ID3(max_depth=3), X, y, features=['x1', 'x2'])",
}
# Records the time of the last input, and of each later animation frame with something new to show.
# `stopwatch.delay` holds back each message to the kernel, to simulate a remote server.
STOPWATCH_SCRIPT = """() => {
    window.stopwatch = {input: 0, frames: [], progress: [], delay: 0};
    const record = (name) => requestAnimationFrame(() => stopwatch[name].push(performance.now()));
    for (const type of ["keydown", "pointermove", "pointerup"]) {
        const restart = (event) =>
            Object.assign(stopwatch, {input: event.timeStamp, frames: [], progress: []});
        document.addEventListener(type, restart, true);
    }
    const recordImage = (event) => event.target.tagName === "IMG" && record("frames");
    document.addEventListener("load", recordImage, true);
    const options = {subtree: true, childList: true, attributes: true, characterData: true};
    for (const view of document.querySelectorAll(".hml-view")) {
        const isHighlight = (change) => change.attributeName === "class";
        new MutationObserver((changes) => changes.every(isHighlight) || record("frames"))
            .observe(view.querySelector(".hml-body"), options);
        new MutationObserver(() => view.ariaBusy === "true" && record("progress"))
            .observe(view, {attributes: true});
    }
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) {
        if (stopwatch.delay) setTimeout(() => send.call(this, data), stopwatch.delay);
        else send.call(this, data);
    };
}"""
READ_SCRIPT = """() => new Promise((resolve) => {
    const elapsed = (times) => times.map((time) => time - stopwatch.input);
    const poll = () => document.querySelector(".hml-view[aria-busy=true]")
        || (!stopwatch.frames.length && performance.now() - stopwatch.input < 800)
        ? setTimeout(poll, 20) : resolve([elapsed(stopwatch.frames), elapsed(stopwatch.progress)]);
    poll();
})"""
POSITION_SCRIPT = "e => e.selectedIndex ?? Number(e.getAttribute('aria-valuenow'))"
IS_AT_END_SCRIPT = """e => e.options
    ? e.selectedIndex === e.length - 1 : e.ariaValueNow && e.ariaValueNow === e.ariaValueMax"""
POINT_SELECTOR = "[data-editable] path[data-row]"
PREFETCH_SECONDS = 1.5  # between scrolling to an explorer and its first timed move
RUN_COUNT = 20


def is_figure(target):
    """Return whether `target` is a whole figure, which stands for its editable points."""
    return target.evaluate("e => e.matches('.hml-figure')")


def is_mark(target):
    """Return whether `target` is dragged in the figure, unlike a control."""
    return target.evaluate("e => e.matches('.hml-figure, svg *')")


def time_key(page, key):
    """Return the milliseconds to the new figure and to any response, or None if nothing changes."""
    time.sleep(0.1)
    page.keyboard.press(key)
    time.sleep(0.25)  # a query to the browser now would compete with it for the cores
    frames, progress = page.evaluate(READ_SCRIPT)
    return (frames[0], min(frames + progress)) if frames else None


def time_target(page, target):
    """Return `time_key` for 8 or 16 moves of `target`, which end where they began.

    A drag goes round a square, or to both sides along one axis, so that it reaches new positions.
    """
    target.focus()
    if is_figure(target):
        page.keyboard.press("PageDown")  # selects a point
    tag = target.evaluate("e => e.tagName")
    initial_position = target.evaluate(POSITION_SCRIPT)
    keys = ["ArrowRight", "ArrowLeft"]
    if tag == "INPUT":
        keys = ["Space"] * 2
    elif tag == "SELECT" or target.get_attribute("data-axis") == "y":
        keys = ["ArrowDown", "ArrowUp"]
    if target.evaluate(IS_AT_END_SCRIPT):
        keys.reverse()
    directions = keys
    if is_figure(target) or target.get_attribute("data-axis") == "xy":
        directions = ["ArrowRight", "ArrowUp", "ArrowLeft", "ArrowDown"]
    elif is_mark(target):
        directions = keys + keys[::-1]
    times = [time_key(page, key) for key in directions for _ in range(4)]
    if not any(times) and target.get_attribute("role") == "slider":  # small moves change nothing
        keys = ["ArrowRight", "ArrowLeft"]
        times = [time_key(page, key) for key in ["End", "Home"] * 4]
    if tag != "INPUT" and target.get_attribute("data-axis") is None:
        while (position := target.evaluate(POSITION_SCRIPT)) != initial_position:
            page.keyboard.press(keys[0])
            if target.evaluate(POSITION_SCRIPT) == position:
                break
    page.wait_for_timeout(300)
    return list(filter(None, times))


def hold_target(page, target):
    """Press the mouse button on `target`, and return the pointer's position."""
    if is_figure(target):
        target = target.locator(POINT_SELECTOR).first
    target.scroll_into_view_if_needed()
    box = (
        target.locator("circle").first if target.locator("circle").count() else target
    ).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    return x, y


def time_mouse(page, target):
    """Drag `target` in 8 steps. Return the median milliseconds to each one's first and last figure.

    The first can be a cached figure for a position within a few pixels. The last is exact.
    """
    x, y = hold_target(page, target)
    times = []
    for offset in range(-5, -45, -5):
        time.sleep(0.1)
        page.mouse.move(x + offset, y - offset * 0.6)
        time.sleep(0.25)
        if frames := page.evaluate(READ_SCRIPT)[0]:
            times.append((frames[0], frames[-1]))
    page.mouse.move(x, y)
    page.mouse.up()
    page.wait_for_timeout(300)
    return [float(median(column)) for column in zip(*times, strict=True)]


def time_release(page, target):
    """Drag `target`, and return the milliseconds from release to the last figure."""
    x, y = hold_target(page, target)
    for offset in [*range(0, 40, 3), *range(42, 0, -4)]:  # ends at a new position
        page.mouse.move(x + offset, y - offset / 2)  # waits for an animation frame
    page.mouse.up()
    page.wait_for_timeout(1000)
    return max(page.evaluate(READ_SCRIPT)[0], default=0)


def iterate_targets(explorer):
    """Yield the label and the focusable element of each control and handle name, and a point."""
    explorer.scroll_into_view_if_needed()
    time.sleep(PREFETCH_SECONDS)
    for control in explorer.locator(".hml-control").all():
        target = control.locator(".noUi-handle, select, input").first
        if not control.locator("[disabled]").count():
            yield "".join(control.locator("label").all_text_contents()).strip(" \u200b"), target
    handles = explorer.locator("svg [data-handle]")
    for name in dict.fromkeys(handles.evaluate_all("all => all.map(e => e.dataset.handle)")):
        handle = explorer.locator(f'svg [data-handle="{name}"]').first
        if handle.count():
            yield f"drag {name}", handle
    if explorer.locator(f".hml-figure[data-tool] {POINT_SELECTOR}").count():
        yield "drag a point", explorer.locator(".hml-figure")


@contextmanager
def run_notebook(cells):
    """Run `cells` and the baseline. Yield the page, the explorers and the baseline's slider."""
    cells = [*cells, nbformat.v4.new_code_cell(BASELINE_CELL)]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    with tempfile.TemporaryDirectory() as directory, start_jupyterlab(Path(directory)) as lab:
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=metadata)
        nbformat.write(notebook, Path(directory) / "benchmark.ipynb")
        lab.open("benchmark.ipynb")
        lab.run_all()
        lab.page.locator(".widget-interact img").wait_for()
        lab.page.wait_for_timeout(2000)
        lab.page.evaluate(STOPWATCH_SCRIPT)
        baseline = lab.page.locator(".widget-interact .noUi-handle")
        yield lab.page, lab.page.locator(".hml-explorer").all(), baseline


def create_cells(row_count, calls):
    return [
        nbformat.v4.new_code_cell(DATA_CELL.format(row_count=row_count) + call) for call in calls
    ]


def print_row(*cells):
    print(
        f"| {' | '.join(f'{c:.0f}' if isinstance(c, float) else str(c) for c in cells)} |",
        flush=True,
    )


def print_header(*cells):
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def compare_explorer(name, page, explorer, baseline):
    """Print a row for each control and handle of `explorer`."""
    baseline_time = median(frame for frame, _ in time_target(page, baseline))
    for label, target in iterate_targets(explorer):
        if times := time_target(page, target):
            our_time = median(frame for frame, _ in times)
            is_draggable = target.evaluate("e => !e.matches('select, input')")
            release_time = float(time_release(page, target)) if is_draggable else ""
            ratio = f"{baseline_time / our_time:.1f}"
            row = [name, label, float(our_time), float(baseline_time), ratio, release_time]
            print_row(*row, *(time_mouse(page, target) if is_mark(target) else ["", ""]))
        else:
            print_row(name, label, "no change", *[""] * 5)


def measure_knn():
    """kNN on the baseline's own data, on this machine and with a 200 ms round trip."""
    with run_notebook(create_cells(200, [EXPLORER_CALLS["kNN"]])) as (page, (explorer,), baseline):
        compare_explorer("kNN", page, explorer, baseline)
        page.evaluate("stopwatch.delay = 200")
        explorer.get_by_role("button", name="Reset").click()
        time.sleep(5)  # frames arrive more slowly too
        compare_explorer("kNN, 200 ms round trip", page, explorer, baseline)


def measure_lesson(path):
    with run_notebook(nbformat.read(path, 4).cells) as (page, explorers, baseline):
        for number, explorer in enumerate(explorers, start=1):
            compare_explorer(f"{path.stem[:2]}, explorer {number}", page, explorer, baseline)


def measure_large_tables():
    print_header("5,000 rows", "Slowest response, ms", "Its control", "Slowest figure, ms")
    with run_notebook(create_cells(5_000, EXPLORER_CALLS.values())) as (page, explorers, _):
        for name, explorer in zip(EXPLORER_CALLS, explorers, strict=True):
            times = [
                (response, label, frame)
                for label, target in iterate_targets(explorer)
                for frame, response in time_target(page, target)
            ]
            response, label, _ = max(times)
            print_row(name, float(response), label, float(max(frame for *_, frame in times)))


def measure_memory():
    print_header("300 rows", f"MB kept for each of {RUN_COUNT} runs")
    namespace = {}
    exec(DATA_CELL.format(row_count=300), namespace)

    def run_cell(call):
        explorer = eval(call, namespace)
        explorer.get_static_bundle()
        for _ in range(3):
            explorer.prefetch_frames(set())

    for name, call in EXPLORER_CALLS.items():
        run_cell(call)  # imports and font caches
        tracemalloc.start()
        for _ in range(RUN_COUNT):
            run_cell(call)
        gc.collect()
        print_row(name, f"{tracemalloc.get_traced_memory()[0] / RUN_COUNT / 1e6:.2f}")
        tracemalloc.stop()


def main(parts):
    paths = sorted(LESSON_DIRECTORY.glob("*.ipynb"))
    lessons = {p.stem[:2]: p for p in paths if "hml.explore(" in p.read_text(encoding="utf-8")}
    parts = parts or ["knn", *lessons, "large", "memory"]
    if {"knn", *lessons} & set(parts):
        columns = ["Explorer", "Input", "Ours, ms", "Baseline, ms", "Baseline ÷ ours"]
        print_header(*columns, "After release, ms", "Mouse, first, ms", "Mouse, exact, ms")
    for part in parts:
        if part in lessons:
            measure_lesson(lessons[part])
        else:
            {"knn": measure_knn, "large": measure_large_tables, "memory": measure_memory}[part]()


if __name__ == "__main__":
    main(sys.argv[1:])
