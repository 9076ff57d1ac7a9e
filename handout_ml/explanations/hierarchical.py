"""The working of hierarchical clustering: the matrix after each merge, then the cut."""

from typing import Any

import numpy as np
import pandas as pd

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.explanations.clusters import (
    describe_metric,
    format_clusters,
    format_members,
    format_symbol,
)
from handout_ml.explanations.dispatch import write_working
from handout_ml.explanations.distance import format_distance_terms
from handout_ml.explanations.numbers import format_count
from handout_ml.explanations.page import MAX_ROWS, Working
from handout_ml.models.hierarchical import HierarchicalClustering
from handout_ml.numerics.centers import compute_cluster_means
from handout_ml.numerics.ties import argmin_with_tolerance, is_minimum
from handout_ml.validation import get_row_names, to_float_array

MAX_OBJECTS = 20  # with more, the merges are listed without their matrices

DEFINITIONS = {
    "single": "that of their nearest two objects",
    "complete": "that of their farthest two objects",
    "average": "the mean over all pairs with one object from each",
    "centroid": "the distance between their centroids (means)",
    "ward": "√(2 × the increase in the sum of squares if they merged)",
}
# d(P ∪ Q, R), from the distances pr, qr and pq, and the cluster sizes p, q and r.
FORMULAS = {
    "single": "min({pr}, {qr})",
    "complete": "max({pr}, {qr})",
    "average": "({p} × {pr} + {q} × {qr}) / ({p} + {q})",
    "centroid": "√(({p} × {pr}² + {q} × {qr}²) / ({p} + {q}) − {p} × {q} × {pq}² / ({p} + {q})²)",
    "ward": "√((({p} + {r}) × {pr}² + ({q} + {r}) × {qr}² − {r} × {pq}²) / ({p} + {q} + {r}))",
}
SIMILARITY_FORMULAS = FORMULAS | {"single": FORMULAS["complete"], "complete": FORMULAS["single"]}


@write_working.register
def _write_hierarchical(model: HierarchicalClustering, page: Working, query: Any) -> None:
    page.add_heading(f"Hierarchical clustering with {model.linkage} linkage", 1)
    names = get_row_names(model.X_)
    if query is not None:
        _write_query(page, model, names, to_float_array(model.validate_query_row(query)))
        return
    page.add_paragraph(
        f"{describe_metric(model.metric)} The {get_measure_name(model)} between two clusters is "
        f"{DEFINITIONS[model.linkage]}."
    )
    if len(names) > MAX_OBJECTS:
        _write_last_merges(page, model, names)
    elif len(names) > 1:
        _write_merges(page, model, names)
    if not page.brief:
        page.add_heading("Result")
    write_cut(page, model, model.n_clusters_)
    summary = ""
    if 1 < len(names) <= MAX_OBJECTS:
        values = ", ".join(map(page.format_number, model.merges_[:, 2]))
        summary = f"The {'merge is' if len(model.merges_) == 1 else 'merges are'} at {values}. "
    clusters = format_clusters(page, names, model.labels_, model.n_clusters_)
    if _uses_centroids(model):
        centroids = compute_cluster_means(model.rows_, model.labels_)
        summary += f"The centroids are {page.format_list(centroids, page.format_point)}. "
    page.add_answer(f"{summary}The clusters are {clusters}.")


def get_measure_name(model: HierarchicalClustering) -> str:
    """Return what the model's matrix and merge heights measure."""
    return "similarity" if model.metric == "similarity" else "distance"


