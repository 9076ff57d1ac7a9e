"""The k-means explorer: draggable initial centres, and the iterations on a slider."""

import numpy as np
from sklearn.base import clone

from handout_ml.algorithms.kmeans import KMeansStep, iterate_kmeans
from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.explanations.clusters import format_symbol
from handout_ml.explanations.numbers import format_count
from handout_ml.explanations.page import MAX_TERMS
from handout_ml.figures.dispatch import View
from handout_ml.figures.kmeans import (
    KMEANS_ALT,
    compute_center_history,
    create_center_paths,
    create_center_regions,
    format_totals,
)
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.scene import Click, Handle, Mark, Scene
from handout_ml.figures.style import COLORS
from handout_ml.models.clusterer import count_distinct_rows
from handout_ml.models.kmeans import INITIALIZERS, KMeans
from handout_ml.numerics.centers import compute_squared_distances
from handout_ml.validation import to_float_array
from handout_ml.widgets.controls import (
    FeatureMenus,
    create_checkbox,
    create_dropdown,
    create_int_slider,
)
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.state import NumbersPage, PointerEvent, State, cached

MAX_K = len(COLORS)
MAX_SEED = 20
CUSTOM_START = "your centres"


@build_explorer.register
def _build_kmeans_explorer(model: KMeans, view: View) -> Explorer:
    seed = model.random_state or 0
    initial = clone(model).set_params(n_init=1, random_state=seed).fit(view.X)
    is_custom = model.init_labels is not None or not isinstance(model.init, str)
    menus = FeatureMenus(initial.X_.columns, view.features)
    max_k = count_distinct_rows(to_float_array(initial.X_), max(model.k, MAX_K))
    starts = [CUSTOM_START, *INITIALIZERS]
    controls = {
        "iteration": create_int_slider("iteration", 0, 0, initial.n_iter_),
        "before_update": create_checkbox("before the update", False),
        "k": create_int_slider("k", model.k, 1, max_k),
        "start": create_dropdown("start", starts, CUSTOM_START if is_custom else model.init),
        "seed": create_int_slider("seed", seed, 0, max(seed, MAX_SEED)),
    }

    @cached(8)
    def run_kmeans(data: Dataset, k: int, init: object, seed: int) -> tuple[KMeans, FloatArray]:
        fitted = KMeans(k, init, 1, seed, initial.metric, initial.max_iter)
        fitted.set_params(empty_clusters=initial.empty_clusters).fit(data.X)
        return fitted, compute_center_history(fitted)

    def get_run(state: State) -> tuple[KMeans, FloatArray]:
        init = state["start"]
        if init == CUSTOM_START:
            centers = _resize_centers(state["centers"], to_float_array(state.data.X), state["k"])
            init = tuple(map(tuple, centers))
        return run_kmeans(state.data, state["k"], init, state["seed"])

    def create_projection(state: State) -> FeatureProjection:
        window = FeatureProjection(initial.X_, menus.get_features(state), 1.0, initial.start_)
        return window.with_table(state.data.X)

    def render_scene(state: State, page: NumbersPage) -> Scene:
        fitted, history = get_run(state)
        number = state.limit_slider("iteration", fitted.n_iter_, follow_end=True)
        state.configure_control("seed", disabled=state["start"] == CUSTOM_START)
        is_stationary = np.array_equal(history[number], history[max(0, number - 1)])
        state.configure_control("before_update", disabled=is_stationary)
        projection = create_projection(state)
        history = history[: max(1, number + 1 - state["before_update"])]
        marks: list[Mark]
        if number == 0:
            marks, title = [projection.create_points()], "The start: no clusters yet"
            next_center = format_symbol("z", state["next_center"] % fitted.k)
            page.add_paragraph(f"Drag a circle, or click to place {next_center}. Then press Play.")
            write_centers(page, fitted.start_, None)
        else:
            step = _write_iteration(page, fitted, history, number)
            marks = create_center_regions(projection, step.centers, fitted.metric)
            marks += projection.create_groups(step.labels)
            totals = fitted.compute_totals(projection.points, history[-1], step.labels)
            title = f"Iteration {number}: {format_totals(*totals)}"
        page.add_paragraph(
            f"This start ends after {format_count(fitted.n_iter_, 'iteration')}, with "
            f"{format_totals(fitted.objective_, fitted.inertia_)}."
        )
        marks += projection.create_row_labels()
        marks += create_center_paths(projection, history, Handle("center", "Initial centre"))
        click = Click("place", "Place an initial centre") if number == 0 else None
        return Scene([projection.create_panel(marks, title=title, click=click)], KMEANS_ALT)

    def drag_center(state: State, event: PointerEvent) -> None:
        centers, columns = get_run(state)[0].start_.copy(), create_projection(state).columns
        index = event.index % len(centers)
        centers[index] = event.move_point(centers[index], columns)
        state["centers"], state["start"] = centers, CUSTOM_START

    def place_center(state: State, event: PointerEvent) -> None:
        drag_center(state, PointerEvent(state["next_center"], event.x, event.y))
        state["next_center"] += 1

    return Explorer(
        controls | menus.controls,
        render_scene,
        variables={"centers": initial.start_, "next_center": 0},
        data=Dataset(initial.X_),
        on_drag={"center": drag_center},
        on_click={"place": place_center},
        play="iteration",
    )


def _resize_centers(centers: FloatArray, points: FloatArray, k: int) -> FloatArray:
    """Return the first k `centers`. Each missing one is the point farthest from the others."""
    while len(centers) < k:
        farthest = compute_squared_distances(centers, points).min(axis=0).argmax()
        centers = np.vstack([centers, points[farthest]])
    return centers[:k]


def _write_iteration(
    page: NumbersPage, model: KMeans, history: FloatArray, number: int
) -> KMeansStep:
    """Write and return iteration `number`. `history` ends with the centres that are shown."""
    points, start = to_float_array(model.X_), history[max(0, number - 2)]
    steps = iterate_kmeans(points, start, model.metric, None, model.empty_clusters)
    previous_labels = next(steps).labels if number > 1 else None
    step = next(steps)
    outcome = "Each object joins its nearest centre."
    if previous_labels is not None:
        changed_count = int((step.labels != previous_labels).sum())
        outcome = f"{format_count(changed_count, 'object')} changed cluster."
    page.add_paragraph(outcome, lead="Assign.")
    if step.converged:
        page.add_paragraph("The centres do not move.", lead="Converged.")
    elif len(history) > number:
        page.add_paragraph("Each centre moves to the mean of its objects.", lead="Update.")
    write_centers(page, history[-1], step.labels)
    return step


def write_centers(page: NumbersPage, centers: FloatArray, labels: IndexArray | None) -> None:
    """Write a table of the centres, with their cluster sizes."""
    sizes = np.zeros(len(centers), int) if labels is None else np.bincount(labels)
    rows = [
        [format_symbol("z", cluster), page.format_point(center), sizes[cluster]]
        for cluster, center in enumerate(centers[:MAX_TERMS])
    ]
    page.add_grid(["k-means centre", "position", "objects"], rows)
    page.add_abridged_note(len(rows), len(centers), "centre")
