"""The working of k-medoids: the start, then each iteration's clusters, cost and new medoids."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.algorithms.kmedoids import KMedoidsStep, iterate_build
from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.explanations.clusters import (
    describe_metric,
    format_clusters,
    format_members,
    format_symbol,
    write_assignment,
    write_assignment_ties,
    write_example_distance,
    write_nearest_center,
)
from handout_ml.explanations.dispatch import write_working
from handout_ml.explanations.distance import format_distance_terms
from handout_ml.explanations.numbers import format_count
from handout_ml.explanations.page import MAX_ROWS, MAX_TERMS, Working
from handout_ml.models.kmedoids import KMedoids
from handout_ml.numerics.ties import argmin_with_tolerance, is_minimum
from handout_ml.validation import get_row_names, to_float_array

MAX_ITERATIONS = 10  # written out for a table of at most MAX_ROWS rows; a longer one gets 1
METHOD_NAMES = {"pam": "PAM", "alternate": "assign, then update"}


@write_working.register
def _write_kmedoids(model: KMedoids, page: Working, query: Any) -> None:
    page.add_heading(f"k-medoids ({METHOD_NAMES[model.method]}) with k = {model.k}", 1)
    names = get_row_names(model.X_)
    if query is not None:
        _write_query(page, model, names, model.validate_query_row(query))
        return
    page.add_paragraph(
        "The cost is the sum of the distances from each object to its nearest medoid. "
        + describe_metric(model.metric)
    )
    if isinstance(model.init, str):
        _write_build(page, model, names)
    shown_count = MAX_ITERATIONS if len(names) <= MAX_ROWS else 1
    for number, step in enumerate(islice(model.steps(), shown_count), start=1):
        if page.brief:
            _write_summary(page, model, names, step, number)
        else:
            page.add_heading(f"Iteration {number}: medoids {format_members(names, step.medoids)}")
            page.add_paragraph("Assign each object to its nearest medoid.")
            if number == 1 and not model.precomputed:
                name, medoid = names[model.start_[0]], model.rows_[model.start_[0]]
                write_example_distance(page, names, model.rows_, name, medoid, model.metric)
            _write_cost(page, model, names, step.medoids, step.labels)
            (_write_swaps if model.method == "pam" else _write_update)(page, model, names, step)
        _write_choice_ties(page, model, names, step)
    page.add_abridged_note(shown_count, model.n_iter_, "iteration")
    if not model.converged_ and not page.brief:
        page.add_heading("Result")
        page.add_paragraph("That was the last iteration. Assign the objects to the new medoids.")
        _write_cost(page, model, names, model.medoid_indices_, model.labels_)
    progress = format_count(model.n_iter_, "iteration")
    if model.method == "pam":
        progress = format_count(model.n_iter_ - model.converged_, "swap")
    page.add_answer(
        f"After {progress} the medoids are {format_members(names, model.medoid_indices_)}, at a "
        f"cost of {page.format_number(model.objective_)}. The clusters are "
        f"{format_clusters(page, names, model.labels_, model.k)}."
    )


def _write_build(page: Working, model: KMedoids, names: pd.Index) -> None:
    page.add_paragraph("Choose the initial medoids one at a time, each to give the lowest cost.")
    if len(names) > MAX_ROWS:
        return
    rows, costs = zip(*iterate_build(model.compute_distances(model.rows_), model.k), strict=True)
    if not page.brief:
        page.add_paragraph("Each column has the cost if the row's object were added as a medoid.")
        header = [f"medoid {number}" for number in range(1, model.k + 1)]
        table = _build_cost_table(np.column_stack(costs), names, header)
        page.add_table(table, mark=np.arange(len(names))[:, None] == rows)
    for number, column in enumerate(costs, start=1):
        if len(tied := np.flatnonzero(is_minimum(column))) > 1:
            page.add_tie_note(
                f"{format_members(names, tied)} tie for medoid {number}. The earliest is taken."
            )


def _write_summary(
    page: Working, model: KMedoids, names: pd.Index, step: KMedoidsStep, number: int
) -> None:
    update = f"New medoids: {format_members(names, step.new_medoids)}"
    if step.converged:
        update = "No swap lowers the cost" if model.method == "pam" else "No medoid changes"
    page.add_paragraph(
        f"Medoids {format_members(names, step.medoids)} give "
        f"{format_clusters(page, names, step.labels, model.k)}, at a cost of "
        f"{page.format_number(step.cost)}. {update}.",
        lead=f"Iteration {number}.",
    )
    distances = model.compute_distances(model.rows_[:MAX_ROWS], step.medoids)
    write_assignment_ties(page, names, distances, list(map(str, names[step.medoids])))


def _write_cost(
    page: Working, model: KMedoids, names: pd.Index, medoids: IndexArray, labels: IndexArray
) -> None:
    distances = model.compute_distances(model.rows_, medoids)
    write_assignment(page, names, distances[:MAX_ROWS], list(map(str, names[medoids])), labels)
    terms = distances.min(axis=1)
    page.add_formula("Cost", page.format_terms(terms), terms.sum())


def _write_swaps(page: Working, model: KMedoids, names: pd.Index, step: KMedoidsStep) -> None:
    candidates = np.setdiff1d(np.arange(len(names)), step.medoids)
    if not len(candidates):
        page.add_paragraph("Every object is a medoid, so there is nothing to swap. Stop.")
        return
    costs = step.swap_costs
    cluster, row = np.unravel_index(argmin_with_tolerance(costs.ravel()), costs.shape)
    if len(candidates) > MAX_ROWS:
        candidates = candidates[np.argsort(costs[:, candidates].min(axis=0), kind="stable")]
    page.add_paragraph("Try each swap. Each entry is the cost if that object replaces that medoid.")
    shown, is_swapped = candidates[:MAX_ROWS], np.arange(model.k) == cluster
    header = [f"replacing {name}" for name in names[step.medoids]]
    table = _build_cost_table(costs[:, shown].T, names[shown], header)
    page.add_table(table, mark=(shown[:, None] == row) & is_swapped, total=len(candidates))
    swap = f"{names[row]} replacing {names[step.medoids[cluster]]}"
    terms = model.compute_distances(model.rows_, np.where(is_swapped, row, step.medoids))
    new_cost = page.format_number(costs[cluster, row])
    page.add_formula(f"Cost with {swap}", page.format_terms(terms.min(axis=1)), new_cost)
    change = costs[cluster, row] - step.cost
    page.add_formula("Change", f"{new_cost} − {page.format_number(step.cost)}", change)
    if step.converged:
        page.add_paragraph("Even the best swap does not lower the cost. Stop.")
    else:
        page.add_paragraph(f"The best swap, {swap}, lowers the cost. Make it.")


def _write_update(page: Working, model: KMedoids, names: pd.Index, step: KMedoidsStep) -> None:
    page.add_paragraph(
        "Add up each object's distances to the members of its own cluster. The object with the "
        "lowest total is that cluster's new medoid."
    )
    rows = np.argsort(step.labels, kind="stable")[:MAX_ROWS]
    cells = []
    for row, distances in zip(rows, model.compute_distances(model.rows_[rows]), strict=True):
        cluster = step.labels[row]
        terms = page.format_terms(distances[step.labels == cluster])
        cells.append([format_symbol("C", cluster), terms, step.swap_costs[cluster, row]])
    table = pd.DataFrame(cells, names[rows].astype(str), ["cluster", "distances", "total"])
    page.add_table(table, mark=np.isin(rows, step.new_medoids), total=len(names))
    if step.converged:
        page.add_paragraph("No medoid changes. Stop.")
    else:
        page.add_paragraph(f"The new medoids are {format_members(names, step.new_medoids)}.")


def _write_choice_ties(page: Working, model: KMedoids, names: pd.Index, step: KMedoidsStep) -> None:
    if model.method == "alternate":
        for cluster, is_best in enumerate(is_minimum(step.swap_costs[:MAX_TERMS])):
            if is_best.sum() > 1:
                page.add_tie_note(
                    f"{format_members(names, np.flatnonzero(is_best))} tie in "
                    f"{format_symbol('C', cluster)}. The rule is to keep the current medoid if it "
                    "is one of them, and otherwise to take the earliest."
                )
    elif not step.converged and (count := is_minimum(step.swap_costs.ravel()).sum()) > 1:
        page.add_tie_note(
            f"{count} swaps are equally good. The rule is to take the earlier medoid, then the "
            "earlier object."
        )


def _build_cost_table(costs: FloatArray, names: pd.Index, header: list[str]) -> pd.DataFrame:
    """Return a table of `costs`, with an empty cell where the object is a medoid already."""
    cells = np.where(np.isinf(costs), "", costs.astype(object))
    return pd.DataFrame(cells, names.astype(str), header)


def _write_query(page: Working, model: KMedoids, names: pd.Index, query: pd.DataFrame) -> None:
    page.add_paragraph(f"A new object joins its nearest medoid. {describe_metric(model.metric)}")
    row = to_float_array(query)[0]
    centers = model.cluster_centers_[: 0 if model.precomputed else MAX_TERMS]
    expressions = [format_distance_terms(page, row, center, model.metric) for center in centers]
    medoids = list(map(str, names[model.medoid_indices_]))
    write_nearest_center(page, model.compute_medoid_distances(query)[0], medoids, expressions)
