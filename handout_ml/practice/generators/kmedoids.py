"""Find the cost of swapping one medoid, and find the best swap."""

from itertools import product

import numpy as np

import handout_ml as hml
from handout_ml.arrays import FloatArray
from handout_ml.distances import compute_pairwise_distances
from handout_ml.explanations.numbers import format_number
from handout_ml.practice import Clusters, FollowThrough, Number, Problem, Set
from handout_ml.practice.generators.scenarios import SCENARIOS
from handout_ml.practice.grading.follow_through import sum_medoid_distances
from handout_ml.practice.sampling import StableRandom, has_unique_minimum, reject_unless

EUCLIDEAN = "You used Euclidean distance. Manhattan distance adds the absolute differences."


def generate_problem(rng: StableRandom, title: str) -> Problem:
    scenario = rng.choice(SCENARIOS)
    X, (removed, kept, added) = scenario.sample_points(rng, 5), rng.sample(range(5), 3)
    points, medoids, new_medoids = X.to_numpy(), sorted([removed, kept]), [added, kept]
    distances = compute_pairwise_distances(points, points, "manhattan")
    reject_unless(*map(has_unique_minimum, distances[:, medoids]))
    model = hml.KMedoids(2, "manhattan", init=medoids).fit(X)
    step = next(model.steps())
    cost, new_cost = int(step.cost), int(_compute_cost(distances, new_medoids))
    swap_costs = step.swap_costs[np.isfinite(step.swap_costs)]
    reject_unless(cost != new_cost, swap_costs.min() < cost, has_unique_minimum(swap_costs))
    reject_unless(np.bincount(step.labels).min() > 1, model.n_iter_ == 2)

    euclidean, names = compute_pairwise_distances(points, points), X.index
    fixed_assignment = np.where(step.labels == medoids.index(removed), added, kept)
    # The cost of each swap, by its two medoids. The learner has stated the change for one.
    # A starting cost that is too low is no reason to prefer that swap, so it is not used.
    swaps = product(set(range(5)) - set(medoids), medoids)
    cost_formulas = {
        "".join(names[[*pair]]): str(_compute_cost(distances, [*pair])) for pair in swaps
    }
    cost_formulas["".join(names[new_medoids])] = f"max({{cost}}, {cost}) + {{change}}"
    return Problem(
        title,
        f"{scenario.format_introduction()} Cluster them by k-medoids (PAM) with Manhattan "
        f"distance. The medoids start as {names[medoids[0]]} and {names[medoids[1]]}. The cost is "
        "the sum of the distances from the rows to their nearest medoids.",
        X,
        hints=[
            "First write the distances between all five rows. Every cost uses only those.",
            "For a pair of medoids, each other row adds the smaller of its two distances.",
            "Each of the three other rows can replace either medoid, so compare six swaps.",
        ],
        solution=[
            hml.explain(model),
            f"In iteration 1, replacing {names[removed]} with {names[added]} gives a cost of "
            f"{new_cost}. The change is {new_cost} − {cost} = {format_number(new_cost - cost)}.",
        ],
        clusters=Clusters(
            "The clusters of A to E at the start",
            step.labels + 1,
            {EUCLIDEAN: euclidean[medoids].argmin(axis=0) + 1},
        ),
        cost=Number(
            "The cost at the start",
            cost,
            {
                EUCLIDEAN: _compute_cost(euclidean, medoids),
                "You squared the distances, as k-means does. Add the distances themselves.": (
                    _compute_cost(distances**2, medoids)
                ),
                "You added the distances to both medoids. Add only the smaller one.": (
                    np.delete(distances[medoids], medoids, axis=1).sum()
                ),
            },
            follow_through=[
                FollowThrough.from_function(
                    sum_medoid_distances,
                    "clusters",
                    distances=distances.tolist(),
                    medoid_indices=medoids,
                )
            ],
        ),
        change=Number(
            f"The change in cost (new − old) if {names[added]} takes the place of {names[removed]}",
            new_cost - cost,
            {
                "That is old − new. A swap that lowers the cost is negative.": cost - new_cost,
                "That is the new cost, not the change. Subtract the old cost.": new_cost,
                "You kept the old clusters. After a swap, assign each row to its nearest medoid.": (
                    distances[fixed_assignment, range(5)].sum() - cost
                ),
                f"You omitted the old medoid. After the swap, {names[removed]} adds a distance.": (
                    new_cost - cost - distances[new_medoids, removed].min()
                ),
                EUCLIDEAN: (
                    _compute_cost(euclidean, new_medoids) - _compute_cost(euclidean, medoids)
                ),
            },
            follow_through=[f"{new_cost} - {{cost}}"],
        ),
        medoids=Set(
            "The two medoids after the best of all the possible swaps",
            names[model.medoid_indices_],
            {
                "Those are the starting medoids. At least one swap lowers the cost.": (
                    names[medoids]
                ),
                "That is the swap from the previous part. Another of the six has a lower cost.": (
                    names[new_medoids]
                ),
            },
            among=names,
            follow_through=[FollowThrough.from_ranking(cost_formulas)],
        ),
    )


def _compute_cost(distances: FloatArray, medoids: list[int]) -> float:
    return distances[medoids].min(axis=0).sum()
