"""The k-medoids explorer: draggable medoids and an outlier, with k-means for comparison."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.base import clone

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.explanations.clusters import format_symbol
from handout_ml.explanations.kmedoids import METHOD_NAMES
from handout_ml.explanations.numbers import format_count, format_number
from handout_ml.explanations.page import MAX_TERMS
from handout_ml.figures.clusters import create_centers, create_links, get_coordinates
from handout_ml.figures.dispatch import View
from handout_ml.figures.kmedoids import KMEDOIDS_ALT, create_medoid_clusters
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.scene import Handle, Mark, Panel, Points, Scene
from handout_ml.models.clusterer import count_distinct_rows
from handout_ml.models.kmeans import KMeans
from handout_ml.models.kmedoids import KMedoids
from handout_ml.numerics.centers import find_nearest_center
from handout_ml.numerics.ties import argmax_with_tolerance, argmin_with_tolerance
from handout_ml.validation import get_row_names
from handout_ml.widgets.controls import FeatureMenus, create_dropdown, create_int_slider
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.explorers.kmeans import MAX_K, write_centers
from handout_ml.widgets.state import NumbersPage, PointerEvent, State, cached

OUTLIER_RANGE = 3.5  # the window reaches this many times the outlier's distance from the mean
MAX_PREFETCHED_ROWS = 500  # with more, a fit in advance would delay the learner's next move
METHOD_OPTIONS = [(label, method) for method, label in METHOD_NAMES.items()]


@build_explorer.register
def _build_kmedoids_explorer(model: KMedoids, view: View) -> Explorer:
    """The state holds rows by name, because deleting a row changes the indices."""
    initial = clone(model).fit(view.X)
    table, has_points = get_coordinates(initial), not initial.precomputed
    menus = FeatureMenus(table.columns, view.features if has_points else None)
    outlier_row, outlier_limit = _find_outlier(initial.rows_) if has_points else (0, None)
    initial_data, initial_names = Dataset(table), get_row_names(table)
    outlier_name = initial_names[outlier_row]
    initial_start = () if isinstance(model.init, str) else tuple(initial_names[initial.start_])
    max_k = count_distinct_rows(initial.rows_, max(model.k, MAX_K))
    controls = {
        "iteration": create_int_slider("iteration", initial.n_iter_, 0, initial.n_iter_),
        "k": create_int_slider("k", model.k, 1, max_k),
        "method": create_dropdown("method", METHOD_OPTIONS, model.method),
    }
    for name in ("k", "method"):
        controls[name].is_prefetched = len(table) <= MAX_PREFETCHED_ROWS

    @cached(8)
    def fit_medoids(data: Dataset, k: int, method: str, start: tuple[Any, ...]) -> KMedoids:
        if (data, k, method, start) == (initial_data, model.k, model.method, initial_start):
            return initial
        rows = get_row_names(data.X).get_indexer_for(list(start))
        init = rows if len(rows) == k and (rows >= 0).all() else "build"
        fitted = KMedoids(k, initial.metric, init, method, initial.max_iter)
        return fitted.fit(data.X if has_points else initial.X_)

    @cached(8)
    def fit_means(data: Dataset, k: int) -> KMeans:
        return KMeans(k).fit(data.X)

    def get_model(state: State) -> KMedoids:
        return fit_medoids(state.data, state["k"], state["method"], state["start"])

    def create_projection(state: State) -> FeatureProjection:
        window = FeatureProjection(table, menus.get_features(state), 1.0, outlier_limit)
        projection = window.with_table(state.data.X)
        if has_points:  # the objects fill only a corner of the window
            projection.point_size = min(projection.point_size, 7)
        return projection

    def render_scene(state: State, page: NumbersPage) -> Scene:
        fitted, projection = get_model(state), create_projection(state)
        number = state.limit_slider("iteration", fitted.n_iter_, follow_end=True)
        medoids, names = fitted.medoid_history_[number], get_row_names(projection.table)
        distances = fitted.compute_distances(fitted.rows_, medoids)
        labels, cost = argmin_with_tolerance(distances), distances.min(axis=1).sum()
        labels[medoids] = range(fitted.k)
        _write_medoids(page, fitted, names, number, labels)
        handle = Handle("medoid", "Medoid")
        marks = create_medoid_clusters(projection, labels, projection.points[medoids], handle)
        title = f"k-medoids ({METHOD_NAMES[fitted.method]}): cost = {format_number(cost, 2)}"
        if not has_points:
            return Scene([projection.create_panel(marks, title=title)], KMEDOIDS_ALT)
        outlier = projection.xy[_find_rows(projection.table, outlier_name)]
        marks.append(_create_outlier(outlier))
        means = fit_means(state.data, fitted.k)
        panels = [
            projection.create_panel(marks, title=title),
            _create_kmeans_panel(page, projection, means, fitted.labels_, outlier),
        ]
        return Scene(panels, "The same objects clustered by k-medoids and by k-means.")

    def drag_outlier(state: State, event: PointerEvent) -> None:
        values = dict(zip(menus.get_features(state), [event.x, event.y], strict=False))
        for row in _find_rows(state.data.X, outlier_name):
            state.data = state.data.move_row(row, values)

    def drag_medoid(state: State, event: PointerEvent) -> None:
        """Restart from the medoids that are shown, with one replaced by the nearest object."""
        projection = create_projection(state)
        medoids = get_model(state).medoid_history_[state["iteration"]].copy()
        rows = np.setdiff1d(projection.drawn_rows, np.delete(medoids, event.index))
        scale = projection.high - projection.low if projection.aspect is None else 1
        pointer = np.array([[event.x, event.y]]) / scale
        medoids[event.index] = rows[find_nearest_center(pointer, projection.xy[rows] / scale)[0]]
        state["start"], state["iteration"] = tuple(get_row_names(projection.table)[medoids]), 0

    return Explorer(
        controls | menus.controls,
        render_scene,
        variables={"start": initial_start},
        data=initial_data,
        is_editable=has_points,
        on_drag=({"outlier": drag_outlier} if has_points else {}) | {"medoid": drag_medoid},
        play="iteration",
    )


def _find_outlier(points: FloatArray) -> tuple[int, FloatArray]:
    """Return the row farthest from the mean, and the farthest position to which it can move."""
    mean = points.mean(axis=0)
    row = int(argmax_with_tolerance(np.linalg.norm(points - mean, axis=1)))
    return row, mean + OUTLIER_RANGE * (points[row] - mean)


def _find_rows(table: pd.DataFrame, name: Any) -> list[int]:
    """Return the index of the first row called `name`, in a list that is empty if there is none."""
    return [row for row, other in enumerate(get_row_names(table)) if other == name][:1]


def _create_outlier(xy: FloatArray) -> Mark:
    handle = Handle("outlier", "The outlier")
    return Points(
        xy, marker="star", size=19, hollow=True, label="outlier", name="outlier", handle=handle
    )


def _write_medoids(
    page: NumbersPage, model: KMedoids, names: pd.Index, number: int, labels: IndexArray
) -> None:
    medoids, previous = model.medoid_history_[[number, max(0, number - 1)]]
    changes = [
        f"{names[new]} replaces {names[old]}"
        for old, new in zip(previous, medoids, strict=True)
        if old != new
    ]
    if number == 0:
        iterations = format_count(model.n_iter_, "iteration")
        page.add_paragraph(f"Drag a circle, then press Play: {iterations}.", lead="The start.")
    else:
        outcome = page.format_terms(changes, str, ", ") or "No medoid changes, so it has converged"
        page.add_paragraph(f"{outcome}.", lead=f"Iteration {number}.")
    rows = [
        [format_symbol("C", cluster), str(names[row]), np.count_nonzero(labels == cluster)]
        for cluster, row in enumerate(medoids[:MAX_TERMS])
    ]
    page.add_grid(["cluster", "medoid", "objects"], rows)
    page.link_rows(medoids[:MAX_TERMS])
    page.add_abridged_note(len(rows), model.k, "cluster")


def _create_kmeans_panel(
    page: NumbersPage,
    projection: FeatureProjection,
    model: KMeans,
    medoid_labels: IndexArray,
    outlier: FloatArray,
) -> Panel:
    """Write and draw k-means, each cluster numbered like the most similar k-medoids cluster."""
    overlaps = np.zeros((model.k, model.k))
    np.add.at(overlaps, (medoid_labels, model.labels_), 1)
    order = linear_sum_assignment(overlaps, maximize=True)[1]
    centers, labels = model.cluster_centers_[order], np.argsort(order)[model.labels_]
    write_centers(page, centers, labels)
    xy = projection.project_rows(centers)
    marks = [
        *create_links(projection, labels, xy),
        *projection.create_groups(labels),
        create_centers(xy),
        _create_outlier(outlier),
    ]
    return projection.create_panel(
        marks, title=f"k-means: J = {format_number(model.objective_, 2)}"
    )
