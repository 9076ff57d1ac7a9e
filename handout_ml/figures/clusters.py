"""Parts shared by the clustering figures: centres, links to them, and a map of a matrix."""

from typing import Any

import numpy as np
import pandas as pd

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.scene import Mark, Points, create_segments
from handout_ml.figures.style import FOREGROUND, get_color
from handout_ml.models.distance_matrix import DistanceClusterer

MAX_LANDMARKS = 200  # a map is computed from this many objects, and the rest are projected onto it


def create_centers(xy: FloatArray) -> Points:
    """Return a cross for each centre, in its cluster's colour."""
    colors = [get_color(cluster) for cluster in range(len(xy))]
    style: dict[str, Any] = {"marker": "cross", "size": 14, "edge": FOREGROUND, "animated": True}
    return Points(xy, color=colors, label="centre", name="centers", **style)


def create_links(projection: FeatureProjection, labels: IndexArray, xy: FloatArray) -> list[Mark]:
    """Return a line from each object to its cluster's centre, which is at `xy[label]`."""
    rows = projection.drawn_rows
    return [
        create_segments(
            projection.xy[rows[labels[rows] == cluster]],
            center,
            color=get_color(cluster),
            width=1 if len(rows) <= 100 else 0.3,
            opacity=0.6,
            name=f"links {cluster}",
        )
        for cluster, center in enumerate(xy)
    ]


def get_coordinates(model: DistanceClusterer) -> pd.DataFrame:
    """Return where to draw the training objects: at their values, or on a map of the matrix."""
    if not model.precomputed:
        return model.X_
    distances = model.rows_
    if model.metric == "similarity":
        distances = distances.max() - distances
        np.fill_diagonal(distances, 0)
    columns = ["an approximate map, made from the matrix", ""]
    return pd.DataFrame(compute_map(distances), model.X_.index, columns)


def compute_map(distances: FloatArray) -> FloatArray:
    """Return 2-D points whose distances approximate `distances`, by classical scaling."""
    landmarks = np.linspace(0, len(distances) - 1, min(len(distances), MAX_LANDMARKS)).astype(int)
    squared = distances[:, landmarks] ** 2
    products = (squared[landmarks].mean(axis=0) - squared) / 2
    products -= products.mean(axis=1, keepdims=True)
    eigenvalues, eigenvectors = np.linalg.eigh(products[landmarks])
    xy = np.zeros((len(distances), 2))
    for axis, eigenvalue in enumerate(eigenvalues[::-1][:2]):
        if eigenvalue > 1e-9 * eigenvalues[-1]:
            values = products @ eigenvectors[:, -1 - axis] / np.sqrt(eigenvalue)
            first_nonzero = np.argmax(np.abs(values) > 1e-6 * np.abs(values).max())
            xy[:, axis] = -np.sign(values[first_nonzero]) * values  # eigh's sign is arbitrary
    return xy
