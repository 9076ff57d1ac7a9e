"""The exercises of lesson 8, k-means."""

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.distances import compute_pairwise_distances
from handout_ml.practice import Clusters, FollowThrough, Function, Number, Numbers, Problem
from handout_ml.practice.choices import CHOICES, BuilderTable
from handout_ml.practice.grading.follow_through import compute_center


def build_one_iteration() -> Problem:
    shops = pd.DataFrame(
        {"east": [1, 2, 3, 5, 7, 9], "north": [1, 4, 1, 4, 7, 4]},
        pd.Index(list("PQRSTU"), name="shop"),
    )
    model = hml.KMeans(2, init=shops.loc[["P", "U"]]).fit(shops)
    step = next(model.steps())
    members = shops[step.labels == 1]
    return Problem(
        "One iteration by hand",
        "Divide six shops into two clusters. Start k-means with z₁ at P and z₂ at U. Do one "
        "iteration: assign the shops (step 3), then move the centres (step 4).",
        shops,
        hints=[
            "To see which centre is nearer you can compare squared distances, with no square "
            "roots.",
            "For S the two distances are similar: compare 4² + 3² with 4² + 0².",
            "The new centre is the mean of its shops, one column at a time.",
        ],
        solution=hml.explain(model),
        clusters=Clusters(
            "The cluster of each shop, from P to U",
            step.labels + 1,
            {
                "One shop is in the wrong cluster. Use both columns in each distance.": (
                    [1, 1, 1, 1, 2, 2]
                )
            },
            rows=shops.index,
        ),
        centre=Numbers(
            "The new z₂",
            step.new_centers[1],
            {
                "Those are the sums. Divide by the cluster's size.": members.sum(),
                "You divided by all six shops. Count only this cluster's.": members.sum() / 6,
                "The old centre was counted as one more shop. Average only the shops.": (
                    (members.sum() + step.centers[1]) / (len(members) + 1)
                ),
            },
            labels=["east|x", "north|y"],
            follow_through=[
                FollowThrough.from_function(
                    compute_center, "clusters", points=shops.to_numpy().tolist(), row_index=5
                )
            ],
        ),
    )


def build_objective_and_inertia() -> Problem:
    scores = pd.DataFrame({"score": [2, 3, 7, 14, 20]}, pd.Index(list("VWXYZ"), name="student"))
    model = hml.KMeans(2, init=[2, 20]).fit(scores)
    return Problem(
        "J and the sum of squares",
        "k-means has ended with the clusters {V, W, X} and {Y, Z}.",
        scores,
        hints=["Find the two means first.", "With one column, a distance is |score − centre|."],
        solution=hml.explain(model),
        j=Number(
            "J",
            model.objective_,
            {
                "That is the sum of squares. J adds the distances themselves.": model.inertia_,
                "That is the mean distance. J is the total.": model.objective_ / len(scores),
                "The differences cancelled. A distance is never negative.": 0.0,
            },
        ),
        squares=Number(
            "The sum of squares",
            model.inertia_,
            {
                "That is J squared. Square each distance first, then add.": model.objective_**2,
                "That is J. Square each distance before adding.": model.objective_,
            },
        ),
    )


def build_running_time() -> Problem:
    object_count, k, iteration_count = 2_000, 5, 12
    return Problem(
        "Count the distances",
        f"k-means takes {iteration_count} iterations to put {object_count:,} objects into "
        f"{k} clusters.",
        hints=["In one iteration, how many distances does one object need?"],
        solution=f"t × k × n = {iteration_count} × {k} × {object_count} = "
        f"{iteration_count * k * object_count}",
        distances=Number(
            "The number of distances that step 3 needs, over all iterations",
            iteration_count * k * object_count,
            {
                "That is one iteration. Step 3 is repeated in each.": k * object_count,
                "You counted one distance for each object. It needs a distance to every centre.": (
                    iteration_count * object_count
                ),
                "You counted distances between objects. k-means measures only from objects to "
                "centres.": iteration_count * object_count**2,
            },
        ),
    )


def build_j_function() -> Problem:
    def objective(points: np.ndarray, centres: np.ndarray) -> float:
        distances = np.linalg.norm(points[:, None] - centres, axis=2)
        return distances.min(axis=1).sum()

    cases = [
        ([[0, 0], [3, 4], [10, 2]], [[0, 0], [10, 0]]),
        ([[1], [2], [6], [9]], [[4]]),
        ([[1, 2, 2], [5, 5, 5], [0, 0, 3], [7, 5, 5]], [[0, 0, 0], [5, 5, 4], [9, 9, 9]]),
    ]
    return Problem(
        "Write J",
        "Complete objective(points, centres) in the cell above. Both are numpy arrays, with one "
        "point or centre in each row. Return J, with every point assigned to its nearest centre.",
        hints=[
            "Make a table of distances, with a row for each point and a column for each centre.",
            "You need the smallest entry of each row, not its index.",
        ],
        solution="Make the table of distances, keep the smallest of each row, and add them.",
        function=Function(
            objective,
            [(np.array(points, float), np.array(centres, float)) for points, centres in cases],
            {
                "That is the sum of squares. J adds the distances themselves.": (
                    lambda p, c: (compute_pairwise_distances(p, c).min(axis=1) ** 2).sum()
                ),
                "Every centre was counted. Keep only each point's nearest.": (
                    lambda p, c: compute_pairwise_distances(p, c).sum()
                ),
                "That takes each centre's nearest point. Use the other axis.": (
                    lambda p, c: compute_pairwise_distances(p, c).min(axis=0).sum()
                ),
            },
        ),
    )


EXERCISES: BuilderTable = {
    "08-one-round": build_one_iteration,
    "08-two-totals": build_objective_and_inertia,
    "08-stopped": CHOICES["08-stopped"],
    "08-best-k": CHOICES["08-best-k"],
    "08-running-time": build_running_time,
    "08-write-j": build_j_function,
}
