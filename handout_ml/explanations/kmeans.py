"""The working of k-means: the five steps of each iteration, then J and the clusters."""

from itertools import islice
from typing import Any

import numpy as np

from handout_ml.algorithms.kmeans import KMeansStep
from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.distances import compute_pairwise_distances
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
from handout_ml.models.kmeans import KMeans
from handout_ml.numerics.centers import compute_center_distances
from handout_ml.validation import get_row_names, to_float_array

MAX_ITERATIONS = 12  # written out for a table of at most MAX_ROWS rows
MAX_LONG_TABLE_ITERATIONS = 2


@write_working.register
def _write_kmeans(model: KMeans, page: Working, query: Any) -> None:
    page.add_heading(f"k-means with k = {model.k}", 1)
    convention = describe_metric(model.metric)
    if model.metric == "manhattan":
        convention += " Each centre is still the mean of its cluster, not the median."
    page.add_paragraph(convention)
    if query is not None:
        _write_query(page, model, to_float_array(model.validate_query_row(query))[0])
        return
    points = to_float_array(model.X_)
    shown_count = MAX_ITERATIONS if len(points) <= MAX_ROWS else MAX_LONG_TABLE_ITERATIONS
    steps = list(islice(model.steps(), shown_count))
    (_write_summary if page.brief else _write_iterations)(page, model, points, steps)
    page.add_abridged_note(shown_count, model.n_iter_, "iteration")
    _write_result(page, model, points)


def _write_summary(
    page: Working, model: KMeans, points: FloatArray, steps: list[KMeansStep]
) -> None:
    names, centers = get_row_names(model.X_), _get_center_names(model)
    start = _format_centers(page, model.start_)
    page.add_paragraph(f"Place the centres {_describe_start(page, model)}: {start}.")
    for number, step in enumerate(steps, start=1):
        clusters = format_clusters(page, names, step.labels, model.k)
        update = "No object changed cluster" if step.converged else "New centres: "
        if not step.converged:
            update += _format_centers(page, step.new_centers)
        page.add_paragraph(f"{clusters}. {update}.", lead=f"Iteration {number}.")
        distances = compute_pairwise_distances(points[:MAX_ROWS], step.centers, model.metric)
        write_assignment_ties(page, names, distances, centers)
        _write_empty_clusters(page, model, step)


def _write_iterations(
    page: Working, model: KMeans, points: FloatArray, steps: list[KMeansStep]
) -> None:
    _write_start(page, model, points)
    previous_labels = model.start_labels_
    for number, step in enumerate(steps, start=1):
        page.add_heading(f"Iteration {number}")
        page.add_paragraph("Assign each object to its nearest centre.", lead="Step 3.")
        if number == 1:
            names = [f"object {name}" for name in get_row_names(model.X_)[:MAX_ROWS]]
            write_example_distance(page, names, points, "z₁", model.start_[0], model.metric)
        _write_distances(page, model, points, step.centers, step.labels)
        _write_empty_clusters(page, model, step)
        if step.converged:
            page.add_paragraph(
                "No object changed cluster, so the centres stay. Stop.", lead="Steps 4, 5."
            )
            return
        page.add_paragraph("Move each centre to the mean of its objects.", lead="Step 4.")
        _write_means(page, points, step.labels, step.new_centers)
        before, after = (
            [page.format_number(total) for total in model.compute_totals(points, z, step.labels)]
            for z in (step.centers, step.new_centers)
        )
        page.add_paragraph(
            f"This changes J from {before[0]} to {after[0]} and the sum of squares from "
            f"{before[1]} to {after[1]}."
        )
        changes = "This was the first assignment"
        if previous_labels is not None:
            rows = np.flatnonzero(step.labels != previous_labels)
            members = format_members(get_row_names(model.X_), rows)
            changes = f"{format_count(len(rows), 'object')} changed cluster, {members}"
        action = "but this is the last iteration" if number == model.max_iter else "so go to step 3"
        page.add_paragraph(f"{changes}, {action}.", lead="Step 5.")
        previous_labels = step.labels


def _write_start(page: Working, model: KMeans, points: FloatArray) -> None:
    objects = format_count(len(points), "object")
    page.add_paragraph(f"Choose k = {model.k}, for {objects}.", lead="Step 1.")
    page.add_paragraph(f"Place the centres {_describe_start(page, model)}.", lead="Step 2.")
    if model.start_labels_ is not None:
        _write_means(page, points, model.start_labels_, model.start_)
    else:
        _write_centers(page, model.start_)
    page.add_paragraph(
        "Two totals measure progress. J adds up each object's distance to its centre, and the "
        "sum of squares adds up the squares of those distances."
    )


