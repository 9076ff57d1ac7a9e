"""The figure of k-means: the clusters, and each centre's path from its start."""

import numpy as np

from handout_ml.algorithms import linear
from handout_ml.arrays import FloatArray
from handout_ml.explanations.clusters import format_symbol
from handout_ml.explanations.numbers import format_number
from handout_ml.explanations.page import MAX_TERMS
from handout_ml.figures.clipping import clip_polygon, create_window
from handout_ml.figures.clusters import create_centers
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.points import create_query_marks
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.rows import get_query_point
from handout_ml.figures.scene import Handle, Line, Mark, Points, Region, Scene, Text
from handout_ml.figures.style import get_color
from handout_ml.models.kmeans import KMeans
from handout_ml.numerics.centers import find_nearest_center

MAX_EXACT_REGIONS = 20  # clipping takes k² steps, so more regions are traced on a grid

KMEANS_ALT = "The objects coloured by cluster, with each centre and its path from the start."


@build_scene.register
def _build_kmeans_scene(model: KMeans, view: View) -> Scene:
    table = model.X_ if view.X is None else model.validate_query_table(view.X)
    labels = model.labels_ if view.X is None else model.predict(table)
    query = get_query_point(model, view.query)
    included = [model.start_, model.cluster_centers_, *([] if query is None else [query])]
    projection = FeatureProjection(table, view.features, 1.0, np.vstack(included))
    marks = [
        *create_center_regions(projection, model.cluster_centers_, model.metric),
        *projection.create_groups(labels),
        *projection.create_row_labels(),
        *create_center_paths(projection, compute_center_history(model)),
        *create_query_marks(projection, query, label="new object"),
    ]
    title = f"k = {model.k}: {format_totals(model.objective_, model.inertia_)}"
    return Scene([projection.create_panel(marks, title=title)], KMEANS_ALT)


def compute_center_history(model: KMeans) -> FloatArray:
    """Return the initial centres, then the centres after each iteration."""
    return np.array([model.start_, *(step.new_centers for step in model.steps())])


def format_totals(objective: float, inertia: float) -> str:
    """Return J and the sum of squares, for a title."""
    objective_text, inertia_text = (
        format_number(total, 2 if inertia < 1e4 else 0) for total in (objective, inertia)
    )
    return f"J = {objective_text}, sum of squares = {inertia_text}"


def create_center_regions(
    projection: FeatureProjection, centers: FloatArray, metric: str
) -> list[Mark]:
    """Return the region nearest to each centre, unless the figure hides a column."""
    if len(projection.columns) < centers.shape[1]:
        return []
    if metric == "euclidean" and len(projection.columns) == 2 and len(centers) <= MAX_EXACT_REGIONS:
        window = create_window(projection.low, projection.high)
        xy = projection.project_rows(centers)
        return [
            Region([vertices], color=get_color(cluster), name=f"region {cluster}")
            for cluster in range(len(xy))
            if len(vertices := compute_voronoi_cell(xy, cluster, window))
        ]
    return projection.create_regions(find_nearest_center(projection.create_grid(), centers, metric))


def compute_voronoi_cell(centers: FloatArray, cluster: int, window: FloatArray) -> FloatArray:
    """Return the part of the polygon `window` whose nearest centre is `centers[cluster]`."""
    origin = centers[cluster]
    vertices = window - origin
    for other, offset in enumerate(centers - origin):
        if offset.any():
            vertices, _ = clip_polygon(vertices, linear.Line(-offset, offset @ offset / 2))
        elif other < cluster:  # of equal centres, the first takes every object
            return np.empty((0, 2))
    return vertices + origin


def create_center_paths(
    projection: FeatureProjection, history: FloatArray, handle: Handle | None = None
) -> list[Mark]:
    """Return each centre's start, path and last position. `handle` makes the start draggable."""
    positions = np.array([projection.project_rows(centers) for centers in history])
    gaps = np.full_like(positions[:1], np.nan)
    path = np.concatenate([positions, gaps]).swapaxes(0, 1)
    offsets = np.where(positions[-1, :, 1] > positions[0, :, 1], 19, -19)  # away from the path
    names = [
        Text(x, y, format_symbol("z", i), halo=True, bold=True, offset=(0, offsets[i]))
        for i, (x, y) in enumerate(positions[-1] if history.shape[1] <= MAX_TERMS else [])
    ]
    return [
        Line(path, width=1.2, label="path", name="paths"),
        Points(positions[1:-1], size=4, edge=None),
        create_centers(positions[-1]),
        Points(positions[0], size=18, hollow=True, label="start", name="start", handle=handle),
        *names,
    ]