def write_cut(page: Working, model: HierarchicalClustering, cluster_count: int) -> None:
    """Write which merges are undone to leave `cluster_count` clusters."""
    heights, kept_count = model.merges_[:, 2], len(model.rows_) - cluster_count
    clusters = format_count(cluster_count, "cluster")
    if kept_count == len(heights):
        page.add_paragraph(f"After {format_count(kept_count, 'merge')}, stop with {clusters}.")
        return
    undone = format_count(len(heights) - kept_count, "merge").removeprefix("1 ")
    instruction = f"For {clusters}, undo the last {undone}"
    if kept_count == 0:
        page.add_paragraph(f"{instruction}: every object is a cluster.")
    elif interval := model.find_cut_interval(cluster_count):
        lower, upper = map(page.format_number, interval)
        page.add_paragraph(f"{instruction}: cut between heights {lower} and {upper}.")
    else:
        page.add_paragraph(f"{instruction}.")
        page.add_tie_note(
            f"No horizontal cut gives {clusters}, because a merge that is kept is at least as high "
            "as one that is undone. The rule is to undo the later merges."
        )


def _write_merges(page: Working, model: HierarchicalClustering, names: pd.Index) -> None:
    """Write every merge. `clusters` has the members of each row of `matrix`."""
    clusters: list[IndexArray] = [np.array([row]) for row in range(len(names))]
    matrix = model.sign * model.compute_distances(model.rows_)
    if not page.brief:
        _write_start(page, model, names, matrix)
        _write_matrix(page, model, matrix, clusters)
    for number, (merge, new_matrix) in enumerate(model.steps(), start=1):
        first_rows = [members[0] for members in clusters]
        p, q = first_rows.index(merge.first), first_rows.index(merge.second)
        pair = " and ".join(_format_cluster(names, clusters[index]) for index in (p, q))
        description = f"{pair}, at {page.format_number(merge.height)}"
        if page.brief:
            page.add_lines([f"Merge {number}: {description}"])
        else:
            page.add_heading(f"Merge {number}: {description}")
        entries = model.sign * matrix[np.triu_indices(len(matrix), 1)]
        if (tie_count := is_minimum(entries).sum()) > 1:
            page.add_tie_note(
                f"{tie_count} pairs are this near. The rule is to take the earliest objects' pair."
            )
        if not page.brief:
            _write_new_row(page, model, matrix, new_matrix[p], clusters, p, q)
        clusters[p] = np.sort([*clusters[p], *clusters.pop(q)])
        matrix = new_matrix
        if not page.brief:
            _write_matrix(page, model, matrix, clusters)


def _write_start(
    page: Working, model: HierarchicalClustering, names: pd.Index, matrix: FloatArray
) -> None:
    page.add_paragraph("Start with one cluster per object, and keep merging the nearest two.")
    if not _uses_centroids(model):
        formula, d = _get_formula(model), get_measure_name(model)[0]
        sizes = ", where |P| is the number of objects in P" if "{p}" in formula else ""
        page.add_paragraph(f"When P and Q merge, for each other cluster R{sizes}:")
        symbols = {"pr": f"{d}(P, R)", "qr": f"{d}(Q, R)", "pq": f"{d}(P, Q)"}
        page.add_formula(f"{d}(P ∪ Q, R)", formula.format(**symbols, p="|P|", q="|Q|", r="|R|"))
    if not model.precomputed:
        page.add_paragraph("First find the distance between every two objects. For example:")
        expression = format_distance_terms(page, model.rows_[0], model.rows_[1], model.metric)
        page.add_formula(f"d({names[0]}, {names[1]})", expression, matrix[0, 1])


def _write_new_row(
    page: Working,
    model: HierarchicalClustering,
    matrix: FloatArray,
    new_row: FloatArray,
    clusters: list[IndexArray],
    p: int,
    q: int,
) -> None:
    """Write the distance from the merger of clusters `p` and `q` to each other cluster."""
    names, members = get_row_names(model.X_), np.sort([*clusters[p], *clusters[q]])
    name, d = format_members(names, members), get_measure_name(model)[0]
    if _uses_centroids(model):
        centroid = model.rows_[members].mean(axis=0)
        page.add_formula(f"Centroid of {name}", page.format_point(centroid))
    for r, other in enumerate(clusters):
        if r in (p, q):
            continue
        if _uses_centroids(model):
            expression = format_distance_terms(
                page, centroid, model.rows_[other].mean(axis=0), model.metric
            )
        else:
            entries = {"pr": matrix[p, r], "qr": matrix[q, r], "pq": matrix[p, q]}
            entries |= {"p": len(clusters[p]), "q": len(clusters[q]), "r": len(other)}
            operands = {key: page.format_operand(value) for key, value in entries.items()}
            expression = _get_formula(model).format(**operands)
        value = page.format_number(new_row[r - (r > q)])
        page.add_formula(f"{d}({name}, {_format_cluster(names, other)})", expression, value)


