"""The figure of hierarchical clustering: a dendrogram, with the cut that gives k clusters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from handout_ml.algorithms.linkage import Merge
from handout_ml.arrays import IndexArray
from handout_ml.explanations.hierarchical import get_measure_name
from handout_ml.explanations.numbers import format_count, format_number
from handout_ml.figures.clusters import get_coordinates
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.labels import create_category_ticks
from handout_ml.figures.points import create_query_marks
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.rows import get_query_point
from handout_ml.figures.scene import Axis, Handle, Line, Mark, Panel, Points, Scene, Text
from handout_ml.figures.style import GRAY, get_color, get_marker
from handout_ml.models.hierarchical import HierarchicalClustering
from handout_ml.validation import get_row_names

MAX_LEAVES = 30  # only the top of a larger tree is drawn, and each leaf is a cluster
MAX_LABELLED_MERGES = 8


@build_scene.register
def _build_hierarchical_scene(model: HierarchicalClustering, view: View) -> Scene:
    """Return the dendrogram, or the objects if `features` or a query asks for them."""
    query = get_query_point(model, view.query)
    features = None if model.precomputed else view.features
    dendrogram = create_dendrogram(model, model.n_clusters_)
    if not features and query is None:
        return Scene([dendrogram], "A dendrogram, with a colour for each cluster below the cut.")
    projection = FeatureProjection(get_coordinates(model), features, 1.0, query)
    marks = [
        *projection.create_groups(model.labels_),
        *projection.create_row_labels(),
        *create_query_marks(projection, query, label="new object"),
    ]
    panel = projection.create_panel(marks, title=dendrogram.title)
    return Scene([panel], "The objects coloured by cluster.")


def create_dendrogram(
    model: HierarchicalClustering,
    cluster_count: int,
    cut_height: float | None = None,
    handle: Handle | None = None,
) -> Panel:
    """Return the tree, cut at `cut_height` or else midway between two merges."""
    object_count, all_merges = len(model.rows_), model.merge_records_
    # Merges that stop early may share no clusters, so each can add two leaves.
    is_one_tree = object_count <= MAX_LEAVES or len(all_merges) == object_count - 1
    merges = all_merges[-(MAX_LEAVES - 1 if is_one_tree else MAX_LEAVES // 2) :]
    leaves = _order_leaves(merges, range(object_count) if object_count <= MAX_LEAVES else ())
    bottom, top = _get_height_range(model)
    kept_count = len(merges) - len(all_merges) + object_count - cluster_count
    marks = _create_branches(merges, leaves, model.cut_tree(cluster_count), kept_count, bottom)
    x = _create_leaf_axis(model, leaves, len(merges))
    title = f"{model.linkage.capitalize()} linkage"
    if len(all_merges) < object_count - 1 and kept_count == len(merges):
        title += f", after {format_count(len(all_merges), 'merge')}"
    elif cut_height is None:
        cut_height = _find_cut_height(model, cluster_count)
    if cut_height is not None:
        title += f", cut at {format_number(cut_height, 2)}"
    elif handle:  # no height gives this count, so the handle lies on the last merge that is kept
        cut_height = merges[max(kept_count - 1, 0)].height
    if cut_height is not None:
        ends = [(x.low, cut_height), (x.high, cut_height)]
        marks.insert(0, Line(ends, dash="dashed", width=1.5, name="cut", handle=handle))
    if len(merges) <= MAX_LABELLED_MERGES:
        marks += _create_height_labels(merges, leaves, bottom, top)
    y = Axis(bottom - 0.03 * (top - bottom), top, f"{get_measure_name(model)} at merge")
    return Panel(marks, x, y, title=f"{title}: {format_count(cluster_count, 'cluster')}")


def _get_height_range(model: HierarchicalClustering) -> tuple[float, float]:
    """Return the height of the leaves, and a height a little beyond the highest merge."""
    bottom = float(model.rows_.max()) if model.metric == "similarity" else 0.0
    span = np.abs(model.merges_[:, 2] - bottom).max(initial=0) or 1
    return bottom, bottom + model.sign * 1.14 * span


def _find_cut_height(model: HierarchicalClustering, cluster_count: int) -> float | None:
    """Return a height whose cut leaves `cluster_count` clusters, or None if there is none."""
    bottom, top = _get_height_range(model)
    heights, kept_count = model.merges_[:, 2], len(model.rows_) - cluster_count
    if kept_count == len(heights):
        return top - 0.04 * (top - bottom)
    if kept_count == 0:
        return (bottom + heights[np.abs(heights - bottom).argmin()]) / 2
    interval = model.find_cut_interval(cluster_count)
    return None if interval is None else sum(interval) / 2


def _order_leaves(merges: Sequence[Merge], other_rows: Sequence[int]) -> list[int]:
    """Return the first row of each leaf, from left to right, so that no branches cross."""
    rows = sorted({*other_rows, *(row for merge in merges for row in merge[:2])})
    leaves_by_cluster = {row: [row] for row in rows}
    for merge in merges:
        leaves_by_cluster[merge.first] += leaves_by_cluster.pop(merge.second)
    return [row for leaves in leaves_by_cluster.values() for row in leaves]


def _create_branches(
    merges: Sequence[Merge], leaves: list[int], labels: IndexArray, kept_count: int, bottom: float
) -> list[Mark]:
    """Return the tree's marks. The first `kept_count` merges have their cluster's colour."""
    tops = {row: (float(x), bottom) for x, row in enumerate(leaves)}
    colors = {row: get_color(labels[row]) if kept_count >= 0 else GRAY for row in leaves}
    vertices: dict[str, list[tuple[float, float]]] = defaultdict(list)
    gap = (np.nan, np.nan)
    for index, (first, second, height, _) in enumerate(merges):
        left, right = tops[first][0], tops[second][0]
        vertices[colors[first]] += [tops[first], (left, height), gap]
        vertices[colors[second]] += [tops[second], (right, height), gap]
        if index >= kept_count:
            colors[first] = GRAY
        vertices[colors[first]] += [(left, height), (right, height), gap]
        tops[first] = ((left + right) / 2, height)
    marks: list[Mark] = [Line(xy, color=color) for color, xy in vertices.items()]
    for label in np.unique(labels[leaves]).tolist() if kept_count >= 0 else ():
        xy = [(x, bottom) for x in np.flatnonzero(labels[leaves] == label)]
        marks.append(Points(xy, color=get_color(label), marker=get_marker(label), size=8))
    return marks


def _create_height_labels(
    merges: Sequence[Merge], leaves: list[int], bottom: float, top: float
) -> Iterator[Mark]:
    """Yield each merge's height as a label: under its bar, or above a low or last bar."""
    for number, (_, second, height, _) in enumerate(merges, start=1):
        offset = (0, -9) if (height - bottom) / (top - bottom) > 0.08 else (16, 9)
        if number == len(merges):
            offset = (0, 9)
        yield Text(
            leaves.index(second) - 0.5, height, format_number(height, 2), halo=True, offset=offset
        )


def _create_leaf_axis(model: HierarchicalClustering, leaves: list[int], merge_count: int) -> Axis:
    names, label = list(get_row_names(model.X_)[leaves]), "object"
    if hidden_count := len(model.merges_) - merge_count:
        labels = model.cut_tree(len(model.rows_) - hidden_count)
        names = [f"{size:,}" for size in np.bincount(labels)[labels[leaves]]]
        label = f"objects in each branch (last {merge_count} of {len(model.merges_):,} merges)"
    return Axis(-0.7, len(leaves) - 0.3, label, ticks=create_category_ticks(names, 14))
