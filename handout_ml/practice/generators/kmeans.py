"""Run k-means from given centres until no object changes cluster."""

import math

import numpy as np

import handout_ml as hml
from handout_ml.distances import compute_pairwise_distances
from handout_ml.practice import Clusters, FollowThrough, Number, Numbers, Problem
from handout_ml.practice.generators.scenarios import SCENARIOS
from handout_ml.practice.grading.follow_through import (
    compute_center,
    continue_kmeans,
    sum_center_distances,
)
from handout_ml.practice.rounding import Rounder, measure_tolerance
from handout_ml.practice.sampling import StableRandom, has_unique_minimum, reject_unless

ONE_ITERATION = "You stopped after one iteration. Assign the objects again, to the new centres."
INITIAL_CENTERS = "You measured to the starting centres. Use the final centres."


def generate_problem(rng: StableRandom, title: str) -> Problem:
    scenario, (n, k) = rng.choice(SCENARIOS), rng.choice([(6, 2), (7, 2), (7, 3)])
    X, initial_rows = scenario.sample_points(rng, n), sorted(rng.sample(range(n), k))
    points = X.to_numpy()
    model = hml.KMeans(k, init=points[initial_rows]).fit(X)
    steps = list(model.steps())
    reject_unless(len(steps) == 3, np.bincount(model.labels_).min() > 1)
    for step in steps:
        distances = compute_pairwise_distances(points, step.centers)
        reject_unless(not step.restarts, *(has_unique_minimum(row, 0.0432) for row in distances))
    labels, centers, new_centers = steps[0].labels, steps[0].centers, steps[1].centers
    members = points[labels == 0]
    reject_unless(len(members) > 1, (members.sum(axis=0) != len(members) * centers[0]).any())

    early_distances = np.linalg.norm(points - new_centers[labels], axis=1)
    initial_distances = np.linalg.norm(points - centers[model.labels_], axis=1)
    manhattan_labels = compute_pairwise_distances(points, centers, "manhattan").argmin(axis=1)
    names, last_name = X.index[initial_rows], X.index[-1]
    pairs = np.dstack([points, model.cluster_centers_[model.labels_]]).tolist()
    data = {"points": points.tolist(), "row_index": initial_rows[0]}

    def calculate_squares(round_step: Rounder) -> list[float]:
        return [sum(round_step((x - round_step(z)) ** 2) for x, z in pair) for pair in pairs]

    def calculate_objective(round_step: Rounder) -> float:
        return sum(round_step(math.sqrt(square)) for square in calculate_squares(round_step))

    def calculate_squares_from_roots(round_step: Rounder) -> float:
        squares = calculate_squares(round_step)
        return sum(round_step(round_step(math.sqrt(square)) ** 2) for square in squares)

    def build_sum_rule(power: int) -> FollowThrough:
        return FollowThrough.from_function(
            sum_center_distances, "final", points=points.tolist(), power=power
        )

    return Problem(
        title,
        f"{scenario.format_introduction()} Cluster them by k-means with k = {k} and Euclidean "
        f"distance. The centres start at {', '.join(names[:-1])} and {names[-1]}. Continue until "
        "no object changes cluster.",
        X,
        hints=[
            "Assign each row to its nearest centre. You can compare squared distances.",
            "Move each centre to the mean of its rows, one column at a time. Then assign again.",
            "When no row changes cluster, J is the sum of each row's distance to its own centre.",
        ],
        solution=hml.explain(model),
        first=Clusters(
            f"The clusters of A to {last_name} in iteration 1",
            labels + 1,
            {
                "You used Manhattan distance. The question asks for Euclidean.": (
                    manhattan_labels + 1
                ),
                "Those are the final clusters. Iteration 1 uses the starting centres.": (
                    model.labels_ + 1
                ),
            },
        ),
        centre=Numbers(
            f"The centre that started at {names[0]}, after iteration 1",
            new_centers[0],
            {
                "That is the sum, not the mean. Divide by the size of the cluster.": (
                    members.sum(axis=0)
                ),
                "You did not move the centre. It moves to the mean of its cluster.": centers[0],
                f"You counted the old centre as an extra row. {names[0]} counts once.": (
                    np.vstack([members, centers[0]]).mean(axis=0)
                ),
                f"You omitted the starting row from the mean. {names[0]} is in the cluster too.": (
                    (members.sum(axis=0) - centers[0]) / (len(members) - 1)
                ),
            },
            labels=[f"{X.columns[0]}|x|x1", f"{X.columns[1]}|y|x2"],
            follow_through=[FollowThrough.from_function(compute_center, "first", **data)],
        ),
        final=Clusters(
            f"The final clusters of A to {last_name}",
            model.labels_ + 1,
            {ONE_ITERATION: labels + 1},
            follow_through=[
                FollowThrough.from_function(continue_kmeans, "first", **data),
                FollowThrough.from_function(continue_kmeans, "first", "centre", **data),
            ],
        ),
        objective=Number(
            "J at the end: the sum of the distances from the rows to their centres",
            model.objective_,
            {
                "That is the sum of squares, not J. Take each square root, then add.": (
                    model.inertia_
                ),
                "You took one square root, of the total. Take each square root, then add.": (
                    math.sqrt(model.inertia_)
                ),
                "That is the mean distance. J is the total.": model.objective_ / n,
                ONE_ITERATION: early_distances.sum(),
                INITIAL_CENTERS: initial_distances.sum(),
            },
            measure_tolerance(calculate_objective),
            follow_through=[build_sum_rule(power=1)],
        ),
        squares=Number(
            "The sum of the squared distances at the end",
            model.inertia_,
            {
                "That is J, not the sum of squares. Square each distance first.": model.objective_,
                "You squared the total. Square each distance, then add.": model.objective_**2,
                ONE_ITERATION: early_distances @ early_distances,
                INITIAL_CENTERS: initial_distances @ initial_distances,
            },
            measure_tolerance(
                lambda round_step: sum(calculate_squares(round_step)), calculate_squares_from_roots
            ),
            follow_through=[build_sum_rule(power=2)],
        ),
    )
