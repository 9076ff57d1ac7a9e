"""Marks for a query, and for rows by their class."""

from dataclasses import replace
from typing import Any

import numpy as np

from handout_ml.arrays import BoolArray, FloatArray, IndexArray
from handout_ml.figures.labels import shorten_name
from handout_ml.figures.projection import FeatureProjection, create_query_marker
from handout_ml.figures.scene import Mark, Points
from handout_ml.figures.style import get_color, get_marker

MAX_COUNT_AREA = 9  # a marker's area is proportional to its row's count, up to this


def create_query_marks(
    projection: FeatureProjection, query: FloatArray | None, **options: Any
) -> list[Mark]:
    """Return the star of the whole row `query`, or nothing if it is None."""
    return [] if query is None else [create_query_marker(projection.project_rows(query), **options)]


def create_mistake_markers(projection: FeatureProjection, is_mistake: BoolArray) -> Points:
    """Return a square around each misclassified row."""
    style = {"marker": "square", "color": get_color(5), "size": 1.7 * projection.point_size}
    return projection.create_rings(is_mistake, label="misclassified", **style)


def create_class_points(xy: FloatArray, model: Any, rows: IndexArray, size: float) -> list[Mark]:
    """Return the training `rows` of a classifier at `xy`, with a mark for each class."""
    codes = model.codes_[rows]
    return [
        Points(
            xy[codes == code],
            color=get_color(code),
            marker=get_marker(code),
            size=size,
            rows=rows[codes == code],
            label=shorten_name(model.classes_[code], 40),
        )
        for code in np.unique(codes).tolist()
    ]


def create_counted_groups(
    projection: FeatureProjection, codes: IndexArray, classes: Any, counts: Any
) -> list[Mark]:
    """Return the rows of each class, with areas proportional to `counts`; hollow for count 0."""
    groups = projection.create_groups(codes, classes)
    if counts is None or np.all(counts == 1):
        return groups
    marks: list[Mark] = []
    areas = counts * min(1, MAX_COUNT_AREA / counts.max())
    for group in groups:
        assert isinstance(group, Points) and group.rows is not None
        present, absent = group.rows[counts[group.rows] > 0], group.rows[counts[group.rows] == 0]
        sizes = np.maximum(projection.point_size * np.sqrt(areas[present]), 3)
        hollow = replace(group, hollow=True, size=0.6 * projection.point_size, label="")
        marks.append(replace(hollow, xy=projection.xy[absent], rows=absent, name="count 0"))
        marks.append(replace(group, xy=projection.xy[present], rows=present, size=sizes))
    return marks
