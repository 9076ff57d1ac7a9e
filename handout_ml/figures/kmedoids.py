"""The figure of k-medoids: each object joined to its medoid."""

import numpy as np

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.explanations.numbers import format_number
from handout_ml.figures.clusters import create_links, get_coordinates
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.points import create_query_marks
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.rows import get_query_point
from handout_ml.figures.scene import Handle, Mark, Points, Scene
from handout_ml.models.kmedoids import KMedoids
from handout_ml.validation import to_float_array

KMEDOIDS_ALT = "The objects coloured by cluster, each joined to its medoid, which has a ring."


@build_scene.register
def _build_kmedoids_scene(model: KMedoids, view: View) -> Scene:
    table, labels = get_coordinates(model), model.labels_
    medoids = to_float_array(table.iloc[model.medoid_indices_])
    if view.X is not None and not model.precomputed:
        table, labels = model.validate_query_table(view.X), model.predict(view.X)
    query = get_query_point(model, view.query)
    included = medoids if query is None else np.vstack([medoids, query])
    features = None if model.precomputed else view.features
    projection = FeatureProjection(table, features, 1.0, included)
    marks = [
        *create_medoid_clusters(projection, labels, medoids),
        *create_query_marks(projection, query, label="new object"),
    ]
    title = f"k-medoids, k = {model.k}: cost = {format_number(model.objective_, 2)}"
    return Scene([projection.create_panel(marks, title=title)], KMEDOIDS_ALT)


def create_medoid_clusters(
    projection: FeatureProjection,
    labels: IndexArray,
    medoids: FloatArray,
    handle: Handle | None = None,
) -> list[Mark]:
    """Return the objects, their links, and a ring on each row of `medoids`."""
    xy, size = projection.project_rows(medoids), projection.point_size + 8
    return [
        *create_links(projection, labels, xy),
        *projection.create_groups(labels),
        Points(
            xy, size=size, hollow=True, animated=True, label="medoid", name="medoids", handle=handle
        ),
        *projection.create_row_labels(),
    ]