def _uses_centroids(model: HierarchicalClustering) -> bool:
    return model.linkage == "centroid" and not model.precomputed


def _get_formula(model: HierarchicalClustering) -> str:
    return (SIMILARITY_FORMULAS if model.metric == "similarity" else FORMULAS)[model.linkage]


def _format_cluster(names: pd.Index, members: IndexArray) -> str:
    return str(names[members[0]]) if len(members) == 1 else format_members(names, members)


def _write_matrix(
    page: Working, model: HierarchicalClustering, matrix: FloatArray, clusters: list[IndexArray]
) -> None:
    """Write the lower triangle, and highlight the entry of the next merge."""
    if len(clusters) == 1:
        page.add_paragraph("One cluster is left.")
        return
    titles = [_format_cluster(get_row_names(model.X_), members) for members in clusters]
    columns, rows = np.triu_indices(len(matrix), 1)
    nearest = argmin_with_tolerance(model.sign * matrix[rows, columns])
    mark = np.zeros((len(matrix), len(matrix) + 1), bool)
    mark[rows[nearest], columns[nearest] + 1] = True
    diagonal = "–" if model.metric == "similarity" else 0
    cells = [
        [title, *matrix[i, :i], diagonal, *[""] * (len(matrix) - i - 1)]
        for i, title in enumerate(titles)
    ]
    page.add_grid(["", *titles], cells, mark)


def _write_last_merges(page: Working, model: HierarchicalClustering, names: pd.Index) -> None:
    """Write a table of the last merges, and highlight those that the cut undoes."""

    def format_node(node: float) -> str:
        return str(names[int(node)]) if node < len(names) else f"#{int(node) - len(names) + 1}"

    page.add_paragraph(f"Matrices are shown for up to {MAX_OBJECTS} objects.", lead="Shortened.")
    merges = model.merges_
    shown = np.arange(len(merges))[-MAX_ROWS:]
    cells = [
        [f"#{index + 1}", " and ".join(map(format_node, merges[index, :2])), *merges[index, 2:]]
        for index in shown
    ]
    is_undone = shown >= len(names) - model.n_clusters_
    page.add_grid(["merge", "joins", "height", "size"], cells, is_undone)
    page.add_abridged_note(len(shown), len(merges), "merge")


def _write_query(
    page: Working, model: HierarchicalClustering, names: pd.Index, query: FloatArray
) -> None:
    page.add_paragraph(
        "The tree is not rebuilt: a new object takes the cluster of the object nearest to it. "
        + describe_metric(model.metric)
    )
    distances, d = model.compute_distances(query)[0], get_measure_name(model)[0]
    tied, values = np.flatnonzero(is_minimum(distances)), model.sign * distances
    row, label = tied[0], model.labels_[tied[0]]
    if not page.brief:
        order = np.argsort(distances, kind="stable")[:MAX_ROWS]
        clusters = [format_symbol("C", cluster) for cluster in model.labels_[order]]
        table = pd.DataFrame({d: values[order], "cluster": clusters}, names[order].astype(str))
        page.add_table(table, mark=order == row, total=len(names))
    steps = [page.format_number(values[row])]
    if not model.precomputed:
        steps.insert(0, format_distance_terms(page, query[0], model.rows_[row], model.metric))
    page.add_formula(f"{d}(new, {names[row]})", *steps)
    if len(tied) > 1:
        page.add_tie_note(
            f"{format_members(names, tied)} are equally near. The rule is to take the earliest."
        )
    page.add_answer(
        f"The nearest object is {names[row]}, so the new one joins {format_symbol('C', label)} "
        f"(label {label})."
    )