def _describe_start(page: Working, model: KMeans) -> str:
    if model.start_labels_ is not None:
        clusters = format_clusters(page, get_row_names(model.X_), model.start_labels_, model.k)
        return f"at the means of the given clusters, {clusters}"
    if not isinstance(model.init, str):
        return "as given"
    description = f"on objects chosen {'at random' if model.init == 'random' else 'by k-means++'}"
    if model.n_init == 1:
        return description
    return f"{description} (of {model.n_init} starts, this one ends with the lowest sum of squares)"


def _get_center_names(model: KMeans) -> list[str]:
    return [format_symbol("z", cluster) for cluster in range(model.k)]


def _format_centers(page: Working, centers: FloatArray) -> str:
    return page.format_list(centers, page.format_point)


def _write_centers(page: Working, centers: FloatArray) -> None:
    for cluster, center in enumerate(centers[:MAX_TERMS]):
        page.add_formula(format_symbol("z", cluster), page.format_point(center))
    page.add_abridged_note(MAX_TERMS, len(centers), "centre")


def _write_distances(
    page: Working, model: KMeans, points: FloatArray, centers: FloatArray, labels: IndexArray
) -> None:
    distances = compute_pairwise_distances(points[:MAX_ROWS], centers, model.metric)
    write_assignment(page, get_row_names(model.X_), distances, _get_center_names(model), labels)


def _write_empty_clusters(page: Working, model: KMeans, step: KMeansStep) -> None:
    for cluster in np.setdiff1d(np.arange(model.k), step.labels)[:MAX_TERMS].tolist():
        page.add_tie_note(
            f"No object is nearest to {format_symbol('z', cluster)}. The rule is that the centre "
            "of an empty cluster does not move."
        )
    for cluster, row in step.restarts.items():
        page.add_tie_note(
            f"No object is nearest to {format_symbol('z', cluster)}. The rule is that an empty "
            "cluster takes the object farthest from its own centre, which is "
            f"{get_row_names(model.X_)[row]}."
        )


def _write_means(page: Working, points: FloatArray, labels: IndexArray, means: FloatArray) -> None:
    def format_mean(values: FloatArray) -> str:
        if len(values) == 1:
            return page.format_number(values[0])
        if len(values) > MAX_TERMS:
            return f"{page.format_number(values.sum())}/{len(values)}"
        return f"({page.format_terms(values)})/{len(values)}"

    for cluster, mean in enumerate(means[:MAX_TERMS]):
        if cluster not in labels:
            continue
        page.add_formula(
            format_symbol("z", cluster),
            f"({page.format_list(points[labels == cluster].T, format_mean)})",
            f"({page.format_list(mean, page.format_exact)})",
            page.format_point(mean),
        )
    page.add_abridged_note(MAX_TERMS, len(means), "centre")


def _write_result(page: Working, model: KMeans, points: FloatArray) -> None:
    names, centers = get_row_names(model.X_), model.cluster_centers_
    objective, inertia = page.format_number(model.objective_), page.format_number(model.inertia_)
    if not page.brief:
        page.add_heading("Result")
        if not model.converged_:
            page.add_paragraph("For the totals, assign each object to its nearest new centre.")
            _write_distances(page, model, points, centers, model.labels_)
        distances = compute_center_distances(points, centers, model.labels_, model.metric)
        page.add_paragraph("wᵢⱼ is 1 if object j is in cluster i, and otherwise 0.")
        page.add_formula("J", "Σᵢ Σⱼ wᵢⱼ d(xⱼ, zᵢ)", page.format_terms(distances), objective)
        squares = page.format_terms(distances**2)
        page.add_formula("Sum of squares", "Σᵢ Σⱼ wᵢⱼ d(xⱼ, zᵢ)²", squares, inertia)
    iterations = format_count(model.n_iter_, "iteration")
    totals = f"J = {objective} and a sum of squares of {inertia}"
    clusters = format_clusters(page, names, model.labels_, model.k)
    answer = f"After {iterations} the centres are {_format_centers(page, centers)}"
    last_labels = model.labels_
    if not model.converged_:
        last_labels = next(islice(model.steps(), model.n_iter_ - 1, None)).labels
    if np.array_equal(last_labels, model.labels_):
        page.add_answer(f"{answer}, with {totals}. The clusters are {clusters}.")
    else:
        page.add_answer(
            f"{answer}, the means of {format_clusters(page, names, last_labels, model.k)}. The run "
            f"has not converged: assigning the objects to these centres gives {totals}, with "
            f"{clusters}."
        )


def _write_query(page: Working, model: KMeans, row: FloatArray) -> None:
    centers = model.cluster_centers_
    page.add_paragraph(
        f"The new object {page.format_point(row)} joins its nearest centre. The centres are:"
    )
    _write_centers(page, centers)
    expressions = [
        format_distance_terms(page, row, center, model.metric) for center in centers[:MAX_TERMS]
    ]
    distances = compute_pairwise_distances(row[None], centers, model.metric)[0]
    write_nearest_center(page, distances, _get_center_names(model), expressions)
