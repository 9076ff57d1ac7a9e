"""The rectangles into which a decision tree divides the plane of two numeric attributes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.algorithms.id3 import ABOVE, AT_MOST, split_rows
from handout_ml.arrays import EncodedArray, FloatArray, IndexArray
from handout_ml.errors import InputError, format_values
from handout_ml.explanations.numbers import format_count, format_number
from handout_ml.figures.labels import shorten_name
from handout_ml.figures.points import create_counted_groups, create_query_marks
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.scene import Handle, Line, Mark, Panel, Region
from handout_ml.figures.style import BACKGROUND, get_color
from handout_ml.models.attributes import Attribute, encode_table
from handout_ml.models.id3 import ID3
from handout_ml.models.tree import Tree
from handout_ml.validation import find_name

MAX_OUTLINED_LEAVES = 30


class TreePlane:
    """The rows of `table` in the plane of `features`, with `codes` as their classes.

    Other attributes are held at the values of `query`, or else at typical values. `window` is an
    earlier plane whose axis limits to keep.
    """

    def __init__(
        self,
        model: ID3,
        table: pd.DataFrame,
        codes: IndexArray,
        features: Sequence[Any],
        query: EncodedArray | None,
        window: TreePlane | None = None,
    ) -> None:
        self.attributes, self.classes = model.attributes_, model.classes_
        names = [find_name(name, table.columns) for name in features]
        self.columns = table.columns.get_indexer(names).tolist()
        _check_numeric(self.attributes, self.columns)
        values = encode_table(table, self.attributes)
        typical = np.array([*map(_find_typical_value, self.attributes, values, strict=True)])
        self.fixed_row = typical if query is None else query[:, 0]
        points = values[self.columns].T
        is_complete = ~np.isnan(points).any(axis=1)
        if not is_complete.any():
            raise InputError(
                f"No row has a value for {format_values(names)}. Choose other columns."
            )
        self.codes = np.where(is_complete, codes, -1)  # a row with no class index is not drawn
        self.query = None
        if query is not None and not np.isnan(query[self.columns]).any():
            self.query = query[self.columns, 0]
        filled = pd.DataFrame(
            np.where(np.isnan(points), typical[self.columns], points), columns=names
        )
        if window is None:
            self.projection: FeatureProjection = FeatureProjection(
                filled, names, include=self.query
            )
        else:
            self.projection = window.projection.with_table(filled)

    def iterate_rectangles(self, tree: Tree) -> Iterator[tuple[int, FloatArray, bool]]:
        """Yield each node in the plane: its index, its two corners, and whether it is undivided."""
        stack = [(0, np.array([self.projection.low, self.projection.high]))]
        while stack:
            index, corners = stack.pop()
            node, parts = tree.nodes[index], {}
            if node.split and node.split.attribute in self.columns:
                axis = self.columns.index(node.split.attribute)
                threshold = np.clip(node.split.thresholds[node.split.attribute], *corners[:, axis])
                parts = {AT_MOST: corners.copy(), ABOVE: corners.copy()}
                parts[AT_MOST][1, axis] = parts[ABOVE][0, axis] = threshold
            elif node.split:
                branches = split_rows(self.fixed_row[:, np.newaxis], np.array([0]), node.split)
                parts = dict.fromkeys(branches, corners)
            children = [(node.children[b], part) for b, part in parts.items() if b in node.children]
            yield index, corners, not children
            stack += [(child, part) for child, part in children if (part[1] > part[0]).all()]

    def create_regions(self, tree: Tree) -> list[Mark]:
        """Return a region for each class, made of the rectangles in which `tree` predicts it."""
        rings_by_label = defaultdict(list)
        for index, corners, is_undivided in self.iterate_rectangles(tree):
            if is_undivided:
                rings_by_label[int(tree.labels[index])].append(_create_ring(corners))
        edge = BACKGROUND if tree.leaf_count <= MAX_OUTLINED_LEAVES else None
        return [
            Region(rings, color=get_color(label), edge=edge, name=f"region {label}")
            for label, rings in sorted(rings_by_label.items())
        ]

    def create_points(self, counts: FloatArray | None = None) -> list[Mark]:
        """Return the rows, sized by `counts` if given, and the query."""
        marks = create_counted_groups(self.projection, self.codes, self.classes, counts)
        return marks + create_query_marks(self.projection, self.query)

    def create_selection(
        self, tree: Tree, index: int, attribute: int, threshold: float | None
    ) -> list[Mark]:
        """Return the outline of node `index`, and a line in it at `threshold` on `attribute`."""
        marks: list[Mark] = []
        rectangles = (corners for i, corners, _ in self.iterate_rectangles(tree) if i == index)
        corners = next(rectangles, None)
        if corners is not None and index > 0:
            marks.append(Line(_create_ring(corners)[[0, 1, 2, 3, 0]], name="selected node"))
        if corners is not None and threshold is not None and attribute in self.columns:
            marks.append(create_threshold_line(corners, self.columns.index(attribute), threshold))
        return marks

    def create_panel(self, marks: Sequence[Mark], title: str, **options: Any) -> Panel:
        """Return a panel of `marks`, with notes on what the plane omits."""
        held = [
            f"{shorten_name(attribute.name, 24)} = {_format_value(attribute, self.fixed_row[i])}"
            for i, attribute in enumerate(self.attributes)
            if i not in self.columns
        ]
        if len(held) > 3:
            held[2:] = [format_count(len(held) - 2, "more column")]
        notes = [f"(Held fixed: {', '.join(held)})"] if held else []
        if incomplete_count := int(np.sum(self.codes < 0)):
            notes.append(f"({format_count(incomplete_count, 'row')} with missing values not drawn)")
        return self.projection.create_panel(marks, title=title, notes=notes, **options)


def create_threshold_line(corners: FloatArray, axis: int, threshold: float) -> Line:
    """Return a line across the rectangle between `corners`, which can be dragged along `axis`."""
    ends = corners.copy()
    ends[:, axis] = threshold
    handle = Handle("threshold", "The threshold", axis, "y" if axis else "x")
    return Line(ends, dash="dashed", name="threshold", handle=handle)


def _create_ring(corners: FloatArray) -> FloatArray:
    """Return the four vertices of the rectangle between the two rows of `corners`."""
    return corners.ravel()[[[0, 1], [2, 1], [2, 3], [0, 3]]]


def _check_numeric(attributes: list[Attribute], columns: list[int]) -> None:
    numeric = [attribute.name for attribute in attributes if not attribute.categories]
    if categorical := [attributes[i].name for i in columns if attributes[i].categories]:
        raise InputError(
            f"features must be numeric, but {categorical[0]!r} holds categories. "
            + (f"Choose from {format_values(numeric)}." if numeric else "Omit features=.")
        )


def _find_typical_value(attribute: Attribute, values: FloatArray) -> float:
    """Return the commonest category, or the median."""
    if attribute.categories:
        return float(np.bincount(values.astype(np.intp)).argmax())
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else math.nan


def _format_value(attribute: Attribute, value: float) -> str:
    if attribute.categories:
        return shorten_name((*attribute.categories, "a new value")[int(value)])
    return "?" if math.isnan(value) else format_number(value, 2)
