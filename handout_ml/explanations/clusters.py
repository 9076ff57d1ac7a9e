"""Parts shared by the workings of the clustering models. On paper, clusters are numbered from 1."""

from typing import Any

import numpy as np
import pandas as pd

from handout_ml.arrays import BoolArray, FloatArray, IndexArray
from handout_ml.distances import compute_pairwise_distances
from handout_ml.explanations.distance import format_distance_formula, format_distance_terms
from handout_ml.explanations.numbers import format_subscript
from handout_ml.explanations.page import MAX_ROWS, MAX_TERMS, Working
from handout_ml.numerics.ties import is_minimum


def describe_metric(metric: str) -> str:
    """Return the sentence that states how distance is measured."""
    if metric == "precomputed":
        return "The distances are given."
    if metric == "similarity":
        return "The similarities s are given: a larger value means nearer."
    formula = format_distance_formula("a", "b", metric)
    return f"Distances are {metric.capitalize()}: d(a, b) = {formula}."


def format_symbol(letter: str, index: int) -> str:
    """Return C₁ for the cluster at index 0, or z₁ for its centre."""
    return letter + format_subscript(index + 1)


def format_members(names: pd.Index, rows: IndexArray) -> str:
    """Return the names of these rows as a set: {A, C}."""
    shown_count = len(rows) if len(names) <= MAX_ROWS else MAX_TERMS
    items = [str(name) for name in names[rows[:shown_count]]]
    if len(rows) > shown_count:
        items.append(f"… {len(rows) - shown_count:,} more")
    return "{" + ", ".join(items) + "}"


def format_clusters(page: Working, names: pd.Index, labels: IndexArray, k: int) -> str:
    """Return every cluster with its members: C₁ = {A, C}, C₂ = {B}."""

    def format_cluster(cluster: int) -> str:
        members = format_members(names, np.flatnonzero(labels == cluster))
        return f"{format_symbol('C', cluster)} = {members}"

    if k <= MAX_ROWS:
        return ", ".join(map(format_cluster, range(k)))
    return page.format_list(range(k), format_cluster)


def write_example_distance(
    page: Working, names: Any, points: FloatArray, center_name: str, center: FloatArray, metric: str
) -> None:
    """Write the distance to `center` from the first of `points` that differs from it."""
    distances = compute_pairwise_distances(points[:MAX_ROWS], center[None], metric)[:, 0]
    row = int(np.argmax(distances > 0))
    terms = format_distance_terms(page, points[row], center, metric)
    page.add_formula(f"d({names[row]}, {center_name})", terms, distances[row])


def write_assignment(
    page: Working, names: pd.Index, distances: FloatArray, centers: list[str], labels: IndexArray
) -> None:
    """Write the first objects' `distances` to every centre, and the cluster that each joins."""
    labels = labels[:MAX_ROWS]
    columns = [f"d to {name}" for name in centers]
    table = pd.DataFrame(distances, names[:MAX_ROWS].astype(str), columns)
    table.insert(len(centers), "cluster", [format_symbol("C", cluster) for cluster in labels])
    page.add_table(table, mark=labels[:, None] == np.arange(len(centers)), total=len(names))
    write_assignment_ties(page, names, distances, centers)


def write_assignment_ties(
    page: Working, names: pd.Index, distances: FloatArray, centers: list[str]
) -> None:
    """Write a note for each object that has more than one nearest centre."""
    for name, is_nearest in zip(names, is_minimum(distances), strict=False):
        _write_tie(page, f"Object {name}", centers, is_nearest)


def write_nearest_center(
    page: Working, distances: FloatArray, centers: list[str], expressions: list[str]
) -> None:
    """Write a new object's distance to each centre. `expressions` has their arithmetic, if any."""
    for index, name in enumerate(centers[:MAX_TERMS]):
        page.add_formula(f"d(new, {name})", *expressions[index : index + 1], distances[index])
    page.add_abridged_note(MAX_TERMS, len(centers), "distance")
    is_nearest = is_minimum(distances)
    _write_tie(page, "The new object", centers, is_nearest)
    label = int(is_nearest.argmax())
    page.add_answer(
        f"The nearest is {centers[label]}, at {page.format_number(distances[label])}, so the new "
        f"object joins {format_symbol('C', label)} (label {label})."
    )


def _write_tie(page: Working, subject: str, centers: list[str], is_nearest: BoolArray) -> None:
    if is_nearest.sum() > 1:
        tied = page.format_terms(np.flatnonzero(is_nearest), centers.__getitem__, " and ")
        page.add_tie_note(f"{subject} is equally near to {tied}. The rule is to take the earlier.")
